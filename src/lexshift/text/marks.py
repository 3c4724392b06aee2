"""Marks and capitals that a writer may use or leave out, and that make no other word."""

import polars as pl

from lexshift.text.unspaced import UNSPACED

_JOINERS = r"[\u200c\u200d]"
# Format characters (soft hyphens, direction marks), variation selectors, the grapheme joiner.
_INVISIBLE = rf"[[\p{{Cf}}--{_JOINERS}]\p{{Variation_Selector}}\u034f]"
# Joiners are spelling in Persian and the Indic scripts, and there only inside a word.
_JOINED = r"[\w--[\p{Latin}\p{Greek}\p{Cyrillic}\p{Hebrew}\d\u200c\u200d]]"
# Arabic's short vowels, stretching and recitation marks, but not hamza or madda. Syriac's vowels.
_ARABIC = r"[\u0610-\u061a\u0640\u064b-\u0652\u0670\u06d6-\u06dc\u06df-\u06ed\u0730-\u074a]"
_POINT = r"[\p{Hebrew}&&\p{Mn}]"
# In Yiddish some points make other letters. The rest of its points are optional.
_YIDDISH_LETTER = r"א[\u05b7\u05b8]|[ײי]\u05b7|פ[\u05bc\u05bf]|ב\u05bf"
_YIDDISH_OPTIONAL = r"([וכת])\u05bc|(י)\u05b4|(ש)\u05c2"
# A third of Turkish and Azerbaijani words have a dotless ı. In other languages hardly any do.
_TURKIC_SHARE = 0.05


def without_invisible(text: pl.Expr) -> pl.Expr:
    """Where words have no spaces between them, a zero-width space stands for one."""
    text = text.str.replace_all(rf"\u200b+([{UNSPACED}])", " $1").str.replace_all(_INVISIBLE, "")
    return text.str.replace_all(rf"({_JOINED}{_JOINERS}+{_JOINED}+)|{_JOINERS}", "$1")


def without_vowel_marks(words: pl.Series) -> pl.Series:
    """Arabic, Syriac and Hebrew words as most texts write them, and Russian without its stress."""
    rows = words.str.contains(rf"{_ARABIC}|{_POINT}|\u0301").arg_true()
    if not len(rows):
        return words
    marked = words.gather(rows).str.replace_all(_ARABIC, "").str.normalize("NFC")
    marked = marked.str.replace_all(r"(\p{Cyrillic})\u0301", "$1")
    yiddish = marked.str.replace_all(_YIDDISH_OPTIONAL, "$1$2$3")
    hebrew = yiddish.str.replace_all(_YIDDISH_LETTER, "").str.contains(_POINT)
    return words.clone().scatter(rows, marked.str.replace_all(_POINT, "").zip_with(hebrew, yiddish))


def lower_case(words: pl.Series) -> pl.Series:
    return words.str.to_lowercase().str.replace_all("i\u0307", "i", literal=True)


def lower_case_in_context(words: pl.Series, counts: pl.Series | None) -> pl.Series:
    """Lower case, in which Turkish `I` is `ı`. `counts` are the words' uses, if they are a text's.

    A text shows which of the two a word has by how it writes it in small letters, and failing
    that by its language. A typed word shows it by its other letters.
    """
    lower = lower_case(words)
    rows = words.str.contains("I", literal=True).arg_true()
    capital = words.gather(rows)
    dotted, dotless = lower.gather(rows), lower_case(capital.str.replace_all("I", "ı"))
    if counts is None:
        turkish = capital.str.contains("[ıİğĞ]|^[^i]*[şŞ][^i]*$")
    elif not (marked := counts.filter(words.str.contains("ı", literal=True)).sum()):
        return lower
    else:
        small = pl.DataFrame({"word": lower, "uses": counts}).filter(~words.str.contains("I"))
        small = small.group_by("word").sum()
        with_dot, without = (
            each.replace_strict(small["word"], small["uses"], default=0, return_dtype=pl.Int64)
            for each in (dotted, dotless)
        )
        turkic = marked > _TURKIC_SHARE * int(counts.sum())
        turkish = (without > with_dot) | ((without == with_dot) & turkic)
    return lower.scatter(rows, dotless.zip_with(turkish, dotted)) if len(rows) else lower
