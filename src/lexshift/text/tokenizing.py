"""Pieces of text -> words. Corpora, targets and gold lists all pass through here."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from lexshift.io.passages import ILLEGIBLE, PARTS
from lexshift.settings import Tokenization
from lexshift.text import marks
from lexshift.text.lemmatizing import lemmas

_CORE = r"[\w--\p{Pc}]+"
_START = r"[\w--[\p{Pc}\p{M}\p{Cf}]]"  # What joins emoji is no word.
_WORD = rf"{_START}(?:{_CORE})?(?:(?:[-'·״]|_+){_CORE})*"
_ELISION = r"(?i)\b(\p{Latin}{1,6})'([aeiouyhàáâèéêìíîòóôùúûœ])"  # l'anno, qu'il, dell'uomo
_POSSESSIVE = r"(?i)(\p{Latin})'(s)\b"
_HEBREW_ACRONYM = r'(\p{Hebrew})(?:["”]|\'\')(\p{Hebrew}\b)'  # דו"ח, as keyboards have it
# NFKC takes the Thai and Lao vowel AM apart, and no dictionary writes it so.
_SAME_SIGN = {
    "’": "'",
    "ʼ": "'",
    "׳": "'",
    "‐": "-",
    "⸗": "-",
    "ꝛ": "r",
    **{f"{old}\u0364": new for old, new in zip("aouAOU", "äöüÄÖÜ", strict=True)},  # in old print
    "\u0e4d\u0e32": "ำ",
    "\u0ecd\u0eb2": "ຳ",
}
_ADDRESS = (
    r"(?i)(?:[a-z]+://|\bwww\.|\bdoi:10\.)\S*|\]\([/#]\S*|[\w.+-]+@[\w-]+\.[\w.-]+"
    r"|[a-z0-9.-]+\.(?:(?:com|org|net|edu|gov)(?:\.[a-z]{2})?\b(?:/\S*)?|(?:ly|co|be|io|uk|de)/\S*)"
)
_HASHTAG = r"(?:^|[^\w&])(?:[#＃]\w*\p{L}\w*|@+\w+(?:[-.]\w+)*|/?[ru]/\w{3,}[\w-]*)+"
_UNREADABLE = rf"[\w{ILLEGIBLE}]*{ILLEGIBLE}[\w{ILLEGIBLE}]*"
_NO_LEMMA = ["", "_", "<unknown>", "@card@", "@ord@"]  # The last three are TreeTagger's.


def split_words(pieces: pl.DataFrame, settings: Tokenization) -> pl.DataFrame:
    """A row for each word in a frame of `form`, `pos` and `lemma`, in order.

    `piece` is the row that it came from, `word` its normal form, and `capital` says whether it
    was written with one. A text's pieces also have their `count`, and typed ones do not.
    """
    unit, typed = settings.unit or "token", "count" not in pieces
    form, lemma, pos, word = map(pl.col, ("form", "lemma", "pos", "word"))
    rows = pieces.lazy().with_row_index("piece")
    text = form
    if "lemma" in unit:
        rows = _parts_of_contractions(rows)
        lemma = lemma.str.replace(r"^\|?([^|]+)\|.*", "$1")  # A tagger in doubt gives several.
        text = pl.when(lemma.is_not_null() & ~lemma.is_in(_NO_LEMMA)).then(lemma).otherwise(form)
    text = text.str.strip_chars().str.replace_all(" ", "_", literal=True)
    if settings.tokenizer == "words":
        text = text.str.replace_all(f"{_ADDRESS}|{_UNREADABLE}", " ")
        if not (typed or settings.keep_hashtags):
            text = pl.when(pos.is_null()).then(text.str.replace_all(_HASHTAG, " ")).otherwise(text)
    written = pl.when(pos.is_null()).then("word").otherwise(form)
    words = (
        rows.with_columns(word=_tokens(text, settings))
        .explode("word", empty_as_null=False, keep_nulls=False)
        .select("piece", "pos", "word", capital=written.str.contains(r"^\p{Lu}"))
        .collect()
    )
    if settings.tokenizer == "words":
        words = words.with_columns(marks.without_vowel_marks(words["word"])).filter(word != "")
    words = words.with_columns(written=word)
    if not settings.keep_case:
        counts = None if typed else pieces["count"].gather(words["piece"])
        words = words.with_columns(marks.lower_case_in_context(words["word"], counts))
    if isinstance(settings.normalize, Mapping):
        forms = word.replace(dict(settings.normalize)).str.split(" ")
        words = words.with_columns(forms).explode("word", empty_as_null=False)
    if settings.lemmatize:
        found = lemmas(_with_their_capitals(words), settings.lemmatize, typed)
        words = words.with_columns(word=found if settings.keep_case else marks.lower_case(found))
    if unit.endswith("+pos"):
        tag = pos.fill_null("X").str.strip_chars().str.replace_all(r"\s", "_")
        words = words.with_columns(
            word + "_" + (tag if settings.keep_case else tag.str.to_lowercase())
        )
    return words.drop("pos", "written")


def _parts_of_contractions(pieces: pl.LazyFrame) -> pl.LazyFrame:
    """A row for each lemma and tag of a piece such as `della`, which has two."""
    lemma, pos = (pl.col(name).str.split(PARTS) for name in ("lemma", "pos"))
    several = (
        (lemma.list.len() > 1) & (lemma.list.len() == pos.list.len()) & (lemma.list.first() != "")
    )
    return pieces.with_columns(
        lemma=pl.when(several).then(lemma).otherwise(pl.concat_list("lemma")),
        pos=pl.when(several).then(pos).otherwise(pl.concat_list("pos")),
    ).explode("lemma", "pos", empty_as_null=False)


def _with_their_capitals(words: pl.DataFrame) -> pl.Series:
    """Each word as written or, if it has been respelled, with the capital that it had."""
    word, written = words["word"], words["written"]
    capitalised = word.str.head(1).str.to_uppercase() + word.str.slice(1)
    respelled = capitalised.zip_with(
        written.str.contains(r"^\p{Lu}") & ~word.str.starts_with("ı"), word
    )
    return written.zip_with(written.str.to_lowercase() == word, respelled)


def _tokens(text: pl.Expr, settings: Tokenization) -> pl.Expr:
    text = marks.without_invisible(text)
    if settings.tokenizer == "whitespace":
        return text.str.normalize("NFKC").str.extract_all(r"\S+")
    text = text.str.replace_all(r"[\p{No}™]", " ")  # NFKC would glue a footnote mark to its word
    text = text.str.normalize("NFKC").str.replace_many(_SAME_SIGN)
    text = text.str.replace_all(_ELISION, "$1 $2").str.replace_all(_POSSESSIVE, "$1 $2")
    return text.str.replace_all(_HEBREW_ACRONYM, "$1״$2").str.extract_all(_WORD)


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
