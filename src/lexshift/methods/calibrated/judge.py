"""From measurements to scores and verdicts."""

import numpy as np
import polars as pl
from scipy.special import ndtr, ndtri

from lexshift.methods.sense_evidence import weigh_senses
from lexshift.methods.verdicts import BEYOND_DRIFT, Rules, share_of_uses
from lexshift.stats.frequency_norms import standing, usual
from lexshift.stats.multiple_testing import q_values

CHANCE = 1.96  # standard errors, for the distance that chance alone stays below
FEWEST_USES = 10  # in each period; a vector trained on fewer is mostly its random start
_DOUBTFUL = (3, 6)  # normal scores: chance reaches the first in a vocabulary, and never the second
_SENSE_DOUBTFUL = (2, 4)  # the same for a sense, which only adds to a score, and cannot lead it
NOTHING = pl.DataFrame(schema={"id": pl.Int32, "verdict": pl.String, "score": pl.Float64})


def judge(
    ids: np.ndarray,
    distances: list[np.ndarray],
    found: dict[str, np.ndarray],
    senses: pl.DataFrame,
    counts: np.ndarray,
    family: np.ndarray,
    rules: Rules,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The words' table, and the senses that they gained or lost beyond chance.

    `distances` are from models, `found` from mean uses and `senses` from `find_senses`. `counts`
    has a row for each side. `family` marks the words over which false discoveries are controlled.
    """
    frequency = peer_frequency(counts)
    everyone = np.ones(len(ids), bool)

    def z(values: np.ndarray) -> np.ndarray:
        return np.nan_to_num(standing(values, frequency, everyone))

    by_models = z(np.mean([z(distance) for distance in distances], axis=0))
    # The distance between uses is the more precise, but follows topic as much as meaning. So it
    # counts only where it is itself beyond the usual.
    drift = by_models + np.log1p(np.maximum(z(found["distance"]) - BEYOND_DRIFT, 0))
    controlled = family if family.any() else everyone
    table = tested(found, controlled).with_columns(drift_z=drift, id=ids)
    by_sense = weigh_senses(senses, table, frequency, controlled, everyone, rules)
    p, q = table["p_value"].to_numpy(), table["q_value"].to_numpy()
    evidence = np.nan_to_num(found["evidence"])
    # Weak evidence caps the score. Strong evidence only reflects the number of documents.
    score = drift + by_sense.words["novelty_z"].fill_null(0).to_numpy().clip(0)
    score -= np.interp(evidence, _DOUBTFUL, (1, 0)) * np.maximum(score - evidence, 0)

    # The distance that a word would need in order to pass both tests.
    centre, deviation = usual(found["distance"], frequency, everyone)
    passing = max(p[family & (q < rules.false_discoveries)], default=0)
    significant = -ndtri(max(passing, rules.false_discoveries / len(ids)))
    needed = np.maximum(centre + BEYOND_DRIFT * deviation, 2 * significant * found["noise"])
    detectable = share_of_uses(np.maximum(needed, rules.smallest_distance))
    detectable = np.where(
        by_sense.detectable < 1, np.fmin(detectable, by_sense.detectable), detectable
    )
    table = table.select(
        pl.Series("score", score + sense_score(by_sense.words)),
        pl.exclude("evidence_z"),
        "evidence_z",
        detectable_share=detectable,
    )
    return with_verdicts(table.fill_nan(None), by_sense.words, rules), by_sense.discoveries


def peer_frequency(counts: np.ndarray) -> np.ndarray:
    """The log of the harmonic mean of the sides' counts, which the noise of a distance follows."""
    return np.log(2 / (1 / np.maximum(counts, 1)).sum(axis=0))


def tested(found: dict[str, np.ndarray], family: np.ndarray) -> pl.DataFrame:
    """The columns that follow from each word's two-sample statistics."""
    p = np.nan_to_num(ndtr(-found["evidence"]), nan=1)
    return pl.DataFrame(
        {
            **{c: np.clip(found[c], 0, 2) for c in ("distance", "distance_low", "distance_high")},
            "noise": CHANCE * found["noise"],
            "q_value": q_values(p, family),
            "p_value": p,
            "evidence_z": found["evidence"],
        }
    ).fill_nan(None)


def sense_score(senses: pl.DataFrame) -> np.ndarray:
    """What a sense that stands out adds to its word's score."""
    z, evidence = (senses[name].fill_null(0).to_numpy() for name in ("sense_z", "sense_evidence"))
    return np.log1p(np.maximum(z - 1, 0)) * np.interp(evidence, _SENSE_DOUBTFUL, (0, 1))


def with_verdicts(table: pl.DataFrame, senses: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Join the two tests' columns. `q_value` becomes the lower, unless the sense is not its own."""
    of_sense = pl.when(pl.col("sense_own_z") > 0).then("sense_q_value")
    table = table.hstack(senses).with_columns(q_value=pl.min_horizontal("q_value", of_sense))
    return table.select(rules.verdict(), pl.exclude("sense_bound", "sense_evidence"))
