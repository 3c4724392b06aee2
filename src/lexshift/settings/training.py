"""How vectors are trained."""

from dataclasses import dataclass
from typing import TypedDict

from lexshift.settings.fields import Settings, setting


@dataclass(frozen=True)
class Training(Settings):
    """Training the vectors"""

    dim: int | None = setting(
        None, "Dimensions. Default: 100; calibrated 96; cca-bin 150.", within=(1, 4096)
    )
    window: int | None = setting(
        None, "Context words on each side. Default: 5; calibrated 2, 5 and 10.", within=(1, 1000)
    )
    epochs: int | None = setting(
        None, "Passes over the text. Default: 5; calibrated 3 to 12, by size.", within=(1, 10_000)
    )
    negatives: int = setting(5, "Negative samples for each word.", within=(1, 100))
    min_count: int = setting(5, "Fewest uses of a word that is trained.", within=(1, 10**9))
    sample: float = setting(1e-3, "Subsampling of frequent words; 0 is none.", within=(0.0, 1.0))
    learning_rate: float = setting(0.025, "Learning rate at the start.", within=(1e-6, 0.2))
    final_learning_rate: float = setting(1e-4, "Learning rate at the end.", within=(0.0, 0.2))
    seed: int = setting(0, "Seed of every random choice.", within=(0, 2**63 - 1))
    threads: int = setting(
        1,
        "Cores for one model of 5M words or more. Above 1, it is not bit-repeatable.",
        within=(1, 256),
    )


class TrainingKeywords(TypedDict, total=False):
    dim: int | None
    window: int | None
    epochs: int | None
    negatives: int
    min_count: int
    sample: float
    learning_rate: float
    final_learning_rate: float
    seed: int
    threads: int
