"""Pieces of text -> words. Corpora, targets and gold lists all pass through here."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from lexshift.errors import LexshiftError
from lexshift.settings import Tokenization

_CORE = r"[\w--\p{Pc}]+"
_START = r"[\w--[\p{Pc}\p{M}\p{Cf}]]"  # What joins emoji is no word.
_WORD = rf"{_START}(?:{_CORE})?(?:(?:[-'·]|_+){_CORE})*"
_INVISIBLE = "[\u00ad\u200e\u200f\u2060\ufeff\u202a-\u202e]"
_ELISION = r"(?i)\b(\p{Latin}{1,6})'([aeiouyhàáâèéêìíîòóôùúûœ])"  # l'anno, qu'il, dell'uomo
_POSSESSIVE = r"(?i)(\p{Latin})'(s)\b"


def split_words(pieces: pl.DataFrame, settings: Tokenization) -> pl.DataFrame:
    """A row for each word in a frame of `form`, `pos` and `lemma`, in order.

    `piece` is the row that it came from, `word` its normal form, and `capital` says whether it
    was written with one.
    """
    unit = settings.unit or "token"
    form, lemma, pos = pl.col("form"), pl.col("lemma"), pl.col("pos")
    has_lemma = lemma.is_not_null() & ~lemma.is_in(["", "_", "<unknown>"])
    text = pl.when(has_lemma).then(lemma).otherwise(form) if "lemma" in unit else form
    text = text.str.strip_chars().str.replace_all(" ", "_", literal=True)
    word, written = pl.col("word"), pl.when(pos.is_null()).then("word").otherwise(form)
    lower = word.str.to_lowercase().str.replace_all("i\u0307", "i", literal=True)
    cased = word if settings.keep_case else lower
    words = (
        pieces.lazy()
        .with_row_index("piece")
        .with_columns(word=_tokens(text, settings))
        .explode("word", empty_as_null=False, keep_nulls=False)
        .select("piece", "pos", cased, capital=written.str.contains(r"^\p{Lu}"))
        .collect()
    )
    if isinstance(settings.normalize, Mapping):
        forms = word.replace(dict(settings.normalize)).str.split(" ")
        words = words.with_columns(forms).explode("word", empty_as_null=False)
    if settings.lemmatize:
        words = words.with_columns(_lemmas(words["word"], settings.lemmatize)).with_columns(cased)
    if unit.endswith("+pos"):
        tag = pos.fill_null("X").str.strip_chars().str.replace_all(r"\s", "_")
        words = words.with_columns(word + "_" + tag).with_columns(cased)
    return words.drop("pos")


def _lemmas(words: pl.Series, language: str) -> pl.Series:
    try:
        from simplemma import lemmatize
    except ImportError:
        raise LexshiftError(
            "--lemmatize needs simplemma. In lexshift's folder, run: pip install '.[lemmatize]'"
        ) from None
    try:
        return words.replace({w: lemmatize(w, language.lower()) for w in words.unique()})
    except ValueError:
        raise LexshiftError(
            f"simplemma has no language {language!r}. Give --lemmatize a code such as en, de or la."
        ) from None


def _tokens(text: pl.Expr, settings: Tokenization) -> pl.Expr:
    text = text.str.replace_all(_INVISIBLE, "")
    if settings.tokenizer == "whitespace":
        return text.str.normalize("NFKC").str.extract_all(r"\S+")
    text = text.str.replace_all(r"[\p{No}™]", " ")  # NFKC would glue a footnote mark to its word
    text = text.str.normalize("NFKC").str.replace_many(["’", "ʼ", "‐"], ["'", "'", "-"])
    text = text.str.replace_all(_ELISION, "$1 $2").str.replace_all(_POSSESSIVE, "$1 $2")
    return text.str.extract_all(_WORD)


def word_key(word: pl.Expr, settings: Tokenization) -> pl.Expr:
    """What the spellings of one word share: `co-operation` and `cooperation` are the same."""
    word = word.str.replace_all(" ", "_", literal=True)
    if settings.tokenizer == "whitespace":
        return word
    numeric = word.str.contains(r"\d")
    return pl.when(numeric).then(word).otherwise(word.str.replace_all("-", "", literal=True))


def typed_words(entries: Sequence[str], settings: Tokenization) -> list[str]:
    """Each entry that a user typed, as the corpus would hold it. A phrase keeps its spaces."""
    rows = [(row, part) for row, entry in enumerate(entries) for part in entry.split()]
    pieces = pl.DataFrame({"form": [part for _, part in rows]}, {"form": pl.String}).with_columns(
        pos=pl.lit(None, pl.String), lemma=pl.lit(None, pl.String)
    )
    words: list[list[str]] = [[] for _ in entries]
    for piece, word, _ in split_words(pieces, replace(settings, unit=None)).iter_rows():
        words[rows[piece][0]].append(word)
    joined = settings.normalize if isinstance(settings.normalize, Mapping) else {}
    return [joined.get(entry, entry) if " " in entry else entry for entry in map(" ".join, words)]


def typed_keys(entries: Sequence[str], settings: Tokenization) -> pl.Series:
    words = pl.DataFrame({"key": typed_words(entries, settings)}, {"key": pl.String})
    return words.select(word_key(pl.col("key"), settings)).to_series()
