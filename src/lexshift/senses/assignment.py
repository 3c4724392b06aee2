"""From a run and a word or phrase, to its one inventory of senses and the sense of every use."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import polars as pl

from lexshift.corpus.design.sides import cuts_by_id
from lexshift.corpus.index import Index
from lexshift.senses.inventory import Inventory, induce
from lexshift.senses.labels import label_rates, label_words
from lexshift.stats.geometry import unit
from lexshift.stats.sides import later_side
from lexshift.usages.formulas import outside_formulas
from lexshift.usages.query import Query
from lexshift.usages.sampling import first_in_line, use_keys
from lexshift.usages.sense_vectors import SenseSpace, windows
from lexshift.usages.static_vectors import ContextModel
from lexshift.usages.uses import Uses, counted_uses, random_share

_FITTED, _FEWEST = 1600, 40  # uses in all, of which every pair is compared; and in each period
_TOPIC = 0.9  # the weight of a use's wide context beside its tested vector; people go by topic too
_CHUNK = 50_000  # uses whose vectors are in memory at once


@dataclass(frozen=True)
class WordSenses:
    inventory: Inventory
    uses: Uses  # all that the run counts; of a contextual run, those that it embedded
    senses: np.ndarray  # for each use, its place in `inventory.senses`
    typical: np.ndarray  # for each use, its cosine with its sense's centroid
    sample: np.ndarray  # the places in `uses` that the inventory was made from
    vectors: np.ndarray  # of that sample


class SenseModel:
    """`parts` are a run's, which has `periods` periods. Its `table` says which words changed."""

    def __init__(self, index: Index, parts: Mapping[str, Any], periods: int) -> None:
        self._index, self._parts, self._periods = index, parts, periods
        self.contextual = "embeddings" in parts  # Only the uses that the run embedded have vectors.
        self._cuts = cuts_by_id(parts, periods)
        self._last: tuple[object, WordSenses | None] = None, None  # A reader stays with one word.

    def of(self, query: Query, share: float = 1) -> WordSenses | None:
        """None if the run has no use of it, or cannot give its uses vectors.

        With a random `share` of its sentences, the inventory is the same as with all.
        """
        if (last := self._last)[0] != (query, share):
            self._last = last = (query, share), self._found(query, share)
        return last[1]

    def _found(self, query: Query, share: float) -> WordSenses | None:
        quota = max(_FITTED // self._periods, _FEWEST)
        among = partial(random_share, self._index, share, quota) if share < 1 else None
        uses = self._embeddable(counted_uses(self._index, query, among=among))
        if not uses:
            return None
        rows = uses.rows
        # The order follows from the words alone, whatever the order of the files.
        order = np.lexsort((rows["period"], rows["place"] - rows["start"], rows["priority"]))
        sample = order[first_in_line(rows["period"][order], rows["priority"][order], quota)]
        sample = sample[outside_formulas(uses.tokens, rows[sample])]
        vectors, words = self.vectors(uses[sample]), self._index.vocabulary["word"]
        inventory = induce(
            uses.tokens,
            rows[sample],
            vectors,
            self._tested(query, vectors.shape[1]),
            later_side(rows["period"][sample], self._cuts[query.id]),
            query.word in self._changed,
            self._rates,
            lambda word: query.word if word == query.id else words[word],
        )
        return WordSenses(inventory, uses, *self.assign(inventory, uses), sample, vectors)

    def assign(self, inventory: Inventory, uses: Uses) -> tuple[np.ndarray, np.ndarray]:
        """The `senses` and `typical` of any uses of the word, such as its copies."""
        senses, typical = np.zeros(len(uses), int), np.zeros(len(uses), np.float32)
        centroids = np.array([sense.centroid for sense in inventory.senses])
        for start in range(0, len(uses), _CHUNK):
            some = np.s_[start : start + _CHUNK]
            vectors = self.vectors(uses[some])
            senses[some] = inventory.assign(uses.tokens, uses.rows[some], vectors)
            typical[some] = np.einsum("uk,uk->u", vectors, centroids[senses[some]])
        return senses, typical

    def vectors(self, uses: Uses) -> np.ndarray:
        """[use, axis], of length about 1: the space of an inventory's rules and centroids."""
        if "embeddings" not in self._parts:
            around = windows(uses.tokens, uses.rows)
            found = np.hstack([self._space.vectors(around), _TOPIC * self._space.topics(around)])
            return found / np.float32(np.hypot(1, _TOPIC))
        kept = self._parts["embeddings"].filter(id=uses.query.id).sort("use")
        places = np.searchsorted(kept["use"].to_numpy(), use_keys(uses.rows))
        return unit(kept["vector"].to_numpy()[places].astype(np.float32))

    def company(self, uses: Uses, later: np.ndarray) -> list[list[str]]:
        """The words near the earlier uses more than the later, and the reverse."""
        if later.all() or not later.any():
            return [[], []]
        found = label_words(uses.tokens, uses.rows, np.column_stack([~later, later]), self._rates)
        return [self._index.vocabulary["word"].gather(ids).to_list() for ids in found]

    def _embeddable(self, uses: Uses) -> Uses | None:
        if "embeddings" not in self._parts:
            return uses if "metric" in self._parts else None
        kept = self._parts["embeddings"].filter(id=uses.query.id)["use"].to_numpy()
        return uses[np.isin(use_keys(uses.rows), kept)]

    def _tested(self, query: Query, axes: int) -> list[dict[str, Any]]:
        """The senses that the run's test found, surest first, with their rules for `vectors`."""
        if "senses" not in self._parts:
            return []
        rows = self._parts["senses"].filter(id=query.id).sort("q_value", "trend").to_dicts()
        scale = 1 if "embeddings" in self._parts else np.hypot(1, _TOPIC)
        for row in rows:
            row["direction"] = np.pad(row["direction"], (0, axes - len(row["direction"]))) * scale
        return rows

    @cached_property
    def _space(self) -> SenseSpace:
        return SenseSpace(ContextModel.of_run(self._parts, len(self._index.vocabulary)))

    @cached_property
    def _changed(self) -> set[str]:
        table = self._parts["table"] if "table" in self._parts else pl.DataFrame()
        return set(table.filter(verdict="changed")["word"]) if "verdict" in table else set()

    @cached_property
    def _rates(self) -> np.ndarray:
        vocabulary = self._index.vocabulary
        return label_rates(vocabulary["word"], vocabulary["count"].to_numpy())
