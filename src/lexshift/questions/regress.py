"""Whether a word's use depends on some columns, each with the others held fixed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lexshift.corpus.design.selection import Cut, Selection
from lexshift.errors import LexshiftError
from lexshift.questions.findings import SIGNIFICANT, Findings, chance, described, quoted, table
from lexshift.questions.leanings import LEANINGS, SENTENCES, leanings
from lexshift.questions.measures import ABOUT, EFFECTS, SIZES, with_q_values
from lexshift.questions.model import Bundles, Model, TermFit
from lexshift.questions.source import Source
from lexshift.questions.terms import Term
from lexshift.stats.own_effects import own_sum_of_squares
from lexshift.stats.regression import SumOfSquares, remainder

_LIKE_WORDS = 30  # fewer than for an axis, because each use costs a whole vector
_LIKE_USES = 200  # of each; an effect over many directions needs fewer than one along an axis
_Rows = tuple[list[dict], list[dict], list[dict]]  # of tests, leanings and sentences


def regress(
    source: Source, selection: Selection, words: Sequence[str], terms: list[Term]
) -> Findings:
    """The effect is the squared distance between mean uses, over the variance of single uses."""
    if not terms:
        raise LexshiftError("A regression needs columns. Give --on, as in party,year.")
    for term in terms:
        if term.names is not None and len(term.names) < 2:
            raise LexshiftError(
                f"Every chosen document has the {term.column} {term.names[0]}. Leave it out."
            )
    for term in (term for term in terms if term.names and term.column != "period"):
        selection = selection.clustered_for(term.as_cut())
    whole = Cut("period", ["all"], np.zeros(len(selection.chosen), np.int64))
    model = Model(replace(selection, groups=None, periods=whole), terms)
    (tests, leaning, sentences), notes, errors = _no_rows(), list(model.selection.notes), []
    for word in words:
        try:
            found = _of_word(source, model, word)
        except LexshiftError as error:
            source.query(word)  # A word that the run lacks is a typing error.
            errors.append(error)
            notes.append(f"Left out: {error.for_command_line()}")
            continue
        for rows, more in zip((tests, leaning, sentences), found, strict=True):
            rows += more
    if len(errors) == len(words):
        raise errors[0]
    tables = {
        "tests": with_q_values(table(tests, **ABOUT, **EFFECTS, **SIZES)),
        "leanings": table(leaning, **LEANINGS),
        "sentences": table(sentences, **SENTENCES),
    }
    columns = [term.column for term in terms]
    design = {"words": tables["tests"]["word"].unique(maintain_order=True).to_list(), "on": columns}
    return Findings(
        f"How use depends on {' and '.join(columns)}",
        [_sentence(row, columns) for row in tables["tests"].iter_rows(named=True)],
        tables,
        notes,
        design | described(model.selection) | {"periods": None},
    )


def _no_rows() -> _Rows:
    return [], [], []


def _of_word(source: Source, model: Model, word: str) -> _Rows:
    uses = source.uses(word, model.selection)
    vectors, word = source.vectors(uses), uses.query.word
    bundles = model.bundled(uses.documents, vectors)
    fits = [model.checked_fit(term, bundles, word) for term in model.terms]
    ids, strata = source.like_words(source.frequency(uses), _LIKE_WORDS), [f.strata for f in fits]
    like = source.remembered(
        ("regress", model.key, ids, *strata), lambda: _like(source, model, ids, strata)
    )
    tests, leaning, sentences = _no_rows()
    for term, fitted, others in zip(model.terms, fits, like, strict=True):
        if (effect := _effect(term, fitted, bundles, vectors)) is None:
            raise model.too_few(term, bundles, word)
        theirs = [each for other, each in others.items() if other != uses.query.id]
        numbers = effect.value, *effect.interval(), effect.p_value()
        numbers += own_sum_of_squares(effect, theirs)  # type: ignore[assignment]
        contrasts = term.contrasts()
        contrast = (
            contrasts[0] if len(contrasts) == 1 else f"among {fitted.own.shape[1] + 1} groups"
        )
        tests.append(
            {"word": word, "term": term.column, "contrast": contrast, "like_words": len(theirs)}
            | dict(zip(EFFECTS, numbers, strict=True))
            | {"uses": int(fitted.bundles.sizes.sum())}
            | {"clusters": len(np.unique(fitted.bundles.clusters))}
        )
        sides, quotes = leanings(source, uses, vectors, term, fitted)
        leaning, sentences = leaning + sides, sentences + quotes
    return tests, leaning, sentences


def _like(
    source: Source, model: Model, ids: Sequence[int], strata: list[bool]
) -> list[dict[int, SumOfSquares]]:
    """For each term, the effects of the like words that have enough uses."""
    found: list[dict[int, SumOfSquares]] = [{} for _ in model.terms]
    for uses in model.like_uses(source, ids, _LIKE_USES):
        vectors = source.vectors(uses)
        bundles = model.bundled(uses.documents, vectors)
        for term, exact, effects in zip(model.terms, strata, found, strict=True):
            fitted = model.fitted(term, bundles, exact)
            if fitted and (effect := _effect(term, fitted, bundles, vectors)):
                effects[uses.query.id] = effect
    return found


def _effect(
    term: Term, fitted: TermFit, bundles: Bundles, vectors: np.ndarray
) -> SumOfSquares | None:
    """For many groups, the mean over pairs of them, in which larger groups weigh more."""
    if (found := fitted.fit.sum_of_squares(fitted.own)) is None:
        return None
    leverage = np.sum(remainder(fitted.columns, fitted.held) ** 2)
    leverage /= 2 if len(term.names or ()) > 2 else 1
    centre = bundles.sizes @ bundles.means / len(vectors)
    variance = np.einsum("ij,ij->", vectors, vectors) / len(vectors) - centre @ centre
    return found.scaled(1 / leverage / max(variance * len(vectors) / (len(vectors) - 1), 1e-12))


def _sentence(row: dict[str, Any], columns: list[str]) -> str:
    word, term = quoted(row["word"]), row["term"]
    others = " and ".join(name for name in columns if name != term)
    held = f", with {others} held fixed" * bool(others)
    whole = f"{row['effect']:z.4f}, 95%: {row['low']:z.4f} to {row['high']:z.4f}"
    whole = f"effect {whole}, {chance(row['p_value'])}".replace("-0", "−0")
    if row["p_value"] >= SIGNIFICANT:
        return f"The use of {word} does not clearly depend on {term}{held} ({whole})."
    if row["own_p_value"] is None:
        return (
            f"The use of {word} depends on {term}{held} ({whole}). Too few like words could be "
            "tested for an own effect."
        )
    own = f"own effect {row['own_effect']:z.4f}, {chance(row['own_p_value'])}".replace("-0", "−0")
    if row["own_p_value"] < SIGNIFICANT:
        return f"{word} depends on {term} more than like words do{held} ({own}). In all: {whole}."
    return (
        f"{word} depends on {term} no more than like words do{held} ({own}), although its use "
        f"does differ ({whole})."
    )
