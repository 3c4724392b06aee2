"""Names for code, so that no job's output outlives the code that made it."""

import hashlib
import re
from functools import cache
from pathlib import Path

import numba
import numpy as np
import polars as pl

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^ *from (lexshift[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
# What these do reaches a job only through its inputs. So a change to a reader discards no model.
_OUTSIDE = re.compile(r"lexshift\.(io|execution|settings|errors|notes)\b")


@cache
def code_version(module: str | None = None) -> str:
    """A hash of a module and of all that it imports, or else of the whole package."""
    files = _imported(module, set()) if module else set((_ROOT / "lexshift").rglob("*.py"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(files)))
    digest.update(f"{np.__version__} {pl.__version__} {numba.__version__}".encode())
    return digest.hexdigest()[:16]


def _imported(module: str, found: set[Path]) -> set[Path]:
    path = _ROOT / (module.replace(".", "/") + ".py")
    if path not in found and path.is_file() and not _OUTSIDE.match(module):
        found.add(path)
        for home, names in _IMPORT.findall(path.read_text("utf-8")):
            for name in (home, *(f"{home}.{name}" for name in re.findall(r"\w+", names))):
                _imported(name, found)
    return found
