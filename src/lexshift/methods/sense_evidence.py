"""From each word's best case for a lost and a gained sense, to discoveries and table columns."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import ndtr, ndtri

from lexshift.methods.verdicts import BEYOND_SENSES, Rules
from lexshift.senses.rules import RULE_SCHEMA
from lexshift.senses.thresholds import OWN_EVIDENCE
from lexshift.stats.frequency_norms import NEIGHBOURS, standing, usual
from lexshift.stats.multiple_testing import wary_q_values

_FULL_POWER = 500  # uses; a rarer word can show only a large sense, so its test weighs less
# Of strength, which is 0 for most words too rare to show any. Beyond so many uses it falls with
# their root, as the noise of a share does.
_LEAST_DEVIATION, _RARE = 0.05, 200
# On planted senses, the share at which half are found is this times z² / (uses × separation²),
# to the power below.
_POWER_SCALE, _POWER_LAW = 1.0, 0.6
_NEAR = 0.2  # distance; a doubtful group that is nearer to the other uses does not deny `stable`
# A sense is not a word's own if neighbours that changed have this share of its rule's squared
# weights: ones that moved with such a drift, or that are so many times as common on its side.
_BORROWED, _FAR_MOVED, _FOLD = 0.4, 3.5, 2
_CAUSING = 0.25  # of a neighbour's uses; a larger sense may be the very cause of that one's change
_LOST = 0.6  # a lost sense's weight in time; older text is damaged more, and has more false ones
_LINEAR = 2  # a novelty's z-score grows as a logarithm beyond this, so that it cannot lead alone
_BY_NOVELTY = 0.4  # its weight in `sense_z`: a new sense has new contexts, and a fashion has not
_SHOWN = ("phrase", "share_old", "share_new", "low", "high")


class SenseEvidence(NamedTuple):
    words: pl.DataFrame  # a row for each word, in order, with the `sense` columns of the table
    discoveries: pl.DataFrame  # the senses beyond chance, as a run keeps them
    detectable: np.ndarray  # for each word, the share that a new sense would have needed


def weigh_senses(
    found: pl.DataFrame,
    table: pl.DataFrame,
    frequency: np.ndarray,
    family: np.ndarray,
    peers: np.ndarray,
    rules: Rules,
    nearest: int = NEIGHBOURS,
    tokens: np.ndarray | None = None,
) -> SenseEvidence:
    """`found` has an `id` and `gain_and_loss.SCHEMA`. `table` has the first test's columns.

    The arrays have an item for each of its rows. `peers` say what is usual. False discoveries are
    controlled over the words of `family` that did not move as a whole, nor borrow a neighbour's
    change: those are sure discoveries, and would buy room for false ones among the rest. `tokens`
    are the rows' token ids, where their `id` is not that.
    """
    words = table.select(pl.col("id").cast(pl.Int32), moved=rules.moved(), family=pl.Series(family))
    found = found.join(words, on="id", maintain_order="left").fill_nan(0)
    found = found.filter(pl.col("moved") | ~pl.col("main"))
    far = table.select(rules.moved() & (pl.col("drift_z") > _FAR_MOVED)).to_series().to_numpy()
    borrowed = _beside(found, (table["id"].to_numpy() if tokens is None else tokens)[far])
    borrowed &= ~found["moved"]
    found = found.with_columns(
        pl.when(borrowed).then(0).otherwise("own_evidence").alias("own_evidence"),
        member=pl.col("family") & ~pl.col("moved") & ~borrowed,
    )
    described, member = found["cut"].is_not_null().to_numpy(), found["member"].to_numpy()
    p = np.where(described, ndtr(-found["evidence"].to_numpy()), np.inf)
    weights = np.minimum(found["uses"].to_numpy(), _FULL_POWER)
    found = found.with_columns(q_value=wary_q_values(p, member, weights)).with_columns(
        discovered=pl.col("q_value") < rules.false_discoveries
    )
    gained = pl.col("trend") == "gained"
    found = found.with_columns(
        pl.col("strength", "prominence") * pl.when(gained | rules.groups).then(1).otherwise(_LOST)
    )
    totals = (
        found.filter(~pl.col("main"))
        .group_by("id")
        .agg(
            pl.sum("strength"),
            pl.max("evidence"),
            pl.col("uses", "separation").filter(gained).first(),
            novelty=pl.col("novelty").filter(gained).first(),
            earlier_novelty=pl.col("novelty").filter(~gained).first(),
            sense_bound=pl.col("high").filter(pl.col("distance") > _NEAR).max(),
        )
    )
    found = (
        found.sort("discovered", "main").unique(["id", "trend"], keep="last").sort("id", "trend")
    )
    own = pl.col("discovered") & (pl.col("own_evidence") > OWN_EVIDENCE)
    merit = pl.when("discovered").then("prominence").otherwise(-pl.col("q_value"))
    leading = (
        found.sort(own, merit, "trend")
        .unique("id", keep="last")
        .select(
            "id",
            pl.when("discovered").then("trend").alias("sense"),
            *(pl.when("discovered").then(name).alias(f"sense_{name}") for name in (*_SHOWN, "cut")),
            sense_q_value="q_value",
            sense_own_z="own_evidence",
        )
    )
    words = words.join(totals, on="id", how="left", maintain_order="left")
    words = words.join(leading, on="id", how="left", maintain_order="left")

    strength = words["strength"].to_numpy()
    centre, deviation = usual(strength, frequency, peers, nearest)
    uses, separation = (words[name].to_numpy() for name in ("uses", "separation"))
    deviation = np.maximum(deviation, _LEAST_DEVIATION * np.sqrt(_RARE / uses.clip(_RARE)))
    # In time, it is later uses unlike the earlier that tell of a change. Groups have no order.
    sides = ("novelty", "earlier_novelty") if rules.groups else ("novelty",)
    novel = [standing(words[name].to_numpy(), frequency, peers, nearest) for name in sides]
    novelty = _LINEAR * np.arcsinh(np.max(novel, axis=0) / _LINEAR)
    words = words.with_columns(
        sense_z=(strength - centre) / deviation + _BY_NOVELTY * novelty, novelty_z=novelty
    ).fill_nan(None)

    discoveries = found.filter("discovered")
    made = len(discoveries.filter("member"))
    level = rules.false_discoveries * (made + 0.1) / max(member.sum(), 1)
    weight = np.minimum(uses, _FULL_POWER) / (weights[member].mean() if member.any() else 1)
    needed = -ndtri(np.minimum(level * weight, rules.false_discoveries))
    significant = (_POWER_SCALE * needed**2 / uses / separation.clip(0.1) ** 2) ** _POWER_LAW
    # However distinct, it needs so many uses that they seldom all fall on one side by chance.
    significant = np.maximum(significant, -np.log2(ndtr(-needed)) / uses)
    # An unrelated sense lies at a distance of about 1, so its strength is the root of its share.
    # It also brings about one deviation of novelty.
    outstanding = (centre + (BEYOND_SENSES - _BY_NOVELTY) * deviation) ** 2
    return SenseEvidence(
        words.select(
            *leading.columns[1:], "sense_z", "novelty_z", "sense_bound", sense_evidence="evidence"
        ),
        discoveries.select("id", "trend", "cut", *_SHOWN, "q_value", *RULE_SCHEMA),
        np.nan_to_num(np.maximum(significant, outstanding), nan=1),
    )


def _beside(found: pl.DataFrame, moved: np.ndarray) -> pl.Series:
    """Marks the senses that rest on neighbours which `moved` or spread. The change is theirs."""
    square, each = pl.col("weights").clip(0) ** 2, ("neighbours", "weights", "^neighbour_.*$")
    changed = (pl.col("neighbours") // 2).is_in(moved.tolist())
    changed |= pl.col("neighbour_growth") > np.log(_FOLD)
    theirs = square.filter(changed & (pl.col("neighbour_part") < _CAUSING))
    rules = found.select(each).with_row_index().explode(each)
    marked = rules.group_by("index").agg(marked=theirs.sum() > _BORROWED * square.sum())
    return pl.Series(np.isin(np.arange(len(found)), marked.filter("marked")["index"]))
