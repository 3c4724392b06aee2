"""EPUB: the pages of a book in its reading order."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from lexshift.errors import NotText
from lexshift.io.files import File, Package
from lexshift.io.readers.html import page_text
from lexshift.io.readers.text import ProseReader, gathered
from lexshift.io.xml_parsing import elements, name_of

# An e-book's date is mostly that of the file, so it serves only where nothing else dates the text.
_COLUMNS = {"title": "title", "creator": "author", "date": "edition date"}


class Epub(ProseReader):
    name = "epub"
    suffixes = ("epub",)

    def recognises(self, file: File) -> bool:
        return file.is_package(b"application/epub+zip", b"META-INF/container.xml")

    def prose(self, file: File, metadata: dict[str, str]) -> Iterator[str]:
        with file.package() as book:
            pages = _pages(book, metadata)
            if "META-INF/encryption.xml" in book.names:  # which may also be there for fonts
                locked = elements(book.file("META-INF/encryption.xml"), ["CipherReference"])
                if any(unquote(each.get("URI", "")) in pages for each in locked):
                    raise NotText(f"{file.label} is copy-protected. Use an unprotected copy.")
            yield from gathered(text for page in pages for text in page_text(book.file(page), {}))


def _pages(book: Package, metadata: dict[str, str]) -> list[str]:
    roots = elements(book.file("META-INF/container.xml"), ["rootfile"])
    index = next((root.get("full-path", "") for root in roots), "")
    paths, pages = {}, []
    for element in elements(book.file(index), ["item", "itemref", *_COLUMNS]):
        name, get = name_of(element), element.get
        if name in _COLUMNS:
            metadata.setdefault(_COLUMNS[name], element.text or "")
        elif name == "itemref":
            pages += [get("idref")] * (get("linear") != "no")
        elif "html" in get("media-type", "html") and "nav" not in get("properties", "").split():
            path = posixpath.join(posixpath.dirname(index), unquote(get("href", "")))
            paths[get("id")] = posixpath.normpath(path)
    return list(dict.fromkeys(paths[page] for page in pages if page in paths))
