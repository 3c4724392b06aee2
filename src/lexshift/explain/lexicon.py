"""The words that a run knows."""

import numpy as np
import polars as pl


class Lexicon:
    """A run's `words` table, by token id. Runs on vectors have no counts."""

    def __init__(self, words: pl.DataFrame, unit: str | None) -> None:
        self._words, self._unit, self._ids = words, unit, words["id"].cast(int).to_numpy()
        self._names: dict[int, str] = {}

    def ids(self, words: pl.Series) -> np.ndarray:
        """-1 for a word that is not in the corpus."""
        known = self._words.select("word", "id").unique("word", keep="first")
        rows = words.to_frame("word").join(known, on="word", how="left", maintain_order="left")
        return rows["id"].fill_null(-1).to_numpy()

    def name(self, word: int) -> str:
        if word not in self._names:
            self._names[word] = self._words["word"][int(self._ids.searchsorted(word))]
        return self._names[word]

    def counts(self, ids: np.ndarray) -> np.ndarray:
        """The words' uses in each bin of time. Zeros for -1."""
        rows = self._ids.searchsorted(ids)
        return self._words["counts"].to_numpy()[rows] * (np.asarray(ids) >= 0)[..., None]
