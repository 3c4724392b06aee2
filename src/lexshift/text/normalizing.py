"""The lists that shape a corpus's words, read from their files; and text that has no words yet."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import polars as pl

from lexshift.errors import LexshiftError
from lexshift.io.lists import read_entries, read_pairs
from lexshift.settings import Tokenization
from lexshift.text.tokenizing import typed_words

# Scripts without spaces, and a mean length that their words stay below.
_UNSPACED = {
    r"[\p{Han}\p{Hiragana}\p{Katakana}]": 3.2,
    r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]": 12,
}


def resolved(settings: Tokenization, targets: Sequence[str]) -> tuple[Tokenization, list[str]]:
    """The settings with each file replaced by what it says, and notes for the user."""
    plain = Tokenization(tokenizer=settings.tokenizer, keep_case=settings.keep_case)
    spellings: dict[str, str] = {}
    if settings.normalize is not None:
        olds, news = (
            typed_words(side, plain) for side in zip(*read_pairs(settings.normalize), strict=True)
        )
        for old, new in zip(olds, news, strict=True):
            if old and new and spellings.setdefault(old, new) != new:
                raise LexshiftError(
                    f"--normalize reads {old!r} as both {spellings[old]!r} and {new!r}. Keep one."
                )
    settings = replace(settings, normalize=spellings or None)
    listed = [] if settings.phrases is None else read_entries(settings.phrases)
    given, joining = ({p for p in typed_words(e, settings) if " " in p} for e in (listed, targets))
    if (phrases := sorted(given | joining)) and "pos" in (settings.unit or ""):
        raise LexshiftError(
            f"A phrase such as {phrases[0]!r} has no one tag. Use --unit token or lemma."
        )
    notes = []
    if added := sorted(joining - given):
        notes.append(
            "These targets are read as phrases, so their uses do not count for their parts: "
            f"{', '.join(added)}."
        )
    return replace(settings, phrases=phrases or None), notes


def check_segmented(shards: Iterable[pl.DataFrame], name: str) -> None:
    """Refuse a corpus whose `word`s are whole clauses."""
    word, count = pl.col("word"), pl.col("count")
    letters = count * word.str.len_chars()
    for words in shards:
        for script, longest in _UNSPACED.items():
            its = word.str.contains(script)
            written = letters.filter(its).sum()
            if words.select(
                (written > longest * count.filter(its).sum()) & (10 * written > letters.sum())
            ).item():
                raise LexshiftError(
                    f"{name} has text without spaces between its words. Segment it first, for "
                    "example with "
                    "jieba (Chinese), fugashi (Japanese) or PyThaiNLP (Thai), and join the words "
                    "with spaces."
                )
