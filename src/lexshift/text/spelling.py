"""From pieces of text, as written, to token ids."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from lexshift.text import segmenting
from lexshift.text.phrases import PAUSE, join_phrases


def pauses(forms: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Whether each piece starts, and whether it ends, with punctuation, which no phrase spans."""
    return forms.str.contains(r"^[\p{P}--['’-]]"), forms.str.contains(r"[\p{P}--['’-]]$")


@dataclass(frozen=True)
class Spelling:
    """`pieces` has each distinct piece's `form` and its `ids`; `phrases` is a `phrase_table`."""

    pieces: pl.DataFrame
    phrases: np.ndarray

    @classmethod
    def of(cls, forms: pl.Series, words: pl.DataFrame, phrases: np.ndarray) -> "Spelling":
        """`words` has the `piece` and the `id` of each word, in order."""
        words = words.select("piece", "id")
        if len(phrases):
            before, after = (
                edge.arg_true().to_frame("piece").with_columns(id=pl.lit(PAUSE, pl.Int32))
                for edge in pauses(forms)
            )
            words = pl.concat([before, words, after])
        ids = words.group_by("piece").agg(ids="id")
        pieces = (
            forms.to_frame("form")
            .with_row_index("piece")
            .join(ids, on="piece", how="left", maintain_order="left")
        )
        return cls(pieces.select("form", pl.col("ids").fill_null([])), phrases)

    @cached_property
    def _flat(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        sizes = self.pieces["ids"].list.len().to_numpy().astype(np.int64)
        ids = self.pieces["ids"].explode(empty_as_null=False).to_numpy(writable=True)
        return sizes, np.append(0, np.cumsum(sizes)), ids

    def holds(self, ids: np.ndarray) -> np.ndarray:
        """By piece: whether one of its words is among `ids`."""
        found = np.append(0, np.cumsum(np.isin(self._flat[2], ids)))
        return np.diff(found[self._flat[1]]) > 0

    def spell(self, pieces: np.ndarray, sentences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The tokens of a text, and its sentences' offsets among them."""
        tokens, offsets = self._unjoined(pieces, sentences)
        return (
            join_phrases(tokens, offsets, self.phrases)[:2]
            if len(self.phrases)
            else (tokens, offsets)
        )

    def trace(self, pieces: np.ndarray, sentences: np.ndarray) -> tuple[np.ndarray, ...]:
        """As `spell`, and the first and the last piece of each token."""
        tokens, offsets = self._unjoined(pieces, sentences)
        homes = np.repeat(np.arange(len(pieces)), self._flat[0][pieces])
        if not len(self.phrases):
            return tokens, offsets, np.stack([homes, homes], axis=1)
        tokens, offsets, origins = join_phrases(tokens, offsets, self.phrases)
        return tokens, offsets, homes[origins]

    def _unjoined(self, pieces: np.ndarray, sentences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return segmenting.spell_out(pieces, sentences, *self._flat[1:])
