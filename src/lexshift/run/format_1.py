"""Opening a run of format 1, which kept a sample of sentences and none of the user's columns."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from lexshift.corpus import documents as columns
from lexshift.corpus.index import COUNTED
from lexshift.schema import PARTS

_SAMPLE = ("sentences", "text", "pieces", "phrases")
FILES = PARTS | {name: f"data/{name}.parquet" for name in (*_SAMPLE, "stretches")}
_HEADLINES = ("There are too few", "This run and the earlier one")


def migrated_record(record: dict[str, Any], files: list[str]) -> dict[str, Any]:
    added = {
        "lists": {},
        "fingerprints": {},
        "index": {"kept": "sample" if FILES["text"] in files else "nowhere"},
        "headlines": [note for note in record["notes"] if note.startswith(_HEADLINES)],
    }
    return record | {key: value for key, value in added.items() if key not in record}


def migrated_parts(old: Mapping[str, Any]) -> dict[str, Any]:
    parts = {name: old[name] for name in old if name not in (*_SAMPLE, "stretches")}
    if "stretches" in old:
        parts["bins"] = old["stretches"]
    if "words" in old:
        parts["words"] = old["words"].drop("cutoffs", strict=False)
    return parts | _index(old) | {"documents": _documents(old)} if "text" in old else parts


def _index(old: Mapping[str, Any]) -> dict[str, Any]:
    from lexshift.corpus.indexing import encode_text, index_parts

    words, sentences, phrases = old["words"], old["sentences"], old["phrases"]["phrase"].to_numpy()
    lengths = np.diff(sentences["end"].to_numpy(), prepend=0)
    text, ends = encode_text(old["text"]["piece"].to_numpy(writable=True), lengths)
    ids = [words["id"].to_numpy(), old["pieces"]["ids"].explode().drop_nulls().to_numpy(), phrases]
    size = max(each.max(initial=0) for each in ids) + 1
    cutoffs = np.zeros((size, words["cutoffs"].arr.len()[0]))
    cutoffs[ids[0]] = words["cutoffs"].to_numpy() * 2.0**32
    vocabulary = (
        pl.select(id=pl.int_range(size, dtype=pl.Int32))
        .join(words, on="id", how="left", maintain_order="left")
        .select("word", "key", count=pl.col("counts").arr.sum().fill_null(0), cutoffs=cutoffs)
    )
    priorities = (sentences["lot"].to_numpy() * 2.0**32).astype(np.uint32)
    status = np.full(len(sentences), COUNTED, np.uint8)
    return index_parts(
        text, np.append(0, ends), status, old["pieces"], vocabulary, phrases, priorities
    )


def _documents(old: Mapping[str, Any]) -> pl.DataFrame:
    sizes = np.bincount(old["sentences"]["document"].to_numpy())
    names = {"stretch": columns.BIN, "period": columns.PERIOD, "source": columns.SOURCE}
    return (
        old["documents"]
        .rename(names | {"date": columns.DATE})
        .select(
            pl.exclude("witness"),
            pl.col(columns.SOURCE).alias(columns.CITATION),
            (pl.col("witness").rank("dense").cast(pl.Int64) - 1).alias(columns.WITNESS),
            pl.lit(None, pl.Int64).alias(columns.YEAR),
            pl.lit(None, pl.Int64).alias(columns.DOCUMENT),
            pl.Series(columns.FIRST, np.cumsum(sizes) - sizes),
            pl.Series(columns.END, np.cumsum(sizes)),
        )
    )
