"""Vectors with their words, and word2vec's file formats."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from xopen import xopen

from lexshift.io.guard import Inputs
from lexshift.io.output import staged_file


@dataclass(frozen=True, eq=False)
class WordVectors:
    """Row i of `vectors` belongs to `words[i]`, most frequent first."""

    words: list[str]
    vectors: np.ndarray
    notes: Sequence[str] = ()  # on how the corpus was read
    inputs: Inputs = ()  # the paths that they were made from, which `save` leaves as they are

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def __getitem__(self, word: str) -> np.ndarray:
        return self.vectors[self._rows[word]]

    def __contains__(self, word: str) -> bool:
        return word in self._rows

    def __eq__(self, other: object) -> bool:
        same_words = isinstance(other, WordVectors) and self.words == other.words
        return same_words and np.array_equal(self.vectors, vars(other)["vectors"])

    def __repr__(self) -> str:
        return f"WordVectors({len(self.words):,} words, {self.vectors.shape[1]} dimensions)"

    def save(self, path: str | os.PathLike, overwrite: bool = False) -> None:
        """Write word2vec's text format, or its binary one if the name ends in `.bin`."""
        words = pl.Series("word", self.words).str.replace_all(r"\s", "_")
        with staged_file(path, overwrite, self.inputs) as draft, xopen(draft, "wb") as out:
            out.write(b"%d %d\n" % self.vectors.shape)
            if ".bin" in Path(path).suffixes[-2:]:
                for word, vector in zip(words, self.vectors.astype("<f4"), strict=True):
                    out.write(word.encode() + b" " + vector.tobytes() + b"\n")
                return
            for start in range(0, len(words), 2**14):
                rows = slice(start, start + 2**14)
                lines = pl.from_numpy(self.vectors[rows], orient="row").insert_column(
                    0, words[rows]
                )
                text = lines.write_csv(separator=" ", include_header=False, quote_style="never")
                out.write(text.encode())
