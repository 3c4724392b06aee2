"""Two spaces that were trained elsewhere, as the subject of the paper's methods."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from lexshift.embeddings.replicates import Replicates
from lexshift.embeddings.space import Space
from lexshift.embeddings.word2vec import WordVectors
from lexshift.methods.listing import word_like
from lexshift.methods.study import Subject
from lexshift.methods.table import ranked
from lexshift.settings import Options, Tokenization, Training
from lexshift.text.tokenizing import typed_words, word_key
from lexshift.text.vocabulary import token_ids


class Pretrained(Subject):
    """Where several spellings of a word have vectors, the first in the file stands for it."""

    def __init__(
        self, given: Sequence[WordVectors], entries: Sequence[str], options: Options
    ) -> None:
        self.options = options
        self.tokenization = Tokenization(
            tokenizer="whitespace", keep_case=options[Tokenization].keep_case
        )
        words = [pl.Series("word", typed_words(each.words, self.tokenization)) for each in given]
        keyed = (
            pl.concat(words)
            .to_frame()
            .with_columns(key=word_key(pl.col("word"), self.tokenization))
        )
        self.vocabulary = keyed.unique("key", keep="first").sort("key")
        self.spaces = []
        for each, its in zip(given, words, strict=True):
            first = (
                (ids := token_ids(self.vocabulary, its, self.tokenization))
                .is_first_distinct()
                .to_numpy()
            )
            self.spaces.append(Space(ids.to_numpy()[first], rows := each.vectors[first], rows))
        typed = pl.Series(typed_words(entries, self.tokenization), dtype=pl.String)
        self._rows = pl.DataFrame(
            {
                "target": entries,
                "word": typed,
                "id": token_ids(self.vocabulary, typed, self.tokenization),
            }
        )
        self.targets = self._rows["id"].drop_nulls().to_numpy() if entries else None
        self.replicates = Replicates([space.ids for space in self.spaces])

    def shared(self) -> np.ndarray:
        return np.intersect1d(self.spaces[0].ids, self.spaces[1].ids)

    def reportable(self) -> np.ndarray:
        shared = self.shared()
        return shared[word_like(self.vocabulary["word"].gather(shared), None)]

    def pairs(self, settings: Sequence[Training]) -> Iterator[tuple[Space, Space]]:
        yield self.spaces[0], self.spaces[1]

    def full_table(self, scored: pl.DataFrame) -> pl.DataFrame:
        """Without counts, `new` and `gone` only say which of the two spaces has a word."""
        ids = scored["id"].cast(pl.Int32)
        rows = self._rows.unique("word", keep="first")
        if self.targets is None:
            rows = pl.DataFrame([self.vocabulary["word"].gather(ids), ids])
        old, new = (pl.col("id").is_in(space.ids) for space in self.spaces)
        unknown = pl.lit(None, pl.Int64)
        rows = rows.with_columns(
            unscored=pl.when(new).then(pl.lit("new")).when(old).then(pl.lit("gone")),
            count_old=unknown,
            count_new=unknown,
            likely_name=pl.lit(None, pl.Boolean),
        )
        return ranked(rows, scored)
