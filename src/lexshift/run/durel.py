"""Uses in the layout of word usage graphs, which DURel takes for annotation."""

import os
import re
import unicodedata
from pathlib import Path

import polars as pl

from lexshift.io.guard import Inputs
from lexshift.io.output import FORMULA, staged_files, write_spreadsheet

_UNSAFE = r'[\x00-\x1f<>:"/\\|?*%.]'  # in a folder's name
# DURel respells a context so on upload, and then checks the offsets against the new length.
_RESPELLED = {f"{old}\u0364": new for old, new in zip("aouAOU", "äöüÄÖÜ", strict=True)}
_RESPELLED |= {"m\u0303": "mm", "æ": "ae", "Æ": "Ae"}
# The layout counts these as one character, and DURel's Java as two.
_EMOJI = r"[[\p{So}\p{Sk}]&&[\x{10000}-\x{10FFFF}]]"


def write_usages(
    lines: dict[str, pl.DataFrame],
    names: list[str],
    folder: str | os.PathLike,
    overwrite: bool,
    inputs: Inputs,
) -> None:
    """Write each word's lines as `data/WORD/uses.csv`, for annotation."""
    files = {
        word: f"data/{re.sub(_UNSAFE, lambda bad: f'%{ord(bad[0]):02X}', word)}/uses.csv"
        for word in lines
    }
    with staged_files(folder, list(files.values()), _is_export, overwrite, inputs) as draft:
        for word, uses in lines.items():
            (path := draft / files[word]).parent.mkdir(parents=True)
            uses = uses.sort(pl.col("period").cast(pl.Enum(names)), maintain_order=True)
            table = _usages(uses, word, names).with_columns(
                pl.col(pl.String).str.replace_all(r"[\t\r\n]", " ")
            )
            write_spreadsheet(table, path, separator="\t", quote_style="never")


def _is_export(path: Path) -> bool:
    """Whether `write_usages` wrote a file. Published data sets have files of the same name."""
    with path.open(encoding="utf-8", errors="replace") as file:
        header, first = (file.readline().rstrip("\n").split("\t") for _ in range(2))
    use = dict(zip(header, first, strict=False))
    named = first == [""] or use.get("identifier", "").startswith(f"{use.get('lemma')}-")
    return named and header[0] == "lemma" and header[-1] == "indexes_target_sentence"


def _as_durel_counts(text: pl.Series) -> pl.Series:
    """Text in which DURel finds each character at the offset that Python does."""
    emoji = text.str.extract_all(_EMOJI).explode(empty_as_null=False).drop_nulls().unique()
    named = {sign: f"[{unicodedata.name(sign, 'emoji').lower()}]" for sign in emoji}
    return text.str.replace_many(_RESPELLED | named)


def _usages(uses: pl.DataFrame, word: str, names: list[str]) -> pl.DataFrame:
    uses = uses.with_columns(_as_durel_counts(uses[part]) for part in ("left", "word", "right"))
    context = pl.concat_str("left", "word", "right")
    shift = context.str.contains(FORMULA).cast(int)  # for the sign that will keep it from running
    start = pl.col("left").str.len_chars() + shift
    return uses.select(
        lemma=pl.lit(word),
        pos=pl.lit(None, pl.String),
        date="date",
        grouping=pl.col("period").replace_strict(
            names, range(1, len(names) + 1), return_dtype=pl.Int64
        ),
        identifier=pl.format(
            "{}-{}", pl.lit(word), pl.coalesce("id", pl.int_range(1, pl.len() + 1))
        ),
        description="source",
        context=context,
        indexes_target_token=pl.format("{}:{}", start, start + pl.col("word").str.len_chars()),
        indexes_target_sentence=pl.format("0:{}", context.str.len_chars() + shift),
    )
