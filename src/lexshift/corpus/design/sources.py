"""The sources that a word's uses come from: witnesses, or values of a column such as a country."""

import numpy as np
import polars as pl
from scipy.special import kl_div

from lexshift.corpus.design.dating import names_a_date
from lexshift.corpus.design.metadata import user_columns
from lexshift.corpus.design.periods import Periods
from lexshift.corpus.design.witnesses import FEWEST_OF_WHOLES, is_date, numbered
from lexshift.corpus.documents import BLOCK, PERIOD, WORDS

_LARGEST = 0.5  # of a side's words; a source with more stands for the corpus itself


class Sources:
    """A comparison's sides are its two periods. More periods are taken together, as one side."""

    def __init__(self, periods: Periods) -> None:
        documents = periods.documents
        alone = -pl.int_range(len(documents), eager=True)
        labels = [documents[BLOCK].fill_null(alone)]
        self.columns = []
        for name in user_columns(documents):
            cells = numbered(documents[name])
            dated = names_a_date(name) or is_date(cells, documents)
            if not dated and FEWEST_OF_WHOLES <= cells.drop_nulls().n_unique() < cells.count():
                labels.append(cells)
                self.columns.append(name)
        side = documents[PERIOD] * (len(periods.texts) == 2)
        share = pl.sum(WORDS).over("side", "label") / pl.sum(WORDS).over("side")
        self._kinds = [
            documents.select(WORDS, side=side, label=each).select("side", "label", share=share)
            for each in labels
        ]

    def largest(self, words: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Marks the uses from their word's largest sources. `rows` are those of their documents.

        On each side a word has one or two: the source that uses it most, and the one that most
        overuses it for its size, by Poisson deviance.
        """
        keys = ["word", "side", "label"]
        uses = [kind[rows].with_columns(word=words) for kind in self._kinds]
        expected = pl.col("share") * pl.sum("len").over("word", "side", "kind")
        sources = (
            pl.concat(
                each.group_by(*keys, "share").len().with_columns(kind=number)
                for number, each in enumerate(uses)
            )
            .with_columns(expected=expected)
            .filter(pl.col("label").is_not_null(), pl.col("share") <= _LARGEST)
        )
        counts, usual = sources["len"].to_numpy(), sources["expected"].to_numpy()
        sources = sources.with_columns(overuse=kl_div(counts, usual) * (counts > usual))
        # Ties go to the smaller source.
        largest = pl.concat(
            sources.sort(-pl.col(by).cast(float), "share", "kind", "label").unique(
                keys[:2], keep="first"
            )
            for by in ("len", "overuse")
        )
        marked = np.zeros(len(rows), bool)
        for number, each in enumerate(uses):
            its = largest.filter(kind=number)
            marked[each.with_row_index().join(its, on=keys, how="semi")["index"].to_numpy()] = True
        return marked
