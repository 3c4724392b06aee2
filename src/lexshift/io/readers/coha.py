"""The running text of COHA, COCA and NOW, in which `@@1001` or `##1001` opens each document."""

import re
from collections.abc import Iterator

from lexshift.io.files import File
from lexshift.io.passages import Passage
from lexshift.io.reader import Reader
from lexshift.io.readers.text import chunks

_START = re.compile(r"\s*(?:textID\ttext\n[-\t\n]*)?(?:@@|##)\d{3,}[ \n][^\t]*\Z")
_OPENING = re.compile(r"\n(?:@@|##)(\d+)")
_MASKED = re.compile(r"@(?: @)+")  # For copyright's sake, ten words in every 200 are taken out.


class Coha(Reader):
    name = "coha"
    has_companions = False

    def recognises(self, file: File) -> bool:
        return bool(_START.match(file.head))

    def read(self, file: File) -> Iterator[Passage]:
        for number, chunk in enumerate(chunks(file)):
            rest, *parts = _OPENING.split(
                _MASKED.sub("\n\n", f"\n{chunk}").replace("<h>", "\n\n").replace("<p>", "\n\n")
            )
            if number:
                yield Passage(rest, file.name, continues=True)
            for id, text in zip(parts[::2], parts[1::2], strict=True):
                yield Passage(text, file.name, metadata={"id": id})
