"""ParlaMint's tables: `X-meta.tsv` describes the speeches of `X`, in any format, by their ids."""

import re
from functools import cached_property

import polars as pl

from lexshift.io.companions import Companions
from lexshift.io.files import File, reading
from lexshift.io.passages import Passage
from lexshift.io.reader import Passages
from lexshift.io.readers import delimited, table
from lexshift.io.readers.speakers import SPEAKER_IDS, with_speaker
from lexshift.io.twins import stem_of

META_TABLE = r"(?:-ana)?-meta(-en)?\.tsv(?:\.(?:gz|bz2|xz|zst))?$"


class MetaTables:
    def __init__(self, companions: Companions) -> None:
        self._companions = companions

    @cached_property
    def _tables(self) -> dict[str, pl.DataFrame]:
        """By the stem that they describe. The corpus's own language comes before English."""
        found: dict[str, pl.DataFrame] = {}
        for file in self._companions.named(META_TABLE):
            stem, english, _ = re.split(META_TABLE, file.name.rpartition("/")[2], flags=re.I)
            if english and stem in found:
                continue
            with reading(file.label):
                rows = table.whole(table.frames_of_rows(delimited.rows(file), file.label, "id"))
            if "id" in rows:
                rows = rows.select(pl.all().replace("-", None)).unique("id", maintain_order=True)
                names = [name for name in SPEAKER_IDS if name in rows]
                found[stem] = rows.with_columns(speaker=pl.coalesce(names)) if names else rows
        return found

    def described(self, file: File, passages: Passages) -> Passages:
        """Passages with the columns of their rows, which outrank their own."""
        rows = self._tables.get(stem_of(file.name))
        return passages if rows is None else _joined(passages, rows)


def _joined(passages: Passages, rows: pl.DataFrame) -> Passages:
    by_id = {row["id"]: row for row in rows.iter_rows(named=True)}
    for item in passages:
        if isinstance(item, Passage):
            if item.metadata and (row := by_id.get(item.metadata.get("id"))):
                filled = {name: cell for name, cell in row.items() if cell}
                item = item._replace(metadata=with_speaker(item.metadata | filled))
        elif "id" in item:
            own = item.select("id", pl.exclude(rows.columns))
            item = own.join(rows, on="id", how="left", maintain_order="left")
        yield item
