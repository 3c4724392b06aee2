"""Building the index of a study, a shard at a time."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numba
import numpy as np
import polars as pl
from numpy import uint64

from lexshift.corpus.design.periods import Periods
from lexshift.corpus.documents import END, FIRST
from lexshift.corpus.index import COPY, COUNTED, LEFT_OUT, flat_ids, priorities
from lexshift.corpus.store import Store
from lexshift.execution.job import Job, Tick
from lexshift.io.parts import write_part
from lexshift.jit import kernel
from lexshift.schema import INDEX_PARTS
from lexshift.stats.ranges import spread_out
from lexshift.text.phrases import PAUSE
from lexshift.text.spelling import pauses

_SENTENCES = 2**20  # in one call of a kernel, so that Ctrl-C is heard
# Bytes of postings that one pass over the text fills in memory. Scattered writes to a mapped file
# would have the system save each page many times.
_HELD = 2**29


@dataclass
class BuildIndex(Job):
    """Its output has a file for each of `INDEX_PARTS`."""

    store: Store
    sentences: np.ndarray  # of the store, rising
    status: np.ndarray  # of each of those
    counts: np.ndarray  # by word id

    @classmethod
    def of(cls, periods: Periods) -> "BuildIndex":
        """The index holds the periods' documents whole, and no other text."""
        store, firsts = periods.texts[0].store, periods.documents[FIRST].to_numpy()
        status = np.full(len(store.hashes), LEFT_OUT, np.uint8)
        for text in periods.texts:
            status[text.sentences] = COPY
            status[text.without_repeats().sentences] = COUNTED
        sentences = spread_out(firsts, periods.documents[END].to_numpy() - firsts)
        counts = np.sum([text.counts for text in periods.texts], axis=0)
        return cls(store, sentences, status[sentences], counts)

    def inputs(self) -> object:
        arrays = self.sentences, self.status
        return self.store.folder.name, [hashlib.sha256(array.data).hexdigest() for array in arrays]

    def write(self, folder: Path, tick: Tick) -> None:
        def path(name: str) -> Path:
            return folder / Path(INDEX_PARTS[name]).name

        numbering, offsets = _Numbering(), [np.zeros(1, np.int64)]
        with path("text").open("wb") as out:
            for pieces, lengths in self._shards(numbering):
                text, ends = encode_text(pieces, lengths)
                out.write(text.data)
                offsets.append(ends + offsets[-1][-1])
                tick(0.6 * len(lengths) / len(self.sentences))
        parts = index_parts(
            np.memmap(path("text"), np.uint8, "r"),
            np.concatenate(offsets),
            self.status,
            numbering.pieces(),
            self.store.vocabulary.select("word", "key", count=self.counts),
            self.store.phrases,
            priorities(self.store.hashes[self.sentences]),
            path("postings"),
            tick,
        )
        for name in parts.keys() - {"text", "postings"}:
            write_part(parts[name], path(name))

    def _shards(self, numbering: "_Numbering") -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each shard's part of the text, in the index's own numbers, and its sentences' lengths."""
        for shard, spelling, own in self.store.shards_of(self.sentences):
            lengths = shard.sentences[own + 1] - shard.sentences[own]
            pieces = shard.pieces[spread_out(shard.sentences[own], lengths)]
            yield (
                numbering.of(spelling, np.bincount(pieces, minlength=len(spelling)))[pieces],
                lengths,
            )


class _Numbering:
    """Numbers the distinct pieces of many shards. Common ones come first, and so take one byte."""

    def __init__(self) -> None:
        self._known = pl.DataFrame(schema={"hash": pl.UInt64, "number": pl.Int32})
        self._pieces: list[pl.DataFrame] = []

    def of(self, spelling: pl.DataFrame, counts: np.ndarray) -> np.ndarray:
        """The number of each of a shard's pieces that has a count."""
        rows = spelling.with_columns(hash=pl.struct("form", "ids").hash(), count=counts)
        new = rows.filter(counts > 0).join(self._known, on="hash", how="anti")
        new = new.sort("count", "form", descending=True).unique("hash", maintain_order=True)
        number = pl.int_range(pl.len(), dtype=pl.Int32) + len(self._known)
        self._known = pl.concat([self._known, new.select("hash", number=number)])
        self._pieces.append(new.select("form", "ids"))
        rows = rows.select("hash").join(self._known, on="hash", how="left", maintain_order="left")
        return rows["number"].fill_null(0).to_numpy()

    def pieces(self) -> pl.DataFrame:
        return pl.concat(self._pieces)


def index_parts(
    text: np.ndarray,
    offsets: np.ndarray,
    status: np.ndarray,
    pieces: pl.DataFrame,
    vocabulary: pl.DataFrame,
    phrases: np.ndarray,
    priorities: np.ndarray,
    scratch: Path | None = None,
    tick: Tick = lambda share: None,
) -> dict:
    """All of `INDEX_PARTS`, from the encoded text. The postings may go to a file, `scratch`."""
    before, after = pauses(pieces["form"])
    ids = pl.col("ids").list.eval(pl.element().filter(pl.element() != PAUSE))
    pieces = pieces.with_columns(ids, pause_before=before, pause_after=after)
    spelling = flat_ids(pieces)

    def post(words: range, cursors: np.ndarray, postings: np.ndarray, share: float) -> np.ndarray:
        last = np.full(len(vocabulary), np.iinfo(np.int32).max, np.int32)  # Others are passed over.
        last[words.start : words.stop] = 0
        for first in range(0, len(status), _SENTENCES):
            some = first + np.flatnonzero(status[first : first + _SENTENCES] != LEFT_OUT)
            _post(np.asarray(text), offsets, some, *spelling, last, cursors, postings)
            tick(share * len(some) / len(status))
        return postings

    sizes = np.zeros(len(vocabulary), np.int64)
    post(range(len(vocabulary)), sizes, np.zeros(0, np.uint8), 0.2)
    starts = np.append(0, np.cumsum(sizes))
    firsts = np.unique(starts[:-1] // _HELD, return_index=True)[1].tolist()
    filled = (
        post(
            range(a, b),
            starts - starts[a],
            np.empty(starts[b] - starts[a], np.uint8),
            0.2 / len(firsts),
        )
        for a, b in pairwise([*firsts, len(vocabulary)])
    )
    postings = _written(filled, scratch) if scratch else np.concatenate(list(filled))
    # The words of documents that the study left out are no part of its run.
    used = (sizes > 0) | (vocabulary["count"].to_numpy() > 0)
    return {
        "text": text,
        "text_offsets": offsets.astype(np.uint32 if offsets[-1] < 2**32 else np.int64),
        "postings": postings,
        "posting_offsets": starts,
        "status": status,
        "priorities": priorities,
        "pieces": pieces,
        "vocabulary": vocabulary.with_columns(pl.when(pl.Series(used)).then(pl.col("word", "key"))),
        "phrases": phrases,
    }


def _written(parts: Iterator[np.ndarray], path: Path) -> np.ndarray:
    with path.open("wb") as out:
        out.writelines(part.data for part in parts)
    return np.memmap(path, np.uint8, "r")


@numba.njit
def _put(out: np.ndarray, at: int, number: int) -> int:
    """Write a varint, unless `out` is empty, and return where it ends."""
    shift = 0
    while number >> shift >= 128:
        shift += 7
    if len(out):
        for byte in range(shift // 7):
            out[uint64(at + byte)] = 128 | (number >> (shift - 7 * byte))
        out[uint64(at + shift // 7)] = number & 127
    return at + shift // 7 + 1


@kernel()
def encode_text(pieces: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sentences of these lengths as varints, and the byte that each sentence ends before."""
    out, ends = np.empty(5 * len(pieces), np.uint8), np.empty(len(lengths), np.int64)
    at = done = 0
    for sentence, length in enumerate(lengths):
        for piece in pieces[done : done + length]:
            at = _put(out, at, piece)
        done += length
        ends[sentence] = at
    return out[:at], ends


@kernel()
def _post(
    text: np.ndarray,
    offsets: np.ndarray,
    sentences: np.ndarray,
    firsts: np.ndarray,
    sizes: np.ndarray,
    ids: np.ndarray,
    last: np.ndarray,
    cursors: np.ndarray,
    postings: np.ndarray,
) -> None:
    """Add the sentences to their words' postings. With no `postings`, only advance the cursors.

    `last` is one more than the last sentence that was posted for each word.
    """
    for sentence in sentences:
        piece = 0
        for at in range(offsets[sentence], offsets[sentence + 1]):
            piece = piece << 7 | text[uint64(at)] & 127
            if text[uint64(at)] < 128:
                first = firsts[uint64(piece)]
                for n in range(first, first + sizes[uint64(piece)]):
                    word = uint64(ids[uint64(n)])
                    if last[word] <= sentence:
                        cursors[word] = _put(postings, cursors[word], sentence + 1 - last[word])
                        last[word] = sentence + 1
                piece = 0
