"""`cca-ranking`: each word's mean rank over many embeddings and random dictionaries."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from lexshift.embeddings.align import Aligned, cca
from lexshift.errors import LexshiftError
from lexshift.methods.binary import shared_less_targets
from lexshift.methods.study import Findings, Subject, check_dictionary, verdicts
from lexshift.settings import Alignment, Judging, Training
from lexshift.stats.geometry import cosine_distance
from lexshift.stats.ranks import ranks

PAPER_DIMS = [tens + step for tens in range(100, 220, 10) for step in range(6)]


def embedding_sizes(study: Subject) -> list[int]:
    dims, dim = study.options[Alignment].dims, study.options[Training].dim
    if dims is None:
        return [dim] if dim else PAPER_DIMS
    sizes: list[int] = []
    for part in dims.split(",") if isinstance(dims, str) else map(str, dims):
        span = re.fullmatch(r"\s*(\d+)(?:\s*[-–]\s*(\d+))?\s*", part)
        if not span or not 1 <= int(span[1]) <= int(span[2] or span[1]) <= 4096:
            raise LexshiftError(
                f"--dims has {part!r}. Give sizes from 1 to 4,096, as in 100-105,150."
            )
        sizes += range(int(span[1]), int(span[2] or span[1]) + 1)
    if dim or not sizes:
        raise LexshiftError("Give either --dim, or --dims with at least one size.")
    return sorted(set(sizes))


def dictionary_pool(study: Subject, dims: Sequence[int]) -> tuple[np.ndarray, int]:
    """The words that dictionaries are drawn from, and how many are drawn."""
    pool = shared_less_targets(study)
    size = min(study.options[Alignment].dictionary_size or 5000, len(pool))
    check_dictionary(size, max(dims))
    return pool, size


def repeated_distances(
    study: Subject, ids: np.ndarray, dims: Sequence[int]
) -> Iterator[np.ndarray]:
    """For each embedding size, the distance of each word (columns) in each alignment (rows)."""
    alignment, training = study.options[Alignment], study.options[Training]
    pool, size = dictionary_pool(study, dims)
    pairs = study.pairs([replace(training, dim=dim) for dim in dims])
    for (old, new), dim in zip(pairs, dims, strict=True):
        random = np.random.default_rng(study.seed(dim))
        known, asked = (old.of(pool), new.of(pool)), (old.of(ids), new.of(ids))
        distances = np.empty((alignment.runs, len(ids)))
        for run in distances:
            rows = np.sort(random.choice(len(pool), size, replace=False))
            aligned = Aligned(known[0][rows], known[1][rows], cca, alignment.reverse)
            run[:] = cosine_distance(aligned.place(0, asked[0]), aligned.place(1, asked[1]))
        study.replicates.add([old, new], aligned)
        yield distances


def cca_ranking(study: Subject) -> Findings:
    dims, ids = embedding_sizes(study), study.wanted()
    means, variances, distances = [], [], []
    for runs in repeated_distances(study, ids, dims):
        order = np.array([ranks(run) for run in runs])
        means.append(order.mean(axis=0))
        variances.append(order.var(axis=0))
        distances.append(runs.mean(axis=0))
    mean_rank, distance = np.mean(means, axis=0), np.mean(distances, axis=0)
    count = len(dims) * study.options[Alignment].runs
    spread = np.sqrt((np.mean(variances, axis=0) + np.var(means, axis=0)) * count / (count - 1))

    gaps, threshold, notes = widest_gaps(mean_rank), study.options[Judging].threshold, []
    if threshold is None and gaps:
        threshold = gaps[0]["threshold"]
        shown = ", ".join(f"{gap['width']:.2f} below the top {gap['above']}" for gap in gaps)
        notes.append(f"The cut is at the widest gap in mean rank. The widest gaps are {shown}.")
    table = {
        "id": ids,
        "verdict": verdicts(mean_rank > (np.inf if threshold is None else threshold)),
        "score": mean_rank,
        "distance": distance,
        "mean_rank": mean_rank,
        "rank_sd": spread,
        "rank_se": spread / np.sqrt(len(dims)),
        "angle": np.degrees(np.arccos(1 - distance)),
    }
    return Findings(
        pl.DataFrame(table), {"dims": dims, "threshold": threshold, "gaps": gaps}, notes
    )


def widest_gaps(scores: np.ndarray, count: int = 3) -> list[dict]:
    """The widest gaps between neighbouring scores, and how many words are above each."""
    falling = np.sort(scores)[::-1]
    widths = -np.diff(falling)
    return [
        {
            "threshold": float(falling[i] - widths[i] / 2),
            "width": float(widths[i]),
            "above": int(i + 1),
        }
        for i in np.argsort(-widths, kind="stable")[:count]
    ]
