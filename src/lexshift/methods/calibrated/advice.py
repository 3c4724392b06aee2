"""What a calibrated run could have detected, and what its reader should know."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from lexshift.corpus.subcorpus import Subcorpus
from lexshift.methods.calibrated.sense_jobs import sense_quota
from lexshift.methods.verdicts import Rules
from lexshift.notes import Headline, some
from lexshift.settings import Design, Options

# A name, the text, that without repeats, and the part that was trained on.
Period = tuple[str, Subcorpus, Subcorpus, Subcorpus]
_BANDS = (20, 100, 500, 2000)  # uses in the thinner period, from the least that is listed
FEW_GROUPS = 10  # on each side; with fewer, the rarest deal hardly survives a correction


def advise(
    options: Options,
    periods: Sequence[Period],
    table: pl.DataFrame,
    wanted: np.ndarray,
) -> tuple[dict, list[str]]:
    """`table` has every measured word."""
    groups, bands = bool(options[Design].by), []
    for low in _BANDS:
        words = table.filter(pl.col("uses").is_between(low, 2 * low))
        if (share := words.select(pl.median("detectable_share")).item()) is not None:
            bands.append({"uses": low, "share": share})
    notes = [Rules.of(options).note()]
    if bands:
        sense = "sense of one group" if groups else "new sense"
        sizes = ", ".join(
            (f"{band['share']:.0%}" if band["share"] < 1 else "more than all")
            + f" at {band['uses']} uses"
            for band in bands
        )
        notes.append(
            f"To be detected, a {sense} needed about this share of a word's uses: {sizes}."
        )
    if 2 * (table.filter(wanted)["verdict"] == "unclear").sum() > wanted.sum():
        notes.append(
            "`unclear`: the word differs no more than is usual, or has too few uses to tell. More "
            "documents or lemmatised text would narrow the intervals."
        )
    return {"detectable": bands, "sense_uses": sense_quota(len(periods))}, notes + period_notes(
        periods
    )


def period_notes(periods: Sequence[Period]) -> list[str]:
    notes: list[str] = []
    counts = {name: whole.group_count for name, whole, *_ in periods}
    if few := [f"{name} ({count})" for name, count in counts.items() if count < FEW_GROUPS]:
        notes.append(
            Headline(
                "There are too few independent documents or groups to tell a difference from their "
                f"quirks: {some(few)}. It takes about {FEW_GROUPS}. Add more, or cut up any "
                "document that holds many texts."
            )
        )
    for name, _, unique, trained in periods:
        if trained.words < unique.words:
            notes.append(
                f"The models ({name}) were trained on a sample of {trained.words:,} words."
            )
    if any(whole.in_blocks for _, whole, *_ in periods):
        notes.append(
            "The text has no document boundaries, so blocks of it stand in for documents. If one "
            "author or work is spread over several blocks, as in shuffled sentences, its habits "
            "count as independent evidence, and q-values and intervals are too small."
        )
    return notes
