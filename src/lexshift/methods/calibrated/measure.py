"""Running the plan: each word's distance in every pair of models, and the test of its uses."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lexshift.corpus.subcorpus import Subcorpus
from lexshift.embeddings.align import Aligned, orthogonal
from lexshift.embeddings.space import Space
from lexshift.embeddings.training_job import train_all
from lexshift.execution.runner import Runner
from lexshift.methods.calibrated.jobs import Learn, Measure, in_parts, testing_cost
from lexshift.methods.calibrated.plan import SAVED_PAIR, Plan
from lexshift.methods.caveats import Confusion
from lexshift.methods.study import Study
from lexshift.stats.geometry import cosine_distance
from lexshift.stats.two_sample import STATISTICS

_FITTED = 2000  # words that the metric is fitted on; more hardly change it


def model_distances(
    study: Study, plan: Plan, ids: np.ndarray, dictionary: np.ndarray
) -> tuple[list[np.ndarray], Path]:
    """The words' cosine distances in each aligned pair, and the folder of the pooled model.

    A pair gives two distances, because skip-gram gives a word an input and an output vector.
    """
    jobs = [plan.pooled, *(job for pair in plan.pairs for job in pair)]
    outputs = train_all(study.runner, jobs, testing_cost((study.old, study.new), ids))
    distances = []
    pooled = next(outputs)
    for pair, folders in enumerate(zip(outputs, outputs, strict=True)):
        spaces = [Space.load(folder) for folder in folders]
        for old, new in (spaces, [space.exchanged() for space in spaces]):
            aligned = Aligned(old.of(dictionary), new.of(dictionary), orthogonal)
            if old is spaces[0]:
                study.replicates.add(spaces, aligned if pair == SAVED_PAIR else None)
            moved = aligned.place(0, old.of(ids)), aligned.place(1, new.of(ids))
            distances.append(cosine_distance(*moved).astype(np.float64))
        for folder in folders:
            study.runner.discard(folder)
    return distances, pooled


def learn(
    runner: Runner,
    periods: Sequence[Subcorpus],
    pooled: Path,
    words: np.ndarray,
    confusion: Confusion = Confusion(),  # noqa: B008  It is a tuple, and is never changed.
) -> Path:
    job = Learn(periods, words[:: len(words) // _FITTED + 1], pooled, confusion.misleading.tolist())
    (metric,) = runner.run("Learning contexts", [job])
    return metric


def use_statistics(study: Study, metric: Path, ids: np.ndarray) -> dict[str, np.ndarray]:
    jobs = [
        Measure((study.old, study.new), part, metric)
        for part in in_parts((study.old, study.new), ids)
    ]
    outputs = study.runner.run("Testing words", jobs)
    columns = np.concatenate([np.load(output / "statistics.npy") for output in outputs]).T
    return dict(zip(STATISTICS, columns, strict=True))
