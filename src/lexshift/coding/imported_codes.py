"""Codes made elsewhere: a table of uses and their senses, or DURel's judgments of pairs."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexshift.coding.journal import Journal
from lexshift.coding.work import Code
from lexshift.corpus.design.metadata import given_table
from lexshift.errors import LexshiftError
from lexshift.stats.agreement import krippendorff_alpha
from lexshift.usages.surroundings import USE_ID

_IDS, _SENSES = ("id", "identifier", "use"), ("sense", "label", "code", "cluster")
_CODERS, _PAIR = ("coder", "annotator"), ("identifier1", "identifier2")
_RELATED = 2.5  # on DURel's scale from 1, unrelated, to 4, identical; 0 is "cannot decide"


@dataclass
class Imported:
    codes: list[Code]
    notes: list[str] = field(default_factory=list)


def read_codes(given: Any, word: str, label: str | None = None) -> Imported:
    """`given` is a file, a data frame, or a dictionary from uses' ids to their senses.

    Without a column of coders, the file's name is the coder. `label` is the name of an upload.
    """
    is_file = isinstance(given, str | os.PathLike)
    if is_file and Path(given).suffix == ".jsonl" and (codes := Journal(given).work(word).codes):
        return Imported(codes)
    if isinstance(given, Mapping):
        given = pl.DataFrame({"id": list(map(str, given)), "sense": list(map(str, given.values()))})
    table, named = given_table(given, "The labels")
    label, coder = label or named, Path(label or given).stem if is_file else "imported"
    table = table.with_columns(pl.col(pl.String).str.strip_chars().replace("", None))
    if "lemma" in table and table["lemma"].n_unique() > 1:
        table = table.filter(pl.col("lemma").str.to_lowercase() == word.lower())
    beside = _sentences_beside(Path(given).expanduser()) if is_file else {}
    if {*_PAIR, "judgment"} <= set(table.columns):
        return _judgments(table, beside, label)
    ids, senses, coders = (_column(table, names) for names in (_IDS, _SENSES, _CODERS))
    if ids is None or senses is None:
        raise LexshiftError(
            f"{label} needs a column id and a column sense, or DURel's identifier1, identifier2 "
            f"and judgment. It has: {', '.join(table.columns) or 'none'}."
        )
    if senses.name == "cluster":  # Its values are numbers, and -1 is no cluster.
        senses = "cluster " + senses.replace("-1", None)
    rows = zip(
        ids, _sentences(table), [None] * len(ids) if coders is None else coders, senses, strict=True
    )
    codes = [
        Code(id := _use_id(use, label), sentence or beside.get(id), by or coder, _named(sense))
        for use, sentence, by, sense in rows
        if sense
    ]
    if not codes:
        raise LexshiftError(f"{label} gives no use a sense. Fill in its column {senses.name}.")
    return Imported(codes)


def _named(sense: str) -> str:
    """A number is that of one of the word's senses, and a spreadsheet may have made it `2.0`."""
    return " ".join(sense.removesuffix(".0").removeprefix("'").split())


def _column(table: pl.DataFrame, names: tuple[str, ...]) -> pl.Series | None:
    return next((table[name] for name in names if name in table), None)


def _sentences(table: pl.DataFrame) -> list[str | None]:
    if {"left", "word", "right"} <= set(table.columns):
        whole = pl.concat_str("left", "word", "right", separator=" ", ignore_nulls=True)
        return table.select(whole).to_series().to_list()
    found = _column(table, ("context", "sentence"))
    return [None] * len(table) if found is None else found.to_list()


def _sentences_beside(path: Path) -> dict[str, str | None]:
    """DURel keeps the sentences in a uses.csv, next to the judgments."""
    if not (uses := path.with_name("uses.csv")).is_file() or uses == path:
        return {}
    table = given_table(uses, "")[0]
    if "identifier" not in table or "context" not in table:
        return {}
    pairs = table.select("identifier", "context").drop_nulls().iter_rows()
    return {found[0]: context for use, context in pairs if (found := USE_ID.search(use))}


def _use_id(written: str | None, label: str) -> str:
    if not (found := USE_ID.search(written or "")):
        raise LexshiftError(
            f"{label} has the id {written or ''!r}. An id is like d12s3w7, as in the "
            "files of `lexshift concordance` and `lexshift uses`."
        )
    return found[0]


def _judgments(table: pl.DataFrame, sentences: dict[str, str | None], label: str) -> Imported:
    """Uses are joined into clusters as long as their judgments are, on the whole, for it."""
    judgment = table["judgment"].cast(pl.Float64, strict=False)
    table = table.with_columns(judgment).filter(judgment.is_between(1, 4)).drop_nulls(_PAIR)
    if table.is_empty():
        raise LexshiftError(f"{label} has no judgment from 1 to 4. Export it from DURel again.")
    ends = [[_use_id(use, label) for use in table[side]] for side in _PAIR]
    ids, numbers = np.unique(ends, return_inverse=True)
    first, second = np.sort(numbers.reshape(2, -1), axis=0)
    pairs = (
        pl.DataFrame({"a": first, "b": second, "value": table["judgment"]})
        .group_by("a", "b")
        .median()
    )
    ties = np.zeros((len(ids), len(ids)))
    ties[pairs["a"], pairs["b"]] = ties[pairs["b"], pairs["a"]] = pairs["value"] - _RELATED
    clusters = np.arange(len(ids))
    np.fill_diagonal(ties, -np.inf)
    while ties.max() > 0:
        kept, merged = divmod(ties.argmax(), len(ids))
        ties[kept] = ties[:, kept] = ties[kept] + ties[merged]
        ties[merged] = ties[:, merged] = -np.inf
        clusters[clusters == merged] = kept
    _, clusters, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
    ranks = np.argsort(np.argsort(-sizes, kind="stable")) + 1
    codes = [
        Code(
            id, sentences.get(id), "DURel", f"cluster {ranks[c]}" if sizes[c] > 1 else "no cluster"
        )
        for id, c in zip(ids.tolist(), clusters, strict=True)
    ]
    note = (
        f"{len(table):,} judgments of pairs put {len(ids):,} uses in {np.sum(sizes > 1)} clusters."
    )
    alpha = krippendorff_alpha(first * len(ids) + second, table["judgment"].to_numpy(), True)
    if not np.isnan(alpha):
        twice = np.sum(np.unique(first * len(ids) + second, return_counts=True)[1] > 1)
        note += f" On the {twice:,} pairs judged more than once, ordinal α is {alpha:.2f}."
    return Imported(codes, [note])
