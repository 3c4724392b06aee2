"""What readers hand to the encoder: passages of text, gathered into batches.

A batch is a data frame with a row for each passage. Its own columns start with `@`, and the rest
are the documents' metadata, as strings.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import polars as pl

TEXT = "@text"
FILE = "@file"  # path inside the corpus's folder or archive
COLUMN = "@column"  # the column of a table that the text is from
CONTINUES = "@continues"  # the passage belongs to the same document as the one before
TAGGED = "@tagged"  # the text is lines of `form<TAB>pos<TAB>lemma`, a blank line after a sentence
WHOLE = "@whole"  # the text is a whole corpus, with no known document boundaries
PARTS = "|"  # in tagged text, between the lemmas and between the tags of a contraction
ILLEGIBLE = "◌"  # stands for a letter that the transcriber could not read
MOST_COLUMNS = 1000  # Each column takes memory in every row, filled or not.
BATCH_SIZE = 24 * 2**20  # characters: a second's work. Saved runs' fingerprints depend on it.

_SCHEMA = {TEXT: pl.String, FILE: pl.String} | dict.fromkeys((CONTINUES, TAGGED, WHOLE), pl.Boolean)


class Passage(NamedTuple):
    """A document, or a chunk of a long one."""

    text: str
    file: str
    continues: bool = False
    tagged: bool = False
    whole: bool = False
    metadata: dict[str, str] | None = None


def batches(passages: Iterable[Passage | pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Gather passages, and frames of them, into batches of a size worth a job."""
    parts: list[list[Passage] | pl.DataFrame] = []
    size = 0
    for item in passages:
        if isinstance(item, pl.DataFrame):
            parts.append(item)
            size += int(item.estimated_size())
        else:
            if not parts or not isinstance(last := parts[-1], list):
                parts.append(last := [])
            last.append(item)
            size += len(item.text) + 100
        if size >= BATCH_SIZE:
            yield _batch(parts)
            parts, size = [], 0
    if parts:
        yield _batch(parts)


def _batch(parts: list[list[Passage] | pl.DataFrame]) -> pl.DataFrame:
    frames = [_frame(part) if isinstance(part, list) else part for part in parts]
    batch = pl.concat([pl.DataFrame(schema=_SCHEMA), *frames], how="diagonal")
    return batch.with_columns(
        pl.col(TEXT).fill_null(""), pl.col(CONTINUES, TAGGED, WHOLE).fill_null(False)
    )


def _frame(passages: list[Passage]) -> pl.DataFrame:
    *columns, metadata = zip(*passages, strict=True)
    counts = Counter(name for row in metadata if row for name in row)
    common = {name for name, _ in counts.most_common(MOST_COLUMNS)}
    names = [name for name in counts if name in common]
    return pl.DataFrame(dict(zip(_SCHEMA, columns, strict=True)), schema=_SCHEMA).with_columns(
        pl.Series(name, [(row and row.get(name)) or None for row in metadata], pl.String)
        for name in names
    )
