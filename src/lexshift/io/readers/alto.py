"""ALTO, the text of scanned pages. What stands in the margins is left out."""

import re
from collections.abc import Iterator

from lexshift.io.files import File
from lexshift.io.readers.mets import ScanReader
from lexshift.io.xml_parsing import Element, elements

_MARGINS = [f"{{*}}{side}Margin" for side in ("Top", "Bottom", "Left", "Right")]
_NOT_TEXT = re.compile(r"(?i)running|number|header|footer|margin|quire|catch|signature|stamp")


class Alto(ScanReader):
    name = "alto"
    roots = ("alto",)
    suffixes = ("alto",)

    def paragraphs(self, file: File) -> Iterator[str]:
        left_out: set[str] = set()  # the tags that mark running heads and the like
        for block in elements(file, ["TextBlock", "OtherTag", "LayoutTag", "StructureTag"]):
            if not block.tag.endswith("TextBlock"):
                left_out |= {block.get("ID")} if _NOT_TEXT.search(block.get("LABEL", "")) else set()
            elif (
                left_out.isdisjoint(block.get("TAGREFS", "").split())
                and next(block.iterancestors(*_MARGINS), None) is None
            ):
                yield "\n".join(map(_line, block.iterchildren("{*}TextLine")))


def _line(line: Element) -> str:
    """Each half of a broken word may carry the whole word. It counts where it starts."""
    strings = list(line.iterchildren("{*}String"))
    words = [string.get("CONTENT", "") for string in strings]
    if not words:
        return ""
    first, last = strings[0].get, strings[-1].get
    if first("SUBS_TYPE") == "HypPart2" and first("SUBS_CONTENT"):
        words[0] = "\b" + re.sub(r"^.*\w", "", words[0])  # Only its punctuation is new.
    if last("SUBS_TYPE") == "HypPart1" and last("SUBS_CONTENT"):
        words[-1] = re.match(r"\W*", words[-1])[0] + re.sub(r"^\W+|\W+$", "", last("SUBS_CONTENT"))  # type: ignore[index]
    elif last("SUBS_TYPE") == "HypPart1" or line[-1].tag.endswith("HYP"):
        words[-1] = words[-1].rstrip("-¬⸗\u00ad") + "¬"
    return " ".join(words)
