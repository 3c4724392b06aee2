"""From measurements to scores and verdicts."""

import numpy as np
import polars as pl
from scipy.special import ndtr, ndtri

from lexshift.methods.calibrated.advice import share_of_uses
from lexshift.methods.calibrated.peers import q_values, standing, usual
from lexshift.settings import Judging

BEYOND_DRIFT = 2.0  # robust deviations above the words of like frequency
CHANCE = 1.96  # standard errors, for the distance that chance alone stays below
FEWEST_USES = 10
NOTHING = pl.DataFrame(schema={"id": pl.Int32, "verdict": pl.String, "score": pl.Float64})


def judge(
    ids: np.ndarray,
    distances: list[np.ndarray],
    found: dict[str, np.ndarray],
    counts: np.ndarray,
    family: np.ndarray,
    judging: Judging,
) -> pl.DataFrame:
    """`distances` are from models and `found` from uses. `counts` has a row for each side.

    `family` marks the words over which false discoveries are controlled.
    """
    frequency = np.log(2 / (1 / counts[0] + 1 / counts[1]))
    everyone = np.ones(len(ids), bool)

    def z(values: np.ndarray) -> np.ndarray:
        return np.nan_to_num(standing(values, frequency, everyone))

    by_models = z(np.mean([z(distance) for distance in distances], axis=0))
    # The distance between uses is the more precise, but follows topic as much as meaning. So it
    # counts only where it is itself beyond the usual.
    drift = by_models + np.log1p(np.maximum(z(found["distance"]) - BEYOND_DRIFT, 0))
    evidence = np.nan_to_num(found["evidence"])
    p = np.where(np.isnan(found["evidence"]), 1, ndtr(-evidence))
    q = q_values(p, family if family.any() else everyone)
    # Weak evidence caps the score. Strong evidence only reflects the number of documents.
    doubt = np.interp(evidence, (3, 6), (1, 0))
    smallest = judging.stable_below / 2  # one renamed neighbour can move a word this far
    changed = (
        (q < judging.false_discoveries) & (drift > BEYOND_DRIFT) & (found["distance"] > smallest)
    )
    stable = (found["distance_high"] < judging.stable_below) & (drift <= BEYOND_DRIFT)

    # The distance that a word would need in order to pass both tests.
    centre, deviation = usual(found["distance"], frequency, everyone)
    passing = max(p[family & (q < judging.false_discoveries)], default=0)
    significant = -ndtri(max(passing, judging.false_discoveries / len(ids)))
    needed = np.maximum(centre + BEYOND_DRIFT * deviation, 2 * significant * found["noise"])
    return pl.DataFrame(
        {
            "id": ids,
            "verdict": np.select([changed, stable], ["changed", "stable"], "unclear"),
            "score": drift - doubt * np.maximum(drift - evidence, 0),
            **{c: np.clip(found[c], 0, 2) for c in ("distance", "distance_low", "distance_high")},
            "noise": CHANCE * found["noise"],
            "q_value": q,
            "p_value": p,
            "drift_z": drift,
            "evidence_z": found["evidence"],
            "detectable_share": share_of_uses(np.maximum(needed, smallest)),
        }
    ).fill_nan(None)
