"""The title, author and date of a TEI document."""

import re

_STAGES = ("written", "print", "premiere")  # of a play, as DraCor dates them
_EDITION = 4  # The rank of an edition's date. That is the book's in EEBO-TCP, and else the file's.
_FIRST_FILES = 1970  # no text was encoded before then, so an earlier date is a book's


class Header:
    """The date is the work's: of its creation, else its first edition, else its earliest source."""

    def __init__(self) -> None:
        self._kinds: list[str] = []  # the `type` of each open element
        self._open: tuple[str, int, int, str | None] | None = None  # name, depth, rank, value
        self._text: list[str] = []
        self._found: dict[str, tuple[int, int, str]] = {}

    def start(self, path: list[str], attributes: dict[str, str]) -> None:
        self._kinds.append(attributes.get("type", "").lower())
        name, rank = path[-1], self._rank(path)
        if self._open and name in ("surname", "forename"):
            self._text.append(" ")
        if rank is not None and not self._open:
            ends = [
                attributes.get(a) or attributes.get(b)
                for a, b in (("notBefore", "from"), ("notAfter", "to"))
            ]
            value = attributes.get("when") or "..".join(filter(None, ends)) or None
            self._open, self._text = (name, len(self._kinds), rank, value), []

    def _rank(self, path: list[str]) -> int | None:
        """The lower, the better this element answers. None if it is of no interest."""
        if path[-1] in ("title", "author"):
            return int("titleStmt" not in path)
        if path[-1] == "event" or self._kinds[-1] in _STAGES:
            return 0 if self._kinds[-1] in _STAGES and path[-1] in ("event", "date") else None
        if path[-1] not in ("date", "origDate") or {"author", "person", "respStmt"} & set(path):
            return None
        if "creation" in path or path[-1] == "origDate" or "sent" in self._kinds:
            return 0
        if "sourceDesc" in path and "digitalsource" not in self._kinds:
            return 1 if "firstedition" in self._kinds else 2
        if "edition" in path:
            return _EDITION
        return 3 if "settingDesc" in path or "recording" in path else None

    def data(self, text: str) -> None:
        if self._open:
            self._text.append(text)

    def end(self, name: str) -> None:
        if self._open and self._open[1] == len(self._kinds):
            _, _, rank, value = self._open
            value, self._open = value or " ".join("".join(self._text).split()), None
            field = "date" if name in ("origDate", "event") else name
            year = re.search(r"(?:^-)?\d{3,4}", value) if field == "date" else None
            entry = rank, int(year[0]) if year else 9999, value
            value = "" if rank == _EDITION and entry[1] >= _FIRST_FILES else value
            if field == "date" and not year:  # `n.d.` or a Roman numeral gives way to any year.
                entry = _EDITION + 1, *entry[1:]
            if value and (field not in self._found or entry[:2] < self._found[field][:2]):
                self._found[field] = entry
        self._kinds.pop()

    def metadata(self) -> dict[str, str]:
        return {field: value for field, (_, _, value) in self._found.items()}
