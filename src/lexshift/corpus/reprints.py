"""What a run says about reused text: how much there is, and its largest families."""

from collections.abc import Sequence
from textwrap import shorten

import numpy as np

from lexshift.corpus.design.periods import Periods
from lexshift.corpus.reuse_job import find_reuse
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.execution.runner import Runner
from lexshift.schema import Family, Reuse

_FAMILIES, _NOTED = 10, 3  # of each period in run.json, and of all in a note
_NOTABLE = 0.01  # of a period's words; stock phrases alone come to less
_SHORTEST = 4  # words; a paragraph's number or "Mr. President" is no passage
_QUOTED = 100  # characters


def add_reuse(
    periods: Periods, runner: Runner, quoted: bool = True, trained_once: bool = True
) -> None:
    """Add to the periods' facts and notes. Without `trained_once`, every copy is trained on."""
    find_reuse(periods.texts, runner)
    named = zip(periods.texts, periods.names, strict=True)
    periods.facts["reuse"] = reuse = [_described(text, name, quoted) for text, name in named]
    periods.notes += _notes(reuse, trained_once)


def _described(text: Subcorpus, name: str, quoted: bool) -> Reuse:
    copies = np.flatnonzero(text.is_copy)
    starts, ends = text.spans(copies)
    return {
        "period": name,
        "sentences": len(copies),
        "share": round(float((ends - starts).sum() / text.words), 4),
        "families": _families(text, text.sources[copies], ends - starts, quoted),
    }


def _families(
    text: Subcorpus, sources: np.ndarray, sizes: np.ndarray, quoted: bool
) -> list[Family]:
    """The largest passages: runs of sentences that were each copied about as often."""
    sources, sizes = sources[sizes >= _SHORTEST], sizes[sizes >= _SHORTEST]
    sources, homes, counts = np.unique(sources, return_inverse=True, return_counts=True)
    if not len(sources):
        return []
    like = np.maximum(counts[1:], counts[:-1]) <= 2 * np.minimum(counts[1:], counts[:-1])
    bounds = np.flatnonzero(np.concatenate([[True], ~(like & (np.diff(sources) == 1)), [True]]))
    words = np.add.reduceat(np.bincount(homes, sizes), bounds[:-1])
    largest = np.argsort(-words, kind="stable")[:_FAMILIES]
    openings = text.store.quote(text.sentences[sources[bounds[largest]]])
    return [
        {
            "copies": int(np.median(counts[bounds[passage] : bounds[passage + 1]])),
            "sentences": int(bounds[passage + 1] - bounds[passage]),
            "words": int(words[passage]),
            "opening": shorten(opening, _QUOTED, placeholder="…") if quoted else None,
        }
        for passage, opening in zip(largest, openings, strict=True)
    ]


def _notes(periods: Sequence[Reuse], trained_once: bool) -> list[str]:
    if not (notable := [period for period in periods if period["share"] >= _NOTABLE]):
        return []
    shares = [f"{period['share']:.0%} ({period['period']})" for period in notable]
    if len(notable) > 2:
        most = max(notable, key=lambda period: period["share"])
        shares = [f"up to {most['share']:.0%} ({most['period']})"]
    families = sorted((f for p in notable for f in p["families"]), key=lambda f: -f["words"])
    listed = "; ".join(map(_in_words, families[:_NOTED]))
    where = "" if trained_once else " in the lists of new and gone words"
    return [
        f"Of the text, {' and '.join(shares)} repeats other sentences, exactly or nearly, and "
        f"counts once{where}." + f" The largest families: {listed}." * bool(listed)
    ]


def _in_words(family: Family) -> str:
    passage = f"{family['sentences']} sentences" if family["sentences"] > 1 else "a sentence"
    opening = f" (“{family['opening']}”)" if family["opening"] else ""
    return f"{passage} printed {family['copies'] + 1:,} times{opening}"
