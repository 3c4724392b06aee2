"""The methods, and how they judge."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict, get_args

from lexshift.settings.fields import Settings, setting

MethodName = Literal["calibrated", "ort-bin", "cca-bin", "cca-ranking", "random", "contextual"]
METHODS = get_args(MethodName)
Effort = Literal["low", "normal", "high"]


_TESTED, _CONTEXTUAL = ("calibrated", "contextual"), ("contextual",)
_ALIGNED = ("ort-bin", "cca-bin", "cca-ranking")
COUNTING_ONCE = (None, *_TESTED)  # An index has none. The paper's systems train on every copy.


@dataclass(frozen=True)
class Alignment(Settings):
    """Aligning the vectors (the paper's systems)"""

    reverse: bool = setting(False, "Map the later space into the earlier.", methods=_ALIGNED)
    dictionary_size: int | None = setting(
        None,
        "Align on this many random shared words. Default: all; cca-ranking 5000.",
        within=(2, 10**9),
        methods=_ALIGNED,
    )
    dims: str | Sequence[int] | None = setting(
        None,
        "Dimensions of the trained pairs, such as 100-105,150. Default: the paper's 72.",
        methods=("cca-ranking",),
    )
    runs: int = setting(
        40, "Alignments of each pair.", within=(2, 10_000), methods=("cca-ranking",)
    )


class AlignmentKeywords(TypedDict, total=False):
    reverse: bool
    dictionary_size: int | None
    dims: str | Sequence[int] | None
    runs: int


@dataclass(frozen=True)
class Judging(Settings):
    """Judging change"""

    method: str | None = setting(
        None, "Default: calibrated; ort-bin for files of vectors.", choices=METHODS
    )
    effort: str = setting(
        "normal",
        "More effort trains more models, for a steadier ranking.",
        choices=get_args(Effort),
        methods=("calibrated",),
    )
    false_discoveries: float = setting(
        0.05, "`changed` needs a q-value below this.", within=(1e-9, 0.5), methods=_TESTED
    )
    stable_below: float = setting(
        0.15,
        "`stable` rules out a distance above this.",
        within=(0.0, 1.0),
        methods=_TESTED,
    )
    robustness: bool = setting(
        False,
        "Judge the changed words again under other seeds, at nearby cuts and without their largest "
        "sources, and mark those that do not survive.",
        methods=_TESTED,
    )
    hide_names: bool = setting(False, "Without targets, leave likely names out of the table.")
    min_uses: int = setting(
        20, "Without targets, the fewest uses in each period to be listed.", within=(1, 10**9)
    )
    threshold: float | None = setting(
        None,
        "A score above this is changed. Default: the mean; cca-ranking the widest gap.",
        within=(0.0, 1e9),
        methods=(*_ALIGNED, "random"),
    )


class JudgingKeywords(TypedDict, total=False):
    """All but `method` and `effort`, which the calls declare themselves."""

    false_discoveries: float
    stable_below: float
    robustness: bool
    hide_names: bool
    min_uses: int
    threshold: float | None


@dataclass(frozen=True)
class Contextual(Settings):
    """A second opinion (--method contextual)"""

    model: str | os.PathLike = setting(
        "pierluigic/xl-lexeme", "A name on Hugging Face, or a folder.", methods=_CONTEXTUAL
    )
    pooling: str | None = setting(
        None,
        "marked is XL-LEXEME's way; target takes the word's own vectors. Default: by the model.",
        choices=("marked", "target"),
        methods=_CONTEXTUAL,
    )
    uses: int = setting(
        100, "Uses of a word to embed, in each period.", within=(5, 300), methods=_CONTEXTUAL
    )
    earlier: str | os.PathLike | Any = setting(
        None,
        "A run to set beside this one. Its top words are the default targets.",
        methods=_CONTEXTUAL,
    )
    top: int = setting(
        20, "How many of the earlier run's words.", within=(1, 10**6), methods=_CONTEXTUAL
    )


class ContextualKeywords(TypedDict, total=False):
    model: str | os.PathLike
    pooling: Literal["marked", "target"] | None
    uses: int
    earlier: str | os.PathLike | Any
    top: int
