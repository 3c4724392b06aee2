"""The text layer of a PDF, through PDFium, less its running heads and page numbers."""

import itertools
import re
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from lexshift.errors import LexshiftError, NotText
from lexshift.io.files import File
from lexshift.io.line_breaks import unwrapped
from lexshift.io.readers.text import ProseReader, gathered

_ONE_AT_A_TIME = threading.RLock()  # PDFium is not thread-safe
_EDGE = 4  # lines at the top and the foot of a page that may be running heads
_NEAR = 4  # pages to either side: a head changes with the chapter, and between left and right
_LONGEST_HEAD = 15  # words; a longer line needs more evidence
_NUMBER = re.compile(r"\d+|^\W*(?=[ivxl])l?x{0,3}(?:ix|iv|v?i{0,3})\W*$")
_PAGE_NUMBER = re.compile(
    r"(?i)\W*(?:(?:page|seite|p[aá]gina|p\.) ?)?0(?: ?(?:of|von|de|/) ?0)?[^\w.]*"
)
_NO_SENTENCE = re.compile(r"\d|©|[Rr]eserved|^[A-Z\W]+$")
_SOFT_HYPHEN = re.compile("[\x02\ufffe]\\s*")  # how PDFium marks a word that a line's end broke


class Pdf(ProseReader):
    name = "pdf"
    suffixes = ("pdf",)

    def recognises(self, file: File) -> bool:
        return file.start.lstrip().startswith(b"%PDF-")

    def prose(self, file: File, metadata: dict[str, str]) -> Iterator[str]:
        if b"%PDF-" not in file.start:
            raise NotText(f"{file.label} is not a PDF inside. Download it again, or rename it.")
        try:
            import pypdfium2
        except ImportError:
            raise NotText(
                f"{file.label} is a PDF. To read those, run this in lexshift's folder: "
                "pip install '.[pdf]'"
            ) from None
        with file.copy() as copy, _ONE_AT_A_TIME:
            try:
                document = pypdfium2.PdfDocument(copy)
                try:
                    pages = _without_heads(self._pages(file, document))
                    yield from map(unwrapped, gathered(pages, "\n"))
                finally:
                    document.close()
            except pypdfium2.PdfiumError as error:
                if "password" in str(error):
                    raise LexshiftError(f"{file.label} has a password. Save it without.") from None
                raise OSError(str(error)) from None

    def _pages(self, file: File, document: Any) -> Iterator[list[str]]:
        blank = 0
        for number in range(len(document)):
            page = document[number]
            text = _SOFT_HYPHEN.sub("", page.get_textpage().get_text_range())
            page.close()
            # A scan may carry a stamp or a page number as text.
            blank += not re.search(r"[^\W\d]{2}", text)
            if lines := [line for line in map(str.strip, text.splitlines()) if line]:
                yield lines
        if blank == len(document):
            raise NotText(f"{file.label} is a scan with no text layer. Run OCR on it first.")
        if 2 * blank > len(document):
            self.note(
                f"{blank:,} of the {len(document):,} pages of {file.name} have no text layer."
            )


def _without_heads(pages: Iterable[list[str]]) -> Iterator[str]:
    """A head is a line at a page's edge that pages nearby have there too, but for its numbers."""
    window: deque[tuple[list[str], list[str]]] = deque([([], [])] * _NEAR, 2 * _NEAR + 1)
    for lines in itertools.chain(pages, [[]] * _NEAR):
        window.append((lines, list({_shape(line) for line in lines[:_EDGE] + lines[-_EDGE:]})))
        if len(window) == window.maxlen:
            shapes = [shape for _, edges in window for shape in edges]
            yield "\n".join(_body(window[_NEAR][0], shapes))


def _body(lines: list[str], shapes: list[str]) -> list[str]:
    def is_head(line: str) -> bool:
        shape = _shape(line)
        # Two pages may well share a sentence, such as `Thank you.`, but not a legal notice.
        sentence = line.endswith((".", "!", "?", "。")) and not _NO_SENTENCE.search(line)
        pages = 3 if sentence or len(line.split()) > _LONGEST_HEAD else 2
        return shapes.count(shape) >= pages or bool(_PAGE_NUMBER.fullmatch(shape))

    top = len(list(itertools.takewhile(is_head, lines[:_EDGE])))
    foot = len(list(itertools.takewhile(is_head, lines[::-1][:_EDGE])))
    return lines[top : len(lines) - foot]


def _shape(line: str) -> str:
    """A line with its numbers made alike. A head may have its number at either end."""
    shape = _NUMBER.sub("0", line)
    return shape if _PAGE_NUMBER.fullmatch(shape) else shape.strip("0 ")
