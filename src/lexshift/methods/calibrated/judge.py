"""From measurements to scores and verdicts."""

from dataclasses import replace

import numpy as np
import polars as pl
from scipy.special import ndtr, ndtri

from lexshift.methods.calibrated.advice import advise, share_of_uses
from lexshift.methods.calibrated.measure import model_distances, use_statistics
from lexshift.methods.calibrated.peers import q_values, standing, usual
from lexshift.methods.calibrated.plan import plan_training
from lexshift.methods.study import Findings, Study, check_dictionary
from lexshift.settings import Judging, Training

BEYOND_DRIFT = 2.0  # robust deviations above the words of like frequency
_FEWEST_USES = 10


def calibrated(whole: Study) -> Findings:
    study = replace(whole, old=whole.old.without_repeats(), new=whole.new.without_repeats())
    judging, training = study.options[Judging], study.options[Training]
    plan = plan_training(study)
    trained = np.minimum(*(period.counts for period in plan.periods))
    shared = np.flatnonzero(trained >= training.min_count)
    dim = plan.pooled.settings.dim or 0
    check_dictionary(len(shared), dim)

    uses = np.minimum(study.old.counts, study.new.counts)
    ids = shared[uses[shared] >= min(_FEWEST_USES, judging.min_uses)]
    wanted, family = np.isin(ids, study.wanted()), np.isin(ids, study.reportable())
    spread = np.minimum(study.old.spread, study.new.spread)
    dictionary = shared[np.lexsort((-uses[shared], -spread[shared]))][: max(family.sum(), 10 * dim)]
    if not wanted.any():
        empty = pl.DataFrame(schema={"id": pl.Int32, "verdict": pl.String, "score": pl.Float64})
        return Findings(empty, notes=[f"No word has {_FEWEST_USES} uses in each period. Add text."])

    distances, pooled = model_distances(study, plan, ids, dictionary)
    found = use_statistics(study, pooled, ids, dictionary)
    frequency = np.log(2 / (1 / study.old.counts[ids] + 1 / study.new.counts[ids]))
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
    table = pl.DataFrame(
        {
            "id": ids,
            "verdict": np.select([changed, stable], ["changed", "stable"], "unclear"),
            "score": drift - doubt * np.maximum(drift - evidence, 0),
            **{c: np.clip(found[c], 0, 2) for c in ("distance", "distance_low", "distance_high")},
            "q_value": q,
            "p_value": p,
            "drift_z": drift,
            "evidence_z": found["evidence"],
            "detectable_share": share_of_uses(np.maximum(needed, smallest)),
        }
    ).fill_nan(None)
    details, notes = advise(whole, study, plan, table.with_columns(uses=uses[ids]), wanted)
    return Findings(table.filter(wanted), plan.record() | details, notes)
