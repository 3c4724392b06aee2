"""Find the words that changed meaning between corpora, and how sure you can be."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lexshift.errors import LexshiftError

if TYPE_CHECKING:
    from lexshift.api import compare, demo, index, inspect, stability, timeline, train
    from lexshift.embeddings.word2vec import WordVectors
    from lexshift.explorer.server import explore
    from lexshift.pipeline.inspection import Inspection
    from lexshift.repeating import rerun
    from lexshift.run.answers import Axis, Breadth, Collocates, Regression
    from lexshift.run.explanation import Explanation
    from lexshift.run.figures import Figure
    from lexshift.run.result import Result, Stability, load
    from lexshift.run.senses import Senses
    from lexshift.schema import Record

__all__ = [
    "Axis",
    "Breadth",
    "Collocates",
    "Explanation",
    "Figure",
    "Inspection",
    "LexshiftError",
    "Record",
    "Regression",
    "Result",
    "Senses",
    "Stability",
    "WordVectors",
    "compare",
    "demo",
    "explore",
    "index",
    "inspect",
    "load",
    "rerun",
    "stability",
    "timeline",
    "train",
]
_HOMES = {  # of the names that are not in `api`
    **dict.fromkeys(("Axis", "Breadth", "Collocates", "Regression"), "run.answers"),
    "Explanation": "run.explanation",
    "Figure": "run.figures",
    "Inspection": "pipeline.inspection",
    "Record": "schema",
    "Result": "run.result",
    "Senses": "run.senses",
    "Stability": "run.result",
    "WordVectors": "embeddings.word2vec",
    "explore": "explorer.server",
    "load": "run.result",
    "rerun": "repeating",
}


def __getattr__(name: str) -> Any:
    """Import the numerical libraries on first use, so that `lexshift --help` is quick."""
    if name == "__version__":
        return import_module("importlib.metadata").version("lexshift")
    if name not in __all__:
        raise AttributeError(f"module 'lexshift' has no attribute {name!r}")
    return getattr(import_module(f"lexshift.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
