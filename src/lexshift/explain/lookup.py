"""Finding the word of a run that a user means."""

import difflib

import numpy as np
import polars as pl

from lexshift.corpus.index import Index
from lexshift.errors import LexshiftError, UnknownWord
from lexshift.settings import Tokenization
from lexshift.stats.sides import later_side
from lexshift.text.tokenizing import typed_keys
from lexshift.usages.query import Query
from lexshift.usages.uses import find_uses

UNJUDGED = "not judged"  # in place of a verdict, for what is not in the run's table


def listed_word(
    typed: str, table: pl.DataFrame, tokenization: Tokenization, words: pl.DataFrame
) -> str | None:
    """The word of the run's table that `typed` stands for. A word without its tag will do."""
    if typed in table["word"]:
        return typed
    if "target" in table and typed in table["target"]:
        return table.filter(target=typed)["word"][0]
    key = typed_keys([typed], tokenization)[0]
    rows = table.filter(pl.col("word").is_in([*_spellings(key, tokenization, words), key]))
    return rows.sort(pl.sum_horizontal("^count.*$"))["word"][-1] if len(rows) else None


def unknown_word(
    typed: str, table: pl.DataFrame, tokenization: Tokenization, words: pl.DataFrame | None = None
) -> LexshiftError:
    """Give `words` for a run that has no index, and so can explain only the words of its table."""
    key = typed_keys([typed], tokenization)[0]
    if words is not None and (len(typed.split()) > 1 or len(_spellings(key, tokenization, words))):
        return LexshiftError(
            f"{typed!r} is not in this run's table, and the run has no index of its text. Run "
            "again with it in --targets."
        )
    close = difflib.get_close_matches(key or typed, table["word"].to_list(), n=5, cutoff=0.6)
    hint = f"Did you mean {', '.join(close)}?" if close else "Check its spelling."
    if "lemma" in (tokenization.unit or "") or tokenization.lemmatize:
        hint += " The run counts lemmas."
    return UnknownWord(f"This run has no word {typed!r}. {hint}", close)


def unlisted_row(typed: str, index: Index, table: pl.DataFrame, cut: int) -> pl.DataFrame:
    """A row like the table's, for a word or a phrase that the run did not judge."""
    uses = find_uses(index, Query.typed(index, typed))
    if not len(uses):
        raise unknown_word(typed, table, index.tokenization)
    old, new = np.bincount(later_side(uses.rows["period"], cut), minlength=2).tolist()
    row = {"word": uses.query.word, "verdict": UNJUDGED, "count_new": new}
    row["count_old"] = old if cut else None
    empty = dict.fromkeys(("score", "distance", "q_value", "likely_name"))
    return pl.DataFrame([dict.fromkeys(table.columns if "verdict" in table else ()) | empty | row])


def _spellings(key: str, tokenization: Tokenization, words: pl.DataFrame) -> pl.Series:
    same = pl.col("key") == key
    if (tokenization.unit or "").endswith("+pos"):
        same |= pl.col("key").str.replace("_[^_]*$", "") == key
    return words.filter(same)["word"]
