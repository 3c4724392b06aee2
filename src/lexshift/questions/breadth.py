"""How varied a word's uses are: the mean cosine distance between two from different clusters.

A mean over pairs is the same however many uses there are, and so is free of frequency.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lexshift.corpus.design.selection import Selection
from lexshift.questions.findings import Findings, described, quoted
from lexshift.questions.measures import measure_words, measured_model, quick_test, summary
from lexshift.questions.model import Model
from lexshift.questions.source import Source
from lexshift.usages.uses import Uses

_LIKE_USES = 300  # of each like word; fewer than for an axis, since each costs a whole vector


def breadth(source: Source, selection: Selection, words: Sequence[str]) -> Findings:
    model = measured_model(selection)
    found = measure_words(
        source, model, words, lambda uses: _spread(source, model, uses), "breadth", (), _LIKE_USES
    )
    paragraphs = summary(found, ("narrowed", "broadened"), ("is narrower", "is broader")) or [
        f"{quoted(row['word'])} has a breadth of {row['value']:.3f}, and like words "
        f"{row['like_words_value'] or np.nan:.3f}."
        for row in found.levels.iter_rows(named=True)
    ]
    design = {"words": found.levels["word"].unique(maintain_order=True).to_list()}
    tables = {"levels": found.levels, "tests": found.tests}
    return Findings(
        "Breadth of use", paragraphs, tables, found.notes, design | described(selection)
    )


def quick_breadth(
    source: Source, model: Model, uses: Uses
) -> tuple[np.ndarray, dict[str, Any]] | None:
    """As `quick_test` gives it."""
    return quick_test(source, model, uses, lambda uses: _spread(source, model, uses), "breadth")


def _spread(source: Source, model: Model, uses: Uses) -> np.ndarray:
    """For each use, its bundle's jackknife pseudo-value. NaN where a cell has under three."""
    bundles = model.bundled(uses.documents, source.vectors(uses))
    cells, values = model.selection.cells[bundles.documents], np.full(len(bundles.sizes), np.nan)
    for cell in np.flatnonzero(np.bincount(cells) >= 3):
        means, weights = bundles.means[cells == cell], bundles.roots[cells == cell] ** 2
        total, others = weights.astype(means.dtype) @ means, weights.sum() - weights
        # Each bundle's similarity to all the others, summed by weight.
        sums = means @ total - weights * np.einsum("ij,ij->i", means, means)
        whole = weights @ sums / (weights @ others)
        without = (weights @ sums - 2 * weights * sums) / (weights @ others - 2 * weights * others)
        pseudo = (whole - without) * others / weights
        values[cells == cell] = 1 - whole - (pseudo - np.average(pseudo, weights=weights))
    return values[bundles.homes, None]
