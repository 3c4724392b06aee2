"""Find the words that changed meaning between corpora, and how sure you can be."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lexshift.errors import LexshiftError

if TYPE_CHECKING:
    from lexshift.api import compare, demo, index, inspect, stability, timeline, train
    from lexshift.run.result import Result, load

__all__ = [
    "LexshiftError",
    "Result",
    "compare",
    "demo",
    "index",
    "inspect",
    "load",
    "stability",
    "timeline",
    "train",
]


def __getattr__(name: str) -> Any:
    """Import the numerical libraries on first use, so that `lexshift --help` is quick."""
    if name == "__version__":
        return import_module("importlib.metadata").version("lexshift")
    if name not in __all__:
        raise AttributeError(f"module 'lexshift' has no attribute {name!r}")
    home = "run.result" if name in ("Result", "load") else "api"
    return getattr(import_module(f"lexshift.{home}"), name)


def __dir__() -> list[str]:
    return __all__
