"""Ranks, without the half second that importing `scipy.stats` takes."""

import numpy as np
import polars as pl


def ranks(values: np.ndarray) -> np.ndarray:
    """1 for the smallest value. Ties share their mean rank."""
    return pl.Series(values).rank("average").to_numpy()
