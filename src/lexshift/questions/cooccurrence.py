"""Which words and pairs stand beside each use of a word, and how common they are elsewhere."""

from functools import cached_property

import numpy as np
import polars as pl

from lexshift.corpus.design.selection import Selection
from lexshift.corpus.documents import END, FIRST, WORDS
from lexshift.corpus.index import COUNTED
from lexshift.errors import LexshiftError
from lexshift.questions.findings import quoted
from lexshift.questions.source import Source, around
from lexshift.usages.uses import Uses

WINDOW, _WIDEST = 5, 25  # words on each side: the usual span of collocation, and the most
_FEWEST = 5  # uses with a collocate; fewer can show no difference
_MOST = 5000  # collocates, the commonest; the rest would only weaken the q-values
_BOUND = 0.5  # two words are a pair if that has this share of the commoner one's sightings
_PHRASE = 0.25  # a collocate's phrase with the word is named if it has this share of its sightings
_SWALLOWED = 0.9  # a word is not listed alone if a pair has this share of its sightings
_SAMPLE = 2_000_000  # words of other sentences, in which common collocates are counted
_WELL_SEEN = 100  # sightings in that sample; a word with fewer is counted in all the text


class Company:
    """Use `holders[n]` has collocate `collocates[n]` within `window` words. Each is said once.

    `members` is [collocate, 2]: its word and -1, or the two words of a pair.
    """

    def __init__(self, source: Source, uses: Uses, window: int) -> None:
        if not isinstance(window, int) or not 1 <= window <= _WIDEST:
            raise LexshiftError(f"--window is {window!r}. Give a whole number from 1 to {_WIDEST}.")
        self._source, self.uses, self._window = source, uses, window
        size = len(source.counts)
        words, counted = around(uses, window)
        self.reach = counted.sum() / len(uses)  # words beside a use, on average
        counted &= source.wordy[words]
        beside = np.where(counted, words, size - 1)[:, [window - 1, window + 1]]
        holders, ids = _once(np.nonzero(counted)[0], words[counted])
        counts = np.bincount(ids, minlength=size)
        telling = counted & (source.telling & (counts >= _FEWEST))[words]
        joined = telling[:, :-1] & telling[:, 1:]
        keys = words[:, :-1][joined].astype(np.int64) * size + words[:, 1:][joined]
        keys, numbers = np.unique(keys, return_inverse=True)
        pair_holders, numbers = _once(np.nonzero(joined)[0], numbers)
        pairs, together = (
            np.column_stack(np.divmod(keys, size)),
            np.bincount(numbers, minlength=len(keys)),
        )
        bound = (together >= _FEWEST) & (together >= _BOUND * counts[pairs].max(axis=1, initial=0))
        counts[pairs[bound][together[bound, None] >= _SWALLOWED * counts[pairs[bound]]]] = 0
        counts = np.append(counts, together * bound)
        kept = np.flatnonzero(counts >= _FEWEST)
        self.unlisted = max(len(kept) - _MOST, 0)
        kept = np.sort(kept[np.argsort(-counts[kept], kind="stable")[:_MOST]])
        if not len(kept):
            raise LexshiftError(
                f"No word is beside {quoted(uses.query.word)} {_FEWEST} times, in its {len(uses)} "
                "uses. Choose a commoner word, or a wider --window."
            )
        single = kept[kept < size]
        alone = np.column_stack([single, np.full(len(single), -1)])
        self.members = np.vstack([alone, pairs[kept[len(single) :] - size]])
        places = np.full(len(counts), -1, np.int32)
        places[kept] = np.arange(len(kept))
        self._beside, found = places[beside], places[np.append(ids, numbers + size)]
        self.holders, self.collocates = (
            np.append(holders, pair_holders)[found >= 0],
            found[found >= 0],
        )

    @cached_property
    def names(self) -> pl.Series:
        words, (first, second) = self._source.index.vocabulary["word"], self.members.T
        pairs = words.gather(first) + " " + words.gather(np.maximum(second, 0))
        return pairs.zip_with(pl.Series(second >= 0), words.gather(first))

    @property
    def telling(self) -> np.ndarray:
        return self._source.telling[self.members[:, 0]]

    @cached_property
    def phrases(self) -> pl.Series:
        """The phrase that a collocate makes with the word, where it often stands right by it."""
        word, (before, after) = self.uses.query.word, self._adjacent(0, 1)[..., 0]
        often = (self.members[:, 1] < 0) & self.telling
        often &= np.maximum(before, after) >= _PHRASE * np.bincount(self.collocates)
        phrases = (f"{word} " + self.names).zip_with(
            pl.Series(before < after), self.names + f" {word}"
        )
        return phrases.set(pl.Series(~often), None)

    def adjacent(self, cells: np.ndarray, count: int) -> np.ndarray:
        """[collocate, cell]: the uses of those phrases. `cells` is by use."""
        found = self._adjacent(cells, count)
        return found[found.sum(axis=2).argmax(axis=0), np.arange(len(self.members))]

    def _adjacent(self, cells: np.ndarray | int, count: int) -> np.ndarray:
        """[before or after, collocate, cell]"""
        size = len(self.members) * count
        each = ((side * count + cells)[side >= 0] for side in self._beside.T)
        return np.array([np.bincount(keys, minlength=size) for keys in each]).reshape(2, -1, count)

    def uses_with(self, collocate: str) -> Uses:
        if not len(found := (self.names == collocate).arg_true()):
            found = (self.names == self._source.query(collocate).word).arg_true()
        if not len(found):
            raise LexshiftError(
                f"{quoted(collocate)} is not among the collocates of "
                f"{quoted(self.uses.query.word)}. Give one as the table spells it."
            )
        return self.uses[np.sort(self.holders[self.collocates == found[0]])]


def _once(holders: np.ndarray, items: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pair of a holder and an item once."""
    keys = np.sort((holders.astype(np.int64) << 32) + items)
    keys = keys[np.diff(keys, prepend=-1) > 0]
    return (keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32)


def elsewhere(
    source: Source, selection: Selection, company: Company
) -> tuple[np.ndarray, np.ndarray]:
    """[collocate, cell]: the sentences without the word that have it, and the words searched."""
    index, count, documents = source.index, len(selection.names), selection.documents
    lengths, words = (documents[END] - documents[FIRST]).to_numpy(), documents[WORDS].to_numpy()
    homes = np.repeat((selection.cells + 1).astype(np.int16), lengths)  # 0 is no cell
    homes[index.status != COUNTED] = 0
    homes[company.uses.rows["sentence"]] = 0
    # Each cell gets a like part of the sample. Its rate is of sentences, so whole ones are taken.
    sizes = np.bincount(selection.cells + 1, words, count + 1)
    rates = np.append(0, np.minimum(_SAMPLE / count / np.maximum(sizes[1:], 1), 1))
    cutoffs = np.minimum(rates * 2**32, 2**32 - 1).astype(np.uint32)
    excerpt = index.excerpt(np.flatnonzero(index.priorities < cutoffs[homes]))
    cells, tokens, size = homes[excerpt.sentences] - 1, excerpt.tokens, len(source.counts)
    owners = np.repeat(np.arange(len(cells), dtype=np.int32), np.diff(excerpt.offsets))
    first, second = company.members.T
    alone, places = second < 0, np.full(size, -1, np.int32)
    places[first[alone]] = np.flatnonzero(alone)
    found = places[tokens]
    holders, seen = owners[found >= 0], found[found >= 0]
    if len(keys := first[~alone] * size + second[~alone]):
        opens = np.flatnonzero((np.bincount(first[~alone], minlength=size) > 0)[tokens[:-1]])
        pairs = tokens[opens].astype(np.int64) * size + tokens[opens + 1]
        numbers = np.searchsorted(keys, pairs).clip(max=len(keys) - 1)
        hit = (keys[numbers] == pairs) & (owners[opens] == owners[opens + 1])
        holders, seen = (
            np.append(holders, owners[opens[hit]]),
            np.append(seen, numbers[hit] + alone.sum()),
        )
    holders, seen = _once(holders, seen)
    counts = np.bincount(
        seen.astype(np.int64) * count + cells[holders], minlength=len(first) * count
    )
    counts = counts.reshape(-1, count)
    searched = np.tile(np.bincount(cells, np.diff(excerpt.offsets), count), (len(first), 1))
    if rates[1:].min() < 1:
        # The sample's mean sentence stands for all, since the index has no quick count of words.
        whole = searched[0] / np.maximum(np.bincount(cells, minlength=count), 1)
        whole *= np.bincount(homes, minlength=count + 1)[1:]
        rare = source.counts[first] * _SAMPLE / sizes[1:].sum() < _WELL_SEEN
        rows = np.flatnonzero(alone & rare)
        sentences, owners = index.postings(first[rows])
        seen = np.bincount(owners * (count + 1) + homes[sentences], None, len(rows) * (count + 1))
        counts[rows], searched[rows] = seen.reshape(-1, count + 1)[:, 1:], whole
    return counts, searched
