"""What run.json says about how a run was made."""

import platform
from importlib.metadata import version
from typing import Any

from lexshift.corpus.selection import Selection
from lexshift.jobs.encoding import Scanned
from lexshift.settings import Options
from lexshift.vectors.simd import WIDTH


def provenance(command: str, options: Options, corpora: Scanned) -> dict[str, Any]:
    libraries = ("lexshift", "numpy", "scipy", "numba", "polars")
    return {
        "command": command,
        "settings": options.record(),
        "versions": {name: version(name) for name in libraries}
        | {
            "python": platform.python_version(),
            "cpu": f"{platform.machine()}, {32 * WIDTH}-bit vectors",
        },
        "inputs": [
            {"name": source.name, "fingerprint": fingerprint}
            for source, fingerprint in zip(corpora.sources, corpora.fingerprints(), strict=True)
        ],
    }


def describe_period(name: str, period: Selection) -> dict[str, Any]:
    return {
        "name": name,
        "documents": period.group_count,
        "sentences": len(period),
        "words": period.words,
    }
