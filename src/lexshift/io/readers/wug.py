"""Usage files in the layout of word usage graphs (`uses.csv`): each row marks one use of a word."""

import re

import polars as pl

from lexshift.errors import LexshiftError
from lexshift.io.passages import TAGGED, TEXT

COLUMNS = {"lemma", "context", "indexes_target_token"}
_MARKED = "@marked"


def tagged(passages: pl.DataFrame, label: str) -> pl.DataFrame:
    """Rewrite each row as tagged text, in which the marked word has the row's lemma."""
    texts = []
    for text, lemma, span in passages.select(TEXT, "lemma", "indexes_target_token").iter_rows():
        found = re.fullmatch(r"\s*(\d+):(\d+)\s*", span or "")
        if (
            not found
            or not lemma
            or not (word := (text or "")[int(found[1]) : int(found[2])]).strip()
        ):
            raise LexshiftError(
                f"{label} has a use of {lemma!r} at {span!r}, which is not in its context. Give "
                "each row a lemma, and indexes_target_token as start:end."
            )
        start, end = (
            int(found[1]) + len(word) - len(word.lstrip()),
            int(found[1]) + len(word.rstrip()),
        )
        left, right = re.split(r"\s+", text[:start]), re.split(r"\s+", text[end:])
        lines = [f"{form}\tX\t{form}" for form in left[:-1] if form]
        lines.append(f"{left[-1]}{' '.join(word.split())}{right[0]}\tX\t{' '.join(lemma.split())}")
        texts.append("\n".join(lines + [f"{form}\tX\t{form}" for form in right[1:] if form]))
    return passages.with_columns(
        pl.Series(TEXT, texts, pl.String),
        pl.lit(True).alias(TAGGED),
        pl.col("lemma").alias(_MARKED),
    )


def marked_words(documents: pl.DataFrame) -> list[str]:
    """The words that usage files are about. They are the targets, unless others are given."""
    return documents[_MARKED].drop_nulls().unique().sort().to_list() if _MARKED in documents else []
