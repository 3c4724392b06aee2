"""A word's senses, as rules that give any use to one of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from lexshift.senses.clustering import cluster
from lexshift.senses.expressions import fixed_expressions
from lexshift.senses.labels import label_words
from lexshift.senses.phrases import phrase_keys, phrase_words, telling_phrase
from lexshift.senses.rules import Rule
from lexshift.stats.geometry import unit
from lexshift.usages.sense_vectors import windows

_LABELS = 5  # of a sense; more are seldom telling


@dataclass(frozen=True)
class Sense:
    labels: list[str]  # the phrase that shows it, if one does, and then its context words
    phrase: str | None
    centroid: np.ndarray  # [axis], of length 1
    tested: dict[str, Any] | None = None  # its row of the run's `senses`, if the test found it


@dataclass(frozen=True)
class Inventory:
    """The first rule that fits a use decides: a tested sense, a fixed expression, or a group.

    No rule knows a use's period, so the same context has the same sense in any of them.
    """

    tested: Sequence[Rule]
    expressions: Sequence[tuple[int, int]] = ()  # as `fixed_expressions` gives them
    weights: np.ndarray | None = None  # [group, axis] and
    offsets: np.ndarray | None = None  # [group], as `cluster` gives them
    numbers: np.ndarray | None = None  # for each rule in that order, its place in `senses`
    senses: Sequence[Sense] = field(default_factory=list)

    def assign(self, tokens: np.ndarray, rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        """For each of the `USE` records, with its vector, its place in `senses`."""
        keys = phrase_keys(tokens, rows) if self.expressions else np.zeros(0)
        around = windows(tokens, rows) if self.tested else np.zeros(0)
        fits = [
            *(rule.scores(vectors, around) >= rule.threshold for rule in self.tested),
            *(keys[span] == value for span, value in self.expressions),
        ]
        rules = np.full(len(rows), len(fits))
        if self.weights is not None:
            rules += (vectors @ self.weights.T + self.offsets).argmax(axis=1)
        for rule in reversed(range(len(fits))):
            rules[fits[rule]] = rule
        return rules if self.numbers is None else self.numbers[rules]


def induce(
    tokens: np.ndarray,
    rows: np.ndarray,
    vectors: np.ndarray,
    tested: Sequence[dict[str, Any]],
    later: np.ndarray,
    changed: bool,
    rates: np.ndarray,
    name: Callable[[int], str],
) -> Inventory:
    """From a sample of a word's uses, in random order. Senses that shrank come first.

    `tested` are the word's rows of the run's `senses`, each with a `direction` among `vectors`.
    `later` marks the uses of the later side, and `changed` says whether the run found a change.
    `rates` is each token id's share of the text, or 0 where it is no use as a label.
    """
    found = Inventory([Rule.of_row(each) for each in tested])
    rest = found.assign(tokens, rows, vectors) == len(tested)
    expressions = fixed_expressions(tokens, rows[rest], vectors[rest], len(rows), rates)
    found = replace(found, expressions=expressions)
    rest = found.assign(tokens, rows, vectors) == len(tested) + len(expressions)
    sides = later[rest] if changed else None
    weights, offsets = cluster(vectors[rest], rows["group"][rest], len(rows), sides)
    found = replace(found, weights=weights, offsets=offsets)

    rules, count = (
        found.assign(tokens, rows, vectors),
        len(tested) + len(expressions) + len(offsets),
    )
    members = rules[:, None] == np.arange(count)
    old, new = (members[side].sum(axis=0) / max(side.sum(), 1) for side in (~later, later))
    order = np.argsort(new - old if old.any() else -new, kind="stable")
    near, senses = label_words(tokens, rows, members, rates), []
    for rule in order.tolist():
        inside, its_test = members[:, rule], tested[rule] if rule < len(tested) else None
        words = telling_phrase(tokens, rows, inside, rates) if count > 1 else []
        if not words and 0 <= rule - len(tested) < len(expressions):
            span = expressions[rule - len(tested)][0]
            words = phrase_words(tokens, rows["place"][inside.argmax()], span)
        phrase = " ".join(map(name, words)) or None
        if its_test:  # The table has named it already.
            phrase = None if its_test["phrase"].endswith(")") else its_test["phrase"]
        others = (name(word) for word in near[rule].tolist())
        labels = [label for label in others if label not in (phrase or "").split(" ")]
        centroid = unit(vectors[inside].sum(axis=0))
        senses.append(Sense(([phrase] if phrase else []) + labels, phrase, centroid, its_test))
    senses = [replace(sense, labels=sense.labels[:_LABELS]) for sense in senses]
    return replace(found, numbers=np.argsort(order), senses=senses)
