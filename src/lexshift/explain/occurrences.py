"""The uses of words in the sample that a run keeps."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import polars as pl

from lexshift.explain.evidence import Tables, context_model_in, excerpt_in
from lexshift.text.segmenting import LONGEST_SENTENCE
from lexshift.usages.excerpt import use_keys
from lexshift.usages.quoting import Traced
from lexshift.usages.sampling import USE, Uses
from lexshift.usages.static_vectors import ContextModel


class Sample(Traced):
    """The sentences of a run that hold some words. `cutoffs` is [word, period]."""

    def __init__(self, tables: Tables, ids: np.ndarray, cutoffs: np.ndarray) -> None:
        self._tables, excerpt = tables, excerpt_in(tables)
        chosen = excerpt.holding(ids)
        chosen = chosen[tables["sentences"]["lot"].to_numpy()[chosen] < cutoffs.max(initial=0)]
        super().__init__(excerpt[chosen])
        sentences, self._ids, self._cutoffs = tables["sentences"][chosen], ids, cutoffs
        self._homes, self._lots = sentences["document"].to_numpy(), sentences["lot"].to_numpy()

    def __iter__(self) -> Iterator[np.ndarray]:
        """Each word's uses, as `Uses.rows`."""
        documents = self._tables["documents"]
        periods, groups = (documents[c].to_numpy()[self._homes] for c in ("period", "witness"))
        places = np.flatnonzero(np.isin(self.tokens, self._ids, kind="table"))
        places = places[np.argsort(self.tokens[places], kind="stable")]
        starts, ends = (
            np.searchsorted(self.tokens[places], self._ids, s) for s in ("left", "right")
        )
        for start, end, cutoffs in zip(starts, ends, self._cutoffs, strict=True):
            own = places[start:end]
            sentence = np.searchsorted(self.offsets, own, side="right") - 1
            rows = np.empty(len(own), USE)
            rows["place"], rows["sentence"] = own, sentence
            rows["start"], rows["end"] = self.offsets[sentence], self.offsets[sentence + 1]
            rows["period"], rows["group"] = periods[sentence], groups[sentence]
            rows = rows[self._lots[sentence] < cutoffs[rows["period"]]]
            # The order follows from the words alone, whatever the order of the files.
            yield rows[np.lexsort((self._lots[rows["sentence"]], rows["period"]))]

    def _distinct(self, rows: np.ndarray) -> np.ndarray:
        """Each repeated phrase once in each period."""
        firsts = np.searchsorted(rows["period"], np.arange(self._cutoffs.shape[1] + 1))
        return Uses(rows, firsts).without_formulas(self.tokens).rows

    def embedded(self, rows: np.ndarray, word: int) -> tuple[np.ndarray, np.ndarray | None]:
        """The uses to explain a word by, and their vectors, if the run can give any."""
        if "embeddings" in self._tables:
            kept = self._tables["embeddings"].filter(id=word)
            keys = use_keys(rows, self._lots[rows["sentence"]])
            _, ours, theirs = np.intersect1d(keys, kept["use"].to_numpy(), return_indices=True)
            if len(ours):
                return rows[ours], kept["vector"].to_numpy()[theirs].astype(np.float32)
        rows = self._distinct(rows)
        return rows, self._context_model.embed(self.tokens, rows) if self._context_model else None

    @cached_property
    def _context_model(self) -> ContextModel | None:
        if "metric" not in self._tables:
            return None
        known = self._tables["contexts"]["id"].to_numpy()
        return context_model_in(self._tables, max(self.tokens.max(initial=0), known.max(initial=0)))

    def stretches(self, rows: np.ndarray) -> np.ndarray:
        return self._tables["documents"]["stretch"].to_numpy()[self._homes[rows["sentence"]]]

    def credits(self, rows: np.ndarray) -> list[dict[str, str | None]]:
        """The source and the date of a few uses."""
        sources, dates = (self._tables["documents"][name] for name in ("source", "date"))
        homes = self._homes[rows["sentence"]].tolist()
        return [{"source": sources[home], "date": dates[home]} for home in homes]

    def concordance(self, rows: np.ndarray, word: str, names: Sequence[str]) -> pl.DataFrame:
        """A line for each use, in the order of the corpus within each stretch of time."""
        rows = rows[np.lexsort((rows["place"], self.stretches(rows)))]
        columns = dict.fromkeys(("left", "word", "right"), pl.String)
        lines = pl.DataFrame(list(self.quotes(rows, word, LONGEST_SENTENCE)), columns, orient="row")
        period = pl.Series("period", names).gather(rows["period"])
        about = self._tables["documents"][self._homes[rows["sentence"]]]
        return about.select(period, "source", "date").hstack(lines)
