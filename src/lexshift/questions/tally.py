"""A word's collocates, counted by cell and cluster, and compared between two sets of cells."""

from typing import NamedTuple

import numpy as np

from lexshift.corpus.design.selection import Selection
from lexshift.questions.cooccurrence import Company
from lexshift.questions.findings import SIGNIFICANT
from lexshift.stats.multiple_testing import q_values
from lexshift.stats.rate_ratios import RateRatios, Side

# Factors of a rank, which put grammar and what is not a word's own later, and chance last.
_GRAMMAR, _SHARED, _CHANCE = 1e-2, 1e-2, 1e-6
_TERM = 1.25  # and one for a collocate that makes a phrase with the word, and so names something


class Comparison(NamedTuple):
    """Two sets of cells, as masks, with their names."""

    first: np.ndarray
    second: np.ndarray
    names: tuple[str, str]


class Tally:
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
        self.interest = np.where(company.phrases.is_null(), 1, _TERM)
        self.interest[~company.telling] = _GRAMMAR
        self.adjacent = company.adjacent(selection.cells[documents], cells)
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


def compared(
    tally: Tally, comparisons: list[Comparison], intervals: bool = True
) -> dict[str, np.ndarray]:
    """Each figure [comparison, collocate]. The highest `rank` is the clearest own rise."""
    each = [_compared(tally, comparison, intervals) for comparison in comparisons]
    found = {name: np.array([its[name] for its in each]) for name in each[0]}
    # The second test is asked only of the collocates that pass the first.
    family = np.ones(found["p_value"].shape, bool)
    for test in ("", "own_"):
        q = q_values(found[f"{test}p_value"].ravel(), family.ravel()).reshape(family.shape)
        found[f"{test}q_value"], family = np.where(family, q, np.nan), family & (q < SIGNIFICANT)
    real, ratio, own = found["q_value"] < SIGNIFICANT, found["log_ratio"], found["own_log_ratio"]
    scopes = {"unclear": ~real, "own": family & (own * ratio > 0)}
    scopes["everywhere"] = 2 * own * ratio < ratio**2  # Most of it shows in other sentences too.
    found["scope"] = np.select(list(scopes.values()), list(scopes), "either")
    found["rank"] *= np.select([scopes["unclear"], scopes["own"]], [_CHANCE, 1], _SHARED)
    found["rank"] *= tally.interest
    return found


def _compared(tally: Tally, comparison: Comparison, intervals: bool) -> dict[str, np.ndarray]:
    second, outside = tally.side(comparison.second), tally.everywhere(comparison.second)
    if comparison.first.any():
        first, before = tally.side(comparison.first), tally.everywhere(comparison.first)
        beside = RateRatios(first, second)
        own, surplus, evidence = beside.beyond(*map(np.array, zip(before, outside, strict=True)))
    else:  # With one period, the other sentences are the first side.
        first = Side(outside[0], outside[0], outside[1] / tally.reach, np.inf)
        beside = RateRatios(first, second)
        own, surplus, evidence = beside.log_ratios(), beside.evidence, beside.evidence
    # The weaker of the rise and the rise beyond that elsewhere; next to nothing if they disagree.
    agreed = np.where(beside.evidence * surplus > 0, np.abs(surplus), 0) + 1e-3
    return dict(zip(("low", "high"), beside.intervals() if intervals else (), strict=False)) | {
        "count_first": first.counts.astype(np.int64),
        "count_second": second.counts.astype(np.int64),
        "log_ratio": beside.log_ratios(),
        "p_value": beside.p_values(),
        "own_log_ratio": own,
        "own_p_value": beside.p_values(evidence),
        "phrase_first": tally.adjacent[:, comparison.first].sum(axis=1),
        "phrase_second": tally.adjacent[:, comparison.second].sum(axis=1),
        "rank": np.sign(beside.evidence) * np.minimum(np.abs(beside.evidence), agreed),
    }
