"""What run.json says about how a run was made."""

import hashlib
import platform
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from lexshift.corpus.design.periods import Periods
from lexshift.jobs.encoding import Scanned
from lexshift.settings import Options, Wording
from lexshift.vectors.simd import WIDTH
from lexshift.vectors.word2vec import WordVectors


def provenance(command: str, options: Options) -> dict[str, Any]:
    libraries = ("lexshift", "numpy", "scipy", "numba", "polars")
    machine = {
        "python": platform.python_version(),
        "cpu": f"{platform.machine()}, {32 * WIDTH}-bit vectors",
    }
    return {
        "command": command,
        "settings": options.record(),
        "versions": {name: version(name) for name in libraries} | machine,
    }


def describe_text(corpora: Scanned, periods: Periods) -> dict[str, Any]:
    return {
        "inputs": [
            {
                "name": source.name,
                "path": source.path,
                "formats": dict(source.formats),
                "fingerprint": fingerprint,
            }
            for source, fingerprint in zip(corpora.sources, corpora.fingerprints, strict=True)
        ],
        "wording": vars(periods.texts[0].store.wording),
        "periods": periods.record(),
    }


def describe_vectors(
    names: Sequence[str], spaces: Sequence[WordVectors], wording: Wording
) -> dict[str, Any]:
    def fingerprint(space: WordVectors) -> str:
        return hashlib.sha256("\n".join(space.words).encode() + space.vectors.tobytes()).hexdigest()

    named = list(zip(names, spaces, strict=True))
    return {
        "inputs": [
            {"name": n, "path": None, "formats": {"vectors": 1}, "fingerprint": fingerprint(s)}
            for n, s in named
        ],
        "wording": vars(wording),
        "periods": [{"name": name, "vectors": len(space.words)} for name, space in named],
    }
