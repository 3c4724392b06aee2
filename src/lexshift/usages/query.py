"""A word or a phrase as a user types it -> the runs of word ids that it stands for."""

import itertools
import math
from dataclasses import dataclass

import polars as pl

from lexshift.corpus.index import Index
from lexshift.errors import LexshiftError
from lexshift.text.tokenizing import typed_keys, typed_words

_MOST_PATTERNS = 1000  # a phrase of six words, each with three tags, has fewer


@dataclass(frozen=True)
class Query:
    word: str  # as the run spells it
    id: int  # for what is no word of the vocabulary, the number after the last id
    patterns: list[tuple[int, ...]]  # none, if the corpus lacks one of its words

    @classmethod
    def of(cls, index: Index, word: int) -> "Query":
        """A word of the vocabulary, which may also be written as several."""
        runs = index.phrases[index.phrases[:, 0] == word].tolist()
        patterns = [(word,), *(tuple(run[2 : 2 + run[1]]) for run in runs)]
        return cls(index.vocabulary["word"][word] or "", word, patterns)

    @classmethod
    def typed(cls, index: Index, typed: str) -> "Query":
        """In a tagged corpus, a word stands for its commonest tag, and in a phrase for any."""
        if len(exact := (index.vocabulary["word"] == typed).arg_true()):
            return cls.of(index, exact[0])
        (word,) = typed_words([typed], index.tokenization)
        whole, *parts = (
            _ids(index, k) for k in typed_keys([word, *word.split()], index.tokenization)
        )
        patterns = []
        if len(parts) > 1:
            choices = [[p for id in ids for p in cls.of(index, id).patterns] for ids in parts]
            if math.prod(map(len, choices)) > _MOST_PATTERNS:
                raise LexshiftError(f"{typed!r} has too many readings. Give its words their tags.")
            patterns = [sum(choice, ()) for choice in itertools.product(*choices)]
        if whole:
            known = cls.of(index, whole[0])
            return cls(known.word, known.id, list(dict.fromkeys(known.patterns + patterns)))
        return cls(word or typed, len(index.vocabulary), patterns)


def _ids(index: Index, key: str) -> list[int]:
    """The word with this key, or else those that have it before their tag, commonest first."""
    keys = index.vocabulary["key"]
    ids = (keys == key).arg_true()
    if ids.is_empty() and (index.tokenization.unit or "").endswith("+pos"):
        ids = (keys.str.replace("_[^_]*$", "") == key).arg_true()
    counts = index.vocabulary["count"].gather(ids)
    return ids.gather(counts.cast(pl.Int64).arg_sort(descending=True)).to_list()
