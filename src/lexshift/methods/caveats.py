"""Words whose figures have a known cause other than a change in use."""

import polars as pl

from lexshift.schema import RespellingFacts

_WITHHELD = {"changed": "unclear", "new": "rare", "gone": "rare"}
_DATINGS = ("change_point", "apart", "first_period", "last_period")
_REPUNCTUATED = "The two sides end their sentences at other places, but its company is the same."


def with_caveats(table: pl.DataFrame, found: RespellingFacts, unit: str | None) -> pl.DataFrame:
    """Add the column `caveat` if any word has one, and claim nothing for those words."""
    word = pl.col("word").str.replace("_[^_]*$", "") if "pos" in (unit or "") else pl.col("word")
    verdict, score = pl.col("verdict"), pl.col("score")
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
