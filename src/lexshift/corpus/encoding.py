"""The jobs that turn corpora into a store: scan each batch, find its words, join them."""

import hashlib
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import polars as pl

from lexshift.corpus.assemble import write_store, write_words
from lexshift.corpus.documents import CORPUS, WORDS
from lexshift.corpus.shard import Shard, write_shard
from lexshift.corpus.store import Store
from lexshift.errors import LexshiftError
from lexshift.execution.job import Job, Tick
from lexshift.execution.runner import Runner
from lexshift.io.passages import TEXT, batches
from lexshift.io.source import Source
from lexshift.settings import Tokenization
from lexshift.text.unspaced import segmenter_version

_SCANS = 6  # at once; one reader cannot feed more, and each holds a batch


@dataclass
class Scan(Job):
    batch: pl.DataFrame

    def inputs(self) -> object:
        return self.digest, segmenter_version()

    @cached_property
    def digest(self) -> str:
        text, about = self.batch[TEXT], io.BytesIO()
        self.batch.with_columns(text.str.len_bytes()).write_csv(about)
        digest = hashlib.sha256(about.getbuffer())
        digest.update(text.str.join("").cast(pl.Binary).item())
        return digest.hexdigest()

    def write(self, folder: Path, tick: Tick) -> None:
        write_shard(self.batch, folder)


@dataclass
class Words(Job):
    shard: Path
    settings: Tokenization

    def inputs(self) -> object:
        lemmatiser = self.settings.lemmatize and find_spec("simplemma") and version("simplemma")
        return self.shard.name, self.settings, lemmatiser

    def write(self, folder: Path, tick: Tick) -> None:
        write_words(Shard(self.shard), self.settings, folder)


@dataclass
class Join(Job):
    shards: list[tuple[int, Path, Path]]
    settings: Tokenization

    def inputs(self) -> object:
        return [(corpus, words.name) for corpus, _, words in self.shards]

    def write(self, folder: Path, tick: Tick) -> None:
        write_store(self.shards, self.settings, folder, tick)


class Scanned:
    """Corpora that have been read, and can be encoded in any unit that they support."""

    def __init__(self, sources: Sequence[Source], runner: Runner) -> None:
        self.sources, self._runner = sources, runner
        digests = [hashlib.sha256() for _ in sources]
        self._shards = [list(self._scan(*each)) for each in zip(sources, digests, strict=True)]
        # For each corpus, a SHA-256 that changes with its text or its metadata.
        self.fingerprints = [digest.hexdigest() for digest in digests]

    def _scan(self, source: Source, digest: Any) -> Iterator[Path]:
        def job(batch: pl.DataFrame) -> Scan:
            digest.update((scan := Scan(batch)).digest.encode())
            return scan

        with self._runner.stage(f"Reading {source.name}") as tick:
            jobs = map(job, batches(source.passages(tick)))
            slots = min(self._runner.slots([]), _SCANS)
            yield from self._runner.stream(jobs, lambda cost: tick(0), slots)

    def lacking(self, unit: str) -> list[str]:
        """The corpora that do not have the annotation that `unit` needs."""
        columns = [column for column in ("lemma", "pos") if column in unit]
        return [
            source.name
            for source, shards in zip(self.sources, self._shards, strict=True)
            if not all(Shard(shard).has(column) for shard in shards for column in columns)
        ]

    def encode(self, settings: Tokenization) -> Store:
        unit = settings.unit or ("token" if self.lacking("lemma") else "lemma")
        unit = unit.replace("lemma", "token") if settings.lemmatize else unit
        for name in self.lacking(unit):
            raise LexshiftError(
                f"{name} is not annotated for --unit {unit}. Use --unit token, or a tagged corpus."
            )
        for source, shards in zip(self.sources, self._shards, strict=True):
            if not shards:
                raise LexshiftError(f"{source.name} has no texts. Check the path.")
        settings = replace(settings, unit=unit)
        shards_of = [(n, shard) for n, shards in enumerate(self._shards) for shard in shards]
        words = self._runner.run("Finding words", [Words(s, settings) for _, s in shards_of])
        parts = [(*shard, found) for shard, found in zip(shards_of, words, strict=True)]
        (folder,) = self._runner.run("Encoding", [Join(parts, settings)])
        store = Store(folder)
        filled = set(store.documents.filter(pl.col(WORDS) > 0)[CORPUS].unique())
        for number, source in enumerate(self.sources):
            if number not in filled:
                raise LexshiftError(f"{source.name} has no words. Check that it holds text.")
        return store
