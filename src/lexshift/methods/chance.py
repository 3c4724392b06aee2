"""`random`: the paper's baseline, a coin toss for each word."""

import numpy as np
import polars as pl

from lexshift.methods.study import Findings, Subject, verdicts
from lexshift.settings import Judging


def coin_toss(study: Subject) -> Findings:
    ids, threshold = study.wanted(), study.options[Judging].threshold
    threshold = 0.5 if threshold is None else threshold
    score = np.random.default_rng(study.seed()).random(len(ids))
    table = pl.DataFrame({"id": ids, "verdict": verdicts(score > threshold), "score": score})
    return Findings(table, {"threshold": threshold}, ["Scores and verdicts are random."])
