"""Putting spaces between the words of Chinese, Japanese, Thai, Lao, Khmer and Burmese, with ICU."""

from functools import cache
from importlib.metadata import version
from importlib.util import find_spec

import numpy as np
import polars as pl

from lexshift.errors import LexshiftError

# Scripts without spaces, and a mean length that their words stay below. Text in shorter runs
# has been segmented already, and is left as it is.
_LONGEST_WORDS = {
    r"\p{Han}\p{Hiragana}\p{Katakana}ー": 3.2,
    r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}": 12,
}
UNSPACED = "".join(_LONGEST_WORDS)  # for a character class
_WIDE = r"[\u3040-\u9fff]"  # kana and Han
_LEAST_SHARE = 0.1  # of the characters; with fewer, a text only quotes such a script
_SAMPLE = 5000  # characters that show how a text is written
_CUT = "\x1f"  # a control character, which would count as a space anyway
_CHARACTERS = 0x32400  # Unicode has no Han above this


@cache
def segmenter_version() -> str | None:
    return version("icu4py") if find_spec("icu4py") else None


def with_spaces(texts: pl.Series) -> pl.Series:
    rows = (texts.str.len_bytes() > texts.str.len_chars()).arg_true()  # ASCII is quick to rule out.
    rows = rows.filter(texts.gather(rows).str.contains(f"[{UNSPACED}]"))
    samples = texts.gather(rows).str.head(_SAMPLE)
    unspaced = np.zeros(len(rows), bool)
    for script, longest in _LONGEST_WORDS.items():
        pieces = samples.str.count_matches(rf"[{script}]\S*").to_numpy()
        letters = samples.str.replace_all(f"[^{script}]+", "").str.len_chars().to_numpy()
        # Among segmented texts, a short one may have long words by chance.
        limit = longest if letters.sum() > longest * pieces.sum() else 4 * longest
        written = letters > _LEAST_SHARE * samples.str.len_chars().to_numpy()
        unspaced |= written & (letters > limit * pieces)
    if not len(rows := rows.filter(unspaced)):
        return texts
    if segmenter_version():
        return texts.clone().scatter(rows, _segmented(texts.gather(rows)))
    sizes = texts.str.len_bytes().to_numpy()
    if sizes[rows].sum() > _LEAST_SHARE * sizes.sum():
        raise LexshiftError(
            "The corpus has text without spaces between its words, as in Chinese, Japanese or "
            "Thai. To have it segmented, run this in lexshift's folder: pip install '.[segment]'"
        )
    return texts


def _segmented(texts: pl.Series) -> pl.Series:
    """ICU also cuts `co-op` and addresses. Only the cuts beside an unspaced script are kept."""
    from icu4py.breakers import WordBreaker

    texts = _unwrapped(texts.str.replace_all("[\0\x1f\u200b]", " "))
    cut = _CUT.join(WordBreaker(texts.str.join("\0").item(), "en"))
    text = np.frombuffer(cut.encode("utf-32-le"), np.uint32).copy()
    cuts = np.flatnonzero(text == ord(_CUT))
    before, after = (np.minimum(text[cuts + step], _CHARACTERS - 1) for step in (-1, 1))
    wide = _among(rf"{UNSPACED}\u3001-\u303f\uff01-\uff20“”")
    starts, clings = _among(r"\w\p{Ps}\p{Pi}"), _among(r"\s\x00\p{Ps}\p{Pi}")
    text[cuts[(wide[before] | wide[after]) & starts[after] & ~clings[before]]] = ord(" ")
    return pl.Series(text[text != ord(_CUT)].tobytes().decode("utf-32-le").split("\0"))


def _unwrapped(texts: pl.Series) -> pl.Series:
    """Where lines are cut at a margin, they end in the middle of words more often than at stops."""
    inside = texts.str.count_matches(f"{_WIDE}\n{_WIDE}")
    wrapped = (inside > texts.str.count_matches("。\n")) & texts.str.contains("。[^\n]")
    rows = wrapped.arg_true()
    joined = texts.gather(rows).str.replace_all(f"({_WIDE})\n({_WIDE})", "$1$2")
    return texts.scatter(rows, joined) if len(rows) else texts


@cache
def _among(characters: str) -> np.ndarray:
    """For each code point, whether it is in a character class."""
    every = np.arange(_CHARACTERS, dtype="<u4").tobytes().decode("utf-32-le", "replace")
    return pl.Series(list(every)).str.contains(f"[{characters}]").to_numpy()
