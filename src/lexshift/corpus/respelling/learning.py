"""Two sides of a corpus -> the spellings to read as one word, and the words that collide."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexshift.corpus.respelling.choosing import (
    HABIT,
    STRONG_RULE,
    collisions_among,
    follows_rule,
    on_the_rules_side,
    variants_among,
)
from lexshift.corpus.respelling.evident import after_elisions, misread_numbers
from lexshift.corpus.respelling.forms import Forms
from lexshift.corpus.respelling.pairs import GONE, SPACING, TELLS, edited_pairs, weighed, with_fits
from lexshift.corpus.respelling.punctuation import repunctuated
from lexshift.corpus.respelling.rules import RULE, find_rules, one_way, with_noise, with_reach
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.text.edits import readings

_ROUNDS = 8  # Each takes the rules with a third of the best one's pairs, so these reach the least.
_COMMON_RULE = 0.015  # a reach at which one word often shows a rule twice
_COMMON_WORD = 10  # uses; a rarer word hides too few of another's to matter
# What a rule shares with its mirror image on the other side.
_EITHER_WAY = [
    pl.when(side=0).then(a).otherwise(b).alias(a) for a, b in (("old", "new"), ("new", "old"))
]


@dataclass
class Respelling:
    # `word`, `standard_word`, the `side` that has the variant, its uses `here`, and whether it
    # `prevails` there. The commonest come first.
    variants: pl.DataFrame
    # `standard_word` is often written as `word` on `side`, and both are words. With `both`, the
    # standard lost many of its uses that way. With `seldom`, they are few of the other's uses.
    # Two words are `misleading` if that changes the contexts of the words beside them.
    collisions: pl.DataFrame
    rules: list[dict]  # `old`, `new`, `side`, the number of `words`, and the commonest pair
    repunctuated: list[str]  # words that differ only in where their sentences end


def learn_respelling(sides: Sequence[Subcorpus], runs: bool = True) -> Respelling:
    """Without `runs`, no word is joined to another or parted."""
    forms = Forms(sides)
    close = with_fits(weighed(edited_pairs(forms).filter(pl.lit(runs) | ~SPACING), forms), forms)
    pairs = _with_rules(close, forms)
    variants = variants_among(pairs)
    ruled = variants.drop_nulls(["rate", "old"]).group_by(RULE)
    rules = ruled.agg(pl.first("word", "standard_word"), words=pl.len())
    prevails = pl.col("here") > pl.col("standard_here")
    listed = variants.select("word", "standard_word", "side", "here", prevails=prevails)
    more = misread_numbers(listed, forms), after_elisions(listed, forms).filter(pl.lit(runs))
    return Respelling(
        pl.concat([listed, *more]).sort("here", descending=True, maintain_order=True),
        collisions_among(
            pl.concat([pairs, on_the_rules_side(close, pairs)], how="diagonal"), variants
        ),
        rules.sort("words", *RULE, descending=True).to_dicts(),
        repunctuated(forms),
    )


def _with_rules(pairs: pl.DataFrame, forms: Forms) -> pl.DataFrame:
    """The pairs that may matter, with their rules' figures.

    The strongest rules are found first, and their words set aside. Otherwise "fpie", which stands
    for "spie", would speak for a rule that puts an f before "pie".
    """
    rules, ruled, waiting = with_reach(find_rules(pairs), forms).clear(), [], pairs
    for _ in range(_ROUNDS):
        found = find_rules(waiting).join(rules, on=RULE, how="anti")
        best = pl.max("told").over(*_EITHER_WAY)
        found = found.filter(3 * best >= pl.max("told"))
        # Where nothing else tells, the variants are on the first rule's side, or the earlier.
        found = one_way(found, waiting, forms, rules["side"][0] if len(rules) else 0)
        if found.is_empty():
            break
        found, strong = with_reach(found, forms), pl.col("reach") >= STRONG_RULE
        found = found.filter(strong | ~strong.any()).sort("told", *RULE, descending=True)
        rules = pl.concat([rules, found])
        ruled.append(pairs.join(found.drop("told", "changed"), on=RULE))
        if (found["reach"] >= _COMMON_RULE).any():
            more = _edited_twice(pl.concat(ruled, how="diagonal"), rules, forms)
            ruled.append(with_fits(more, forms))
        explained = pl.concat(ruled, how="diagonal").filter(follows_rule())
        standards = explained.filter(GONE, ~SPACING.fill_null(False))["standard"]
        pairs = pairs.filter(~pl.col("variant").is_in(standards.implode()))
        aside = pl.concat([explained["variant"], explained.filter(GONE)["standard"]])
        waiting = waiting.filter(~pl.col("variant").is_in(aside.implode()))
        waiting = waiting.filter(~_accounted_for(found))
    faint = with_noise(rules, pairs).join(rules, on=RULE, how="anti").drop("told", "changed")
    faint = pl.concat([faint, _mirrored(rules)], how="diagonal").unique(RULE, keep="first")
    others = pairs.join(rules, on=RULE, how="anti").join(faint, on=RULE, how="left")
    others = others.filter(pl.col("rate").is_not_null() | pl.col("telling"))
    return pl.concat([others, *ruled], how="diagonal")


def _mirrored(rules: pl.DataFrame) -> pl.DataFrame:
    """A speller's rule may be read either way: "harbour" is the variant if both have "harbor"."""
    spellers = rules.filter(pl.col("rate") > HABIT, pl.col("reach") < STRONG_RULE, ~SPACING)
    return spellers.select(
        "rate", "reach", "pure", old="new", new="old", side=1 - pl.col("side"), mirrored=True
    ).join(rules, on=RULE, how="anti")


def _accounted_for(rules: pl.DataFrame) -> pl.Expr:
    """Pairs that only reflect these rules: mirror images, and words that a strong rule confines."""
    found = [pl.lit(False)]
    for old, new, side, reach in rules.filter(~SPACING).select(*RULE, "reach").rows():
        there, here = pl.col("side") != side, pl.col("side") == side
        found.append(there & (pl.col("old") == new) & (pl.col("new") == old))
        if reach >= STRONG_RULE and old and new:
            longer = pl.col("new").str.len_chars() != pl.col("old").str.len_chars()
            found.append(there & pl.col("word").str.contains(old, literal=True))
            found.append(here & longer & pl.col("new").str.contains(new, literal=True))
    return pl.any_horizontal(found)


def _edited_twice(ruled: pl.DataFrame, rules: pl.DataFrame, forms: Forms) -> pl.DataFrame:
    """New pairs that take several of the common rules, or one several times: fuccefs, success."""
    words, found = forms.table["key"].to_list(), []
    common_word = pl.col("here") >= _COMMON_WORD
    common = rules.filter(pl.col("reach") >= _COMMON_RULE, ~SPACING, pl.col("new") != "")
    for (side,), its in common.sort(RULE).group_by("side", maintain_order=True):
        edits = defaultdict(list)
        for old, new, rate in its.select("old", "new", "rate").rows():
            edits[new].append((old, rate))
        here, away = forms.counts[side], forms.counts[1 - side]
        known = {words[form]: form for form in np.flatnonzero(away >= 2).tolist() if words[form]}
        starts = {word[:end] for word in known for end in range(1, len(word) + 1)}
        lone = (here >= 2) & (here / forms.sizes[side] > 4 * away / forms.sizes[1 - side])
        lone |= (here >= _COMMON_WORD) & (its["reach"] >= STRONG_RULE).any()  # It may collide.
        lone &= forms.table["id"].is_not_null().to_numpy()
        lone[ruled.filter(TELLS, side=side)["variant"].to_numpy()] = False
        lone[ruled.filter(follows_rule(), ~common_word, side=side)["variant"].to_numpy()] = False
        pure = bool(2 * its["pure"].sum() >= len(its))
        found += [
            (form, known[reading], side, rate, pure)
            for form in np.flatnonzero(lone).tolist()
            for reading, rate in readings(words[form], edits, starts).items()
            if known.get(reading, form) != form
        ]
    schema = {"variant": pl.UInt32, "standard": pl.UInt32, "its_side": pl.Int8}
    more = pl.DataFrame(found, schema | {"rate": pl.Float64, "pure": pl.Boolean}, orient="row")
    more = more.join(ruled, on=["variant", "standard"], how="anti").with_columns(reach="rate")
    return weighed(more, forms).filter(side=pl.col("its_side")).drop("its_side")
