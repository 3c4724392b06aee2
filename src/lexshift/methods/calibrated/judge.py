"""From measurements to scores and verdicts."""

import numpy as np
import polars as pl
from scipy.special import ndtr, ndtri

from lexshift.methods.calibrated.advice import share_of_uses
from lexshift.settings import Judging
from lexshift.stats.frequency_norms import standing, usual
from lexshift.stats.multiple_testing import q_values

BEYOND_DRIFT = 2.0  # robust deviations above the words of like frequency
CHANCE = 1.96  # standard errors, for the distance that chance alone stays below
_SMALLEST = 0.5  # of the distance that `stable` rules out; one renamed neighbour can give that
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
    table = tested(found, drift, family if family.any() else everyone, judging)
    p, q = table["p_value"].to_numpy(), table["q_value"].to_numpy()
    evidence = np.nan_to_num(found["evidence"])
    # Weak evidence caps the score. Strong evidence only reflects the number of documents.
    doubt = np.interp(evidence, (3, 6), (1, 0))

    # The distance that a word would need in order to pass both tests.
    centre, deviation = usual(found["distance"], frequency, everyone)
    passing = max(p[family & (q < judging.false_discoveries)], default=0)
    significant = -ndtri(max(passing, judging.false_discoveries / len(ids)))
    needed = np.maximum(centre + BEYOND_DRIFT * deviation, 2 * significant * found["noise"])
    return table.select(
        "verdict",
        pl.Series("score", drift - doubt * np.maximum(drift - evidence, 0)),
        pl.exclude("verdict", "evidence_z"),
        pl.Series("drift_z", drift),
        "evidence_z",
        detectable_share=share_of_uses(np.maximum(needed, _SMALLEST * judging.stable_below)),
        id=ids,
    ).fill_nan(None)


def tested(
    found: dict[str, np.ndarray], drift: np.ndarray, family: np.ndarray, judging: Judging
) -> pl.DataFrame:
    """Each word's verdict, from its two-sample statistics and its drift among its peers."""
    p = np.nan_to_num(ndtr(-found["evidence"]), nan=1)
    q = q_values(p, family)
    changed = (q < judging.false_discoveries) & (drift > BEYOND_DRIFT)
    changed &= found["distance"] > _SMALLEST * judging.stable_below
    stable = (found["distance_high"] < judging.stable_below) & (drift <= BEYOND_DRIFT)
    return pl.DataFrame(
        {
            "verdict": np.select([changed, stable], ["changed", "stable"], "unclear"),
            **{c: np.clip(found[c], 0, 2) for c in ("distance", "distance_low", "distance_high")},
            "noise": CHANCE * found["noise"],
            "q_value": q,
            "p_value": p,
            "evidence_z": found["evidence"],
        }
    ).fill_nan(None)
