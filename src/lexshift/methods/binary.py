"""`ort-bin` and `cca-bin`: one model of each period, and a cut at the mean distance."""

import numpy as np
import polars as pl

from lexshift.embeddings.align import Aligned, Fit, cca, orthogonal
from lexshift.embeddings.trainer import with_defaults
from lexshift.methods.study import Findings, Subject, check_dictionary, verdicts
from lexshift.settings import Alignment, Judging, Training
from lexshift.stats.geometry import cosine_distance


def ort_bin(study: Subject) -> Findings:
    return _cut_at_mean(study, orthogonal, study.shared(), dim=100)


def cca_bin(study: Subject) -> Findings:
    return _cut_at_mean(study, cca, shared_less_targets(study), dim=150)


def shared_less_targets(study: Subject) -> np.ndarray:
    shared = study.shared()
    return shared if study.targets is None else np.setdiff1d(shared, study.targets)


def _cut_at_mean(study: Subject, fit: Fit, dictionary: np.ndarray, dim: int) -> Findings:
    settings, alignment = with_defaults(study.options[Training], dim), study.options[Alignment]
    if alignment.dictionary_size:
        random = np.random.default_rng(study.seed())
        dictionary = random.permutation(dictionary)[: alignment.dictionary_size]
    check_dictionary(len(dictionary), settings.dim or dim)
    ids = study.wanted()
    for old, new in study.pairs([settings]):
        aligned = Aligned(old.of(dictionary), new.of(dictionary), fit, alignment.reverse)
        distance = cosine_distance(aligned.place(0, old.of(ids)), aligned.place(1, new.of(ids)))
        study.replicates.add([old, new], aligned)
    distance = distance.astype(np.float64)

    threshold, notes = study.options[Judging].threshold, []
    if threshold is None and len(ids):
        threshold = float(distance.mean())
        notes.append(
            f"`changed` means a distance above the mean, {threshold:.3f}. That flags about half of "
            "any list, even where nothing changed."
        )
    changed = distance > (threshold or 0)
    table = {"id": ids, "verdict": verdicts(changed), "score": distance, "distance": distance}
    details = {"training": vars(settings), "dictionary": len(dictionary), "threshold": threshold}
    return Findings(pl.DataFrame(table), details, notes)
