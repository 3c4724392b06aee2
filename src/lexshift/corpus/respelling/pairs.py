"""Pairs of forms, and the evidence that one stands in for the other on one side."""

import numpy as np
import polars as pl

from lexshift.corpus.respelling.company import fits
from lexshift.corpus.respelling.forms import Forms
from lexshift.text.edits import accented_pairs, close_pairs, reversed_pairs

ELISION = "’"  # as `old`: what parts l'anno or nation's. Within a word it is read as '.

# A variant is confined to its side if it is so many times as frequent there, and its odds against
# the standard form are so many times as high.
_FREQUENCY, _ODDS = 4, 10
_LEANING = 2  # With lower odds than these, the sides spell it alike and it does no harm.
_ACCOUNTED = 3  # A variant's uses come from the standard's, so it is at most so much commoner.
_EXPECTED, _WITNESSES = 4, 3  # uses that the other side lacks, and witnesses, for a variant to tell
_FIT = 0.5  # Spellings of one word have about 0.9, and unrelated words about 0.
LISTED = 20  # uses; a rarer word is in no list, so it is respelled only by a rule
_FEWEST_STANDARD = 10  # uses, for its company to be known

SPACING = pl.col("old").is_in([" ", ELISION]) | (pl.col("new") == " ")
ATTESTED = pl.col("standard_here") + pl.col("standard_away") >= _FEWEST_STANDARD
# The variant is confined to its side, and keeps the standard's company.
TELLS = (pl.col("telling") & ATTESTED & (pl.col("fit") > _FIT)).fill_null(False)
# The variant's side has all but lost the standard.
GONE = pl.col("standard_here") <= 0.1 * pl.col("standard_away") * pl.col("scale")


def edited_pairs(forms: Forms) -> pl.DataFrame:
    """Forms one edit apart, in both directions. A space counts as a letter."""
    parted = forms.parted.select(
        "tight", variant="run", standard="form", old="mark", new=pl.lit(" ")
    )
    loose, tight = (parted.filter(tight=which).drop("tight") for which in (False, True))
    elided = reversed_pairs(tight).with_columns(old=pl.lit(ELISION))
    close = close_pairs(forms.table["key"], forms.counts.sum(axis=0))
    pairs = pl.concat([close, loose, reversed_pairs(loose), elided])
    accented = accented_pairs(forms.table["key"]).join(
        pairs, on=["variant", "standard"], how="anti"
    )
    pairs = pl.concat([pairs, accented], how="diagonal")
    # 1819 is no spelling of 1919, but l919 may be.
    numeric = forms.table["word"].str.contains(r"\d")
    both = numeric.gather(pairs["variant"]) & numeric.gather(pairs["standard"])
    edit = pl.concat_str("old", "new", separator="|")
    return pairs.filter(~pl.lit(both) | edit.str.contains(r"^(\d\|\p{L}|\p{L}\|\d)$"))


def weighed(pairs: pl.DataFrame, forms: Forms) -> pl.DataFrame:
    """Add the forms' words, the `side` where the variant has its higher share, and the counts.

    `here` and `away` are the variant's uses on that side and on the other, `standard_here` and
    `standard_away` the standard's, and `scale` is the size of that side over the other's.
    """
    (v0, v1), (s0, s1) = (forms.counts[:, pairs[c].to_numpy()] for c in ("variant", "standard"))
    side = (v1 * s0 > v0 * s1).astype(np.int8)
    variants, standards = pairs["variant"].to_numpy(), pairs["standard"].to_numpy()
    here, away, scale = pl.col("here"), pl.col("away"), pl.col("scale")
    own, other = pl.col("standard_here"), pl.col("standard_away")
    confined = (here >= _FREQUENCY * away * scale) & (here * other >= _ODDS * away * own)
    confined &= (here >= 2) & (here <= _ACCOUNTED * other * scale)
    enough = pl.col("witnesses") >= min(_WITNESSES, forms.spread.max(axis=1, initial=0).min())
    return (
        pairs.with_columns(
            word=forms.table["word"].gather(variants),
            standard_word=forms.table["word"].gather(standards),
            name=forms.table["name"].gather(variants) | forms.table["name"].gather(standards),
            side=side,
            here=forms.counts[side, variants],
            away=forms.counts[1 - side, variants],
            standard_here=forms.counts[side, standards],
            standard_away=forms.counts[1 - side, standards],
            witnesses=forms.spread[side, variants],
            scale=forms.sizes[side] / forms.sizes[1 - side],
        )
        .filter(other >= 2, here >= 1)
        .with_columns(confined=confined)
        .with_columns(
            telling=pl.col("confined") & enough & (here >= _EXPECTED * pl.max_horizontal(scale, 1))
        )
    )


def with_fits(pairs: pl.DataFrame, forms: Forms) -> pl.DataFrame:
    """Where the variant leans to its side, add its `fit` with the standard, and its `fit_away`."""
    here, away = pl.col("here"), pl.col("away")
    leans = here * pl.col("standard_away") >= _LEANING * away * pl.col("standard_here")
    leans &= (here >= LISTED) | (pl.col("confined") & (here >= _EXPECTED))
    rows = pairs.select(leans).to_series().to_numpy()
    variants, sides, standards = (
        pairs[c].to_numpy()[rows] for c in ("variant", "side", "standard")
    )
    found, either = np.full((2, len(pairs)), np.nan), np.append(sides, 1 - sides)
    found[:, rows] = fits(forms, np.tile(variants, 2), either, np.tile(standards, 2)).reshape(2, -1)
    return pairs.with_columns(pl.DataFrame({"fit": found[0], "fit_away": found[1]}).fill_nan(None))
