"""The paper's Figure 1: how far a target's rank moves between alignments of the same vectors."""

import numpy as np
import polars as pl

from lexshift.errors import LexshiftError
from lexshift.methods.ranking import dictionary_pool, embedding_sizes, repeated_distances
from lexshift.methods.study import Findings, Study
from lexshift.stats.ranks import ranks


def rank_stability(studies: dict[str, Study]) -> Findings:
    """For each unit and embedding size, the mean over targets of the standard deviation of rank."""
    # Ranks are comparable between units only over the same targets.
    targets = {unit: np.asarray(study.targets) for unit, study in studies.items()}
    usable = np.all([np.isin(targets[u], s.wanted()) for u, s in studies.items()], axis=0)
    if usable.sum() < 2:
        raise LexshiftError(
            "Fewer than two targets have vectors in both periods and every unit. "
            "Give commoner --targets, or lower --min-count."
        )
    notes = []
    if not usable.all():
        notes.append(
            f"{np.sum(~usable)} targets are too rare in some unit, and are left out of all."
        )
    for unit, study in studies.items():
        pool, size = dictionary_pool(study, embedding_sizes(study))
        if size == len(pool):
            notes.append(
                f"{unit}: every dictionary holds all {size:,} shared words, so ranks cannot vary. "
                "Lower --dictionary-size."
            )
    rows = []
    for unit, study in studies.items():
        dims, ids = embedding_sizes(study), targets[unit][usable]
        for runs, dim in zip(repeated_distances(study, ids, dims), dims, strict=True):
            spread = np.std([ranks(run) for run in runs], axis=0, ddof=1).mean()
            rows.append({"unit": unit, "dim": dim, "rank_sd": spread, "targets": len(ids)})
    return Findings(pl.DataFrame(rows), notes=notes)
