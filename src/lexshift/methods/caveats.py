"""Words whose figures have a known cause other than a change in use."""

from typing import NamedTuple

import numpy as np
import polars as pl

from lexshift.corpus.design.periods import Periods
from lexshift.corpus.respelling.punctuation import one_sided_pieces
from lexshift.schema import RespellingFacts

_WITHHELD = {"changed": "unclear", "new": "rare", "gone": "rare"}
_DATINGS = ("change_point", "apart", "first_period", "last_period")
_REPUNCTUATED = "The two sides end their sentences at other places, but its company is the same."


class Confusion(NamedTuple):
    """The token ids of the words that spelling or scanning mixes up with others."""

    collided: np.ndarray = np.zeros(0, int)  # Many of their uses are another word's, or are lost.
    tinged: np.ndarray = np.zeros(0, int)  # A few are.
    misleading: np.ndarray = np.zeros(0, int)  # They change the contexts of the words beside them.

    @classmethod
    def of(cls, periods: Periods) -> "Confusion":
        pieces = one_sided_pieces(periods.texts)
        if not (found := periods.facts.get("respelling")):
            return cls(misleading=pieces)
        store = periods.texts[0].store
        words = store.vocabulary.select(_bare(store.tokenization.unit)).to_series()
        kinds = list(found["caveats"]), found["tinged"], found["misleading"]
        listed = (pl.Series(its, dtype=pl.String) for its in kinds)
        ids = [words.is_in(each.implode()).arg_true().to_numpy() for each in listed]
        return cls(ids[0], ids[1], np.union1d(ids[2], pieces))


def _bare(unit: str | None) -> pl.Expr:
    return pl.col("word").str.replace("_[^_]*$", "") if "pos" in (unit or "") else pl.col("word")


def with_caveats(table: pl.DataFrame, found: RespellingFacts, unit: str | None) -> pl.DataFrame:
    """Add the column `caveat` if any word has one, and claim nothing for those words."""
    word, verdict, score = _bare(unit), pl.col("verdict"), pl.col("score")
    misled = (verdict == "changed") & word.is_in(
        pl.Series(found["repunctuated"], dtype=pl.String).implode()
    )
    caveat = pl.coalesce(
        word.replace_strict(found["caveats"], default=None, return_dtype=pl.String),
        pl.when(misled).then(pl.lit(_REPUNCTUATED)),
    )
    marked = caveat.is_not_null()
    if not table.select(marked.any()).item():
        return table
    table = table.with_columns(
        *(pl.when(~marked).then(name) for name in _DATINGS if name in table),
        verdict=pl.when(marked).then(verdict.replace(_WITHHELD)).otherwise(verdict),
        # The word takes a middling place, since its own would be the damage's.
        score=pl.when(marked).then(score.clip(upper_bound=score.median())).otherwise(score),
        caveat=caveat,
    )
    rare = score.is_null() & (verdict == "rare")
    return table.sort(-score, rare, nulls_last=True, maintain_order=True)
