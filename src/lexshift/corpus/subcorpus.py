"""A subcorpus: some of a store's sentences. Periods, halves and samples are all subcorpora."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import polars as pl

from lexshift.corpus import counting, reuse
from lexshift.corpus.documents import END, FIRST, WORDS
from lexshift.corpus.store import Store
from lexshift.io.passages import WHOLE
from lexshift.stats.ranges import spread_out

_CHUNK = 2**20  # sentences in one call of a kernel, so that Ctrl-C is heard


class Subcorpus:
    """Sentences, each with the number of its group. The sentences of a group are adjacent."""

    def __init__(self, store: Store, sentences: np.ndarray, groups: np.ndarray) -> None:
        self.store, self.sentences, self.groups = store, sentences, groups

    @classmethod
    def of(
        cls, store: Store, documents: pl.DataFrame, groups: pl.Series | None = None
    ) -> "Subcorpus":
        """Rows of `store.documents`. Each is a group, unless `groups` gives some the same label.

        They are put in an order that follows from their words alone, so that a result does not
        depend on file names or on the order of rows.
        """
        labels = np.arange(len(documents)) if groups is None else groups.rank("dense").to_numpy()
        filled = documents[WORDS].to_numpy() > 0
        firsts, ends = documents[FIRST].to_numpy()[filled], documents[END].to_numpy()[filled]
        labels = np.unique(labels[filled], return_inverse=True)[1]
        keys = counting.add_ranges(store.hashes, firsts, ends)
        group_keys = np.zeros(len(keys), np.uint64)
        np.add.at(group_keys, labels, keys)
        order = np.lexsort((keys, labels, group_keys[labels]))
        numbers = np.cumsum(np.diff(labels[order], prepend=-1) != 0, dtype=np.int32) - 1
        sizes = (ends - firsts)[order]
        sentences = spread_out(firsts[order], sizes)
        everything = cls(store, sentences, np.repeat(numbers, sizes))
        return everything[everything.lengths > 0]

    @classmethod
    def joined(cls, texts: Sequence["Subcorpus"]) -> "Subcorpus":
        """One text after another. Their groups stay apart."""
        firsts = np.cumsum([0, *(text.groups.max(initial=-1) + 1 for text in texts)]).tolist()
        groups = [text.groups + first for text, first in zip(texts, firsts, strict=False)]
        sentences = [text.sentences for text in texts]
        return cls(texts[0].store, np.concatenate(sentences), np.concatenate(groups))

    def __len__(self) -> int:
        return len(self.sentences)

    def __getitem__(self, which: np.ndarray | slice) -> "Subcorpus":
        if isinstance(which, np.ndarray) and which.dtype == bool and which.all():
            return self
        return Subcorpus(self.store, self.sentences[which], self.groups[which])

    def without_repeats(self) -> "Subcorpus":
        """Each sentence once, however often it was reprinted, misread or lightly edited."""
        return self._originals or self

    @cached_property
    def _originals(self) -> "Subcorpus | None":
        return self[~self.is_copy] if self.is_copy.any() else None

    @property
    def is_copy(self) -> np.ndarray:
        """For each sentence, whether `without_repeats` leaves it out."""
        return self.sources != reuse.ORIGINAL

    @cached_property
    def sources(self) -> np.ndarray:
        """For each sentence that is a copy, the place here of the one that stands for it."""
        store = self.store
        return reuse.find_sources(
            store.tokens, store.offsets, store.hashes, self.sentences, self.counts
        )

    def spans(self, which: np.ndarray | slice = slice(None)) -> tuple[np.ndarray, np.ndarray]:
        """Where these of the subcorpus's sentences start and end among the store's tokens."""
        sentences = self.sentences[which]
        return self.store.offsets[sentences], self.store.offsets[sentences + 1]

    def rows_in(self, documents: pl.DataFrame) -> np.ndarray:
        """The row of each sentence's document. `documents` are in the store's order."""
        ends = documents[END].to_numpy()
        rows = (
            np.searchsorted(ends, part.sentences, "right").astype(np.int32)
            for part in self.chunks()
        )
        return np.concatenate([np.zeros(0, np.int32), *rows])

    def chunks(self, size: int = _CHUNK) -> Iterator["Subcorpus"]:
        return (self[start : start + size] for start in range(0, len(self), size))

    @property
    def lengths(self) -> np.ndarray:
        spans = (chunk.spans() for chunk in self.chunks())
        return np.concatenate(
            [np.zeros(0, np.int32), *((b - a).astype(np.int32) for a, b in spans)]
        )

    @cached_property
    def words(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def group_count(self) -> int:
        return int(np.count_nonzero(self.groups[1:] != self.groups[:-1])) + bool(len(self))

    @cached_property
    def counts(self) -> np.ndarray:
        """The uses of each word, by token id."""
        counts = np.zeros(len(self.store.vocabulary), np.int64)
        for chunk in self.chunks():
            counting.count_tokens(self.store.tokens, self.store.offsets, chunk.sentences, counts)
        return counts

    @cached_property
    def spread(self) -> np.ndarray:
        """The number of groups that each word occurs in, by token id."""
        counts = np.zeros(len(self.store.vocabulary), np.int64)
        last = np.full(len(counts), -1, np.int32)
        text = self.store.tokens, self.store.offsets
        for chunk in self.chunks():
            counting.count_groups(*text, chunk.sentences, chunk.groups, last, counts)
        return counts

    @property
    def in_blocks(self) -> bool:
        """Whether some of its documents are only blocks of a text with no known boundaries."""
        blocks = self.store.documents.filter(WHOLE)[FIRST].to_numpy()
        return any(np.isin(chunk.sentences, blocks).any() for chunk in self.chunks())

    @cached_property
    def grouping(self) -> str:
        """With `key`, a name that only the same groups have."""
        return hashlib.sha256(np.ascontiguousarray(self.groups).data).hexdigest()

    @cached_property
    def key(self) -> str:
        """A name that only the same sentences of the same store have."""
        digest = hashlib.sha256(self.store.folder.name.encode())
        digest.update(np.ascontiguousarray(self.sentences).data)
        return digest.hexdigest()
