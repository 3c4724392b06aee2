"""A run's documents, cut anew for a question: which count, in which groups and clusters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl

from lexshift.corpus.design.cuts import SPANS, date_spans, even_spans, groups_in
from lexshift.corpus.design.dating import assign_periods, names_a_date
from lexshift.corpus.design.metadata import column, comparable, user_columns
from lexshift.corpus.design.where import matching
from lexshift.corpus.documents import DATE, PERIOD, WITNESS, WORDS, YEAR
from lexshift.errors import LexshiftError
from lexshift.io.readers.table import column_name
from lexshift.notes import some
from lexshift.schema import Record
from lexshift.settings.design import NO_COLUMN, Design

_ROW = "@row"
_SOURCES_A_GROUP = 3  # a column with fewer values in a group holds kinds of text, not its sources


@dataclass(frozen=True)
class Cut:
    """Documents in groups, or in periods."""

    column: str
    names: list[str]
    numbers: np.ndarray  # for each document, its place in `names`; negative if it has none
    times: np.ndarray | None = None  # for each period, its place in time, in steps of `every`
    every: int | None = None  # years


@dataclass(frozen=True)
class Selection:
    """Each array has an entry for each of `documents`. One of the two cuts may be None."""

    documents: pl.DataFrame  # the run's, with the columns that `with_derived` adds
    chosen: np.ndarray  # it meets `where`, and has a place in each cut
    groups: Cut | None
    periods: Cut | None
    clusters: np.ndarray  # the same number for documents that are not independent
    cluster: str  # what a cluster is: "document", "witness" or a column's name
    blocked: bool  # the user chose the clusters
    notes: list[str] = field(default_factory=list)

    @property
    def cuts(self) -> list[Cut]:
        return [cut for cut in (self.groups, self.periods) if cut]

    @cached_property
    def cells(self) -> np.ndarray:
        """Each document's place in `names`, or -1."""
        cells = np.zeros(len(self.chosen), np.int64)
        for cut in self.cuts:
            cells = cells * len(cut.names) + cut.numbers
        return np.where(self.chosen, cells, -1)

    @cached_property
    def names(self) -> list[str]:
        """The groups or the periods. With both cuts, each group in each period, group by group."""
        if self.groups and self.periods:
            return [f"{g}, {p}" for g in self.groups.names for p in self.periods.names]
        return self.cuts[0].names

    def clustered_for(self, cut: Cut) -> "Selection":
        """With clusters that can tell these groups apart, unless the user chose the clusters.

        If each president has one party, the presidents are the evidence on parties. On presidents
        themselves, the evidence is their documents.
        """
        if self.blocked:
            return self
        chosen = self.chosen & (cut.numbers >= 0)
        groups, clusters = cut.numbers[chosen], self.clusters[chosen]
        count, fewest = _distinct(groups), _distinct(clusters)
        if _distinct(groups, clusters) < 2 * count and fewest < len(clusters):
            return replace(self, clusters=np.arange(len(chosen)), cluster="document")
        found = self
        for name in sorted(set(user_columns(self.documents)) - {"century", "period"}):
            cells = self.documents[name]
            if names_a_date(name) or not _SOURCES_A_GROUP * count <= cells.n_unique() < fewest:
                continue
            labels = (numbered := _numbered(cells))[chosen]
            values = _distinct(labels)
            holds = _distinct(labels, clusters) == _distinct(clusters)
            if holds and _SOURCES_A_GROUP * count <= values == _distinct(labels, groups) < fewest:
                note = (
                    f"Each {name} has one {cut.column}, so errors are clustered by {name}. "
                    f"--block-by {NO_COLUMN} counts each document alone."
                )
                found = replace(self, clusters=numbered, cluster=name, notes=[*self.notes, note])
                fewest = values
        return found


def select(
    documents: pl.DataFrame,
    record: Record,
    *,
    where: str | Sequence[str] | None = None,
    by: str | None = None,
    groups: str | Sequence[str] | None = None,
    every: int | None = None,
    split: str | int | None = None,
    periods: str | Sequence | None = None,
    block_by: str | None = None,
) -> Selection:
    """`documents` are those of the run's index. With no cut given, the run's own is used.

    `by` may go with one of `every`, `split` and `periods`. `--by decade` is `--every 10`.
    """
    names, settings = [period["name"] for period in record["periods"]], record["settings"]
    timed = any(cut is not None for cut in (every, split, periods))
    if by and not timed and not groups and column_name(by) in SPANS and documents[YEAR].count():
        by, every, timed = None, SPANS[column_name(by)], True
    design = Design(every=every, split=split, periods=periods, date_order=settings["date_order"])
    described, notes = with_derived(documents, names), list[str]()
    chosen = _meeting(described, documents.columns, where, record)
    by_group = by_time = None
    if by or groups:
        if not (by := by or settings["by"]):
            raise LexshiftError("--groups needs the column that holds them. Give --by too.")
        written = column(described, by, "--by")
        by_group = Cut(written.name, *groups_in(written, groups))
    if timed:
        by_time = _by_time(documents, chosen, design, notes)
    elif not by_group and settings["by"]:
        by_group = Cut(column_name(settings["by"]), names, documents[PERIOD].to_numpy())
    elif not by_group:
        by_time = Cut("period", names, documents[PERIOD].to_numpy(), np.arange(len(names)))
    for cut in filter(None, (by_group, by_time)):
        if lacking := int(np.sum(chosen & (cut.numbers < 0))):
            why = "no date that places them" if cut is by_time else f"another {cut.column}, or none"
            notes.append(f"Left out: {lacking:,} documents with {why}.")
        chosen = chosen & (cut.numbers >= 0)
    if not chosen.any():
        raise LexshiftError("No document is left in any group or period. Loosen --where.")
    by_group, by_time = (cut and _filled(cut, chosen) for cut in (by_group, by_time))
    clusters, cluster = _clusters(described, block_by, record)
    found = Selection(
        described, chosen, by_group, by_time, clusters, cluster, bool(block_by), notes
    )
    return found.clustered_for(by_group) if by_group else found


def with_derived(documents: pl.DataFrame, periods: Sequence[str]) -> pl.DataFrame:
    """Add `period`, `date`, `year`, `decade` and `century`, where the user's columns lack them."""
    derived = {"period": pl.Series(periods, dtype=pl.String).gather(documents[PERIOD])}
    if documents[YEAR].count():
        derived["date"] = documents[DATE]
        derived |= {n: (documents[YEAR] // s * s).cast(pl.String) for n, s in SPANS.items()}
    return documents.with_columns(**{n: c for n, c in derived.items() if n not in documents})


def _meeting(
    described: pl.DataFrame, own: Iterable[str], where: str | Sequence[str] | None, record: Record
) -> np.ndarray:
    """`year` and `date` stay as they are when a run is made, where they also take ranges."""
    if not where:
        return np.ones(len(described), bool)
    frame = described.drop({"year", "date"} - set(own), strict=False).with_row_index(_ROW)
    dating = {name: record["settings"][name] for name in ("date_column", "date_order")}
    if not dating["date_column"] and frame[YEAR].count():
        frame, dating["date_column"] = frame.with_columns(**{"run date": DATE}), "run date"
    design = Design(where=[where] if isinstance(where, str) else list(where), **dating)
    chosen = np.zeros(len(frame), bool)
    chosen[matching(frame, design)[_ROW].to_numpy()] = True
    return chosen


def _by_time(documents: pl.DataFrame, chosen: np.ndarray, design: Design, notes: list[str]) -> Cut:
    if not documents[YEAR].count():
        raise LexshiftError(
            f"{design.cuts[0]} needs dates, and this run found none that it was sure of. Make it "
            "again with --date-column, or cut by a column with --by."
        )
    dated, design = documents.select(WORDS, date=DATE), replace(design, date_column="date")
    spans = even_spans(dated.filter(chosen), design, notes) if design.every else date_spans(design)
    numbers = assign_periods(dated, list(spans.values()), design)[0]
    if not design.every and len(empty := np.setdiff1d(np.arange(len(spans)), numbers[chosen])):
        years = documents[YEAR].filter(chosen).drop_nulls().sort()
        span = f" The dates run from {years[0]} to {years[-1]}." if len(years) else ""
        raise LexshiftError(
            f"No text falls in {some([repr(list(spans)[n]) for n in empty])}.{span} Change "
            f"{design.cuts[0]}."
        )
    starts = np.array([start for start, _ in spans.values()])
    times = starts // (10_000 * design.every) if design.every else np.arange(len(spans))
    return Cut("year", list(spans), numbers, times, design.every)


def _filled(cut: Cut, chosen: np.ndarray) -> Cut:
    """Without the groups or periods that no chosen document is in."""
    kept = np.bincount(cut.numbers[chosen], minlength=len(cut.names)) > 0
    numbers = np.where(chosen, (np.cumsum(kept) - 1)[np.maximum(cut.numbers, 0)], -1)
    names = [name for name, filled in zip(cut.names, kept, strict=True) if filled]
    times = None if cut.times is None else cut.times[kept]
    return replace(cut, names=names, numbers=numbers, times=times)


def _clusters(
    documents: pl.DataFrame, block_by: str | None, record: Record
) -> tuple[np.ndarray, str]:
    if block_by and (block_by.lower() != NO_COLUMN or NO_COLUMN in documents):
        cells = column(documents, block_by, "--block-by")
        return _numbered(cells), cells.name
    witnesses = documents[WITNESS].to_numpy()
    if block_by or witnesses.max() + 1 == len(witnesses):
        return np.arange(len(documents)), "document"
    return witnesses, record["settings"]["block_by"] or "witness"


def _numbered(cells: pl.Series) -> np.ndarray:
    """A number for each value. A document without one stands alone."""
    ranks = comparable(cells).rank("dense").cast(pl.Int64)
    return ranks.fill_null(len(cells) + 1 + pl.int_range(len(cells), eager=True)).to_numpy()


def _distinct(*labels: np.ndarray) -> int:
    """How many different values, or combinations of values, there are."""
    return pl.DataFrame({str(n): each for n, each in enumerate(labels)}).n_unique()
