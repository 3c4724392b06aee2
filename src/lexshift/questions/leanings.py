"""The words and the sentences that lean to each side of a term, with the others held fixed."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from lexshift.corpus.documents import DATE, SOURCE
from lexshift.questions.model import TermFit
from lexshift.questions.source import Source, around
from lexshift.questions.terms import Term
from lexshift.usages.quoting import quotes, use_ids
from lexshift.usages.uses import Uses

_ABOUT = dict.fromkeys(("word", "term", "side"), pl.String)
LEANINGS = _ABOUT | {"collocate": pl.String, "uses": pl.Int64, "z": pl.Float64}
SENTENCES = _ABOUT | dict.fromkeys(("id", "source", "date", "left", "form", "right"), pl.String)
_REACH = 5  # words on each side
_WORDS, _SENTENCES, _GROUPS = 8, 2, 6  # the most that are listed
_LEAST_Z = 2  # about two standard errors; a word that leans less is not worth listing
_SHORTEST, _QUOTED = 8, 20  # words: of a sentence worth quoting, and on each side of a quotation


def leanings(
    source: Source, uses: Uses, vectors: np.ndarray, term: Term, fitted: TermFit
) -> tuple[list[dict], list[dict]]:
    """Rows of `LEANINGS` and of `SENTENCES`."""
    bundles = fitted.bundles
    kept = bundles.homes >= 0
    if not kept.all():
        uses, vectors = uses[kept], vectors[kept]
    homes, (words, counted) = bundles.homes[kept], around(uses, _REACH)
    counted &= source.telling[words]
    # Each sighting of a word, and then each pair of a word and a cluster.
    seen_in, clusters = (
        homes[np.nonzero(counted)[0]],
        np.unique(bundles.clusters, return_inverse=True)[1],
    )
    keys = words[counted].astype(np.int64) * len(clusters) + clusters[seen_in]
    pairs, pair_of = np.unique(keys, return_inverse=True)
    ids, word_of = np.unique(pairs // len(clusters), return_inverse=True)
    counts = np.bincount(word_of[pair_of], minlength=len(ids))
    leaning, chosen, sides = [], [], []
    about = {"word": uses.query.word, "term": term.column}
    for side, contrast, members in _sides(term, fitted):
        pulls = np.bincount(
            pair_of, (contrast * bundles.roots / bundles.sizes)[seen_in], len(pairs)
        )
        z = np.bincount(word_of, pulls) / np.sqrt(np.bincount(word_of, pulls**2) + 1e-300)
        best = np.argsort(-z, kind="stable")[:_WORDS]
        best = best[z[best] >= _LEAST_Z]
        leaning += [
            about | {"side": side, "collocate": name, "uses": int(counts[n]), "z": z[n]}
            for n, name in zip(best, source.names(ids[best]), strict=True)
        ]
        scores = vectors @ (contrast @ bundles.outcomes).astype(vectors.dtype)
        fit = members[homes] & (uses.rows["end"] - uses.rows["start"] >= _SHORTEST)
        order = np.flatnonzero(fit)[np.argsort(-scores[fit], kind="stable")]
        firsts = np.sort(np.unique(clusters[homes[order]], return_index=True)[1])[:_SENTENCES]
        chosen += order[firsts].tolist()
        sides += [side] * len(firsts)
    if not chosen:
        return leaning, []
    shown = uses[np.array(chosen)]
    credits = uses.index.documents.select(SOURCE, DATE)[shown.documents].rows()
    each = zip(sides, use_ids(shown), credits, quotes(shown, _QUOTED), strict=True)
    return leaning, [
        dict(zip(SENTENCES, (*about.values(), side, id, *credit, *quote), strict=True))
        for side, id, credit, quote in each
    ]


def _sides(term: Term, fitted: TermFit) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Each side's name, its contrast with the others, and the bundles that are on it."""
    contrasts = fitted.contrasts
    if contrasts.shape[1] == 1:
        (low, high), above = term.names or term.ends, fitted.columns[:, 0] > 0
        yield low, -contrasts[:, 0], ~above
        yield high, contrasts[:, 0], above
        return
    sizes = np.sum(contrasts**2, axis=0)
    # The groups that stand furthest apart, for their size.
    evidence = np.sum((contrasts.T @ fitted.bundles.outcomes) ** 2, axis=1) / np.maximum(
        sizes, 1e-300
    )
    for group in np.argsort(-evidence, kind="stable")[: min(_GROUPS, np.count_nonzero(sizes))]:
        yield (term.names or [])[group], contrasts[:, group], fitted.columns[:, group] > 0
