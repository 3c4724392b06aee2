"""The index: a study's text as written, and for each word the sentences that hold it.

The text is a series of piece numbers, and each word's postings are the gaps between its sentences.
Both are varints, at about a byte and a half each. Reading needs NumPy alone, so that a question
does not wait for Numba to load.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from lexshift.corpus.documents import END, PERIOD
from lexshift.settings import Tokenization
from lexshift.stats.ranges import spread_out

# A sentence's status. One that the design left out is in the text, but in no word's postings.
COUNTED, COPY, LEFT_OUT = range(3)


@dataclass(frozen=True)
class Excerpt:
    """Some sentences of an index. A piece is what stands between two spaces, as written."""

    sentences: np.ndarray  # their numbers, rising
    pieces: np.ndarray  # rows of `Index.pieces`
    bounds: np.ndarray  # the nth sentence is `pieces[bounds[n]:bounds[n + 1]]`
    tokens: np.ndarray  # word ids
    offsets: np.ndarray  # the nth sentence is `tokens[offsets[n]:offsets[n + 1]]`
    origins: np.ndarray  # for each token, its place in `pieces`


class Index:
    """`parts` are those that `schema.INDEX_PARTS` describes, and `documents`."""

    def __init__(self, parts: Mapping[str, Any], tokenization: Tokenization) -> None:
        self._parts, self.tokenization = parts, tokenization

    @property
    def documents(self) -> pl.DataFrame:
        """The user's columns, as text, and those that `corpus.documents` names."""
        return self._parts["documents"]

    @property
    def vocabulary(self) -> pl.DataFrame:
        """A row for each word id: `word`, `key`, and `count`, which includes copies.

        An index of a sample has `cutoffs`: by period, the priority that a word's sample ends at.
        """
        return self._parts["vocabulary"]

    @property
    def pieces(self) -> pl.DataFrame:
        """Each distinct piece's `form` and word `ids`, and `pause_before` and `pause_after`."""
        return self._parts["pieces"]

    @cached_property
    def piece_lengths(self) -> np.ndarray:
        """In characters."""
        return self.pieces["form"].str.len_chars().to_numpy()

    @property
    def phrases(self) -> np.ndarray:
        """Runs of words that the study counts as one: its id, its length and its words' ids."""
        return self._parts["phrases"]

    @property
    def status(self) -> np.ndarray:
        """By sentence: `COUNTED`, `COPY` or `LEFT_OUT`."""
        return self._parts["status"]

    @property
    def priorities(self) -> np.ndarray:
        """By sentence: its place in the queue for any sample."""
        return self._parts["priorities"]

    def sentences_with(self, word: int) -> np.ndarray:
        start, end = self._parts["posting_offsets"][word : word + 2]
        return np.cumsum(_varints(self._parts["postings"][start:end])[0]) - 1

    def postings(self, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The sentences of many words at once, and for each its word's place in `words`."""
        starts, ends = (self._parts["posting_offsets"][words + n].astype(np.int64) for n in (0, 1))
        gaps, last_bytes = _varints(self._parts["postings"][spread_out(starts, ends - starts)])
        firsts = np.searchsorted(last_bytes, np.append(0, np.cumsum(ends - starts)))
        owners, sums = np.repeat(np.arange(len(words)), np.diff(firsts)), np.cumsum(gaps, dtype=int)
        return sums - np.append(0, sums)[firsts[owners]] - 1, owners

    def documents_of(self, sentences: np.ndarray) -> np.ndarray:
        """For each sentence, its row of `documents`."""
        return np.searchsorted(self._document_ends, sentences, "right")

    def periods_of(self, sentences: np.ndarray) -> np.ndarray:
        return self.documents[PERIOD].to_numpy()[self.documents_of(sentences)]

    def excerpt(self, sentences: np.ndarray) -> Excerpt:
        starts, ends = (self._parts["text_offsets"][sentences + n].astype(np.int64) for n in (0, 1))
        pieces, last_bytes = _varints(self._parts["text"][spread_out(starts, ends - starts)])
        bounds = np.searchsorted(last_bytes, np.append(0, np.cumsum(ends - starts)))
        firsts, sizes, ids = self._spelling
        sizes = sizes[pieces]
        origins = np.repeat(np.arange(len(pieces), dtype=np.int32), sizes)
        tokens = ids[spread_out(firsts[pieces], sizes)]
        return Excerpt(sentences, pieces, bounds, tokens, np.searchsorted(origins, bounds), origins)

    def written(self, first: int, end: int) -> list[str]:
        """The sentences from `first` up to `end`, as written."""
        excerpt = self.excerpt(np.arange(first, end))
        forms, bounds = self.pieces["form"].gather(excerpt.pieces).to_list(), excerpt.bounds
        return [" ".join(forms[bounds[n] : bounds[n + 1]]) for n in range(end - first)]

    @cached_property
    def _document_ends(self) -> np.ndarray:
        return self.documents[END].to_numpy()

    @cached_property
    def _spelling(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return flat_ids(self.pieces)


def priorities(hashes: np.ndarray) -> np.ndarray:
    """From the hashes of sentences, the order in which a sample takes them."""
    return (hashes * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)).astype(np.uint32)


def flat_ids(pieces: pl.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where each piece's word ids start, how many they are, and all the ids in a row."""
    sizes = pieces["ids"].list.len().to_numpy().astype(np.int32)
    ids = pieces["ids"].explode(empty_as_null=False).to_numpy(writable=True)
    return np.cumsum(sizes, dtype=np.int32) - sizes, sizes, ids


def _varints(data: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The numbers in these bytes, and where each one's last byte is.

    A number has seven bits in each byte, the highest first. All its bytes but the last are 128 up.
    """
    last = np.flatnonzero(data < 128)
    numbers, more = data[last].astype(np.int32), np.flatnonzero(data[last - 1] >= 128)
    for back in range(1, 5):
        numbers[more] |= (data[last[more] - back] & 127).astype(np.int32) << 7 * back
        more = more[data[last[more] - back - 1] >= 128]
    return numbers, last
