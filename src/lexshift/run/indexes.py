"""Where a run's index is kept, and building it again from the corpus."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexshift.corpus.documents import DATE, PERIOD, SOURCE
from lexshift.errors import LexshiftError
from lexshift.io.parts import Parts
from lexshift.schema import INDEX_PARTS, IndexPlace, Record
from lexshift.settings import INSPECT, Design, Machine, Options, Reading
from lexshift.settings.design import NO_COLUMN

if TYPE_CHECKING:
    import polars as pl

# Words. An index takes about three bytes a word, so a run's own copy stays near 300 MB.
LARGEST_COPY = 100_000_000


def open_index(folder: Path, mapped: bool = True) -> Parts:
    """The output of `BuildIndex`."""
    paths = {name: folder / Path(file).name for name, file in INDEX_PARTS.items()}
    return Parts(paths, mapped=mapped)


def adopt_index(folder: Path, record: Record, lasting: bool) -> Parts:
    """Open a new index, and record where it is kept. A `lasting` cache outlives the run.

    A run refers to a large index in the cache, if it could build that again from files.
    """
    large = sum(period["words"] for period in record["periods"]) > LARGEST_COPY
    on_disk = all(each["path"] for each in record["inputs"])
    on_disk &= record["settings"]["metadata"] is None or bool(record["lists"]["metadata"])
    cached: IndexPlace = {"kept": "cache", "path": str(folder)}
    record["index"] = cached if large and lasting and on_disk else {"kept": "run"}
    return open_index(folder, mapped=large)


def cached_index(record: Record) -> Parts | None:
    """None if the cache has dropped it."""
    with suppress(OSError, LexshiftError):
        os.utime(folder := Path(record["index"]["path"]))  # The least recently used go first.
        return open_index(folder)
    return None


def rebuilt_index(
    record: Record, parts: Mapping[str, Any], corpora: Sequence[Any]
) -> dict[str, Any]:
    """The index and the documents, from `corpora` or else from where the run read them."""
    from lexshift.corpus.catalogue import catalogue, design_fingerprint
    from lexshift.corpus.indexing import BuildIndex
    from lexshift.corpus.opening import Opened
    from lexshift.execution.runner import Runner

    inputs, options = record["inputs"], _options(record)
    corpora = corpora or [each["path"] for each in inputs]
    if len(corpora) != len(inputs) or any(corpus is None for corpus in corpora):
        raise LexshiftError(
            f"This needs the texts of the run's {len(inputs)} corpora. Name each with --corpus."
        )
    with Runner(options[Machine]) as runner:
        opened = Opened(corpora, None, options, runner, record["lists"].values())
        if opened.scanned.fingerprints != [each["fingerprint"] for each in inputs]:
            raise LexshiftError(
                "The corpus is not the one that the run read. Give that one with --corpus, or "
                "make the run again."
            )
        periods = opened.periods()
        documents = catalogue(
            periods, options[Design], finer=record["command"] != "timeline"
        ).documents
        known = record["fingerprints"].get("design")
        if known != design_fingerprint(periods) if known else _differ(record, parts, documents):
            raise LexshiftError(
                f"{record['lists'].get('metadata') or 'The metadata'} is not as it was when the "
                "run was made. Restore it, or make the run again."
            )
        (folder,) = runner.run("Indexing", [BuildIndex.of(periods)])
        return {**open_index(folder, mapped=not options[Machine].no_cache), "documents": documents}


def _options(record: Record) -> Options:
    names = [item.name for group in (Design, Reading) for item in fields(group)]
    given = {name: value for name, value in record["settings"].items() if name in names}
    given.setdefault("control", NO_COLUMN)  # Runs from before that setting compared all their text.
    if given["metadata"] is not None and not record["lists"].get("metadata"):
        raise LexshiftError(
            "This run has no index, and its metadata was a data frame, which cannot be read again. "
            "Make the run again, without --no-text."
        )
    # Only a run that keeps its index in the cache may leave text there.
    path = record["index"].get("path")
    cache = {"cache": Path(path).parents[1]} if path and Path(path).parent.is_dir() else {}
    given |= {"metadata": record["lists"].get("metadata"), "no_cache": not path} | cache
    # Runs from before respelling was learnt have no such setting.
    return Options(given | {"keep_spelling": True} | record["wording"], *INSPECT)


def _differ(record: Record, parts: Mapping[str, Any], documents: "pl.DataFrame") -> bool:
    """Format 1 has no fingerprint of the design, but its sample's documents must be unchanged."""
    sizes = documents.group_by(PERIOD).len().sort(PERIOD)["len"].to_list()
    columns = [SOURCE, DATE, PERIOD]
    known = set(parts["documents"].select(columns).rows()) if "documents" in parts else set()
    same = known <= set(documents.select(columns).rows())
    return not same or sizes != [period["documents"] for period in record["periods"]]
