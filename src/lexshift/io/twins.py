"""A text that a corpus holds in two formats counts once.

Two files are twins if they have one name but for its endings, and one has the other's opening.
"""

import itertools
import re
import unicodedata
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import polars as pl

from lexshift.errors import NotText
from lexshift.io.companions import Companions
from lexshift.io.files import File
from lexshift.io.passages import TEXT, Passage
from lexshift.io.reader import Passages

_ENDINGS = re.compile(r"(?i)(?:[-_.](?:ana|tei(?:-p5)?|alto|page))?(?:\.[a-z]\w{0,6}){1,2}$")
# The twin with the most annotation is read. Plain text comes before what it is extracted from.
_PREFERRED = [
    re.compile(rf"(?i)\.({endings})(\.(gz|bz2|xz|zst))?$")
    for endings in (
        r"ana\.xml",
        "conllu|conllup|cupt|vert|vrt|wlp",
        "xml|tei|nxml|csv|tsv|jsonl?|parquet",
        "txt",
        "(?!pdf).*",
    )
]
_OPENING = 1200  # characters that are kept of a file that may have a twin
_SEARCHED = 100_000  # characters of the other, which may begin with a title page and a preface
_PROBE = 40  # letters, or about eight words: too many to recur by chance
_MOST_KEPT = 200_000  # openings, in an archive whose names are not known yet
_MOST_TRIED = 50  # files of one name in other folders; a newspaper may call every page ocr.xml


class _Opening(NamedTuple):
    name: str
    kind: tuple[str, str]  # the reader, and the name's endings
    text: str


def stem_of(name: str) -> str:
    """`2017/a.ana.xml.gz` -> `a`."""
    return _ENDINGS.sub("", name.rpartition("/")[2])


class Twins:
    def __init__(self, companions: Companions) -> None:
        self._companions = companions
        self._read: dict[tuple[str, str | None], list[_Opening]] = defaultdict(list)

    @cached_property
    def _best(self) -> dict[str, int]:
        """For each stem that several files have, the rank of the best."""
        names = defaultdict(list)
        for name in self._companions.names:
            names[stem_of(name)].append(name)
        return {stem: min(map(_rank, its)) for stem, its in names.items() if len(its) > 1}

    def should_wait(self, file: File, search: bool) -> bool:
        """Whether a file of this name has a better format. `search` allows a pass to find out."""
        if not (search or self._companions.searched):
            return False
        best = self._best.get(stem_of(file.name))
        return best is not None and best < _rank(file.name)

    def once(self, file: File, reader: str, passages: Passages) -> Passages:
        """The passages, unless a twin of the file has been read."""
        stem, (folder, _, name) = stem_of(file.name), file.name.rpartition("/")
        known = self._companions.searched
        if stem not in self._best if known else len(self._read) > _MOST_KEPT:
            return passages
        kind, near, far = (
            (reader, name[len(stem) :]),
            self._read[stem, folder],
            self._read[stem, None],
        )
        others = [other for other in near + far if other.kind != kind]
        start, text, length = [], "", _SEARCHED if others else _OPENING
        while len(text) < length and (item := next(passages, None)) is not None:
            start.append(item)
            text += _text_of(item, length)
        for other in others:
            if _holds(_letters(text), _letters(other.text)):
                raise NotText(f"{file.label} has the same text as {other.name}, which was read.")
        near.append(_Opening(file.name, kind, text[:_OPENING]))
        far += near[-1:] * (len(far) < _MOST_TRIED)
        return itertools.chain(start, passages)


def _rank(name: str) -> int:
    return next((n for n, ending in enumerate(_PREFERRED) if ending.search(name)), len(_PREFERRED))


def _text_of(item: Passage | pl.DataFrame, length: int) -> str:
    if isinstance(item, pl.DataFrame):
        texts = item[TEXT].fill_null("")
        rows = int((texts.str.len_chars().cum_sum() < length).sum()) + 1
        return "".join(texts.head(rows))[:length]
    return re.sub(r"\t.*", "", item.text[: 4 * length]) if item.tagged else item.text[:length]


def _letters(text: str) -> str:
    return re.sub(r"[\W\d_]+", "", unicodedata.normalize("NFKC", text).casefold())


def _holds(text: str, opening: str) -> bool:
    """Whether a third of the opening's runs of letters are in the text, near their places.

    The rest may differ in a note, a heading or a contraction that one format has taken apart.
    """
    if len(opening) < 2 * _PROBE:
        return bool(opening) and text == opening
    places = range(0, len(opening) - _PROBE + 1, _PROBE)
    for anchor in places:
        shift = text.find(opening[anchor : anchor + _PROBE]) - anchor
        near = (text[max(at + shift - 5 * _PROBE, 0) : at + shift + 6 * _PROBE] for at in places)
        found = sum(opening[at : at + _PROBE] in its for at, its in zip(places, near, strict=True))
        if shift >= -anchor and found >= max(len(places) / 3, 2) and _ends_alike(text, opening):
            return True
    return False


def _ends_alike(text: str, opening: str) -> bool:
    """Two different texts may share a letterhead, but not what follows it."""
    half = len(opening) // 2
    starts = range(half, max(len(opening) - _PROBE, half) + 1, _PROBE // 2)
    return any(opening[at : at + _PROBE] in text for at in starts)
