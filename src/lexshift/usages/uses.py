"""The uses of a word or a phrase, from the index."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from lexshift.corpus.documents import PERIOD, WITNESS
from lexshift.corpus.index import COPY, COUNTED, Excerpt, Index
from lexshift.stats.ranges import spread_out
from lexshift.usages.query import Query
from lexshift.usages.sampling import USE, first_in_line


@dataclass(frozen=True)
class Uses:
    """`rows` are `USE` records that point into `tokens`, where a phrase is one token."""

    index: Index
    query: Query
    rows: np.ndarray
    tokens: np.ndarray
    excerpt: Excerpt
    spans: np.ndarray  # [use, 2]: its first and last token in the excerpt

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: np.ndarray | slice) -> "Uses":
        return replace(self, rows=self.rows[which], spans=self.spans[which])

    @property
    def documents(self) -> np.ndarray:
        """For each use, its row of `index.documents`."""
        return self.index.documents_of(self.rows["sentence"])

    @property
    def copies(self) -> np.ndarray:
        """Whether each use is in a sentence that repeats another, and so counts in no test."""
        return self.index.status[self.rows["sentence"]] == COPY

    def sample(self, most: int) -> "Uses":
        """So many of each period, at random, in the same order. Copies are taken last."""
        waiting = self.rows["priority"] + (self.copies.astype(np.int64) << 32)
        return self[first_in_line(self.rows["period"], waiting, most)]


def find_uses(index: Index, query: Query) -> Uses:
    """Every use, in the order of the corpus. No phrase takes a use from its parts."""
    return _uses_in(index, query, _candidates(index, query), [])


def counted_uses(
    index: Index,
    query: Query,
    most: int | None = None,
    among: Callable[[np.ndarray], np.ndarray] | None = None,
) -> Uses:
    """The uses that a study counts, or its sample of `most` in each period.

    Those are the uses that are neither copies nor part of a phrase that it reads as one word.
    `among` marks which of the word's sentences to take.
    """
    sentences, ids = _candidates(index, query), [p[0] for p in query.patterns if len(p) == 1]
    sentences = sentences[index.status[sentences] == COUNTED]
    sentences = sentences[among(sentences)] if among else sentences
    if "cutoffs" in index.vocabulary and query.id < len(index.vocabulary):
        cutoffs = index.vocabulary["cutoffs"][query.id].to_numpy()
        sentences = sentences[index.priorities[sentences] < cutoffs[index.periods_of(sentences)]]
    runs = (
        tuple(run[2 : 2 + run[1]]) for run in index.phrases[_holding(index.phrases, ids)].tolist()
    )
    longer = [run for run in runs if run not in query.patterns]
    if most and not longer and len(ids) == len(query.patterns):  # Each sentence has a use.
        periods = index.periods_of(sentences)
        sentences = sentences[first_in_line(periods, index.priorities[sentences], most)]
    uses = _uses_in(index, query, sentences, longer)
    return uses.sample(most) if most else uses


def random_share(index: Index, share: float, fewest: int, sentences: np.ndarray) -> np.ndarray:
    """Marks about this share of the sentences, and at least the `fewest` first of each period."""
    priorities, periods = index.priorities[sentences], index.periods_of(sentences)
    taken = priorities < share * 2**32
    short = (np.bincount(periods, taken) < fewest)[periods]
    taken[short] = first_in_line(periods[short], priorities[short], fewest)
    return taken


def _holding(phrases: np.ndarray, ids: list[int]) -> np.ndarray:
    filled = np.arange(phrases.shape[1] - 2) < phrases[:, 1:2]
    return (np.isin(phrases[:, 2:], ids) & filled).sum(axis=1) > 0


def _candidates(index: Index, query: Query) -> np.ndarray:
    """The sentences that have all the words of some pattern."""

    def both(few: np.ndarray, many: np.ndarray) -> np.ndarray:
        return few[many[np.searchsorted(many, few).clip(max=len(many) - 1)] == few]

    found = [
        reduce(both, sorted(map(index.sentences_with, set(pattern)), key=len))
        for pattern in query.patterns
    ]
    return found[0] if len(found) == 1 else np.unique(np.concatenate([np.zeros(0, int), *found]))


def _uses_in(
    index: Index, query: Query, sentences: np.ndarray, longer: list[tuple[int, ...]]
) -> Uses:
    """The uses in these sentences, less those inside one of the `longer` patterns."""
    excerpt = index.excerpt(sentences)
    spans = _matches(index, excerpt, query.patterns)
    if longer:
        first, last = _matches(index, excerpt, longer).T
        spans = spans[~np.isin(spans[:, 0], spread_out(first, last + 1 - first))]
    tokens, offsets, (places, lasts) = excerpt.tokens, excerpt.offsets, spans.T
    homes = np.searchsorted(offsets, places, "right") - 1
    if len(tails := spread_out(places + 1, lasts - places)):
        tokens = np.delete(tokens, tails)
        offsets, places = (each - np.searchsorted(tails, each) for each in (offsets, places))
    tokens[places] = query.id
    rows = np.empty(len(places), USE)
    rows["place"], rows["start"], rows["end"] = places, offsets[homes], offsets[homes + 1]
    rows["sentence"], rows["priority"] = sentences[homes], index.priorities[sentences[homes]]
    documents = index.documents_of(rows["sentence"])
    rows["period"], rows["group"] = (
        index.documents[name].to_numpy()[documents] for name in (PERIOD, WITNESS)
    )
    return Uses(index, query, rows, tokens, excerpt, spans)


def _matches(index: Index, excerpt: Excerpt, patterns: list[tuple[int, ...]]) -> np.ndarray:
    """The first and last token of each match. Of two that overlap, the earlier and longer stays."""
    found = [np.zeros((0, 2), np.int64)]
    for pattern in patterns:
        last = np.flatnonzero(excerpt.tokens == pattern[0])
        for word in pattern[1:]:
            last = last[~np.isin(last + 1, excerpt.offsets)] + 1
            last = last[excerpt.tokens[last] == word]
            last = last[~_paused(index, excerpt, last)]
        found.append(np.column_stack([last + 1 - len(pattern), last]))
    spans = np.concatenate(found)
    if len(patterns) > 1:
        spans = spans[np.lexsort((-spans[:, 1], spans[:, 0]))]
    while (overlaps := np.append(False, spans[1:, 0] <= spans[:-1, 1])[: len(spans)]).any():
        spans = spans[~overlaps | np.roll(overlaps, 1)]  # The first of each chain goes.
    return spans


def _paused(index: Index, excerpt: Excerpt, places: np.ndarray) -> np.ndarray:
    """Whether punctuation stands between each of these tokens and the one before."""
    before, after = excerpt.origins[places - 1], excerpt.origins[places]
    marks = (
        index.pieces[edge].gather(excerpt.pieces[piece]).to_numpy()
        for edge, piece in (("pause_after", before), ("pause_before", after))
    )
    return (after > before) & ((after > before + 1) | np.logical_or(*marks))
