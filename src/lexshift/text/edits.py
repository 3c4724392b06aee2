"""Words that are one small edit apart, in any alphabet.

A frame of pairs has the numbers of a `variant` and a `standard` form, and the edit that leads from
the standard to the variant: `old` letters give way to `new` ones.
"""

from collections.abc import Container, Mapping, Sequence

import numpy as np
import polars as pl

# The lengths that `old` and `new` may have, and the letters that must remain beside them. Longer
# edits of shorter words would pair almost any two.
_EDITS = {(1, 1): 1, (1, 0): 2, (2, 1): 2, (2, 0): 4, (2, 2): 2}
# Real corpora of up to 30M words have under two million. Codes and invented words can have hundreds
# for each word, and a million take a second.
_MOST_PAIRS = 5_000_000


def close_pairs(words: pl.Series, uses: np.ndarray) -> pl.DataFrame:
    """Every pair with a letter changed, added or dropped, two for one, or two exchanged.

    Where those would be too many, the words with the fewest `uses` are left out.
    """
    forms = words.to_frame("word").with_row_index("form").drop_nulls()
    gapped = {size: _gapped(forms, size) for size in (0, 1, 2)}
    while _count_pairs(gapped) > _MOST_PAIRS:
        forms = forms[np.argsort(-uses[forms["form"]], kind="stable")[: len(forms) // 2]]
        gapped = {size: _gapped(forms, size) for size in gapped}
    found = []
    for (long, short), rest in _EDITS.items():
        these = gapped[long].filter(pl.col("rest") >= rest)
        those = gapped[short].select("frame", variant="form", new="letters")
        old, new = pl.col("letters"), pl.col("new")
        if long == short == 2:
            pairs = these.join(those, left_on=["frame", old.str.reverse()], right_on=["frame", new])
        else:
            pairs = these.join(those, on="frame")
        if short:  # Otherwise a shorter edit describes the pair.
            pairs = pairs.filter(~old.str.starts_with(new), ~old.str.ends_with(new))
        pairs = pairs.select("variant", standard="form", old=old, new=new)
        found += [pairs] if long == short else [pairs, reversed_pairs(pairs)]
    pairs = pl.concat(found).sort("variant", "standard", "old", "new")
    return pairs.unique(["variant", "standard"], keep="first", maintain_order=True)


def _count_pairs(gapped: Mapping[int, pl.DataFrame]) -> int:
    """About as many as `close_pairs` would have to look at. Exchanged letters add few."""
    sizes = {size: frames.group_by("frame").len() for size, frames in gapped.items()}
    shared = (sizes[a].join(sizes[b], on="frame") for a, b in _EDITS if b < 2)
    return int(sum((each["len"].cast(pl.Int64) * each["len_right"]).sum() for each in shared))


def _gapped(forms: pl.DataFrame, size: int) -> pl.DataFrame:
    """Each way to take `size` `letters` out of each word. `frame` stands for what is left."""
    word, at = pl.col("word"), pl.col("at")
    length = word.str.len_chars().cast(pl.Int32)
    return (
        forms.with_columns(at=pl.int_ranges(length - size + 1, dtype=pl.Int32))
        .explode("at", empty_as_null=False)
        .select(
            "form",
            frame=pl.concat_str(
                word.str.head(at), word.str.slice(at + size), separator="\t"
            ).hash(),
            letters=word.str.slice(at, size),
            rest=length - size,
        )
    )


def accented_pairs(words: pl.Series) -> pl.DataFrame:
    """Pairs that differ in nothing but their accents, however many. They have no `old` or `new`."""
    word, other = pl.col("word"), pl.col("word_right")
    forms = words.to_frame("word").with_row_index("form")
    forms = forms.with_columns(bare=word.str.normalize("NFD").str.replace_all(r"\p{Mn}", ""))
    pairs = forms.join(forms, on="bare", maintain_order="left_right").filter(word != other)
    return pairs.select(variant="form", standard="form_right")


def reversed_pairs(pairs: pl.DataFrame) -> pl.DataFrame:
    swapped = {"variant": "standard", "standard": "variant", "old": "new", "new": "old"}
    return pairs.rename(swapped).select(pairs.columns)


def halves(words: pl.Series) -> pl.DataFrame:
    """Each way to write a word as two of `words`: `form`, `first`, `second`, and the `mark` lost.

    A word with a hyphen or an apostrophe parts only there.
    """
    forms = words.to_frame("word").with_row_index("form").drop_nulls()
    word, at = pl.col("word"), pl.col("at")
    marked = word.str.contains("[-']").cast(pl.Int32)
    parts = (
        forms.with_columns(at=pl.int_ranges(1, word.str.len_chars(), dtype=pl.Int32))
        .explode("at", empty_as_null=False)
        .select(
            "form",
            a=word.str.head(at),
            mark=word.str.slice(at, marked),
            b=word.str.slice(at + marked),
        )
        .filter(pl.col("mark").is_in(["", "-", "'"]))
    )
    for part, name in (("a", "first"), ("b", "second")):
        parts = parts.join(forms.rename({"word": part, "form": name}), on=part)
    return parts.select("form", "first", "second", "mark").sort("first", "second", "form")


def readings(
    word: str, rules: Mapping[str, Sequence[tuple[str, float]]], starts: Container[str]
) -> dict[str, float]:
    """What `word` may stand for, and how likely each is to be written so.

    `rules` has, for letters as written, the letters that they may stand for and at what rate.
    A reading is given up as soon as it is not among the `starts` of known words.
    """
    ways: list[dict[str, float]] = [{"": 1.0}, *({} for _ in word)]  # for each length of `word`
    for at, letter in enumerate(word):
        steps = [(1, letter, 1.0)]
        for written in {letter, word[at : at + 2]}:
            steps += [(len(written), old, rate) for old, rate in rules.get(written, ())]
        for start, chance in ways[at].items():
            for size, old, rate in steps:
                if (longer := start + old) in starts:
                    ways[at + size][longer] = max(chance * rate, ways[at + size].get(longer, 0))
    return ways[-1]
