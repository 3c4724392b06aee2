"""The store: corpora as memory-mapped token ids, with sentence and document boundaries."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from lexshift.corpus.shard import Shard
from lexshift.io.frames import read_frame
from lexshift.settings import Tokenization
from lexshift.text.tokenizing import split_words, typed_words
from lexshift.text.vocabulary import token_ids


class Store:
    """Sentence s is `tokens[offsets[s]:offsets[s + 1]]`, and `hashes[s]` stands for its words."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        index = json.loads((folder / "store.json").read_text("utf-8"))
        self.tokenization = Tokenization(**index["wording"])
        self._shards = index["shards"]
        self.tokens = self._map("tokens.bin", np.int32)
        self.offsets = self._map("offsets.bin", np.int64)
        self.hashes = self._map("hashes.bin", np.uint64)

    def __reduce__(self) -> tuple:
        return Store, (self.folder,)

    @cached_property
    def vocabulary(self) -> pl.DataFrame:
        return read_frame(self.folder / "vocabulary.arrow")

    @cached_property
    def documents(self) -> pl.DataFrame:
        return read_frame(self.folder / "documents.arrow")

    def find(self, entries: Sequence[str]) -> pl.Series:
        """The token id of each word as a user typed it, or null."""
        words = typed_words(entries, self.tokenization)
        return token_ids(self.vocabulary, pl.Series(words, dtype=pl.String), self.tokenization)

    def variants(self, entries: Sequence[str], unit: str) -> pl.DataFrame:
        """The token ids that entries typed in another unit appear as: `entry`, `id`, `count`."""
        typed = typed_words(entries, self.tokenization)
        wanted = pl.DataFrame({"word": typed}).with_row_index("entry")
        found = []
        for shard in self._shards:
            distinct = Shard(self.folder.parent / shard["pieces"]).distinct()
            pieces = split_words(distinct, replace(self.tokenization, unit=unit)).join(
                wanted, on="word"
            )
            words = read_frame(self.folder.parent / shard["words"] / "words.arrow")
            found.append(pieces.select("piece", "entry").join(words, on="piece"))
        uses = pl.concat(found)
        uses = uses.with_columns(id=token_ids(self.vocabulary, uses["word"], self.tokenization))
        return uses.group_by("entry", "id").agg(pl.col("count").sum())

    @cached_property
    def phrases(self) -> np.ndarray:
        return np.load(self.folder / "phrases.npy")

    def spellings(self) -> Iterator[pl.DataFrame]:
        """For each shard, its distinct pieces: each one's `form` as written, and its `ids`."""
        return (read_frame(self.folder / f"spelling-{n}.arrow") for n in range(len(self._shards)))

    def shards_of(self, sentences: np.ndarray) -> Iterator[tuple[Shard, pl.DataFrame, np.ndarray]]:
        """For rising `sentences`: each shard that has some, its pieces' spelling, and its own."""
        first = 0
        for number, shard in enumerate(self._shards):
            low, high = np.searchsorted(sentences, (first, first + shard["sentences"]))
            if low < high:
                spelling = read_frame(self.folder / f"spelling-{number}.arrow")
                own = sentences[low:high] - first
                yield Shard(self.folder.parent / shard["pieces"]), spelling, own
            first += shard["sentences"]

    def quote(self, sentences: np.ndarray) -> list[str]:
        """Sentences in their original spelling and punctuation."""
        rising, rows = np.unique(sentences, return_inverse=True)
        quotes = [
            " ".join(spelling["form"].gather(shard.pieces[slice(*shard.sentences[s : s + 2])]))
            for shard, spelling, own in self.shards_of(rising)
            for s in own
        ]
        return [quotes[row] for row in rows]

    def _map(self, name: str, dtype: type) -> np.ndarray:
        path = self.folder / name
        return (
            np.asarray(np.memmap(path, dtype, "r")) if path.stat().st_size else np.zeros(0, dtype)
        )
