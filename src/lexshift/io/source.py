"""A corpus as the user names it -> passages."""

import itertools
import os
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import polars as pl

from lexshift.errors import LexshiftError, NotText
from lexshift.io.companions import Companions
from lexshift.io.files import File, WrongEncoding, reading
from lexshift.io.formats import Formats
from lexshift.io.listing import Listing
from lexshift.io.meta_tables import MetaTables
from lexshift.io.reader import Passages
from lexshift.io.readers import objects
from lexshift.io.twins import Twins
from lexshift.settings import Reading

Corpus = str | os.PathLike | pl.DataFrame | pl.LazyFrame | Iterable[Any]

_FILES_TRIED, _BYTES_TRIED = 1000, 2**20  # for a sign of UTF-8, before --encoding is advised


def name_of(corpus: object) -> str:
    return str(corpus) if isinstance(corpus, str | os.PathLike) else f"the {type(corpus).__name__}"


class Source:
    """A corpus that is ready to be read, once. Files in `ignored` are never part of it."""

    def __init__(self, corpus: Corpus, settings: Reading, ignored: Iterable[Any] = ()) -> None:
        self.formats: Counter[str] = Counter()  # files read
        self.skipped: list[str] = []  # why each other file was left out
        self.notes: list[str] = []  # on choices that the readers made
        self._settings, self._corpus, self._listing = settings, corpus, None
        self.name, self.path = name_of(corpus), None
        if isinstance(corpus, str | os.PathLike):
            paths = [Path(path) for path in ignored if isinstance(path, str | os.PathLike)]
            self.path, self._listing = (
                str(Path(corpus).expanduser().absolute()),
                Listing(corpus, paths),
            )
            self.skipped += self._listing.skipped

    def passages(self, tick: Callable[[float], None]) -> Passages:
        if self._listing is None:
            yield from objects.read(self._corpus, self.name, self._settings.text_column)
            return
        try:
            yield from self._from_files(self._listing, tick)
        except WrongEncoding as error:
            raise LexshiftError(f"{error} {_encoding_advice(self._listing)}") from None

    def _from_files(self, listing: Listing, tick: Callable[[float], None]) -> Passages:
        companions = Companions(listing)
        formats = Formats(self._settings, companions)
        twins, tables = Twins(companions), MetaTables(companions)
        waiting: set[str] = set()  # files that are read last, in case a better twin is there
        reasons: list[NotText] = []

        def read(file: File) -> Passages:
            try:
                with reading(file.label):
                    reader = formats.reader_of(file)
                    if file.label not in waiting and twins.should_wait(file, reader.has_companions):
                        waiting.add(file.label)
                        return
                    passages = twins.once(file, reader.name, reader.read(file))
                    yield from (
                        tables.described(file, passages) if reader.has_companions else passages
                    )
                self.formats[reader.name] += 1
            except NotText as reason:
                reasons.extend([] if reasons else [reason])
                # A run's notes are shared, and should not show where the corpus is kept.
                self.skipped.append(reason.for_command_line().replace(file.label, file.name, 1))

        for file in listing.files(tick):
            yield from read(file)
        for file in listing.files(lambda share: tick(0)) if waiting else ():
            if file.label in waiting:
                yield from read(file)
        self.notes = [note for reader in formats.readers.values() for note in reader.notes]
        if reasons and not self.formats:
            raise reasons[0]


def _encoding_advice(listing: Listing) -> str:
    """`--encoding` holds for every file, and would garble any that is in UTF-8."""
    for file in itertools.islice(listing.files(lambda share: None), _FILES_TRIED):
        if file.is_utf8(_BYTES_TRIED):
            return f"Convert only that file: others, such as {file.name}, are in UTF-8 already."
    return "If all the files have one encoding, --encoding (such as cp1252) also works."
