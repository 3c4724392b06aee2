"""Telling words from other tokens."""

import numpy as np
import polars as pl


def word_like(words: pl.Series, unit: str | None) -> np.ndarray:
    """Not a number, a mark or a single letter."""
    stems = words.str.replace("_[^_]*$", "") if (unit or "").endswith("+pos") else words
    return stems.str.contains(r"^(\p{L}.*\w|[\p{Han}\p{Hangul}])").to_numpy()
