"""The rules of the verdicts, each beside the words that state it.

The judge, a run's notes and its methods paragraph all draw on this one source.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lexshift.senses.thresholds import OWN_EVIDENCE
from lexshift.settings import Design, Judging, Options

BEYOND_DRIFT = 2.0  # robust deviations above the words of like frequency: about 1 word in 40
BEYOND_SENSES = 2.0  # the same for a sense, which must also pass `OWN_EVIDENCE`
_SMALLEST = 0.5  # of the distance that `stable` rules out; one renamed neighbour can give that
# What a reader of a run on groups sees. Files and frames have the one set of verdicts.
GROUP_VERDICTS = {"changed": "differs", "stable": "alike"}


def share_of_uses(distance: np.ndarray) -> np.ndarray:
    """The share s of later uses that gives this distance, if they are an unrelated word's.

    It solves distance = 2s² / (1 + s² + (1 - s)²). 1 means that no share would do.
    """
    d = np.clip(distance, 1e-9, 1)
    return 2 * d / (d + np.sqrt(4 * d - 3 * d * d))


@dataclass(frozen=True)
class Rules:
    """`senses` is false for a run that tested only each word's mean use."""

    false_discoveries: float
    stable_below: float
    senses: bool = True
    groups: bool = False  # The sides are groups, and not times.

    @classmethod
    def of(cls, options: Options) -> "Rules":
        judging = options[Judging]
        return cls(judging.false_discoveries, judging.stable_below, groups=bool(options[Design].by))

    @property
    def smallest_distance(self) -> float:
        return _SMALLEST * self.stable_below

    def moved(self) -> pl.Expr:
        """Whether a word changed as a whole."""
        significant = pl.col("q_value") < self.false_discoveries
        far = (pl.col("drift_z") > BEYOND_DRIFT) & (pl.col("distance") > self.smallest_distance)
        return (significant & far).fill_null(False)

    def has_sense(self) -> pl.Expr:
        """Whether it gained or lost a sense beyond chance."""
        return (pl.col("sense_q_value") < self.false_discoveries).fill_null(False)

    def changed_in_sense(self) -> pl.Expr:
        """Whether that sense is its own, and beyond what like words show."""
        beyond = (pl.col("sense_own_z") > OWN_EVIDENCE) & (pl.col("sense_z") > BEYOND_SENSES)
        return self.has_sense() & beyond.fill_null(False)

    def verdict(self) -> pl.Expr:
        """`sense_bound` is the top of the interval of any sense with p < 0.01, found or not."""
        still = (pl.col("distance_high") < self.stable_below) & (pl.col("drift_z") <= BEYOND_DRIFT)
        still &= ~self.has_sense() & (pl.col("sense_bound").fill_null(0) < self.stable_below)
        return (
            pl.when(self.moved() | self.changed_in_sense())
            .then(pl.lit("changed"))
            .when(still)
            .then(pl.lit("stable"))
            .otherwise(pl.lit("unclear"))
            .alias("verdict")
        )

    def note(self, peers: str = "words of like frequency") -> str:
        """For a reader of the table."""
        if self.groups:
            return (
                f"`differs`: beyond chance (q < {self.false_discoveries:g}), the word is used "
                f"otherwise, or has a sense on one side only, and more so than {peers}. `alike`: "
                f"it differs no more than is usual, its distance is surely below "
                f"{self.stable_below:g}, and neither side has a sense of its own of the size that "
                "the run could detect."
            )
        return (
            f"`changed`: beyond chance (q < {self.false_discoveries:g}), the word moved, or it "
            f"gained or lost a sense, and by more than {peers}. `stable`: it moved no more than "
            f"is usual, its distance is surely below {self.stable_below:g}, and it has no new or "
            "lost sense of the size that the run could detect."
        )

    def paragraph(self) -> str:
        """For a paper's methods."""
        q, below = f"q < {self.false_discoveries:g}", f"{self.stable_below:g}"
        moved, still = ("different", "alike") if self.groups else ("changed", "stable")
        changed = (
            f"We call a word {moved} if {q}, its drift exceeds {BEYOND_DRIFT:g} and the distance "
            f"between its mean contexts exceeds {self.smallest_distance:g}"
        )
        stable = (
            f"We call it {still} if its drift is at most {BEYOND_DRIFT:g} and the 95% jackknife "
            f"interval of that distance lies below {below}"
        )
        if not self.senses:
            return f"{changed}. {stable}."
        return (
            "A second test sought a group of uses that one side has and the other all but lacks. "
            "Each of six folds of the witnesses was scored by a rule fitted on the folds before "
            "it, and the scores were tested against a random deal of the witnesses (saddlepoint "
            "approximation). So was each word that stands next to the word in many documents, "
            "with Bonferroni's correction. False discoveries were controlled by a weighted "
            "Benjamini-Hochberg procedure. "
            f"{changed}; or if it has such a sense with {q}, which also exceeds what a corpus-wide "
            f"model of the sides predicts (z > {OWN_EVIDENCE:g}), and stands out among like "
            f"words (robust z > {BEYOND_SENSES:g}). {stable}, provided that it has no sense with "
            f"{q}, nor one with p < 0.01 that may have {self.stable_below:.0%} of its uses."
        )
