"""PAGE XML, as Transkribus, eScriptorium and OCR-D write it."""

from collections.abc import Iterator

from lexshift.io.files import File
from lexshift.io.readers.mets import ScanReader
from lexshift.io.xml_parsing import Element, elements

_NOT_TEXT = ("header", "footer", "page-number", "catch-word", "signature-mark", "marginalia")


class Page(ScanReader):
    name = "page"
    roots = ("PcGts",)

    def paragraphs(self, file: File) -> Iterator[str]:
        for page in elements(file, ["Page"]):
            listed = sorted(page.iter("{*}RegionRefIndexed"), key=_place)
            order = {entry.get("regionRef"): number for number, entry in enumerate(listed)}
            regions = page.iter("{*}TextRegion", "{*}TableCell")
            for region in sorted(regions, key=lambda each: order.get(each.get("id"), len(order))):
                custom = region.get("custom", "")
                if not any(n == region.get("type") or f"type:{n};" in custom for n in _NOT_TEXT):
                    yield _text(region)


def _place(entry: Element) -> list[int]:
    """An entry's index in the reading order, after those of the groups that hold it."""
    indexes = [each.get("index", "") for each in (entry, *entry.iterancestors())]
    return [int(index) for index in reversed(indexes) if index.isdecimal()]


def _text(region: Element) -> str:
    """A region, its lines and their words may each have the text. The lines are kept current."""
    lines = [
        _own_text(line) or " ".join(map(_own_text, line.iterchildren("{*}Word")))
        for line in region.iterchildren("{*}TextLine")
    ]
    if any(lines) or region.find("{*}TextRegion") is not None:
        return "\n".join(lines)
    return _own_text(region)


def _own_text(element: Element) -> str:
    for reading in element.iterchildren("{*}TextEquiv"):
        for text in reading.iterchildren("{*}Unicode"):
            return text.text or ""
    return ""
