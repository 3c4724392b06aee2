"""The words and pairs of words that rose or fell beside a word, and whether only there."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lexshift.corpus.design.selection import Selection
from lexshift.corpus.design.sides import side_names
from lexshift.errors import LexshiftError
from lexshift.questions.cooccurrence import Company, elsewhere
from lexshift.questions.findings import SIGNIFICANT, Findings, described, quoted
from lexshift.questions.source import Source
from lexshift.stats.multiple_testing import q_values
from lexshift.stats.rate_ratios import RateRatios, Side

_MOST_GROUPS = 60  # each is compared with the rest; more give a table that no one reads
_NAMED, _NAMED_GROUPS = 10, 6  # the most collocates, and groups, that a summary lists


class Comparison(NamedTuple):
    """Two sets of cells, as masks, with their names."""

    first: np.ndarray
    second: np.ndarray
    names: tuple[str, str]


def collocates(
    source: Source, selection: Selection, word: str, window: int
) -> tuple[Findings, Company]:
    if len(selection.cuts) > 1:
        raise LexshiftError(
            "Collocates take one cut. Give --by or a cut in time, and set the other with --where."
        )
    if selection.groups and len(selection.names) > _MOST_GROUPS:
        raise LexshiftError(
            f"{selection.groups.column} has {len(selection.names):,} groups, and collocates take "
            f"{_MOST_GROUPS}. Choose some with --groups A,B,C."
        )
    company = Company(source, source.uses(word, selection), window)
    word, notes = company.uses.query.word, list(selection.notes)
    tally = _Tally(company, selection, *elsewhere(source, selection, company))
    comparisons = _comparisons(selection, tally, word, notes)
    if company.unlisted:
        notes.append(f"The {company.unlisted:,} rarest collocates were not tested.")
    table = _table(company, tally, comparisons, selection.names)
    sizes = {"group": selection.names, "uses": tally.uses, "clusters": tally.clusters}
    sides = list(comparisons[0].names) if len(comparisons) == 1 else None
    design = {"word": word, "window": window, "sides": sides} | described(selection)
    summary = _summary(table, word, selection, comparisons)
    tables = {"collocates": table, "groups": pl.DataFrame(sizes)}
    return Findings(f"Beside {quoted(word)}", summary, tables, notes, design), company


class _Tally:
    """How many uses have each collocate, in each cell and cluster.

    `outside` is how often it occurs in other sentences [collocate, cell], out of `words`.
    """

    def __init__(
        self, company: Company, selection: Selection, outside: np.ndarray, words: np.ndarray
    ) -> None:
        documents, cells = company.uses.documents, len(selection.names)
        keys = selection.clusters[documents] * cells + selection.cells[documents]
        keys, homes, self._sizes = np.unique(keys, return_inverse=True, return_counts=True)
        self._clusters = np.unique(keys // cells, return_inverse=True)[1]
        self._cells, self._count = keys % cells, len(company.members)
        pairs = company.collocates.astype(np.int64) * len(keys) + homes[company.holders]
        pairs, self._counts = np.unique(pairs, return_counts=True)
        self._collocates, self._bundles = np.divmod(pairs, len(keys))
        self.outside, self.words, self.reach = outside, words, company.reach
        self.uses = np.bincount(self._cells, self._sizes, cells).astype(np.int64)
        self.clusters = np.bincount(self._cells, minlength=cells)
        places = self._collocates * cells + self._cells[self._bundles]
        counts = np.bincount(places, self._counts, self._count * cells)
        self.counts = counts.reshape(-1, cells).astype(np.int64)

    def clusters_in(self, cells: np.ndarray) -> int:
        return len(np.unique(self._clusters[cells[self._cells]]))

    def side(self, cells: np.ndarray) -> Side:
        inside = cells[self._cells]
        kept, sizes = inside[self._bundles], np.bincount(self._clusters, self._sizes * inside)
        collocates, clusters = self._collocates[kept], self._clusters[self._bundles[kept]]
        # A cluster may span several cells. Its counts are next to each other.
        starts = np.flatnonzero(np.diff(collocates * len(sizes) + clusters, prepend=-1))
        counts = np.add.reduceat(self._counts[kept], starts) if len(starts) else starts
        return Side.of(collocates[starts], clusters[starts], counts, sizes, self._count)

    def everywhere(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.outside[:, cells].sum(axis=1), self.words[:, cells].sum(axis=1) + 1


def _comparisons(
    selection: Selection, tally: _Tally, word: str, notes: list[str]
) -> list[Comparison]:
    """The later periods against the earlier, two groups, or each of many against the rest."""
    names, cells = selection.names, np.arange(len(selection.names))
    if len(names) == 1:
        return [Comparison(cells < 0, cells >= 0, ("other sentences", f"beside {quoted(word)}"))]
    if selection.groups and len(names) > 2:
        found = [Comparison(cells != n, cells == n, ("the rest", names[n])) for n in cells]
    else:
        earlier = np.cumsum(tally.uses)[:-1]
        cut = 1 + int(np.argmin(np.abs(2 * earlier - tally.uses.sum())))
        found = [Comparison(cells < cut, cells >= cut, side_names(names, cut))]
    enough = [min(map(tally.clusters_in, each[:2])) >= 2 for each in found]
    if not any(enough):
        sizes = ", ".join(
            f"{n:,} in {name}" for n, name in zip(tally.clusters[:8], names, strict=False)
        )
        raise LexshiftError(
            f"{quoted(word)} is in too few clusters by {selection.cluster} to compare: {sizes}. "
            "It takes two on each side. Choose another cut, or a commoner word."
        )
    if thin := [each.names[1] for each, ok in zip(found, enough, strict=True) if not ok]:
        notes.append(
            f"Not tested, with under two clusters by {selection.cluster}: {', '.join(thin)}."
        )
    return [each for each, ok in zip(found, enough, strict=True) if ok]


def _compared(tally: _Tally, comparison: Comparison) -> dict[str, np.ndarray]:
    """Every collocate's figures for one comparison."""
    second, outside = tally.side(comparison.second), tally.everywhere(comparison.second)
    if comparison.first.any():
        first, before = tally.side(comparison.first), tally.everywhere(comparison.first)
        beside = RateRatios(first, second)
        own, evidence = beside.beyond(*map(np.array, zip(before, outside, strict=True)))
    else:  # With one period, the other sentences are the first side.
        first = Side(outside[0], outside[0], outside[1] / tally.reach, np.inf)
        beside = RateRatios(first, second)
        own, evidence = beside.log_ratios(), beside.evidence
    low, high = beside.intervals()
    # The weaker of the two tests, where they agree. Other collocates follow, by the first alone.
    agreed = np.where(beside.evidence * evidence > 0, np.abs(evidence), 0)
    return {
        "count_first": first.counts.astype(np.int64),
        "count_second": second.counts.astype(np.int64),
        "log_ratio": beside.log_ratios(),
        "low": low,
        "high": high,
        "p_value": beside.p_values(),
        "own_log_ratio": own,
        "own_p_value": beside.p_values(evidence),
        "evidence": np.sign(beside.evidence) * np.minimum(np.abs(beside.evidence), agreed + 1e-3),
    }


def _table(
    company: Company, tally: _Tally, comparisons: list[Comparison], names: list[str]
) -> pl.DataFrame:
    """Among many groups, a collocate is shown for the one where it is most overused."""
    found = [_compared(tally, each) for each in comparisons]
    columns = {name: np.array([each[name] for each in found]) for name in found[0]}
    # The second test is asked only of the collocates that pass the first.
    family = np.ones(columns["p_value"].shape, bool)
    for test in ("", "own_"):
        q = q_values(columns[f"{test}p_value"].ravel(), family.ravel()).reshape(family.shape)
        columns[f"{test}q_value"], family = np.where(family, q, np.nan), q < SIGNIFICANT
    best = columns["evidence"].argmax(axis=0)
    chosen: dict[str, Any] = {n: c[best, np.arange(len(best))] for n, c in columns.items()}
    sides = np.array([each.names for each in comparisons])[best, (chosen["log_ratio"] > 0) * 1]
    real, own = (pl.col(name) < SIGNIFICANT for name in ("q_value", "own_q_value"))
    own &= pl.col("own_log_ratio") * pl.col("log_ratio") > 0
    shared = pl.col("own_log_ratio") / pl.col("log_ratio") < 0.5  # Most of it shows elsewhere too.
    scope = pl.when(~real).then(pl.lit("unclear")).when(own).then(pl.lit("own"))
    scope = scope.when(shared).then(pl.lit("everywhere"))
    counts = pl.DataFrame(tally.counts, schema=names, orient="row").to_struct("counts")
    table = pl.DataFrame(
        {
            "collocate": company.names,
            "phrase": company.phrases,
            "more_in": pl.Series(sides.tolist(), dtype=pl.String),
        }
        | {"count": tally.counts.sum(axis=1), **chosen, "counts": counts}
    ).with_columns(scope=scope.otherwise(pl.lit("either")))
    table = table.with_columns(pl.col("own_q_value").fill_nan(None))
    # The commonest words are mostly grammar, and so come after all that tell something.
    rank = (
        pl.col("evidence")
        * np.where(company.telling, 1, 1e-2)
        * pl.when(real).then(1).otherwise(1e-6)
    )
    first = "collocate", "phrase", "more_in", "scope", "count", "count_first", "count_second"
    tests = "log_ratio", "low", "high", "p_value", "q_value", "own_log_ratio", "own_p_value"
    return table.sort(rank, "collocate", descending=[True, False]).select(
        *first, *tests, "own_q_value", "counts"
    )


def _summary(
    table: pl.DataFrame, word: str, selection: Selection, comparisons: list[Comparison]
) -> list[str]:
    def listing(opening: str, rows: pl.DataFrame, most: int = _NAMED) -> list[str]:
        more = f", and {len(rows) - most:,} more" * (len(rows) > most)
        return [f"{opening}: {', '.join(rows['collocate'].head(most))}{more}."] * bool(len(rows))

    own, word = table.filter(scope="own"), quoted(word)
    up, down = own.filter(pl.col("log_ratio") > 0), own.filter(pl.col("log_ratio") < 0).reverse()
    first, second = comparisons[0].names
    if len(selection.names) == 1:
        found = listing(f"Commoner beside {word} than in other sentences", up)
    elif selection.groups:
        groups = up.partition_by("more_in") + (
            [down] if len(selection.names) == 2 and len(down) else []
        )
        opening = f"Beside {word} more in {{}}, beyond how that group speaks elsewhere"
        each = (
            listing(opening.replace("{}", rows["more_in"][0]), rows)
            for rows in groups[:_NAMED_GROUPS]
        )
        found = [line for lines in each for line in lines]
    else:
        opening = f"From {quoted(first)} to {quoted(second)}, these rose beside {word}"
        opening += " more than elsewhere"
        found = listing(opening, up) + listing("These fell more than elsewhere", down)
    general = table.filter(pl.col("scope").is_in(["everywhere", "either"])).sort(
        "p_value", "collocate"
    )
    found += listing(f"These differ beside {word}, but not clearly more than elsewhere", general, 5)
    return found or [f"None of the {len(table):,} collocates of {word} differs beyond chance."]
