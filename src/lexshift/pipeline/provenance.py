"""What run.json says about how a run was made."""

import hashlib
import platform
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, cast

from lexshift.corpus.catalogue import design_fingerprint
from lexshift.corpus.design.periods import Periods
from lexshift.corpus.opening import Opened, short_names
from lexshift.corpus.reprints import add_reuse
from lexshift.embeddings.simd import WIDTH
from lexshift.embeddings.word2vec import WordVectors
from lexshift.io.guard import full_path
from lexshift.io.source import name_of
from lexshift.schema import Command, Period, Record
from lexshift.settings import Options, Storage, Tokenization
from lexshift.settings.methods import COUNTING_ONCE


def describe_text(command: Command, options: Options, opened: Opened, periods: Periods) -> Record:
    record, scanned = (
        blank_record(command, options, periods.texts[0].store.tokenization),
        opened.scanned,
    )
    record["inputs"] = [
        {"name": s.name, "path": s.path, "formats": dict(s.formats), "fingerprint": fingerprint}
        for s, fingerprint in zip(scanned.sources, scanned.fingerprints, strict=True)
    ]
    if command != "stability":
        method = options.record().get("method")
        add_reuse(periods, opened.runner, not options[Storage].no_text, method in COUNTING_ONCE)
    record.update(periods.facts)
    record["lists"], record["notes"] = opened.lists, list(periods.notes)
    record["periods"] = cast(list[Period], periods.record())
    files = {name: Path(path) for name, path in opened.lists.items() if path}
    record["fingerprints"] = {
        name: digest(path.read_bytes()) for name, path in files.items() if path.is_file()
    } | {"design": design_fingerprint(periods)}
    if opened.entries:
        record["fingerprints"]["targets"] = digest("\n".join(opened.entries).encode())
    return record


def describe_vectors(
    options: Options, sources: Sequence[Any], spaces: Sequence[WordVectors], words: Tokenization
) -> Record:
    record = blank_record("compare", options, words)
    names = short_names([name_of(source) for source in sources])
    for source, name, space in zip(sources, names, spaces, strict=True):
        path = full_path(source)
        fingerprint = digest("\n".join(space.words).encode() + space.vectors.tobytes())
        record["inputs"].append(
            {"name": name, "path": path, "formats": {"vectors": 1}, "fingerprint": fingerprint}
        )
        record["periods"].append({"name": name, "vectors": len(space.words)})
    return record


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def blank_record(command: Command, options: Options, tokenization: Tokenization) -> Record:
    libraries = ("lexshift", "numpy", "scipy", "numba", "polars")
    machine = {
        "python": platform.python_version(),
        "cpu": f"{platform.machine()}, {32 * WIDTH}-bit vectors",
    }
    return {
        "command": command,
        "settings": options.record(),
        "versions": {name: version(name) for name in libraries} | machine,
        "inputs": [],
        "lists": {},
        "fingerprints": {},
        "wording": vars(tokenization),
        "periods": [],
        "method": {},
        "index": {"kept": "nowhere"},
        "notes": [],
        "headlines": [],
    }
