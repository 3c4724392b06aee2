"""Explanations of a run's words, from the tables that it keeps, as values that JSON can hold."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from lexshift.corpus.documents import BIN, CITATION, DATE, SOURCE
from lexshift.corpus.index import Index
from lexshift.explain.lexicon import Lexicon
from lexshift.explain.neighbours import Around, changes, merged, surroundings
from lexshift.explain.summary import kind_of_change, span, summarise
from lexshift.schema import Record
from lexshift.senses.induction import Senses, group_uses, shares_within
from lexshift.senses.labels import label_words
from lexshift.settings import Tokenization
from lexshift.usages.formulas import outside_formulas
from lexshift.usages.query import Query
from lexshift.usages.quoting import quotes
from lexshift.usages.sampling import quota, use_keys
from lexshift.usages.static_vectors import ContextModel
from lexshift.usages.uses import Uses, counted_uses, find_uses

_EXAMPLES, _REACH = 5, 22  # sentences of each side, and pieces on each side of the word
_SHORT = 7  # words; a shorter sentence shows little
_FEWEST_USES = 5  # for a side or a bin to have shares of senses
_MOST_USES = 1200  # that are grouped into senses, which compares every pair


class Explainer:
    """`parts` are a run's. Without an index among them, explanations have neighbours alone."""

    def __init__(self, record: Record, parts: Mapping[str, Any]) -> None:
        self._record, self._tables = record, parts
        self._lexicon = Lexicon(parts["words"], record["wording"]["unit"])
        self._names = [period["name"] for period in record["periods"]]
        self._index = Index(parts, Tokenization(**record["wording"])) if "text" in parts else None
        self._model = None
        if self._index and "metric" in parts:
            self._model = ContextModel.of_run(parts, len(self._index.vocabulary))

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

    def _sample(self, text: str, word: int) -> tuple[Uses, np.ndarray | None]:
        """The uses that were tested, and their vectors, if the run can give any."""
        assert self._index
        query = Query.of(self._index, word) if word >= 0 else Query.typed(self._index, text)
        uses = counted_uses(self._index, query, quota(len(self._names)))
        # The order follows from the words alone, whatever the order of the files.
        uses = uses[np.lexsort((uses.rows["priority"], uses.rows["period"]))]
        if "embeddings" in self._tables:
            kept = self._tables["embeddings"].filter(id=word)
            keys = use_keys(uses.rows), kept["use"].to_numpy()
            _, ours, theirs = np.intersect1d(*keys, return_indices=True)
            if len(ours):
                return uses[ours], kept["vector"].to_numpy()[theirs].astype(np.float32)
        uses = uses[outside_formulas(uses.tokens, uses.rows)].sample(
            _MOST_USES // len(self._names) + 1
        )
        return uses, self._model.embed(uses.tokens, uses.rows) if self._model else None

    def _cut(self, word: int) -> int:
        """The first period of the later side."""
        cuts = self._tables["cuts"].filter(id=word)["cut"] if "cuts" in self._tables else []
        return cuts[0] if len(cuts) else len(self._names) // 2

    def _explain(self, row: dict, word: int, around: list[Around]) -> dict[str, Any]:
        cut, names = self._cut(word), self._names
        if caveat := self._caveats.get(row["word"]):  # A word that the table omits has it too.
            row = row | {"caveat": caveat}
        found: dict[str, Any] = {"word": row["word"], "verdict": row["verdict"], "row": row}
        found |= {"old": span(names[:cut]) if cut else "", "new": span(names[cut:])}
        found["dated"] = not self._record["settings"]["by"]
        sides = merged(around[:cut] or around), merged(around[cut:])
        found["neighbours"] = changes(
            *sides, self._lexicon.name, self._replaced, row["verdict"] == "changed"
        )
        found |= {"senses": [], "examples_old": [], "examples_new": []}
        uses, vectors = self._sample(row["word"], word) if self._index else (None, None)
        senses = None
        if uses:
            later = uses.rows["period"] >= cut
            if vectors is not None:
                senses = group_uses(
                    vectors, later, uses.rows["group"], "embeddings" in self._tables
                )
                found["senses"] = self._senses(row, uses, later, senses)
            lean = senses.lean if senses else np.zeros(len(uses))
            found["examples_old"] = _examples(uses, ~later, -lean, senses, _EXAMPLES)
            found["examples_new"] = _examples(uses, later, lean, senses, _EXAMPLES)
        found["kind"] = kind_of_change([s["trend"] for s in found["senses"]]) if senses else None
        found["timeline"] = self._history(word, uses, senses, cut, around)
        return found | {"summary": summarise(found)}

    @property
    def _caveats(self) -> dict[str, str]:
        return self._record["respelling"]["caveats"] if "respelling" in self._record else {}

    @cached_property
    def _replaced(self) -> dict[str, list[str]]:
        pairs = self._record["respelling"]["replaced"] if "respelling" in self._record else []
        return {form: pair for pair in reversed(pairs) for form in pair}

    def _senses(self, row: dict, uses: Uses, later: np.ndarray, senses: Senses) -> list[dict]:
        labels = label_words(uses.tokens, uses.rows, senses.members, self._lexicon.rates)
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
                    "examples": _examples(uses, best == number, typical, senses, 1),
                }
            )
        return found

    @staticmethod
    def _ruled_out(row: dict) -> bool:
        return row["verdict"] == "stable" and row["q_value"] is not None

    def _history(
        self, word: int, uses: Uses | None, senses: Senses | None, cut: int, around: list[Around]
    ) -> list[dict]:
        """A row for each bin of time."""
        if "bins" not in self._tables:
            return []
        counts, history = self._lexicon.counts(np.array(word)).tolist(), []
        if uses and word < 0:
            everywhere = _bins(find_uses(uses.index, uses.query))
            counts = np.bincount(everywhere, minlength=len(counts)).tolist()
        homes = _bins(uses) if uses else np.zeros(0, int)
        sampled, shares = np.bincount(homes, minlength=len(counts)).tolist(), []
        if senses and uses:  # Two bins are the sides.
            later = uses.rows["period"] >= cut
            exact = (
                shares_within(senses, later, homes) if len(counts) > 2 or not cut else senses.shares
            )
            shares = exact.astype(float).round(3).tolist()
        paths = (
            self._tables["paths"].filter(id=word).drop("id", "period").to_dicts()
            if "paths" in self._tables
            else None
        )
        for number, (period, name, words) in enumerate(self._tables["bins"].iter_rows()):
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


def _bins(uses: Uses) -> np.ndarray:
    return uses.index.documents[BIN].to_numpy()[uses.documents]


def _examples(
    uses: Uses, which: np.ndarray, merit: np.ndarray, senses: Senses | None, count: int
) -> list[dict]:
    """The best of `which`, each from another witness."""
    order = np.lexsort((-merit, uses.rows["end"] - uses.rows["start"] < _SHORT))
    order = order[which[order]]
    order = order[np.sort(np.unique(uses.rows["group"][order], return_index=True)[1])[:count]]
    best, found = uses[order], []
    for use, (before, word, after), home in zip(
        order, quotes(best, _REACH), best.documents.tolist(), strict=True
    ):
        source, date, citation = (uses.index.documents[c][home] for c in (SOURCE, DATE, CITATION))
        found.append(
            {"text": before + word + after, "start": len(before), "end": len(before + word)}
            | {"source": source, "date": date, "citation": citation}
            | {"sense": int(senses.members[use].argmax()) if senses else None}
        )
    return found
