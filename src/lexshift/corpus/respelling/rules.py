"""Which edits are regular on one side, such as f for s.

Any two sides of a corpus hold pairs like "careers" and "career" that differ by chance. So an edit
is believed by how many more pairs show it on one side than on the other, which serve as decoys.
"""

from collections import Counter

import numpy as np
import polars as pl

from lexshift.corpus.respelling.forms import Forms
from lexshift.corpus.respelling.pairs import ATTESTED, ELISION, GONE, SPACING, TELLS

RULE = ["old", "new", "side"]

_FEWEST_PAIRS = 5  # that tell of a rule
_DECOYS, _DECOYS_IF_PURE = 0.2, 0.1  # for each pair that shows the rule
# Of all the pairs that differ by the edit, the share that must tell of the rule. The rest are
# distinct words, which are many where the edit is an ending or a prefix.
_SHARE, _SHARE_IF_LONG = 0.05, 0.2
_MANY_PAIRS = 20  # So many speak for one letter read as another, whatever that share.
_USUAL_JOINT = 5  # words; fewer with two letters together may be names, cries or loans
NOISY = 30  # rules of one letter for another, from which any letter may have been misread

_old, _new, _side, _scale = (pl.col(name) for name in ("old", "new", "side", "scale"))
_here, _away, _standard_here = pl.col("here"), pl.col("away"), pl.col("standard_here")
_ONE_FOR_ONE = (_old.str.len_chars() == 1) & (_new.str.len_chars() == 1) & ~SPACING


def find_rules(pairs: pl.DataFrame) -> pl.DataFrame:
    """A row for each `RULE` that holds, and that so many pairs have `told` of.

    `rate` is the share of those words' uses that it changed. It is `pure` if so few other words
    differ by its edit that even a rare variant can be believed.
    """
    seen = pairs.group_by(RULE).agg(
        _scale.first(),
        told=TELLS.sum(),
        confined=pl.sum("confined"),
        all=(ATTESTED & (_here + _away >= 4)).sum(),
        changed=_here.filter(TELLS).sum(),
        spared=_standard_here.filter(TELLS).sum(),
        # Where u and v changed places, each direction would be the other's decoy.
        decoys=(TELLS & (_standard_here > 0)).sum(),
        rare_decoys=(pl.col("confined") & (_standard_here > 0)).sum(),
    )
    opposite = seen.select("old", "new", "decoys", "rare_decoys", side=1 - _side, others="all")
    rules = seen.drop("decoys", "rare_decoys").join(opposite, on=RULE, how="left").fill_null(0)
    told, decoys = pl.col("told"), pl.col("decoys") * _scale
    long = pl.max_horizontal(_old.str.len_chars(), _new.str.len_chars()) > 1
    share = pl.when(long).then(_SHARE_IF_LONG).otherwise(_SHARE)
    holds = (told >= _FEWEST_PAIRS) & (decoys <= _DECOYS * told)
    holds &= told >= share * (pl.col("all") + pl.col("others"))
    holds |= _ONE_FOR_ONE & (told >= _MANY_PAIRS) & (decoys <= _DECOYS_IF_PURE * told)
    return rules.filter(holds).select(
        *RULE,
        "told",
        "changed",
        rate=pl.col("changed") / (pl.col("changed") + pl.col("spared")),
        pure=pl.col("rare_decoys") * _scale + 1 <= _DECOYS_IF_PURE * pl.col("confined"),
    )


def with_reach(rules: pl.DataFrame, forms: Forms) -> pl.DataFrame:
    """Add `reach`: the share that a rule changed of all the words with its `old` letters.

    A scanner's rules reach as far as their rate. "-or for -our" reaches few of the words with a u.
    """
    words, tight = forms.table["word"], forms.parted.filter("tight")["run"].unique().to_numpy()
    single = forms.table["id"].is_not_null()

    def exposed(old: str, side: int) -> float:
        has = (
            tight if old == ELISION else (words.str.contains(old, literal=True) & single).arg_true()
        )
        return forms.counts[1 - side, has].sum() * forms.sizes[side] / forms.sizes[1 - side]

    uses = {key: exposed(*key) for key in set(rules.select("old", "side").rows())}
    each = pl.Series([uses[key] for key in rules.select("old", "side").rows()], dtype=pl.Float64)
    reach = pl.min_horizontal(pl.col("changed") / each, "rate")
    return rules.with_columns(reach=pl.when(_old == " ").then(0.0).otherwise(reach))


def with_noise(rules: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """Scanning at its worst turns any letter into any other, some too seldom to show it alone."""
    usual = rules.filter(_ONE_FOR_ONE).group_by("side").agg(pl.median("rate", "reach"), pl.len())
    usual = usual.filter(pl.col("len") >= NOISY).drop("len")
    more = pairs.filter(_ONE_FOR_ONE).select(RULE).unique().join(rules, on=RULE, how="anti")
    return pl.concat([rules, more.join(usual, on="side").with_columns(pure=False)], how="diagonal")


def one_way(rules: pl.DataFrame, pairs: pl.DataFrame, forms: Forms, usual: int) -> pl.DataFrame:
    """Of "f for s on this side" and "s for f on that", keep the one that leads to the standard.

    The standard is the form that both sides use. Failing that, it has the letters that one side
    has lost, and failing that the variants are on the `usual` side.
    """
    told = pairs.filter(TELLS, ~SPACING).join(rules.select(*RULE, "told"), on=RULE)
    told = told.sort("told", *RULE, "variant", "standard", descending=True)
    shown = told.partition_by(RULE, as_dict=True)
    contests = [
        (its, rival)
        for (old, new, side), its in shown.items()
        if side == 0 and (rival := shown.get((new, old, 1))) is not None
        if 2 * max(each.select(GONE.mean()).item() for each in (its, rival)) > 1
    ]
    if not contests:
        return rules
    joints = _joints(forms)
    sides = [_damaged_side(contest, joints) for contest in contests]
    usual = next((side for side in sides if side is not None), usual)
    losers = [
        contest[1 - (usual if side is None else side)].head(1).select(RULE)
        for contest, side in zip(contests, sides, strict=True)
    ]
    return rules.join(pl.concat(losers), on=RULE, how="anti")


def _damaged_side(contest: tuple[pl.DataFrame, pl.DataFrame], joints: Counter) -> int | None:
    """`contest` has, for each side, the pairs that make it the one with the variants."""
    shared = [its.select((~GONE & (_away == 0)).sum()).item() for its in contest]
    ahead = int(shared[1] > shared[0])
    if 2 * shared[ahead] > len(contest[ahead]):
        return ahead

    def survives(pairs: pl.DataFrame, fewest: int) -> float:
        """How often both sides still have the standard's letters beside those neighbours."""
        found = []
        for variant, standard, old in pairs.head(200).select("word", "standard_word", "old").rows():
            word = f"<{standard}>"
            at = next(n for n, letter in enumerate(f"<{variant}>") if letter != word[n])
            its = (word[n : n + 2] for n in range(at - 1, at + len(old)))
            found.append(all(joints[joint] >= fewest for joint in its))
        return float(np.mean(found))

    def by_letters(fewest: int) -> int | None:
        early, late = (survives(pairs, fewest) for pairs in contest)
        return int(late < early) if abs(early - late) >= 0.5 else None

    by_pairs = ahead if shared[ahead] >= _FEWEST_PAIRS + 3 * shared[1 - ahead] else None
    signs = by_letters(_USUAL_JOINT), by_pairs, by_letters(2)  # the surest first
    return next((side for side in signs if side is not None), None)


def _joints(forms: Forms) -> Counter:
    """How many of the words that both sides use alike have each two letters. <> are their ends."""
    rates = forms.counts / forms.sizes[:, None]
    steady = (forms.counts.min(axis=0) >= 5) & (rates.max(axis=0) <= 2 * rates.min(axis=0))
    words = forms.table.filter(steady, ~pl.col("name"), pl.col("id").is_not_null())["word"]
    return Counter(f"<{word}>"[n : n + 2] for word in words for n in range(len(word) + 1))
