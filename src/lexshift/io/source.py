"""A corpus as the user names it -> passages."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import polars as pl

from lexshift.errors import NotText
from lexshift.io.files import reading
from lexshift.io.formats import Formats
from lexshift.io.listing import Listing
from lexshift.io.passages import Passage
from lexshift.io.readers import objects
from lexshift.settings import Reading

Corpus = str | os.PathLike | pl.DataFrame | pl.LazyFrame | Iterable[Any]


def name_of(corpus: object) -> str:
    return str(corpus) if isinstance(corpus, str | os.PathLike) else f"the {type(corpus).__name__}"


class Source:
    """A corpus that is ready to be read, once. Files in `ignored` are never part of it."""

    def __init__(self, corpus: Corpus, settings: Reading, ignored: Iterable[Any] = ()) -> None:
        self.formats: Counter[str] = Counter()  # files read
        self.skipped: list[str] = []  # why each other file was left out
        self._settings, self._corpus, self._listing = settings, corpus, None
        self.name, self.path = name_of(corpus), None
        if isinstance(corpus, str | os.PathLike):
            paths = [Path(path) for path in ignored if isinstance(path, str | os.PathLike)]
            self.path, self._listing = (
                str(Path(corpus).expanduser().absolute()),
                Listing(corpus, paths),
            )
            self.skipped += self._listing.skipped

    def passages(self, tick: Callable[[float], None]) -> Iterator[Passage | pl.DataFrame]:
        if self._listing is None:
            yield from objects.read(self._corpus, self.name, self._settings.text_column)
            return
        formats, first_reason = Formats(self._settings), None
        for file in self._listing.files(tick):
            try:
                with reading(file.label):
                    kind, passages = formats.read(file)
                    yield from passages
                self.formats[kind] += 1
            except NotText as reason:
                first_reason = first_reason or reason
                # A run's notes are shared, and should not show where the corpus is kept.
                self.skipped.append(reason.for_command_line().replace(file.label, file.name, 1))
        if first_reason and not self.formats:
            raise first_reason
