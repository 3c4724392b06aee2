"""Vertical files: a word a line, with its part of speech and lemma."""

import re
from collections.abc import Iterable, Iterator

from lexshift.corpus.files import File
from lexshift.corpus.passages import Passage


def recognise(head: str) -> bool:
    lines = [line for line in head[:4000].split("\n")[:100] if line.strip()]
    rows = sum(bool(re.fullmatch(r"[^\t ]*\t[^\t ]+\t[^\t ]*", line)) for line in lines)
    return rows > 0.7 * len(lines)


def read(file: File, text: Iterable[str]) -> Iterator[Passage]:
    for number, stretch in enumerate(text):
        yield Passage(stretch, file.name, continues=number > 0, tagged=True, whole=file.alone)
