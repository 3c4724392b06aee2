"""Finding the word of a run that a user means."""

import difflib

import polars as pl

from lexshift.errors import LexshiftError
from lexshift.settings import Tokenization
from lexshift.text.tokenizing import typed_keys


def find_word(
    typed: str,
    table: pl.DataFrame,
    tokenization: Tokenization,
    words: pl.DataFrame,
    unlisted: bool = False,
) -> str:
    """The word of the run's table that `typed` stands for. A word without its tag will do.

    With `unlisted`, so will a word of the corpus that is not in the table.
    """
    listed = table["word"]
    if typed in listed:
        return typed
    if "target" in table and typed in table["target"]:
        return table.filter(target=typed)["word"][0]
    key = typed_keys([typed], tokenization)[0]
    same = pl.col("key") == key
    if (tokenization.unit or "").endswith("+pos"):
        same |= pl.col("key").str.replace("_[^_]*$", "") == key
    found = words.filter(same)["word"]
    if len(rows := table.filter(pl.col("word").is_in([*found, key]))):
        return rows.sort(pl.col("count_old") + pl.col("count_new"))["word"][-1]
    if len(found) and unlisted:
        return found[0]
    if len(found):
        raise LexshiftError(
            f"{typed!r} is in the corpus, but not in this run. Run again with it in --targets."
        )
    if len(typed.split()) > 1:
        hint = "To make a phrase one word, run again with it in --phrases or --targets."
    elif close := difflib.get_close_matches(key or typed, listed.to_list(), n=5, cutoff=0.6):
        hint = f"Did you mean {', '.join(close)}?"
    else:
        hint = "Its words are in changes.csv."
    raise LexshiftError(f"This run has no word {typed!r}. {hint}")
