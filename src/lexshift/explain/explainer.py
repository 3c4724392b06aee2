"""Explanations of a run's words, from the tables that it keeps, as values that JSON can hold."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from lexshift.explain.evidence import Tables
from lexshift.explain.lexicon import Lexicon
from lexshift.explain.neighbours import Around, changes, merged, surroundings
from lexshift.explain.occurrences import Sample
from lexshift.explain.summary import kind_of_change, span, summarise
from lexshift.methods.table import frequency_ratio
from lexshift.senses.induction import Senses, group_uses, shares_within
from lexshift.senses.labels import label_words
from lexshift.usages.sampling import USE

_EXAMPLES, _REACH = 5, 22  # sentences of each side, and pieces on each side of the word
_SHORT = 7  # words; a shorter sentence shows little
_FEWEST_USES = 5  # for a side or a stretch to have shares of senses


class Explainer:
    """`rows` are the rows of the run's table to explain."""

    def __init__(self, rows: pl.DataFrame, record: dict[str, Any], tables: Tables) -> None:
        self._rows, self._record, self._tables = rows, record, tables
        self._lexicon = Lexicon(tables["words"], record["wording"]["unit"])
        self._ids = self._lexicon.ids(rows["word"])
        self._names = [period["name"] for period in record["periods"]]
        self._sample = None
        if "sentences" in tables:
            self._sample = Sample(tables, self._ids, self._lexicon.of("cutoffs", self._ids))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        table = self._tables["neighbours"]
        arounds = [surroundings(table, self._ids, period) for period in range(len(self._names))]
        uses = self._sample or [np.zeros(0, USE)] * len(self._ids)
        rows = self._rows.iter_rows(named=True)
        for row, word, its_uses, *around in zip(rows, self._ids, uses, *arounds, strict=True):
            yield self._explain(row, word, its_uses, around)

    def _cut(self, word: int) -> int:
        """The first period of the later side."""
        cuts = self._tables["cuts"].filter(id=word)["cut"] if "cuts" in self._tables else []
        return cuts[0] if len(cuts) else len(self._names) // 2

    def _explain(
        self, row: dict, word: int, uses: np.ndarray, around: list[Around]
    ) -> dict[str, Any]:
        cut, names = self._cut(word), self._names
        found: dict[str, Any] = {"word": row["word"], "verdict": row["verdict"], "row": row}
        found |= {"old": span(names[:cut]), "new": span(names[cut:])}
        found["dated"] = not self._record["settings"]["by"]
        sides = merged(around[:cut]), merged(around[cut:])
        found["neighbours"] = changes(
            *sides, self._lexicon.name, lambda other: self._growth(other, cut)
        )
        found |= {"senses": [], "examples_old": [], "examples_new": []}
        senses = None
        if self._sample and len(uses):
            uses, vectors = self._sample.embedded(uses, word)
            later = uses["period"] >= cut
            if vectors is not None:
                senses = group_uses(vectors, later, uses["group"], "embeddings" in self._tables)
                found["senses"] = self._senses(row, uses, later, senses)
            lean = senses.lean if senses else np.zeros(len(uses))
            found["examples_old"] = self._examples(row, uses, ~later, -lean, senses, _EXAMPLES)
            found["examples_new"] = self._examples(row, uses, later, lean, senses, _EXAMPLES)
        found["kind"] = kind_of_change([s["trend"] for s in found["senses"]]) if senses else None
        found["timeline"] = self._history(word, uses, senses, cut, around)
        return found | {"summary": summarise(found)}

    def _growth(self, words: list[int], cut: int) -> np.ndarray:
        if "stretches" not in self._tables:
            return np.full(len(words), np.nan)
        counts, stretches = (
            self._lexicon.of("counts", np.array(words, int)),
            self._tables["stretches"],
        )
        later, sizes = stretches["period"].to_numpy() >= cut, stretches["words"].to_numpy()
        return frequency_ratio(counts @ ~later, counts @ later, sizes @ ~later, sizes @ later)

    def _senses(self, row: dict, uses: np.ndarray, later: np.ndarray, senses: Senses) -> list[dict]:
        assert self._sample
        labels = label_words(self._sample.tokens, uses, senses.members, self._lexicon.rates)
        # A word that is stable may lean towards a sense, but has not gained one.
        milder = {"gained": "grew", "lost": "shrank"} if self._ruled_out(row) else {}
        enough = np.bincount(later, minlength=2) >= _FEWEST_USES
        best, found = senses.members.argmax(axis=1), []
        for number, (trend, shares) in enumerate(zip(senses.trends, senses.shares.T, strict=True)):
            typical = senses.typical[:, number] * senses.members[:, number]
            found.append(
                {
                    "labels": [self._lexicon.name(word) for word in labels[number]],
                    "share_old": round(float(shares[0]), 3) if enough[0] else None,
                    "share_new": round(float(shares[1]), 3) if enough[1] else None,
                    "trend": milder.get(trend, trend) if enough.all() else "steady",
                    "examples": self._examples(row, uses, best == number, typical, senses, 1),
                }
            )
        return found

    @staticmethod
    def _ruled_out(row: dict) -> bool:
        return row["verdict"] == "stable" and row["q_value"] is not None

    def _examples(
        self,
        row: dict,
        uses: np.ndarray,
        which: np.ndarray,
        merit: np.ndarray,
        senses: Senses | None,
        count: int,
    ) -> list[dict]:
        """The best of `which`, each from another document."""
        assert self._sample
        order = np.lexsort((-merit, uses["end"] - uses["start"] < _SHORT))
        order = order[which[order]]
        order = order[np.sort(np.unique(uses[order]["group"], return_index=True)[1])[:count]]
        quotes = self._sample.quotes(uses[order], row["word"], _REACH)
        documents = self._sample.credits(uses[order])
        return [
            {"text": before + word + after, "start": len(before), "end": len(before + word)}
            | document
            | {"sense": int(senses.members[use].argmax()) if senses else None}
            for use, (before, word, after), document in zip(order, quotes, documents, strict=True)
        ]

    def _history(
        self, word: int, uses: np.ndarray, senses: Senses | None, cut: int, around: list[Around]
    ) -> list[dict]:
        """A row for each stretch of time."""
        if "stretches" not in self._tables:
            return []
        counts, history = self._lexicon.of("counts", np.array(word)).tolist(), []
        homes = self._sample.stretches(uses) if self._sample else np.zeros(0, int)
        sampled, shares = np.bincount(homes, minlength=len(counts)).tolist(), []
        if senses:  # Two stretches are the sides.
            later = uses["period"] >= cut
            exact = shares_within(senses, later, homes) if len(counts) > 2 else senses.shares
            shares = exact.astype(float).round(3).tolist()
        paths = (
            self._tables["paths"].filter(id=word).drop("id", "period").to_dicts()
            if "paths" in self._tables
            else None
        )
        for number, (period, name, words) in enumerate(self._tables["stretches"].iter_rows()):
            entry = {
                "name": name,
                "later": bool(period >= cut),
                "count": counts[number],
                "per_million": round(counts[number] / max(words, 1) * 1e6, 2),
                "sampled": sampled[number],
                "shares": shares[number] if shares and sampled[number] >= _FEWEST_USES else None,
            }
            if paths is not None:
                entry |= paths[period] if paths else {}
                entry["neighbours"] = [self._lexicon.name(w) for w in around[period].held[:6]]
                entry["thin"] = self._record["periods"][period]["thin"]
            history.append(entry)
        return history
