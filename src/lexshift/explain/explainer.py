"""Explanations of a run's words, from the tables that it keeps, as values that JSON can hold."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from lexshift.corpus.design.sides import cuts_by_id, divided, side_names
from lexshift.corpus.documents import BIN
from lexshift.corpus.index import Index
from lexshift.explain.company import Companies
from lexshift.explain.examples import examples, lean
from lexshift.explain.lexicon import Lexicon
from lexshift.explain.neighbours import Around, changes, merged, surroundings
from lexshift.explain.senses import describe, rounded, shares_by
from lexshift.explain.summary import kind_of_change, summarise
from lexshift.schema import Record
from lexshift.senses.assignment import SenseModel, WordSenses
from lexshift.settings import Tokenization
from lexshift.stats.sides import later_side
from lexshift.usages.query import Query
from lexshift.usages.sampling import quota
from lexshift.usages.uses import Uses, counted_uses, find_uses

_EXAMPLES = 5  # sentences of each side, which fit on one screen
_OF_THE_SENSE = 2  # deviations of lean that a use gains by having a gained or lost sense
_MOST_USES = 150_000  # of one word, which take under a second; a share is then right to a point


class Explainer:
    """`parts` are a run's. Without an index among them, explanations have neighbours alone."""

    def __init__(self, record: Record, parts: Mapping[str, Any]) -> None:
        self._record, self._tables = record, parts
        self._lexicon = Lexicon(parts["words"], record["wording"]["unit"])
        self._names = [period["name"] for period in record["periods"]]
        self._cuts = cuts_by_id(parts, len(self._names))
        self._index = Index(parts, Tokenization(**record["wording"])) if "text" in parts else None
        self.sense_model = self._index and SenseModel(self._index, parts, len(self._names))

    def of(self, rows: pl.DataFrame) -> Iterator[dict[str, Any]]:
        """`rows` are those of the run's table, or like them."""
        ids, table = self._lexicon.ids(rows["word"]), self._tables["neighbours"]
        if self._record["command"] == "index":  # One model serves all periods.
            arounds = [surroundings(table, ids, 0)] * len(self._names)
        else:
            arounds = [surroundings(table, ids, period) for period in range(len(self._names))]
        for row, word, *around in zip(
            rows.iter_rows(named=True), ids.tolist(), *arounds, strict=True
        ):
            yield self._explain(row, word, around)

    def _explain(self, row: dict, word: int, around: list[Around]) -> dict[str, Any]:
        cut, names = self._cuts[word], self._names
        if caveat := self._caveats.get(row["word"]):  # A word that the table omits has it too.
            row = row | {"caveat": caveat}
        found: dict[str, Any] = {"word": row["word"], "verdict": row["verdict"], "row": row}
        found |= dict(zip(("old", "new"), side_names(names, cut), strict=True))
        found["dated"] = not self._record["settings"]["by"]
        first, second = divided(around, cut)
        sides = merged(first or around), merged(second)
        found["neighbours"] = changes(
            *sides, self._lexicon.name, self._replaced, row["verdict"] == "changed"
        )
        found |= {"senses": [], "examples_old": [], "examples_new": []}
        uses = senses = None
        share = self._share(word)
        if self._index and self.sense_model:
            index, text = self._index, row["word"]
            query = Query.of(index, word) if word >= 0 else Query.typed(index, text)
            if senses := self.sense_model.of(query, share):
                uses = senses.uses
                found |= self._by_sense(row, senses, cut)
                if self._has_every_use:
                    found |= self._companies.of(uses, senses.sample, cut)
            else:
                uses = counted_uses(index, query, quota(len(names)))
                found |= _without_senses(uses, cut)
        found["kind"] = kind_of_change([s["trend"] for s in found["senses"]]) if senses else None
        found["timeline"] = self._history(word, uses, senses, cut, around)
        thinned = _thinned(len(senses.uses)) if senses and share < 1 else ""
        return found | {"summary": summarise(found) + thinned}

    @property
    def _has_every_use(self) -> bool:
        """A contextual run, or one of format 1, has only some."""
        return "embeddings" not in self._tables and self._record["index"]["kept"] != "sample"

    def _share(self, word: int) -> float:
        """Of a word's sentences, that its explanation reads."""
        if not self._index or word < 0 or not self._has_every_use:
            return 1
        return min(_MOST_USES / max(self._index.vocabulary["count"][word], 1), 1)

    @cached_property
    def _companies(self) -> Companies:
        assert self._index
        return Companies(self._index, self._record, self._tables)

    @property
    def _caveats(self) -> dict[str, str]:
        return self._record["respelling"]["caveats"] if "respelling" in self._record else {}

    @cached_property
    def _replaced(self) -> dict[str, list[str]]:
        pairs = self._record["respelling"]["replaced"] if "respelling" in self._record else []
        return {form: pair for pair in reversed(pairs) for form in pair}

    def _by_sense(self, row: dict, word: WordSenses, cut: int) -> dict[str, Any]:
        """The senses, the telling sentences, and the context words that set the sides apart."""
        assert self.sense_model
        dated = self._names if self._record["command"] == "timeline" else ()
        level = self._record["settings"].get("false_discoveries", 0)
        senses = describe(word, row, cut, dated, level)
        uses, own = word.uses[word.sample], word.senses[word.sample]
        for number, sense in enumerate(senses):
            sense["examples"] = examples(uses, own == number, word.typical[word.sample], own, 1)
        later = later_side(uses.rows["period"], cut)
        merit = lean(word.vectors, later, uses.rows["group"])
        trends = np.array([{"lost": -1, "gained": 1}.get(sense["trend"], 0) for sense in senses])
        merit += _OF_THE_SENSE * trends[own]
        return {
            "senses": senses,
            "examples_old": examples(uses, ~later, -merit, own, _EXAMPLES),
            "examples_new": examples(uses, later, merit, own, _EXAMPLES),
            "contexts": dict(
                zip(("old", "new"), self.sense_model.company(uses, later), strict=True)
            ),
        }

    def _history(
        self,
        word: int,
        uses: Uses | None,
        senses: WordSenses | None,
        cut: int,
        around: list[Around],
    ) -> list[dict]:
        """A row for each bin of time."""
        if "bins" not in self._tables:
            return []
        counts, history = self._lexicon.counts(np.array(word)).tolist(), []
        if uses and word < 0:
            everywhere = _bins(find_uses(uses.index, uses.query))
            counts = np.bincount(everywhere, minlength=len(counts)).tolist()
        homes = _bins(uses) if uses else np.zeros(0, int)
        sampled = np.bincount(homes, minlength=len(counts)).tolist()
        shares = senses and shares_by(senses, homes, len(counts))
        paths = (
            self._tables["paths"].filter(id=word).drop("id", "period").to_dicts()
            if "paths" in self._tables
            else None
        )
        for number, (period, name, words) in enumerate(self._tables["bins"].iter_rows()):
            entry = {
                "name": name,
                "later": bool(later_side(period, cut)),
                "count": counts[number],
                "per_million": round(counts[number] / max(words, 1) * 1e6, 2),
                "sampled": sampled[number],
            }
            for key, column in (("shares", "share"), ("lows", "low"), ("highs", "high")):
                entry[key] = shares and rounded(shares, column, number)
            if paths is not None:
                entry |= paths[period] if paths else {}
                entry["neighbours"] = [self._lexicon.name(w) for w in around[period].held[:6]]
                entry["thin"] = self._record["periods"][period]["thin"]
            history.append(entry)
        return history


def _thinned(uses: int) -> str:
    return (
        f" It is so common that its senses and collocates are counted here in a random {uses:,} "
        "of its uses. `senses` and `collocates` count all."
    )


def _bins(uses: Uses) -> np.ndarray:
    return uses.index.documents[BIN].to_numpy()[uses.documents]


def _without_senses(uses: Uses, cut: int) -> dict[str, Any]:
    """Sentences at random, for a run that has no vectors."""
    later, merit = later_side(uses.rows["period"], cut), -uses.rows["priority"]
    sides = {"examples_old": ~later, "examples_new": later}
    return {key: examples(uses, side, merit, None, _EXAMPLES) for key, side in sides.items()}
