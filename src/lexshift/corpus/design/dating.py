"""Where the documents' dates come from: a column, or else the names of files and folders."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from lexshift.corpus.design.dates import EARLIEST, LATEST, Span, day_first_in, parse_date, year_of
from lexshift.corpus.design.metadata import column, user_columns
from lexshift.corpus.design.months import Months
from lexshift.errors import LexshiftError
from lexshift.io.passages import FILE
from lexshift.settings import Design

_END = r"(at|on|date|time|created(at)?)?(?![a-z])"  # of a name, which may have been in camel case
_DATE_NAME = re.compile(
    r"(?<![a-z])(date|year|yr|decade|time|timestamp|created?|creation|published|pubyear|datum|jahr"
    rf"|anno|ann[ée]e|año|fecha){_END}|(pub|publication|post)date"
)
# Dates of something else: the author, an account, or a post that this one quotes.
_OF_ANOTHER = re.compile(
    r"birth|born|death|died|(?<![a-z])(author|user|account|speaker|owner|profile|member|parent"
    rf"|retweeted|quoted|reply){_END}"
)
# Dates of the copy. They serve only where neither a column nor the file's name has the text's.
_OF_THE_COPY = re.compile(
    r"(?<![a-z])(retrieved|scraped?|crawl(ed)?|download(ed)?|load(ed)?|accessed|collected|modified"
    r"|updated?|edit(ed)?|edition|indexed|digiti[sz]ed|changed?|conversion|closed|last[a-z]*)"
    + _END
)
# Columns whose numbers may look like years.
_NO_DATE = re.compile(
    r"(id|^n|^no|nr|num|number|index|count|length|words|tokens|pages?|score|title|^who|^file|^folder)$"
)
_TIME_OF_DAY = r"(?i)[T ]\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?( ?(Z|UTC|GMT))?( ?[-+]\d\d:?\d\d)?"
_DIGITS_OF_A_TIME = r"^((?:1[5-9]|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d)(?:[0-2]\d)(?:[0-5]\d){0,2}$"
_NO_CENTURY = r"^\s*\d\d?[-/. ]+(\d\d?|\p{L}{3,9})[-/., ]+\d\d(\s|$)"
_IN_A_NAME = r"\d{4}[-_.](?:0[1-9]|1[0-2])[-_.][0-3]\d|\d{4}-[12]\d{3}|\d{4,}s?"
_DAY_IN_FOLDERS = r"(^|/)([12]\d{3})/(0[1-9]|1[0-2])/?([0-3]\d)(/)"  # as newspapers are filed
_COHA_ID = r"((?:^|/)(?:fic|mag|news|nf|acad|tvm)_[12]\d{3})_\d+"  # genre, year, id
_UNIX_SERIAL = 25569  # 1970-01-01 in a spreadsheet
UNDATED, VAGUE, OUTSIDE = -1, -2, -3  # in place of a period's number


@dataclass
class Dates:
    """One way to date the documents. An undated one spans all time."""

    source: str
    written: pl.Series
    first: np.ndarray
    last: np.ndarray

    @property
    def known(self) -> np.ndarray:
        return (self.first > EARLIEST) | (self.last < LATEST)

    def periods(self, spans: list[Span]) -> np.ndarray:
        """Each document's period, or why it has none."""
        numbers = np.full(len(self.first), OUTSIDE)
        for start, end in spans:
            numbers[(self.first <= end) & (self.last >= start)] = VAGUE
        for number, (start, end) in enumerate(spans):
            numbers[(self.first >= start) & (self.last <= end)] = number
        return np.where(self.known, numbers, UNDATED)


def names_a_date(column: str) -> bool:
    return bool(_DATE_NAME.search(column))


def read_dates(source: str, written: pl.Series, order: str | None) -> list[Dates]:
    """The readings of a column: two, where nothing shows whether the day or the month is first."""
    written = written.str.replace(r"^(\s*\d{4}-\d\d-\d\d)[T ].*", "$1")
    days = written.str.replace(_TIME_OF_DAY, "")  # so that a day's many values are read once
    distinct = days.drop_nulls().unique().to_list()
    months = Months(distinct)
    rows = days.replace_strict(
        distinct, range(len(distinct)), default=-1, return_dtype=pl.Int64
    ).fill_null(-1)
    readings = []
    # Only a date that opens with two small numbers can be read in two ways.
    ambiguous = days.str.contains(r"^\D*\d\d?[-/. ]+\d\d?\D|\.\.").any()
    for day_first in day_first_in(order) if ambiguous else (True,):
        spans = [parse_date(text, day_first, months) or (EARLIEST, LATEST) for text in distinct]
        first, last = np.array([*spans, (EARLIEST, LATEST)])[rows.to_numpy()].T
        readings.append(Dates(source, written, first, last))
    a, b = readings[0], readings[-1]
    if (a.known & ~b.known).any() and (b.known & ~a.known).any():
        mixed = [written[int(np.argmax(x.known & ~y.known))] for x, y in ((a, b), (b, a))]
        raise LexshiftError(
            f"The {source} mixes {mixed[0]} and {mixed[1]}. Write all as year-month-day."
        )
    if a.known.sum() != b.known.sum() or np.array_equal(a.first, b.first):
        return [max(readings, key=lambda dates: dates.known.sum())]
    return readings


def candidates(documents: pl.DataFrame, design: Design) -> list[Dates]:
    """Every equally plausible way to date the documents."""

    def readings(names: list[str]) -> list[Dates]:
        return [
            dates
            for name in names
            for dates in read_dates(f"column {name}", _written(documents, name), design.date_order)
        ]

    if design.date_column and design.date_column.lower() not in ("file", "folder"):
        return readings([column(documents, design.date_column, "--date-column").name])

    def from_names() -> list[Dates]:
        return _from_names(documents[FILE], documents.get_column("id", default=None))

    if design.date_column:
        return from_names()
    names = [n for n in user_columns(documents) if not _OF_ANOTHER.search(n)]
    own = [name for name in names if not _OF_THE_COPY.search(name)]

    def dated(names: list[str]) -> list[Dates]:
        named = readings([name for name in names if names_a_date(name)])
        if any(_lacks_century(dates.written) for dates in named):
            return [d for d in named if d.known.any()] or from_names() or named
        return [dates for dates in named if dates.known.any()] or readings(
            [n for n in names if not _NO_DATE.search(n) and _looks_dated(documents[n])]
        )

    if found := dated(own):
        return [_completed(dates, documents[FILE]) for dates in found]
    return from_names() or dated([name for name in names if name not in own])


def _lacks_century(written: pl.Series) -> bool:
    return bool(written.str.contains(_NO_CENTURY).any())


def _completed(dates: Dates, files: pl.Series) -> Dates:
    """Date by its name each file that lacks the column, as a plain text does beside TEI."""
    cells = pl.DataFrame({"file": files, "cell": dates.written})
    lacking = cells.select(pl.col("cell").is_null().all().over("file")).to_series()
    if not lacking.any() or not (named := _from_names(files.filter(lacking))):
        return dates
    if any(not np.array_equal(year_of(way.first), year_of(named[0].first)) for way in named):
        return dates
    rows, first, last = lacking.arg_true(), dates.first.copy(), dates.last.copy()
    first[rows], last[rows] = named[0].first, named[0].last
    written = dates.written.clone().scatter(rows, named[0].written)
    return Dates(f"{dates.source} and the {named[0].source}", written, first, last)


def _written(documents: pl.DataFrame, name: str) -> pl.Series:
    """A column, with the month and the day if the year has them in columns of their own."""
    parts = [part for part in ("year", "month", "day") if part in documents]
    if name != "year" or "month" not in parts:
        cells = _from_unix_times(documents[name])
        return _from_serials(cells) if "date" in name else cells
    numbers = [pl.col(part).str.strip_suffix(".0").str.zfill(2) for part in parts]
    return documents.select(pl.concat_str(numbers, separator="-", ignore_nulls=True)).to_series()


def _from_unix_times(cells: pl.Series) -> pl.Series:
    """Counts from 1970, in the unit that puts the whole column within centuries of it.

    Reddit counts seconds. pandas counts milliseconds or nanoseconds, backward too.
    """
    counts = cells.cast(pl.Float64, strict=False).fill_nan(None)
    largest: Any = counts.abs().max() or 0
    if not 10**8 <= largest < 10**19:  # 18500312 is a date, and no unit makes sense of more
        return cells
    days = cells.str.extract(_DIGITS_OF_A_TIME)  # 20150301120000
    if days.count() == counts.count():
        return days.fill_null(cells)
    in_a_second = next(
        10**n for n in (0, 3, 6, 9) if largest < (2e13 * 10 ** (n - 3) if n else 1e10)
    )
    dates = (counts / (86_400 * in_a_second)).floor().cast(pl.Int32).cast(pl.Date).cast(pl.String)
    years = cells.str.contains(r"^\d{4}$").fill_null(False)
    return cells.zip_with(years, dates.fill_null(cells))


def _from_serials(cells: pl.Series) -> pl.Series:
    """Spreadsheets count days from 1900, and may save that count in place of the date."""
    days = cells.str.extract(r"^(\d{1,5})(?:\.\d+)?$").cast(pl.Int32)
    if 2 * (days > 2200).sum() > days.count():
        return (days - _UNIX_SERIAL).cast(pl.Date).cast(pl.String).fill_null(cells)
    exact = cells.str.extract(r"^(\d{4})-\d\d-\d\d").cast(pl.Int32).drop_nulls()
    if len(exact) > days.count() and len(odd := cells.filter(days < exact.sort()[0] - 500)):
        raise LexshiftError(
            f"The column {cells.name} has {odd[0]} among exact dates: a year, or a spreadsheet's "
            "count of days? Write it as year-month-day."
        )
    return cells


def _recent(text: str) -> bool:
    found = parse_date(text) or parse_date(text, day_first=False)
    return found is not None and year_of(found[0]) >= 1000 and year_of(found[1]) <= 2100


def _looks_dated(cells: pl.Series) -> bool:
    """Whether nine in ten of about 200 distinct values are dates."""
    sample = cells.drop_nulls().unique().sort()
    sample = sample.gather_every(len(sample) // 200 + 1)
    plain = sample.filter(~sample.str.contains(r"^\d{9,}|\p{L}{12}|\.\p{L}{3,4}$|^.{41}|://|_"))
    return sum(map(_recent, plain)) > 0.9 * len(sample)


def _from_names(files: pl.Series, ids: pl.Series | None = None) -> list[Dates]:
    """A place in the path is a date if it is one in most files, so that a serial number is not."""
    distinct = files.unique()
    rows = files.replace_strict(distinct, range(len(distinct)), return_dtype=pl.Int64)
    paths = distinct.str.replace(_COHA_ID, "$1")
    parts = paths.str.replace(_DAY_IN_FOLDERS, "$1$2-$3-$4$5").str.split("/").list.reverse()
    found = []
    for depth in range(parts.list.len().max() or 0):  # type: ignore[arg-type]
        numbers = parts.list.get(depth, null_on_oob=True).str.extract_all(_IN_A_NAME)
        for place in range(numbers.list.len().max() or 0):  # type: ignore[arg-type]
            written = numbers.list.get(place, null_on_oob=True).str.replace_all("_", "-")
            written = written.str.extract(_DIGITS_OF_A_TIME).fill_null(written)
            usable = [
                text
                for text in written.drop_nulls().unique()
                if not re.fullmatch(r"\d{9,}", text) and _recent(text)
            ]
            source = f"{'folder' if depth else 'file'} names" + f" (long number {place + 1})" * (
                place > 0
            )
            written = written.set(~written.is_in(usable), None)
            (dates,) = read_dates(source, written, "dmy")
            found.append(Dates(source, written[rows], dates.first[rows], dates.last[rows]))
    if ids is not None and len(found) > 1:  # A number that is the text's id is not its date.
        found = [dates for dates in found if not (dates.written == ids).any()] or found
    varied = [dates for dates in found if len(np.unique(dates.first[dates.known])) > 1] or found
    most = max((dates.known.sum() for dates in varied), default=0)
    return [dates for dates in varied if dates.known.sum() == most > len(files) / 2]


def assign_periods(
    documents: pl.DataFrame, spans: list[Span], design: Design
) -> tuple[np.ndarray, Dates]:
    """Each document's period and the dates behind it. A doubt is raised only if it matters."""
    ways = sorted(
        candidates(documents, design), key=lambda d: (-d.known.sum(), np.sum(d.last - d.first))
    )
    if not ways:
        raise LexshiftError(
            "Found no dates in the columns or the file names. Give --date-column (one of: "
            f"{', '.join(user_columns(documents))}), --metadata or --name-pattern."
        )
    best, numbers = ways[0], ways[0].periods(spans)
    for other in ways[1:]:
        theirs = other.periods(spans)
        unsure, theirs_unsure = (
            np.isin(numbers, (UNDATED, VAGUE)),
            np.isin(theirs, (UNDATED, VAGUE)),
        )
        if (clash := (numbers != theirs) & ~unsure & ~theirs_unsure).any():
            if other.source == best.source:
                raise LexshiftError(
                    f"The period of {best.written[int(clash.argmax())]} depends on whether the day "
                    "or the month is first. Give --date-order dmy or mdy."
                )
            option = (
                "--date-column" if "column" in best.source else "--name-pattern with (?P<year>...)"
            )
            raise LexshiftError(
                f"The {best.source} and the {other.source} give different periods. Choose with "
                f"{option}."
            )
        numbers = np.where(unsure & ~theirs_unsure, theirs, numbers)
    unread = best.written.filter(
        (numbers == UNDATED) & best.written.str.contains(r"\d").fill_null(False).to_numpy()
    )
    if 10 * len(unread) > len(numbers) or np.all(numbers == UNDATED):
        example = (unread if len(unread) else best.written).first()
        cause = ": the century is missing" * _lacks_century(pl.Series([example], dtype=pl.String))
        raise LexshiftError(
            f"Cannot read dates such as {example!r} in the {best.source}{cause}. "
            "Write them with the whole year, as in 1850 or 1850-03-12."
        )
    return numbers, best
