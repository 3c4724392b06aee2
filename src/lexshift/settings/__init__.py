"""Every setting, with its default, its range and its help.

A field `keep_case` is the keyword `keep_case=` in Python and the option `--keep-case`. Beside each
group stands a `TypedDict` of the same fields, from which an editor completes the keywords.
"""

from lexshift.settings.design import Design
from lexshift.settings.fields import Settings, flag
from lexshift.settings.machine import BATCH_SYSTEMS, Machine
from lexshift.settings.methods import Alignment, Contextual, Judging
from lexshift.settings.options import (
    ALL_FIELDS,
    COMPARE,
    INDEX,
    INSPECT,
    STABILITY,
    TIMELINE,
    TRAIN,
    Options,
)
from lexshift.settings.reading import Reading
from lexshift.settings.storage import Storage
from lexshift.settings.tokenization import UNITS, Tokenization
from lexshift.settings.training import Training

__all__ = [
    "ALL_FIELDS",
    "BATCH_SYSTEMS",
    "COMPARE",
    "INDEX",
    "INSPECT",
    "STABILITY",
    "TIMELINE",
    "TRAIN",
    "UNITS",
    "Alignment",
    "Contextual",
    "Design",
    "Judging",
    "Machine",
    "Options",
    "Reading",
    "Settings",
    "Storage",
    "Tokenization",
    "Training",
    "flag",
]
