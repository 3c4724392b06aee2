"""What run.json says about how a run was made."""

import hashlib
import platform
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from lexshift.corpus.design.periods import Periods
from lexshift.corpus.encoding import Scanned
from lexshift.embeddings.simd import WIDTH
from lexshift.embeddings.word2vec import WordVectors
from lexshift.settings import Options, Tokenization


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
        "wording": vars(periods.texts[0].store.tokenization),
        "periods": periods.record(),
    }


def describe_vectors(
    names: Sequence[str], spaces: Sequence[WordVectors], tokenization: Tokenization
) -> dict[str, Any]:
    def fingerprint(space: WordVectors) -> str:
        return hashlib.sha256("\n".join(space.words).encode() + space.vectors.tobytes()).hexdigest()

    named = list(zip(names, spaces, strict=True))
    return {
        "inputs": [
            {"name": n, "path": None, "formats": {"vectors": 1}, "fingerprint": fingerprint(s)}
            for n, s in named
        ],
        "wording": vars(tokenization),
        "periods": [{"name": name, "vectors": len(space.words)} for name, space in named],
    }
