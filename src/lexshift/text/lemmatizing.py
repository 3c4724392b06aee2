"""Lemmas for a corpus that has none, from simplemma."""

import polars as pl

from lexshift.errors import LexshiftError

_CAPITALISE_NOUNS = ("de", "lb")  # German and Luxembourgish


def lemmas(words: pl.Series, language: str, typed: bool) -> pl.Series:
    """The lemma of each word as it is written: `Macht` is a noun, and `macht` is `machen`.

    People type a word in small letters, and a run lists it so. If it is `typed` and is a noun's
    lemma, it is therefore that noun.
    """
    try:
        from simplemma import is_known, lemmatize
    except ImportError:
        raise LexshiftError(
            "--lemmatize needs simplemma. In lexshift's folder, run: pip install '.[lemmatize]'"
        ) from None
    code = language.lower()
    nouns = code in _CAPITALISE_NOUNS

    def lemma(word: str) -> str:
        capitalised = word.capitalize()
        if nouns and (typed or word.isupper()) and is_known(capitalised, code):
            found = lemmatize(capitalised, code)
            if found[0].isupper():
                return found
        return lemmatize(word, code)

    try:
        return words.replace({word: lemma(word) for word in words.unique()})
    except ValueError:
        raise LexshiftError(
            f"simplemma has no language {language!r}. Give --lemmatize a code such as en, de or la."
        ) from None
