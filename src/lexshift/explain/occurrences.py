"""The uses of words in the sample that a run keeps."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import polars as pl

from lexshift.corpus.excerpt import use_keys
from lexshift.corpus.quoting import Traced
from lexshift.corpus.scan import LONGEST_SENTENCE
from lexshift.corpus.uses import END, GROUP, PERIOD, PLACE, SENTENCE, START, Uses
from lexshift.explain.evidence import Tables, excerpt_in, learnt_in
from lexshift.vectors.usage import Learnt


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
            rows = np.empty((len(own), 6), np.int64)
            rows[:, PLACE], rows[:, SENTENCE] = own, sentence
            rows[:, START], rows[:, END] = self.offsets[sentence], self.offsets[sentence + 1]
            rows[:, PERIOD], rows[:, GROUP] = periods[sentence], groups[sentence]
            rows = rows[self._lots[sentence] < cutoffs[rows[:, PERIOD]]]
            # The order follows from the words alone, whatever the order of the files.
            yield rows[np.lexsort((self._lots[rows[:, SENTENCE]], rows[:, PERIOD]))]

    def _distinct(self, rows: np.ndarray) -> np.ndarray:
        """Each repeated phrase once in each period."""
        firsts = np.searchsorted(rows[:, PERIOD], np.arange(self._cutoffs.shape[1] + 1))
        return Uses(rows, firsts).without_echoes(self.tokens).rows

    def embedded(self, rows: np.ndarray, word: int) -> tuple[np.ndarray, np.ndarray | None]:
        """The uses to explain a word by, and their vectors, if the run can give any."""
        if "embeddings" in self._tables:
            kept = self._tables["embeddings"].filter(id=word)
            keys = use_keys(rows, self._lots[rows[:, SENTENCE]])
            _, ours, theirs = np.intersect1d(keys, kept["use"].to_numpy(), return_indices=True)
            if len(ours):
                return rows[ours], kept["vector"].to_numpy()[theirs].astype(np.float32)
        rows = self._distinct(rows)
        return rows, self._learnt.embed(self.tokens, rows) if self._learnt else None

    @cached_property
    def _learnt(self) -> Learnt | None:
        if "metric" not in self._tables:
            return None
        known = self._tables["contexts"]["id"].to_numpy()
        return learnt_in(self._tables, max(self.tokens.max(initial=0), known.max(initial=0)))

    def stretches(self, rows: np.ndarray) -> np.ndarray:
        return self._tables["documents"]["stretch"].to_numpy()[self._homes[rows[:, SENTENCE]]]

    def credits(self, rows: np.ndarray) -> list[dict[str, str | None]]:
        """The source and the date of a few uses."""
        sources, dates = (self._tables["documents"][name] for name in ("source", "date"))
        homes = self._homes[rows[:, SENTENCE]].tolist()
        return [{"source": sources[home], "date": dates[home]} for home in homes]

    def concordance(self, rows: np.ndarray, word: str, names: Sequence[str]) -> pl.DataFrame:
        """A line for each use, in the order of the corpus within each stretch of time."""
        rows = rows[np.lexsort((rows[:, PLACE], self.stretches(rows)))]
        columns = dict.fromkeys(("left", "word", "right"), pl.String)
        lines = pl.DataFrame(list(self.quotes(rows, word, LONGEST_SENTENCE)), columns, orient="row")
        period = pl.Series("period", names).gather(rows[:, PERIOD])
        about = self._tables["documents"][self._homes[rows[:, SENTENCE]]]
        return about.select(period, "source", "date").hstack(lines)
