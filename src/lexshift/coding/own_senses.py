"""A word's found senses, and a researcher's definitions -> the sense of every use."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lexshift.coding.anchors import Anchors
from lexshift.coding.definitions import FOUND, Definition, lies_in
from lexshift.coding.seeding import Rule, grow, halve
from lexshift.errors import LexshiftError
from lexshift.senses.assignment import SenseModel, WordSenses
from lexshift.senses.labels import label_rates, label_words
from lexshift.text.tokenizing import typed_words
from lexshift.usages.concordance import beside, draws
from lexshift.usages.query import Query
from lexshift.usages.quoting import use_ids
from lexshift.usages.surroundings import USE_ID
from lexshift.usages.uses import Uses, find_uses

_NAMING = 3  # labels in the name of a found sense
_SEEDS = 20  # of a sense, that join the sample; more would upset its proportions
_FEWEST = 10  # uses that a sense can be grown in, or halved
_CHUNK = 50_000  # uses whose vectors are in memory at once


@dataclass(frozen=True)
class _Seeded:
    marked: np.ndarray  # the `keys` of the uses that were given as sentences
    collocates: list[Query]
    rule: Rule | None = None


def keys(uses: Uses) -> np.ndarray:
    """Rising numbers that tell uses apart, however they were found."""
    starts = uses.excerpt.offsets[np.searchsorted(uses.excerpt.sentences, uses.rows["sentence"])]
    return (uses.rows["sentence"] << 24) + uses.spans[:, 0] - starts


def found_names(found: WordSenses) -> list[str]:
    names = [", ".join(sense.labels[:_NAMING]) or "mixed" for sense in found.inventory.senses]
    return [f"{name} ({n + 1})" if name in names[:n] else name for n, name in enumerate(names)]


def _listed(names: Sequence[str]) -> str:
    return "; ".join(f"{number}: {name}" for number, name in enumerate(names, 1))


def sense_named(typed: str | int, names: Sequence[str], word: str) -> str:
    """From its name, in any case, or its number."""
    known = {name.casefold(): name for name in names} | {name: name for name in names}
    known |= {str(number): name for number, name in enumerate(names, 1)}
    typed = " ".join(str(typed).split())
    if not (name := known.get(typed) or known.get(typed.casefold())):
        raise LexshiftError(f"“{word}” has no sense {typed!r}. Its senses are {_listed(names)}.")
    return name


class OwnSenses:
    """`definitions` has one for each sense: the researcher's, and those found that none took.

    A seed has its sense. Then come the rules grown from seeds, and then the found senses.
    `problems` has a sentence for each seed that could not be used.
    """

    def __init__(
        self, model: SenseModel, found: WordSenses, anchors: Anchors, given: Sequence[Definition]
    ) -> None:
        self._model, self.found, self.uses, self.anchors = model, found, found.uses, anchors
        self._given, self.problems = list(given), list[str]()
        self._halves: dict[str, Rule] = {}
        self.definitions = self._completed()
        self.names = [each.name for each in self.definitions]
        self._seeded = self._grown()
        self.senses = self._assign(self.uses, found.senses)  # for each use, its place in `names`

    @property
    def is_edited(self) -> bool:
        names = enumerate(found_names(self.found), 1)
        return self.definitions != [Definition(name, (str(number),)) for number, name in names]

    def of(self, uses: Uses) -> tuple[np.ndarray, np.ndarray]:
        """The own and the found senses of any uses of the word, copies too. -1 is none."""
        ours, theirs = keys(self.uses), keys(uses)
        places = np.searchsorted(ours, theirs).clip(max=len(ours) - 1)
        own, found, others = self.senses[places], self.found.senses[places], ours[places] != theirs
        own[others] = found[others] = -1
        if others.any() and not self._model.contextual:
            found[others] = self._model.assign(self.found.inventory, uses[others])[0]
            own[others] = self._assign(uses[others], found[others])
        return own, found

    @cached_property
    def uncounted(self) -> set[str]:
        """The ids of the word's other uses, such as copies."""
        every = find_uses(self.uses.index, self.uses.query)
        return set(use_ids(every[~np.isin(keys(every), keys(self.uses))]))

    @cached_property
    def labels(self) -> list[list[str]]:
        """For each sense, the words that mark it."""
        if (
            np.array_equal(self.senses, self.found.senses)
            and len(self.names) == self.senses.max() + 1
        ):
            return [sense.labels for sense in self.found.inventory.senses]
        return self._labels(self.senses[self.found.sample], len(self.names))

    @cached_property
    def examples(self) -> list[np.ndarray]:
        """For each sense, places in `uses`, the most typical first, from different witnesses."""
        sample, vectors, found = self.found.sample, self.found.vectors, []
        for number in range(len(self.names)):
            inside = self.senses[sample] == number
            best = sample[inside][np.argsort(-vectors[inside] @ vectors[inside].sum(axis=0))]
            best = best if len(best) else np.flatnonzero(self.senses == number)
            found.append(best[np.sort(np.unique(self.uses.rows["group"][best], True)[1])])
        return found

    def _labels(self, groups: np.ndarray, count: int) -> list[list[str]]:
        """`groups` has a number for each use of the sample."""
        vocabulary, rows = self.uses.index.vocabulary, self.uses.rows[self.found.sample]
        rates = label_rates(vocabulary["word"], vocabulary["count"].to_numpy())
        near = label_words(self.uses.tokens, rows, groups[:, None] == np.arange(count), rates)
        return [vocabulary["word"].gather(ids).to_list() for ids in near]

    def _completed(self) -> list[Definition]:
        """Add the found senses, and the halves, that no definition has taken."""
        names, taken = found_names(self.found), [p for each in self._given for p in each.senses]
        for part in taken:
            if int(part.rstrip("ab")) > len(names):
                raise LexshiftError(
                    f"“{self.uses.query.word}” has no sense {part}. Its found senses are "
                    f"{_listed(names)}."
                )
        waiting, left = [str(n) for n in range(1, len(names) + 1)], []
        while waiting:
            if (part := waiting.pop(0)) in taken:
                continue
            if any(lies_in(other, part) for other in taken):
                waiting[:0] = self.halves(part)
            elif not any(each.rest for each in self._given):
                left.append(Definition(self.name_for(part), (part,)))
        whole = list(self._given)
        for each in left:
            clash = each.name in [other.name for other in whole]
            whole.append(replace(each, name=f"{each.name} ({each.senses[0]})") if clash else each)
        # A sense keeps its place when it is renamed, merged or halved.
        return sorted(whole, key=lambda d: min(map(_order, d.senses), default=(np.inf, "")))

    def halves(self, part: str) -> list[str]:
        if part not in self._halves:
            inside = self._within(part, self.found.senses[self.found.sample], self.found.vectors)
            if inside.sum() < _FEWEST or not FOUND.fullmatch(f"{part}a"):
                raise LexshiftError(
                    f"Sense {part} has too few uses to split. Seed a sense instead."
                )
            self._halves[part] = halve(self.found.vectors[inside])
        return [f"{part}a", f"{part}b"]

    def name_for(self, part: str) -> str:
        """A found sense's, or a half's."""
        if part.isdecimal():
            return found_names(self.found)[int(part) - 1]
        inside = self._within(part, self.found.senses[self.found.sample], self.found.vectors)
        return ", ".join(self._labels(inside.astype(int), 2)[1][:_NAMING]) or f"part {part}"

    def _within(self, part: str, found: np.ndarray, vectors: np.ndarray | None) -> np.ndarray:
        if part.isdecimal():
            return found == int(part) - 1
        assert vectors is not None
        self.halves(part[:-1])
        smaller = self._halves[part[:-1]].odds(vectors) > 0
        return self._within(part[:-1], found, vectors) & (smaller == part.endswith("b"))

    def _grown(self) -> dict[int, _Seeded]:
        seeded, places, written = {}, {}, {}
        for number, each in enumerate(self.definitions):
            if each.seeded:
                marked, written[number] = self._sentences(each)
                seeded[number] = _Seeded(keys(self.uses[marked]), self._collocates(each))
                places[number] = np.flatnonzero(_seeds(seeded[number], self.uses))
        if not seeded or len(self.found.sample) < _FEWEST:
            return seeded
        some = [p[np.argsort(draws(self.uses[p]), kind="stable")[:_SEEDS]] for p in places.values()]
        added = np.setdiff1d(np.concatenate(some), self.found.sample)
        added = added[np.argsort(draws(self.uses[added]), kind="stable")]
        vectors = [self.found.vectors, self._model.vectors(self.uses[added]), *written.values()]
        owners = np.concatenate([np.full(len(v), n) for n, v in written.items()])
        sample = np.append(self.found.sample, added)
        marks = {n: np.append(np.isin(sample, p), owners == n) for n, p in places.items()}
        for number, seeds in marks.items():
            if seeds.any() and not self.definitions[number].exact:
                rivals = np.any(list(marks.values()), axis=0) & ~seeds
                rule = grow(np.vstack(vectors), seeds, rivals)
                seeded[number] = replace(seeded[number], rule=rule)
        return seeded

    def _collocates(self, sense: Definition) -> list[Query]:
        queries = []
        for word in sense.words:
            if beside(self.uses, query := Query.typed(self.uses.index, word)).any():
                queries.append(query)
            else:
                self.problems.append(
                    f"“{word}” is never beside “{self.uses.query.word}”, so it cannot seed "
                    f"“{sense.name}”. Check its spelling, or leave it out."
                )
        return queries

    def _sentences(self, sense: Definition) -> tuple[np.ndarray, np.ndarray]:
        """The places of the seeds that are in the corpus, and the vectors of those that are not."""
        places, written = list[int](), [self.found.vectors[:0]]
        for entry in sense.sentences:
            if USE_ID.fullmatch(entry):
                here, use = [p for p in self.anchors.find([(entry, None)]) if p >= 0], None
            else:
                here = self.anchors.containing(entry) if (use := self._typed(entry)) else []
            places += here
            if not here and use and not self._model.contextual:
                written.append(self._model.vectors(use))
            elif not here:
                self.problems.append(
                    f"{entry[:80]!r} is no counted use of “{self.uses.query.word}”, so it cannot "
                    f"seed “{sense.name}”. Give an id from its concordance, or a sentence with it."
                )
        return np.unique(np.array(places, int)), np.vstack(written)

    def _typed(self, sentence: str) -> Uses | None:
        """A sentence that someone wrote, as a use. None if it lacks the word."""
        index, query = self.uses.index, self.uses.query
        ids = [
            Query.typed(index, w).id for w in typed_words([sentence], index.tokenization)[0].split()
        ]
        for place in range(len(ids)):
            for pattern in query.patterns:
                if tuple(ids[place : place + len(pattern)]) == pattern:
                    ids[place : place + len(pattern)] = [query.id]
                    rows = self.uses.rows[:1].copy()
                    rows["place"], rows["start"], rows["end"] = place, 0, len(ids)
                    return replace(
                        self.uses, rows=rows, tokens=np.array(ids, self.uses.tokens.dtype)
                    )
        return None

    def _assign(self, uses: Uses, found: np.ndarray) -> np.ndarray:
        rules = {n: seeded.rule for n, seeded in self._seeded.items() if seeded.rule}
        rest = next((n for n, each in enumerate(self.definitions) if each.rest), 0)
        senses = np.full(len(uses), rest)
        for start in range(0, len(uses), _CHUNK):
            some = np.s_[start : start + _CHUNK]
            halved = any(not p.isdecimal() for each in self.definitions for p in each.senses)
            vectors = self._model.vectors(uses[some]) if rules or halved else None
            for number, each in enumerate(self.definitions):
                for part in each.senses:
                    senses[some][self._within(part, found[some], vectors)] = number
            if rules and vectors is not None:
                odds = np.array([rule.odds(vectors) for rule in rules.values()])
                best = np.array(list(rules))[odds.argmax(axis=0)]
                senses[some] = np.where(odds.max(axis=0) > 0, best, senses[some])
        for number, seeded in reversed(self._seeded.items()):  # The first sense wins a tie.
            senses[_seeds(seeded, uses)] = number
        for number, seeded in reversed(self._seeded.items()):  # A sentence outweighs a collocate.
            senses[np.isin(keys(uses), seeded.marked)] = number
        return senses


def _seeds(seeded: _Seeded, uses: Uses) -> np.ndarray:
    near = [beside(uses, collocate) for collocate in seeded.collocates]
    return np.any([np.isin(keys(uses), seeded.marked), *near], axis=0)


def _order(part: str) -> tuple[float, str]:
    return int(part.rstrip("ab")), part
