"""Pieces of text -> words. Corpora, targets and gold lists all pass through here."""

from collections.abc import Sequence

import polars as pl

from lexshift.settings import Wording

_CORE = r"[\w--\p{Pc}]+"
_WORD = rf"{_CORE}(?:(?:[-'·]|_+){_CORE})*"
_INVISIBLE = "[\u00ad\u200e\u200f\u2060\ufeff\u202a-\u202e]"
_ELISION = r"(?i)\b(\p{Latin}{1,6})'([aeiouyhàáâèéêìíîòóôùúûœ])"  # l'anno, qu'il, dell'uomo
_POSSESSIVE = r"(?i)(\p{Latin})'(s)\b"


def split_words(pieces: pl.DataFrame, settings: Wording) -> pl.DataFrame:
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
    words = (
        pieces.lazy()
        .with_row_index("piece")
        .with_columns(word=_tokens(text, settings))
        .explode("word", empty_as_null=False, keep_nulls=False)
        .with_columns(capital=written.str.contains(r"^\p{Lu}"))
    )
    if unit.endswith("+pos"):
        word = word + "_" + pos.fill_null("X").str.strip_chars().str.replace_all(r"\s", "_")
    if not settings.keep_case:
        word = word.str.to_lowercase().str.replace_all("i\u0307", "i", literal=True)
    return words.select("piece", word.alias("word"), "capital").collect()


def _tokens(text: pl.Expr, settings: Wording) -> pl.Expr:
    text = text.str.replace_all(_INVISIBLE, "")
    if settings.tokenizer == "whitespace":
        return text.str.normalize("NFKC").str.extract_all(r"\S+")
    text = text.str.replace_all(r"[\p{No}™]", " ")  # NFKC would glue a footnote mark to its word
    text = text.str.normalize("NFKC").str.replace_many(["’", "ʼ", "‐"], ["'", "'", "-"])
    text = text.str.replace_all(_ELISION, "$1 $2").str.replace_all(_POSSESSIVE, "$1 $2")
    return text.str.extract_all(_WORD)


def word_key(word: pl.Expr, settings: Wording) -> pl.Expr:
    """What the spellings of one word share: `co-operation` and `cooperation` are the same."""
    if settings.tokenizer == "whitespace":
        return word
    numeric = word.str.contains(r"\d")
    return pl.when(numeric).then(word).otherwise(word.str.replace_all("-", "", literal=True))


def typed_words(entries: Sequence[str], settings: Wording) -> list[list[str]]:
    """The words of each entry that a user typed, as the corpus would hold them."""
    rows = [(row, part) for row, entry in enumerate(entries) for part in entry.split()]
    pieces = pl.DataFrame({"form": [part for _, part in rows]}, {"form": pl.String}).with_columns(
        pos=pl.lit(None, pl.String), lemma=pl.lit(None, pl.String)
    )
    plain = Wording(tokenizer=settings.tokenizer, keep_case=settings.keep_case)
    words: list[list[str]] = [[] for _ in entries]
    for piece, word, _ in split_words(pieces, plain).iter_rows():
        words[rows[piece][0]].append(word)
    return words
