"""A number for each use -> its level in each group or period, and tests of how that differs."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from lexshift.corpus.design.selection import Selection
from lexshift.errors import LexshiftError
from lexshift.questions.findings import SIGNIFICANT, chance, quoted, signed, table
from lexshift.questions.model import Bundles, Model, held_basis
from lexshift.questions.source import Source
from lexshift.questions.terms import Term
from lexshift.stats.multiple_testing import q_values
from lexshift.stats.own_effects import own_estimate
from lexshift.stats.regression import ClusteredFit, basis_of
from lexshift.usages.uses import Uses

# Uses -> [use, variant]. The first variant is the measure itself. NaN leaves a use out.
Measure = Callable[[Uses], np.ndarray]
_LIKE_WORDS = 100  # Their spread is then known to about a tenth.
_LIKE_USES = 600  # of each, which makes its error smaller than that spread
_QUICK_LIKE, _QUICK_USES = (500, 40), 300  # the uses and the number of such words, and the sample
_NAMED = 5  # the most groups that a summary lists

EFFECTS = dict.fromkeys(("effect", "low", "high", "p_value"), pl.Float64)
EFFECTS |= dict.fromkeys(("own_effect", "own_low", "own_high", "own_p_value"), pl.Float64)
SIZES = dict.fromkeys(("uses", "clusters", "like_words"), pl.Int64)
ABOUT = dict.fromkeys(("word", "term", "contrast"), pl.String)


@dataclass(frozen=True)
class Measured:
    model: Model
    levels: pl.DataFrame
    tests: pl.DataFrame
    variants: pl.DataFrame  # the tests of the other variants, each with its number
    notes: list[str]


@dataclass(frozen=True)
class _Like:
    words: np.ndarray
    estimates: dict[
        tuple[int, bool], np.ndarray
    ]  # by term and strata: [2, word, contrast, variant]
    bundles: list[Bundles]
    levels: np.ndarray


def measured_model(selection: Selection, controls: Sequence[Term] = ()) -> Model:
    return Model(
        selection, [Term.of(cut) for cut in selection.cuts if len(cut.names) > 1], controls
    )


def measure_words(
    source: Source,
    model: Model,
    words: Sequence[str],
    measure: Measure,
    key: Hashable,
    unlike: Collection[int] = (),
    like_uses: int = _LIKE_USES,
) -> Measured:
    """`key` is the same for equal measures. No like word is among `unlike`.

    Among several words, one that cannot be tested gets a note in place of an error.
    """
    levels, tests, notes, errors = [], [], list(model.selection.notes), []
    for word in words:
        try:
            uses = source.uses(word, model.selection)
            if (bundles := _bundled(model, uses, measure)) is None:
                raise LexshiftError(f"{quoted(word)} has no use with other words around it.")
            ids = source.like_words(source.frequency(uses), _LIKE_WORDS, unlike)
            like = source.remembered(
                (key, model.key, ids),
                lambda ids=ids: _like(source, model, ids, measure, like_uses),  # type: ignore[misc]
            )
            rows = _tests(model, uses, bundles, like)
        except LexshiftError as error:
            source.query(word)  # A word that the run lacks is a typing error.
            errors.append(error)
            notes.append(f"Left out: {error.for_command_line()}")
            continue
        tests += rows
        levels += _level_rows(model, uses.query.word, bundles, like.levels)
    if len(errors) == len(words):
        raise errors[0]
    every = table(tests, **ABOUT, **EFFECTS, **SIZES, variant=pl.Int64)
    main = with_q_values(every.filter(variant=0).drop("variant"))
    names = dict.fromkeys(("word", "group"), pl.String)
    numbers = dict.fromkeys(("value", "low", "high"), pl.Float64)
    sizes = {"uses": pl.Int64, "clusters": pl.Int64, "like_words_value": pl.Float64}
    both = dict.fromkeys(("by", "period") if len(model.selection.cuts) > 1 else (), pl.String)
    found = table(levels, **names, **numbers, **sizes, **both)
    return Measured(model, found, main, every.filter(pl.col("variant") > 0), notes)


def quick_test(
    source: Source, model: Model, uses: Uses, measure: Measure, key: Hashable
) -> tuple[np.ndarray, dict[str, Any]] | None:
    """Some uses' levels and first test, or None for too few. All words share their like words."""
    like = source.remembered(
        (key, model.key),
        lambda: _like(source, model, source.like_words(*_QUICK_LIKE), measure, _QUICK_USES),
    )
    if (bundles := _bundled(model, uses, measure)) is None:
        return None
    try:
        return _levels(model, bundles, errors=False)[0], _tests(model, uses, bundles, like)[0]
    except LexshiftError:
        return None


def with_q_values(tests: pl.DataFrame) -> pl.DataFrame:
    """Add `own_q_value`, which allows for how many tests the table has."""
    p = tests["own_p_value"].to_numpy()
    q = np.where(np.isfinite(p), q_values(np.nan_to_num(p, nan=1), np.isfinite(p)), np.nan)
    return tests.insert_column(
        tests.columns.index("uses"), pl.Series("own_q_value", q).fill_nan(None)
    )


def _bundled(model: Model, uses: Uses, measure: Measure) -> Bundles | None:
    values = measure(uses)
    known = np.isfinite(values[:, 0])
    return model.bundled(uses.documents[known], values[known]) if known.any() else None


def _like(source: Source, model: Model, ids: Sequence[int], measure: Measure, most: int) -> _Like:
    each = (
        (uses.query.id, _bundled(model, uses, measure))
        for uses in model.like_uses(source, ids, most)
    )
    found = {word: bundles for word, bundles in each if bundles}
    levels = np.full(len(model.selection.names), np.nan)
    if found:
        # Each word about its own mean, so that a word's rise in frequency moves no level.
        means = [bundles.means[:, :1] for bundles in found.values()]
        values = np.concatenate([m - m.mean() for m in means]) + np.concatenate(means).mean()
        documents = np.concatenate([bundles.documents for bundles in found.values()])
        levels = _levels(model, model.bundled(documents, values), errors=False)[0]
    return _Like(np.array(list(found)), {}, list(found.values()), levels)


def _like_estimates(model: Model, like: _Like, number: int, strata: bool, variants: int) -> Any:
    if (number, strata) not in like.estimates:
        term = model.terms[number]
        found = np.full((2, len(like.words), len(term.contrasts()), variants), np.nan)
        for row, bundles in enumerate(like.bundles):
            if fitted := model.fitted(term, bundles, strata):
                found[:, row] = fitted.fit.estimates(fitted.contrasts, freedom=False)[:2]
        like.estimates[number, strata] = found
    return like.estimates[number, strata]


def _tests(model: Model, uses: Uses, bundles: Bundles, like: _Like) -> list[dict[str, Any]]:
    rows, word = [], uses.query.word
    for number, term in enumerate(model.terms):
        fitted = model.checked_fit(term, bundles, word)
        found = fitted.fit.estimates(fitted.contrasts)
        if not (testable := np.isfinite(found.errors[:, 0])).any():
            raise model.too_few(term, bundles, word)
        others = _like_estimates(model, like, number, fitted.strata, bundles.means.shape[1])
        others = others[:, like.words != uses.query.id]
        (low, high), p, contrasts = found.interval(), found.p_values(), term.contrasts()
        about = {"word": word, "term": term.column, "uses": int(fitted.bundles.sizes.sum())}
        about["clusters"] = len(np.unique(fitted.bundles.clusters))
        for row in np.flatnonzero(testable):
            for variant, value in enumerate(found.values[row]):
                at, (values, errors) = (row, variant), others[:, :, row, variant]
                own = own_estimate(value, found.errors[at], found.freedom[row, 0], values, errors)
                rows.append(
                    about
                    | dict(zip(EFFECTS, (value, low[at], high[at], p[at], *own), strict=True))
                    | {"contrast": contrasts[row], "variant": variant}
                    | {"like_words": int(np.isfinite(errors).sum())}
                )
    return rows


def _levels(model: Model, bundles: Bundles, errors: bool = True) -> np.ndarray:
    """[value, low and high; cell], as if each cell had the word's usual mix of the controls."""
    count, roots = len(model.selection.names), bundles.roots
    cells = model.selection.cells[bundles.documents]
    weights = np.bincount(cells, roots**2, count)
    filled = np.flatnonzero(weights)
    members = (cells[:, None] == filled) * roots[:, None]
    basis, contrasts = members / np.sqrt(weights[filled]), members / weights[filled]
    if model.controls:
        held = held_basis(model.controls, bundles, strata=False)
        extra = basis_of(held, basis)
        # How far each cell's mix of the controls is from the whole, and the contrast to undo it.
        gaps = held.T @ (contrasts - roots[:, None] / weights.sum())
        undone = np.linalg.lstsq(held.T @ extra, gaps, rcond=None)[0]
        contrasts, basis = contrasts - extra @ undone, np.hstack([basis, extra])
    found = np.full((3, count), np.nan)
    found[0, filled] = contrasts.T @ bundles.outcomes[:, 0]
    if errors:
        fit = ClusteredFit(basis, bundles.outcomes[:, :1], bundles.clusters)
        found[1:, filled] = np.array(fit.estimates(contrasts).interval())[..., 0]
    return found


def _level_rows(model: Model, word: str, bundles: Bundles, like: np.ndarray) -> list[dict]:
    selection, rows = model.selection, []
    cells, count = selection.cells[bundles.documents], len(selection.names)
    uses, clusters = np.bincount(cells, bundles.sizes, count), bundles.clusters_in(cells, count)
    for cell, (value, low, high) in enumerate(_levels(model, bundles).T):
        row = {"word": word, "group": selection.names[cell], "value": value, "low": low}
        row |= {"high": high, "uses": int(uses[cell]), "clusters": int(clusters[cell])}
        if selection.groups and selection.periods:
            group, period = divmod(cell, len(selection.periods.names))
            row |= {"by": selection.groups.names[group], "period": selection.periods.names[period]}
        rows += [row | {"like_words_value": like[cell]}] * bool(uses[cell])
    return rows


def summary(found: Measured, moved: tuple[str, str], lies: tuple[str, str]) -> list[str]:
    """A paragraph for each word and term. The pairs word a fall and a rise, in time and not."""
    paragraphs, terms = [], {term.column: term for term in found.model.terms}
    for (word, column), rows in found.tests.group_by("word", "term", maintain_order=True):
        term, word = terms[str(column)], quoted(str(word))
        if term.names and len(term.names) > 2:
            paragraphs.append(_of_many(word, term, rows, lies))
        else:
            paragraphs.append(_of_one(word, term, rows.row(0, named=True), moved, lies))
    return paragraphs


def _of_one(
    word: str, term: Term, row: dict[str, Any], moved: tuple[str, str], lies: tuple[str, str]
) -> str:
    first, last = term.names or term.ends
    step = f" {term.step}" * bool(term.step)

    def claim(value: float) -> str:
        if term.timed:
            return f"{moved[value > 0]} between {quoted(first)} and {quoted(last)}"
        return f"{lies[value > 0]} in {last} than in {first}"

    whole = f"{signed(row['effect'])}{step}, 95%: {signed(row['low'])} to {signed(row['high'])}"
    whole, real = f"{whole}, {chance(row['p_value'])}", row["p_value"] < SIGNIFICANT
    nothing = f"shows no clear difference between {quoted(first)} and {quoted(last)}"
    nothing = "shows no clear trend" if term.names is None else nothing
    if row["own_p_value"] is None:
        said = claim(row["effect"]) if real else nothing
        return f"{word} {said} ({whole}). Too few like words could be tested for an own effect."
    own = f"own effect {signed(row['own_effect'])}{step}, {chance(row['own_p_value'])}"
    if row["own_p_value"] < SIGNIFICANT:
        return (
            f"Set against like words, {word} {claim(row['own_effect'])} ({own}). In all: {whole}."
        )
    if real:
        return (
            f"{word} has no effect of its own ({own}). It {claim(row['effect'])} ({whole}), but "
            "like words differ as much."
        )
    return f"{word} {nothing} ({own}; in all {whole})."


def _of_many(word: str, term: Term, rows: pl.DataFrame, lies: tuple[str, str]) -> str:
    own = rows["own_q_value"].count() > 0
    effect, p, name = ("own_effect", "own_q_value", "q") if own else ("effect", "p_value", "p")
    apart = rows.filter(pl.col(p) < SIGNIFICANT / (1 if own else len(rows))).sort(p)
    opening = "Set against like words, " * own + word
    if apart.is_empty():
        return f"{opening} stands apart in no {term.column}, of {len(rows)} tested."
    claims = [
        f"{lies[row[effect] > 0]} in {row['contrast'].removesuffix(' against the rest')} than in "
        f"the rest ({signed(row[effect])}, {chance(row[p], name)})"
        for row in apart.head(_NAMED).iter_rows(named=True)
    ]
    more = f" So do {len(apart) - _NAMED} more groups differ." * (len(apart) > _NAMED)
    return f"{opening} {'; and '.join(claims)}.{more}"
