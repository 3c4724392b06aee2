"""CoNLL-U and CoNLL-U Plus. The words are the syntactic ones, so `della` is `di` and `la`."""

import re
from collections.abc import Iterator

from lexshift.errors import NotText
from lexshift.io.files import File
from lexshift.io.passages import Passage
from lexshift.io.reader import Reader
from lexshift.io.readers import tagged
from lexshift.io.readers.table import column_name
from lexshift.io.readers.text import chunks

_NEW_DOCUMENT = re.compile(r"\n(# ?newdoc\b.*(?:\n#.*)*)")
_COMMENT = re.compile(r"^# *(?:newdoc[ _]+|meta::)?([^=\n]+?) *= *(.*)", re.MULTILINE)
_FIRST_WORD = re.compile(
    r"\s*(?:#.*\n\s*)*+1(?:-\d+)?(?:\t[^\t\n ]*(?: [^\t\n ]*){0,2}){9}\n(?:[1-9#\n]|$)"
)
_COLUMNS = re.compile(r"\s*# *global\.columns *= *(.*)")
_STANDARD = ["ID", "FORM", "LEMMA", "UPOS"]


class Conllu(Reader):
    name = "conllu"
    suffixes = ("conllu", "conllup", "cupt")

    def recognises(self, file: File) -> bool:
        return bool(_COLUMNS.match(file.head) or _FIRST_WORD.match(file.head))

    def read(self, file: File) -> Iterator[Passage]:
        names = declared[1].split() if (declared := _COLUMNS.match(file.head)) else _STANDARD
        if "FORM" not in names:
            raise NotText(f"{file.label} has no FORM among its global.columns, and so no words.")
        tag = "UPOS" if "UPOS" in names else "XPOS"
        form, pos, lemma = (names.index(n) if n in names else -1 for n in ("FORM", tag, "LEMMA"))
        numbered = names[0] == "ID"

        def convert(text: str) -> str:
            text = text if numbered else re.sub(r"(?m)^# .*\n?", "", text)
            return tagged.three_columns(text, (form, pos, lemma), conllu=numbered)

        return tagged.passages(file, chunks(file), _NEW_DOCUMENT, _describe, convert)


def _describe(comments: str) -> dict[str, str]:
    found = {column_name(name): value.strip() for name, value in _COMMENT.findall(comments)}
    return {
        name: value for name, value in found.items() if not re.match("text|sent_id|newpar", name)
    }
