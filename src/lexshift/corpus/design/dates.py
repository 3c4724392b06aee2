"""Dates as people write them. A date is the span of days that it may mean."""

import re
import unicodedata
from datetime import UTC, datetime
from typing import Any

from lexshift.corpus.design.months import Months
from lexshift.errors import LexshiftError

Day = int  # year * 10000 + month * 100 + day, which sorts rightly before year 1 too
Span = tuple[Day, Day]  # both ends included
EARLIEST, LATEST = -(10**9), 10**9  # the open ends of a span, beyond any date as yyyymmdd

_LAST_YEAR = 2200  # a larger number is not a year
_LONGEST = 200  # characters; an imprint may be a sentence, and anything longer is no date
# A cataloguer's correction outranks the title page: 1660 [i.e. 1661], 1712 [1711].
_CORRECTED = re.compile(r"(?:i\. ?e\.,? ?|\d{4}\.? ?\[)(\d{4})(?!\d)")
_ROMAN = re.compile(r"m{1,2}(?:c[md]|d?c{0,6})(?:x[cl]|l?x{0,4})(?:i[xv]|v?[ij]{0,4})")
_NUMERALS = {"m": 1000, "d": 500, "c": 100, "l": 50, "x": 10, "v": 5, "i": 1, "j": 1}
_CJK = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(?:(\d\d?) ?[日일])?")
_HEDGES = re.compile(r"^(?:circa|about|ca?\.?)\s*(?=[-\d])|[?\[\]()~'\"]")
_ERA = re.compile(r"\s*(?<![a-z])(?:(b\.?c\.?(?:e\.?)?)|a\.?d\.?|c\.?e\.?)(?![a-z])\s*")
_RANGE = re.compile(
    r"(?:between |from )?(-?\d{1,4})\s*(?:-|to|and|or)\s*(-?\d{1,4})|(\d{4})/(\d{4}|[2-9]\d|1[3-9])"
)


def span(year: int, month: int = 0, day: int = 0) -> Span | None:
    if year > _LAST_YEAR or month > 12 or day > 31:
        return None
    return year * 10000 + (month or 1) * 100 + (day or 1), year * 10000 + (month or 12) * 100 + (
        day or 31
    )


def year_of(day: Any) -> Any:
    return day // 10000


def typed_date(text: str, order: str | None, option: str) -> Span | None:
    """A date or a range that was given to an option. `order` is that of `--date-order`."""
    readings = {parse_date(text, first) for first in day_first_in(order)} - {None}
    if len(readings) > 1:
        raise LexshiftError(
            f"{option} has {text}, where the day or the month may be first. Give --date-order dmy "
            "or mdy, or write it as in 1989-11-09."
        )
    return readings.pop() if readings else None


def day_first_in(order: str | None) -> tuple[bool, ...]:
    """The values of `day_first` that `--date-order` allows."""
    return (True, False) if order is None else (order == "dmy",)


def parse_date(text: str, day_first: bool = True, months: Months | None = None) -> Span | None:
    """None if there is no telling. `day_first` decides how 01/02/1850 is read."""
    if len(text) > _LONGEST:
        return None
    text = re.sub("[−–—]", "-", unicodedata.normalize("NFKC", text).strip().lower())
    text = re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text)
    if found := _CORRECTED.search(text):
        return span(int(found[1]))
    text = _HEDGES.sub("", _HEDGES.sub("", text).strip()).strip()
    if found := re.fullmatch(r"([^.].*?|)\.\.(?!\.)(.*)", text):
        return _between(found[1], found[2], day_first)
    text = text.strip(" ,;:").rstrip(".") if not text.endswith((".c.", ".d.", ".e.")) else text
    if found := re.fullmatch(r"(\d{3})[-ux]|(\d\d)(?:--|uu|xx)", text):  # 166-, 16--
        known = found[1] or found[2]
        return _between(known.ljust(4, "0"), known.ljust(4, "9"), day_first)
    if found := re.fullmatch(r"(\d\d?)(?:st|nd|rd|th)[ -]c(?:ent(?:ury)?)?", text):
        return _between(f"{int(found[1]) - 1}00", f"{int(found[1]) - 1}99", day_first)
    if found := _CJK.match(text):
        return span(*(int(part) for part in found.groups() if part))
    if era := _ERA.search(text):
        text = _ERA.sub("", text)
        text = re.sub(r"(\d+)", r"-\1", text) if era[1] else text
    if found := re.fullmatch(r"([-+]?\d[, .\u00a0\u202f]\d{3}|[-+]?\d{1,4})(?:[.,]0{1,2})?", text):
        return span(int(re.sub(r"[^-\d]", "", found[1])))
    if found := re.fullmatch(r"(\d{3})0s", text):
        return _between(found[1] + "0", found[1] + "9", day_first)
    if found := re.fullmatch(r"(\d{4})(\d\d)(\d\d)(?:\.0|t\d+z?)?|(\d{4})-?(0[1-9]|1[0-2])", text):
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
    return _in_words(text, months or Months())


def _between(start: str, end: str, day_first: bool) -> Span | None:
    first = parse_date(start, day_first) if start.strip() else (EARLIEST, EARLIEST)
    last = parse_date(end, day_first) if end.strip() else (LATEST, LATEST)
    return (first[0], last[1]) if first and last and first[0] <= last[1] else None


def _in_words(text: str, months: Months) -> Span | None:
    """12 March 1850, in any language. If no month is known, the year is enough."""
    text = re.sub(r"\d+[:h]\d+(:\d+)?(\.\d+)?(\s*[-+]\d\d:?\d\d)?", " ", text)
    years = set(re.findall(r"(?<!\d)\d{4}(?!\d)", text))
    if len(years) != 1:
        return None if years else _roman_year(text)
    year, days = int(years.pop()), re.findall(r"(?<!\d)\d\d?(?!\d)", text)
    if re.match(r"(not )?(before|after)\b", text):
        first, last = span(year) or (EARLIEST, LATEST)
        later = text.startswith(("after", "not before"))
        if text.startswith("not"):
            return (first, LATEST) if later else (EARLIEST, last)
        return (last + 1, LATEST) if later else (EARLIEST, first - 1)
    month = months.named_in(text)
    if len(days) > 1:  # What follows the year may be an edition's number.
        days = re.findall(r"(?<!\d)\d\d?(?!\d)", text.partition(str(year))[0])
    return span(year, month, int(days[0]) if month and len(days) == 1 else 0)


def _roman_year(text: str) -> Span | None:
    """MDCXXV, also as old printers set it: M.CCCCC.xxv."""
    numeral = re.sub(r"^anno( dom\w*)?|[ .]", "", text)
    if len(numeral) < 4 or not _ROMAN.fullmatch(numeral):  # MD, MIX and DC are words too
        return None
    values = [_NUMERALS[letter] for letter in numeral]
    return span(sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True)))
