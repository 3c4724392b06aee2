"""Variants that their letters alone give away. Each function adds rows to the `variants` so far."""

import polars as pl

from lexshift.corpus.respelling.forms import Forms
from lexshift.corpus.respelling.pairs import LISTED
from lexshift.text.normalizing import as_listed

_DIGITS = {"l": "1", "o": "0"}  # as a typewriter or a scanner has them
_word = pl.col("word")


def misread_numbers(variants: pl.DataFrame, forms: Forms) -> pl.DataFrame:
    """l993, for 1993. Its number is as new as it is, so the sides cannot be compared."""
    words = _counted(forms)
    # A last l is pounds or litres.
    found = words.filter(_word.str.contains(r"^[0-9lo]{2,}[0-9o]$"), pl.col("here") >= LISTED)
    found = found.filter(_word.str.count_matches("[0-9]") >= 2, _word.str.contains("[lo]"))
    found = found.with_columns(standard_word=_word.str.replace_many(_DIGITS), prevails=False)
    found = found.join(words, left_on="standard_word", right_on="word", maintain_order="left")
    found = found.filter(pl.col("here") <= pl.col("here_right"))
    return found.join(variants, on="word", how="anti").select(variants.columns)


def after_elisions(variants: pl.DataFrame, forms: Forms) -> pl.DataFrame:
    """Variants that hide their word's vowel, and so stay joined to an article: d'vn, for d'un."""
    words = _counted(forms).filter(_word.str.contains("'")).join(variants, on="word", how="anti")
    parts = _word.str.extract_groups(r"^(?<article>\w+')(?<rest>\w+)$").struct.unnest()
    found = words.with_columns(parts).join(variants, left_on="rest", right_on="word")
    written = (found := found.sort("word"))["article"] + found["standard_word"]
    read = as_listed(written.to_list(), forms.sides[0].store.tokenization)
    found = found.with_columns(standard_word=pl.Series(read, dtype=pl.String), prevails=False)
    return found.filter(pl.col("standard_word") != written).select(variants.columns)


def _counted(forms: Forms) -> pl.DataFrame:
    side = pl.Series(forms.counts.argmax(axis=0), dtype=pl.Int8)
    return forms.table.select("word", side=side, here=forms.counts.max(axis=0))
