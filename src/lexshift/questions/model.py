"""A word's uses as the rows of a regression on their documents' columns."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from lexshift.corpus.design.selection import Selection
from lexshift.corpus.documents import WORDS
from lexshift.errors import LexshiftError
from lexshift.questions.findings import quoted
from lexshift.questions.source import Source
from lexshift.questions.terms import Term
from lexshift.stats.regression import ClusteredFit, basis_of, coefficient_contrasts, remainder
from lexshift.usages.sampling import DOCUMENT_CORRELATION
from lexshift.usages.uses import Uses

_MOST_GROUPS = 1000  # in all the columns together; time grows with their square
_MOST_STRATA = 300  # a number with more values is held fixed by a spline
_KNOTS, _CLUSTERS_A_KNOT = 20, 10  # of that spline
_USES_A_GROUP = 10  # the least that is sampled of a like word


@dataclass(frozen=True)
class Bundles:
    """Uses that share a cluster and all their terms, in the order of their clusters."""

    documents: np.ndarray  # one of each bundle's
    clusters: np.ndarray
    sizes: np.ndarray  # uses
    means: np.ndarray  # [bundle, outcome]
    homes: np.ndarray  # for each use, its bundle; -1 if that was dropped

    @cached_property
    def roots(self) -> np.ndarray:
        """The roots of the weights. However many its uses, a bundle weighs no more than five."""
        return np.sqrt(self.sizes / (1 + DOCUMENT_CORRELATION * (self.sizes - 1)))

    @property
    def outcomes(self) -> np.ndarray:
        return self.means * self.roots[:, None].astype(self.means.dtype)

    def __getitem__(self, kept: np.ndarray) -> "Bundles":
        homes = np.where(kept, np.cumsum(kept) - 1, -1)[self.homes]
        each = self.documents, self.clusters, self.sizes, self.means
        return Bundles(*(array[kept] for array in each), homes)  # type: ignore[call-arg]

    def clusters_in(self, groups: np.ndarray, count: int) -> np.ndarray:
        """For each of `count` groups, how many clusters it has. `groups` is by bundle."""
        return np.bincount(np.unique(self.clusters * count + groups) % count, minlength=count)


@dataclass(frozen=True)
class TermFit:
    """The fit that tests one term, with the others held fixed."""

    bundles: Bundles
    fit: ClusteredFit
    held: np.ndarray  # [bundle, column], orthonormal
    own: np.ndarray  # the same for what the term adds
    columns: np.ndarray  # [bundle, contrast], in the order of `Term.contrasts`
    strata: bool  # the other numbers were held fixed value by value, and not by a spline

    @cached_property
    def contrasts(self) -> np.ndarray:
        return coefficient_contrasts(self.columns, self.held)


class Model:
    """Each of `terms` is tested with the others, and the `controls`, held fixed."""

    def __init__(
        self, selection: Selection, terms: Sequence[Term], controls: Sequence[Term] = ()
    ) -> None:
        self.terms, self.controls = list(terms), list(controls)
        every, chosen, notes = [*terms, *controls], selection.chosen, list(selection.notes)
        if (groups := sum(len(term.names or ()) for term in every)) > _MOST_GROUPS:
            largest = max(every, key=lambda term: len(term.names or ()))
            raise LexshiftError(
                f"The columns have {groups:,} groups, most of them in {largest.column}. A model "
                f"takes {_MOST_GROUPS:,}. Choose some with --where, or give it to --block-by."
            )
        for term in every:
            if lacking := int(np.sum(chosen & np.isnan(term.values))):
                notes.append(f"Left out: {lacking:,} documents with no {term.column}.")
            chosen = chosen & ~np.isnan(term.values)
        if not chosen.any():
            raise LexshiftError("No document has all of these columns. Leave one out.")
        self.selection = replace(selection, chosen=chosen, notes=notes)
        keys = [selection.clusters, self.selection.cells, *(term.values for term in every)]
        frame = pl.DataFrame({str(n): key for n, key in enumerate(keys)})
        self._profiles = frame.select(pl.struct(pl.all()).rank("dense")).to_series().to_numpy()
        # The same for two models that give the same results.
        self.key = (
            hashlib.sha1(b"".join(key.tobytes() for key in keys)).digest(),
            *((term.names is None, n < len(terms)) for n, term in enumerate(every)),
        )

    def bundled(self, documents: np.ndarray, outcomes: np.ndarray) -> Bundles:
        """From each use's document and its outcomes [use, outcome]."""
        profiles = self._profiles[documents]
        order = np.argsort(profiles, kind="stable")
        opens = np.diff(profiles[order], prepend=0) > 0
        starts, homes = np.flatnonzero(opens), np.empty(len(order), np.int64)
        homes[order], sizes = np.cumsum(opens) - 1, np.diff(starts, append=len(order))
        means = outcomes[order[starts]]
        for size in np.unique(sizes[sizes > 1]):  # Much quicker than `np.add.reduceat`.
            some = np.flatnonzero(sizes == size)
            means[some] = outcomes[order[starts[some, None] + np.arange(size)]].mean(axis=1)
        firsts = documents[order[starts]]
        return Bundles(firsts, self.selection.clusters[firsts], sizes, means, homes)

    def fitted(self, term: Term, bundles: Bundles, strata: bool | None = None) -> TermFit | None:
        """None unless two of the term's groups have two clusters. One with fewer is dropped.

        Unless `strata` says, numbers are held fixed value by value where that costs little.
        """
        values = term.values[bundles.documents]
        if term.names is not None:
            enough = bundles.clusters_in(values.astype(int), len(term.names)) >= 2
            if enough.sum() < 2:
                return None
            if not (kept := enough[values.astype(int)]).all():
                bundles, values = bundles[kept], values[kept]
            columns = values[:, None] == np.arange(len(term.names) == 2, len(term.names))
        elif len(np.unique(bundles.clusters)) < 3 or not np.ptp(values):
            return None
        else:
            columns = (values - values.mean())[:, None]
        columns = columns * bundles.roots[:, None]
        others = [other for other in (*self.terms, *self.controls) if other is not term]
        held = held_basis(others, bundles, strata is not False)
        if strata is None:
            smooth = held_basis(others, bundles, False)
            left = [np.sum(remainder(columns, basis) ** 2) for basis in (held, smooth)]
            strata = bool(2 * left[0] >= left[1])
            held = held if strata else smooth
        own = basis_of(columns, held)
        fit = ClusteredFit(np.hstack([held, own]), bundles.outcomes, bundles.clusters)
        return TermFit(bundles, fit, held, own, columns, strata)

    def checked_fit(self, term: Term, bundles: Bundles, word: str) -> TermFit:
        """As `fitted`, for a word that the user asked about."""
        if (found := self.fitted(term, bundles)) is None:
            raise self.too_few(term, bundles, word)
        if not found.own.shape[1]:
            others = [other for other in (*self.terms, *self.controls) if other is not term]
            alone = (
                other
                for other in others
                if not basis_of(found.columns, held_basis([other], found.bundles, True)).shape[1]
            )
            blamed = [other.column for other in [*alone][:1] or others]
            raise LexshiftError(
                f"{term.column} cannot be told from {' and '.join(blamed)}: in the documents that "
                f"use {quoted(word)}, the one follows from the other. Leave one out."
            )
        return found

    def too_few(self, term: Term, bundles: Bundles, word: str) -> LexshiftError:
        cluster = self.selection.cluster
        remedy = "Choose a commoner word, or larger groups."
        if cluster != "document":
            remedy = "--block-by none counts each document alone."
        return LexshiftError(
            f"{quoted(word)} has too few independent uses to test {term.column}: "
            f"{bundles.sizes.sum():,} uses in {len(np.unique(bundles.clusters))} clusters by "
            f"{cluster}. It takes two clusters in each of two groups, or three for a trend, beyond "
            f"what other columns use up. {remedy}"
        )

    def like_uses(self, source: Source, words: Sequence[int], most: int) -> Iterator[Uses]:
        """About `most` uses of each word, drawn evenly from the first category's groups."""
        selection = self.selection
        cells = selection.cells
        if len(selection.names) == 1 and (named := [t for t in self.terms if t.names]):
            cells = np.where(selection.chosen, named[0].as_cut().numbers, -1)
        sizes = np.bincount(cells + 1, selection.documents[WORDS].to_numpy())
        filled = sizes[1:][sizes[1:] > 0]
        each = max(most // len(filled), _USES_A_GROUP)
        for word in words:
            if len(uses := source.sampled_uses(word, cells, each, filled.min() / sizes.sum())):
                yield uses


def held_basis(terms: Sequence[Term], bundles: Bundles, strata: bool) -> np.ndarray:
    """Orthonormal columns [bundle, column] for the mean and for the terms that are held fixed."""
    categories, curves = [np.zeros(len(bundles.sizes), np.int64)], []
    for term in terms:
        values = term.values[bundles.documents]
        distinct, numbers = np.unique(values, return_inverse=True)
        if term.names is not None or (strata and len(distinct) <= _MOST_STRATA):
            categories.append(numbers)
        else:
            count = min(len(np.unique(bundles.clusters)) // _CLUSTERS_A_KNOT, _KNOTS)
            knots = np.unique(np.quantile(values, np.arange(count + 1) / (count + 1)))
            curves.append(np.maximum(values[:, None] - knots, 0))
    largest, *rest = sorted(categories, key=np.max, reverse=True)
    roots = bundles.roots
    basis = np.zeros((len(roots), largest.max() + 1))
    basis[np.arange(len(roots)), largest] = roots / np.sqrt(np.bincount(largest, roots**2))[largest]
    curves += [numbers[:, None] == np.arange(numbers.max()) for numbers in rest if numbers.any()]
    if curves:
        return np.hstack([basis, basis_of(np.hstack(curves) * roots[:, None], basis)])
    return basis
