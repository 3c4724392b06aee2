"""Dates as people write them. A date is the span of days that it may mean."""

import re
from datetime import UTC, datetime
from typing import Any

Day = int  # year * 10000 + month * 100 + day, which sorts rightly before year 1 too
Span = tuple[Day, Day]  # both ends included
EARLIEST, LATEST = -(10**9), 10**9

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_HEDGES = re.compile(r"^(?:circa|about|ca?\.?)\s*(?=[-\d])|[?\[\]()~'\"]")
_ERA = re.compile(r"\s*(?<![a-z])(?:(b\.?c\.?(?:e\.?)?)|a\.?d\.?|c\.?e\.?)(?![a-z])\s*")
_RANGE = re.compile(r"(-?\d{1,4})\s*(?:-|to)\s*(-?\d{1,4})|(\d{4})/(\d{4})")


def span(year: int, month: int = 0, day: int = 0) -> Span | None:
    if year > 2200 or month > 12 or day > 31:
        return None
    return year * 10000 + (month or 1) * 100 + (day or 1), year * 10000 + (month or 12) * 100 + (
        day or 31
    )


def year_of(day: Any) -> Any:
    return day // 10000


def parse_date(text: str, day_first: bool = True) -> Span | None:
    """None if there is no telling. `day_first` decides how 01/02/1850 is read."""
    text = _HEDGES.sub("", re.sub("[−–—]", "-", text.strip().lower())).strip()
    if ".." in text:
        start, end = text.split("..", 1)
        return _between(start, end, day_first)
    if era := _ERA.search(text):
        text = _ERA.sub("", text)
        text = re.sub(r"(\d+)", r"-\1", text) if era[1] else text
    if found := re.fullmatch(r"([-+]?\d[, .\u00a0\u202f]\d{3}|[-+]?\d{1,4})(?:[.,]0{1,2})?", text):
        return span(int(re.sub(r"[^-\d]", "", found[1])))
    if found := re.fullmatch(r"(\d{3})0s", text):
        return _between(found[1] + "0", found[1] + "9", day_first)
    if found := re.fullmatch(r"(\d{4})(\d\d)(\d\d)(?:\.0)?|(\d{4})-?(0[1-9]|1[0-2])", text):
        return span(*(int(part) for part in found.groups() if part))
    if found := re.match(r"(-?\d{4})[-/. ]+(\d\d?)[-/. ]+(\d\d?)(?!\d)", text):
        return span(*map(int, found.groups()))
    if found := re.match(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4})(?!\d)", text):
        first, second, year = map(int, found.groups())
        return span(year, second, first) if day_first else span(year, first, second)
    if found := re.fullmatch(r"(0?[1-9]|1[0-2])[-/.](\d{4})", text):
        return span(int(found[2]), int(found[1]))
    if found := _RANGE.fullmatch(text):
        start, end = filter(None, found.groups())
        if start[0] != "-" and len(end) < len(start):  # 1850-52
            end = start[: -len(end)] + end
        return _between(start, end, day_first)
    if found := re.fullmatch(r"(\d{9,10})(?:\d{3})?(?:\.\d+)?", text):  # Unix time
        return span(*datetime.fromtimestamp(int(found[1]), UTC).timetuple()[:3])
    return _in_words(text)


def _between(start: str, end: str, day_first: bool) -> Span | None:
    first = parse_date(start, day_first) if start.strip() else (EARLIEST, EARLIEST)
    last = parse_date(end, day_first) if end.strip() else (LATEST, LATEST)
    return (first[0], last[1]) if first and last and first[0] <= last[1] else None


def _in_words(text: str) -> Span | None:
    """12 March 1850. In another language the month is not understood, and the year is enough."""
    text = re.sub(r"\d+:\d+(:\d+)?(\s*[-+]\d{4})?", " ", text)
    years = re.findall(r"(?<!\d)\d{4}(?!\d)", text)
    if len(years) != 1 or len(text) > 40:
        return None
    months = [n for n, name in enumerate(_MONTHS, 1) if re.search(rf"(?<![a-z]){name}", text)]
    days = re.findall(r"(?<!\d)\d\d?(?!\d)", text)
    if len(months) != 1:
        return span(int(years[0]))
    return span(int(years[0]), months[0], int(days[0]) if len(days) == 1 else 0)
