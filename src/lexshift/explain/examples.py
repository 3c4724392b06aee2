"""The sentences that an explanation quotes."""

from typing import Any

import numpy as np

from lexshift.corpus.documents import CITATION, DATE, SOURCE
from lexshift.usages.quoting import quotes, use_ids
from lexshift.usages.uses import Uses

QUOTED = 22  # pieces on each side of the word: about two lines of a page
_SHORT = 7  # words; a shorter sentence shows little


def lean(vectors: np.ndarray, later: np.ndarray, witnesses: np.ndarray) -> np.ndarray:
    """How much more each use is like the later uses than the earlier, of other witnesses.

    It is in standard deviations. With one side only, the typical uses lean most towards it.
    """
    if later.any() and not later.all():
        vectors = vectors - vectors.mean(axis=0)
    weights = np.where(later, 1 / max(later.sum(), 1), -1 / max((~later).sum(), 1))
    _, homes, sizes = np.unique(witnesses, return_inverse=True, return_counts=True)
    order = np.argsort(homes, kind="stable")
    own = np.add.reduceat((vectors * weights[:, None])[order], np.cumsum(sizes) - sizes)
    found = np.einsum("uk,uk->u", vectors, own.sum(axis=0) - own[homes])
    return found / (found.std() + 1e-12)


def examples(
    uses: Uses, which: np.ndarray, merit: np.ndarray, senses: np.ndarray | None, count: int
) -> list[dict[str, Any]]:
    """The best of `which`, each from another witness."""
    order = np.lexsort((-merit, uses.rows["end"] - uses.rows["start"] < _SHORT))
    order = order[which[order]]
    order = order[np.sort(np.unique(uses.rows["group"][order], return_index=True)[1])[:count]]
    best, found = uses[order], []
    for use, (before, word, after), home, id in zip(
        order, quotes(best, QUOTED), best.documents.tolist(), use_ids(best), strict=True
    ):
        source, date, citation = (uses.index.documents[c][home] for c in (SOURCE, DATE, CITATION))
        found.append(
            {"text": before + word + after, "start": len(before), "end": len(before + word)}
            | {"id": id, "source": source, "date": date, "citation": citation}
            | {"sense": None if senses is None else int(senses[use])}
        )
    return found
