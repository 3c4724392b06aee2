"""CoNLL-U. The words are the syntactic ones, so `della` is read as `di` and `la`."""

import re
from collections.abc import Iterable, Iterator

from lexshift.io.files import File
from lexshift.io.passages import Passage
from lexshift.io.readers import tagged
from lexshift.io.readers.table import column_name

_NEW_DOCUMENT = re.compile(r"\n(# ?newdoc\b.*(?:\n#.*)*)")
_COMMENT = re.compile(r"^# *(?:newdoc[ _]+|meta::)?([^=\n]+?) *= *(.*)", re.MULTILINE)
_FORM, _LEMMA, _UPOS = 1, 2, 3


def recognise(head: str) -> bool:
    return bool(
        re.search(r"^1\t(?:[^\t\n]*\t){8}[^\t\n]*\n(?:[2-9#]|$)", head[:4000], re.MULTILINE)
    )


def read(file: File, chunks: Iterable[str]) -> Iterator[Passage]:
    def convert(text: str) -> str:
        return tagged.three_columns(text, (_FORM, _UPOS, _LEMMA), conllu=True)

    return tagged.passages(file, chunks, _NEW_DOCUMENT, _describe, convert)


def _describe(comments: str) -> dict[str, str]:
    found = {column_name(name): value.strip() for name, value in _COMMENT.findall(comments)}
    return {
        name: value for name, value in found.items() if not re.match("text|sent_id|newpar", name)
    }
