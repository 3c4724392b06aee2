"""The uses of words in the sample that a run keeps."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import polars as pl

from lexshift.corpus.scan import LONGEST_SENTENCE
from lexshift.corpus.uses import END, GROUP, PERIOD, PLACE, SENTENCE, START, Uses
from lexshift.explain.evidence import Tables, excerpt_in, learnt_in
from lexshift.vectors.usage import Learnt

_BARE = re.compile(r"^\W*(.+?)[\s!-/:-@\[-`{-~¡«»¿،؛؟।\u2010-\u205e\u3001-\u3011]*$")


class Sample:
    """The sentences of a run that hold some words. `cutoffs` is [word, period]."""

    def __init__(self, tables: Tables, ids: np.ndarray, cutoffs: np.ndarray) -> None:
        self._tables, excerpt = tables, excerpt_in(tables)
        chosen = excerpt.holding(ids)
        chosen = chosen[tables["sentences"]["lot"].to_numpy()[chosen] < cutoffs.max(initial=0)]
        self._text, sentences = excerpt[chosen], tables["sentences"][chosen]
        self._homes, self._lots = sentences["document"].to_numpy(), sentences["lot"].to_numpy()
        self.tokens, offsets, self._origins = excerpt.spelling.trace(
            self._text.pieces, self._text.bounds
        )
        self._ids, self._cutoffs, self._offsets = ids, cutoffs, offsets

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
            sentence = np.searchsorted(self._offsets, own, side="right") - 1
            rows = np.empty((len(own), 6), np.int64)
            rows[:, PLACE], rows[:, SENTENCE] = own, sentence
            rows[:, START], rows[:, END] = self._offsets[sentence], self._offsets[sentence + 1]
            rows[:, PERIOD], rows[:, GROUP] = periods[sentence], groups[sentence]
            rows = rows[self._lots[sentence] < cutoffs[rows[:, PERIOD]]]
            # The order follows from the words alone, whatever the order of the files.
            yield rows[np.lexsort((self._lots[rows[:, SENTENCE]], rows[:, PERIOD]))]

    def distinct(self, rows: np.ndarray) -> np.ndarray:
        """Each repeated phrase once in each period."""
        firsts = np.searchsorted(rows[:, PERIOD], np.arange(self._cutoffs.shape[1] + 1))
        return Uses(rows, firsts).without_echoes(self.tokens).rows

    @cached_property
    def learnt(self) -> Learnt | None:
        if "metric" not in self._tables:
            return None
        known = self._tables["contexts"]["id"].to_numpy()
        return learnt_in(self._tables, max(self.tokens.max(initial=0), known.max(initial=0)))

    def documents(self, rows: np.ndarray) -> pl.DataFrame:
        return self._tables["documents"][self._homes[rows[:, SENTENCE]]]

    def quotes(self, rows: np.ndarray, word: str, reach: int) -> Iterator[tuple[str, str, str]]:
        """The text before each use, the word as written, and the text after."""
        written = re.compile(re.escape(word), re.IGNORECASE)
        for row in rows:
            start, end = self._text.bounds[row[SENTENCE] : row[SENTENCE] + 2]
            first, last = self._origins[row[PLACE]]
            low, high = max(start, first - reach), min(end, last + 1 + reach)
            forms = self._forms[self._text.pieces[low:high]].tolist()
            forms = ["…"] * int(low > start) + forms + ["…"] * int(high < end)
            first, last = (n - low + (low > start) for n in (first, last + 1))
            piece = " ".join(forms[first:last])
            # A piece may hold several words, as in `l'anno`.
            inside = self._shares_piece(row[PLACE]) and written.search(piece)
            a, b = inside.span() if inside else next(_BARE.finditer(piece)).span(1)
            yield (
                " ".join([*forms[:first], piece[:a]]),
                piece[a:b],
                " ".join([piece[b:], *forms[last:]]),
            )

    def concordance(self, rows: np.ndarray, word: str, names: Sequence[str]) -> pl.DataFrame:
        """A line for each use, in the order of the corpus within each stretch of time."""
        rows = rows[np.lexsort((rows[:, PLACE], self.documents(rows)["stretch"].to_numpy()))]
        columns = dict.fromkeys(("left", "word", "right"), pl.String)
        lines = pl.DataFrame(list(self.quotes(rows, word, LONGEST_SENTENCE)), columns, orient="row")
        period = pl.Series("period", names).gather(rows[:, PERIOD])
        about = self.documents(rows).select(period, "source", "date")
        return about.hstack(lines.with_columns(pl.col("left", "right").str.strip_chars()))

    def _shares_piece(self, place: int) -> bool:
        near = self._origins[max(place - 1, 0) : place + 2]
        return bool((near[1:, 0] == near[:-1, 1]).any())

    @cached_property
    def _forms(self) -> np.ndarray:
        return self._text.spelling.pieces["form"].to_numpy()
