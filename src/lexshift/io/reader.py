"""What a format's reader must provide. `formats.READERS` lists them all."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

import polars as pl

from lexshift.io.companions import Companions
from lexshift.io.files import File
from lexshift.io.passages import Passage
from lexshift.settings import Reading

Passages = Iterator[Passage | pl.DataFrame]


class Reader(ABC):
    """Reads the files of one format in one corpus, so it may remember what the first ones show.

    A file goes to the first reader that `recognises` it, else to the one with its suffix, else to
    the first that it `resembles`. Formats of rows extend `TableReader`, and formats of running
    text `ProseReader`.
    """

    name: ClassVar[str]  # for --format
    suffixes: ClassVar[tuple[str, ...]] = ()
    has_companions: ClassVar[bool] = True  # worth searching an archive for the files beside it

    def __init__(self, settings: Reading, companions: Companions) -> None:
        self.settings, self.companions = settings, companions
        self.notes: list[str] = []  # on choices that the user should know of

    def recognises(self, file: File) -> bool:
        """Whether the file's start shows this format, whatever the file is called."""
        return False

    def resembles(self, file: File) -> bool:
        """Whether this format is likely, for a file whose suffix says nothing."""
        return False

    @abstractmethod
    def read(self, file: File) -> Passages:
        """The file's text, a few megabytes at a time. `NotText` skips it among other files."""

    def note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)
