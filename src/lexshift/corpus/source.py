"""A corpus as the user names it -> passages."""

import itertools
import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import polars as pl

from lexshift.corpus.files import File, Listing, reading
from lexshift.corpus.passages import Passage
from lexshift.corpus.readers import text, vertical
from lexshift.settings import Reading

Corpus = str | os.PathLike | Iterable[Any]


class Source:
    """A corpus that is ready to be read, once."""

    def __init__(self, corpus: Corpus, settings: Reading) -> None:
        self.settings = settings
        self._content: Listing | Iterable[Any]
        if isinstance(corpus, str | os.PathLike):
            self.name, self._content = str(corpus), Listing(corpus)
        else:
            self.name, self._content = f"the {type(corpus).__name__} of texts", corpus

    def passages(self, tick: Callable[[float], None]) -> Iterator[Passage | pl.DataFrame]:
        if not isinstance(self._content, Listing):
            yield from (Passage(text, "") for text in self._content)
            return
        for file in self._content.files(tick):
            with reading(file.label):
                yield from self._read(file)

    def _read(self, file: File) -> Iterator[Passage | pl.DataFrame]:
        stretches = text.stretches(file, self.settings.encoding)
        head = next(stretches, "")
        reader = vertical.read if vertical.recognise(head) else text.read
        return reader(file, itertools.chain([head], stretches))
