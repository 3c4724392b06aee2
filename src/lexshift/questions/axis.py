"""Where a word's uses lie on an axis between two sets of words."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexshift.corpus.design.selection import Selection
from lexshift.errors import LexshiftError
from lexshift.io.lists import read_gold
from lexshift.notes import some
from lexshift.questions.findings import SIGNIFICANT, Findings, described, quoted
from lexshift.questions.measures import Measure, measure_words, measured_model, summary
from lexshift.questions.source import Source, around
from lexshift.questions.terms import Term, listed
from lexshift.stats.geometry import unit
from lexshift.text.tokenizing import typed_keys
from lexshift.usages.sampling import REACH
from lexshift.usages.uses import Uses

Lexicon = str | os.PathLike | Mapping[str, float]
_MOST_VARIANTS = 12  # With more pole words than this, they are left out in so many batches.
_RARE = 20  # uses; a pole word with fewer has a vector that is mostly noise
_CHUNK = 4096  # uses that are scored at once


@dataclass(frozen=True)
class Poles:
    words: list[str]
    ids: list[int]
    vectors: np.ndarray  # [word, axis], of length 1
    scores: np.ndarray  # 1 toward and -1 away, or a lexicon's
    ends: tuple[str, str]  # what the low end and the high end are called; no low one without `away`
    notes: list[str]

    def direction(self, kept: np.ndarray) -> np.ndarray | None:
        """The mean of one pole less that of the other. None if a pole has lost all its words."""
        scores = self.scores[kept]
        if not len(scores) or (self.ends[0] and not np.ptp(scores)):
            return None
        return unit((scores - scores.mean() * bool(self.ends[0])) @ self.vectors[kept])


def typed_poles(
    source: Source, toward: str | Sequence[str] | None, away: str | Sequence[str] | None
) -> Poles:
    ids, vectors = source.contexts
    poles, words, found, scores, rare = {"--toward": toward, "--away": away}, [], [], [], []
    if not listed(toward):
        raise LexshiftError("An axis needs words. Give --toward, or --lexicon.")
    for option, given in poles.items():
        for typed in listed(given):
            try:
                query = source.query(typed)
            except LexshiftError as error:
                raise LexshiftError(f"{option}: {error.for_command_line()}") from None
            # A phrase with no vector of its own stands for the sum of its words.
            parts = (
                [query.id] if query.id in ids else list(query.patterns[0] if query.patterns else ())
            )
            if not parts or not np.isin(parts, ids).all():
                raise LexshiftError(
                    f"{option} has {quoted(typed)}, which is too rare in this run to have a "
                    "vector. Leave it out, or choose a commoner word."
                )
            if query.word in words:
                raise LexshiftError(
                    f"{quoted(query.word)} is among the pole words twice. Keep one."
                )
            words.append(query.word)
            found.append((parts, unit(vectors[np.searchsorted(ids, parts)].sum(axis=0))))
            scores.append(1.0 if option == "--toward" else -1.0)
            rare += [query.word] * bool(source.counts[parts].min() < _RARE)
    low, high = (
        some([w for w, s in zip(words, scores, strict=True) if s == end], 4) for end in (-1, 1)
    )
    notes = [f"Used under {_RARE} times, so their vectors are unsure: {some(rare)}."] * bool(rare)
    every = [word for parts, _ in found for word in parts]
    return Poles(
        words, every, np.array([v for _, v in found]), np.array(scores), (low, high), notes
    )


def lexicon_poles(source: Source, lexicon: Lexicon) -> Poles:
    """Entries that the run lacks are passed over. A word with several scores has their mean."""
    entries, (ids, vectors) = read_gold(lexicon), source.contexts
    keys = typed_keys([word for word, _ in entries], source.index.tokenization)
    scored = pl.DataFrame({"key": keys, "score": [float(score) for _, score in entries]})
    known = source.index.vocabulary.select("word", "key", "count")[ids].with_row_index("row")
    if (source.index.tokenization.unit or "").endswith("+pos"):
        bare = known.with_columns(pl.col("key").str.replace("_[^_]*$", ""))
        known = pl.concat([known, bare.sort("count").unique("key", keep="last")])
    found = known.join(scored.filter(pl.col("score").is_finite()), on="key")
    found = found.group_by("row", "word").agg(pl.mean("score")).sort("row")
    if found["score"].n_unique() < 2:
        raise LexshiftError(
            f"This run has vectors for {len(found)} of the lexicon's {len(entries):,} words. An "
            "axis needs two with different scores. Check the lexicon's language and spelling."
        )
    rows, ends = found["row"].to_numpy(), ("the lexicon's low scores", "its high scores")
    note = f"The axis is from {len(found):,} of the lexicon's {len(entries):,} words."
    few = ids[rows].tolist() if len(rows) <= _MOST_VARIANTS else []
    return Poles(
        found["word"].to_list(), few, unit(vectors[rows]), found["score"].to_numpy(), ends, [note]
    )


def axis(
    source: Source, selection: Selection, words: Sequence[str], poles: Poles, controls: list[Term]
) -> Findings:
    """A use's value is the weighted mean cosine between the words around it and the axis."""
    count = len(poles.words)
    batches = [
        np.arange(start, count, _MOST_VARIANTS) for start in range(min(count, _MOST_VARIANTS))
    ]
    variants = {"": poles.direction(np.arange(count))} | {
        some([poles.words[n] for n in batch], 2): poles.direction(
            np.delete(np.arange(count), batch)
        )
        for batch in batches
    }
    directions = {name: found for name, found in variants.items() if found is not None}
    matrix = np.array(list(directions.values()), np.float32)
    model, key = measured_model(selection, controls), matrix.tobytes()
    found = measure_words(source, model, words, _measure(source, matrix), key, poles.ids)
    without = pl.Series("without", list(directions)).gather(found.variants["variant"])
    kept = "effect", "p_value", "own_effect", "own_p_value"
    sensitivity = found.variants.select("word", "term", "contrast", without, *kept)
    low, high = poles.ends
    if low:
        moved = f"moved toward {low}", f"moved toward {high}"
        lies = f"lies nearer {low}", f"lies nearer {high}"
    else:
        moved = f"moved away from {high}", f"moved toward {high}"
        lies = f"lies further from {high}", f"lies nearer {high}"
    lone = [name for name in variants if name not in directions and count <= _MOST_VARIANTS]
    notes = [f"A pole has only {quoted(word)}, so all rests on that word." for word in lone]
    paragraphs = summary(found, moved, lies) or [
        f"{quoted(row['word'])} lies at {row['value']:.4f}. There is one period, so nothing is "
        "tested. Cut it with --every, --split or --by."
        for row in found.levels.iter_rows(named=True)
    ]
    design = {"words": found.levels["word"].unique(maintain_order=True).to_list()}
    design |= {"toward": high, "away": low or None, "control": [t.column for t in controls]}  # type: ignore[dict-item]
    return Findings(
        f"From {low} to {high}" if low else f"Nearness to {high}",
        paragraphs + _dependence(found.tests, sensitivity),
        {"levels": found.levels, "tests": found.tests, "sensitivity": sensitivity},
        [*found.notes, *poles.notes, *notes],
        design | described(model.selection),
    )


def _measure(source: Source, directions: np.ndarray) -> Measure:
    ids, vectors = source.contexts
    # By word id: its length along each direction, and last its whole length.
    along = np.zeros((len(source.counts), len(directions) + 1), np.float32)
    along[ids, :-1], along[ids, -1] = vectors @ directions.T, np.linalg.norm(vectors, axis=1)
    nearness = (REACH + 1 - np.abs(np.arange(-REACH, REACH + 1))).astype(np.float32)

    def measure(uses: Uses) -> np.ndarray:
        words, counted = around(uses, REACH)
        sums = np.empty((len(uses), along.shape[1]))
        for start in range(0, len(uses), _CHUNK):
            part = slice(start, start + _CHUNK)
            weights = (counted[part] * nearness)[:, None]
            sums[part] = (weights @ along.take(words[part], axis=0))[:, 0]
        return sums[:, :-1] / np.where(sums[:, -1:] > 0, sums[:, -1:], np.nan)

    return measure


def _dependence(tests: pl.DataFrame, sensitivity: pl.DataFrame) -> list[str]:
    """Whether the own effects that were found survive the loss of any one pole word."""
    keys = ["word", "term", "contrast"]
    found = tests.filter(pl.col("own_p_value") < SIGNIFICANT).select(*keys, whole="own_effect")
    if (rows := sensitivity.join(found, on=keys, maintain_order="left")).is_empty():
        return []
    share = pl.col("own_effect") / pl.col("whole")
    lost = rows.filter((pl.col("own_p_value") >= SIGNIFICANT) | (share <= 0))
    if lost.is_empty():
        least = rows.with_columns(share=share).sort("share").row(0, named=True)
        return [
            f"No one pole word decides this. The weakest result is without "
            f"{quoted(least['without'])}: {least['share']:.0%} of the own effect."
        ]
    each = lost.group_by("word", maintain_order=True).agg(
        pl.col("without").unique(maintain_order=True)
    )
    return [
        f"An own effect of {quoted(word)} is no longer significant without "
        f"{' or '.join(map(quoted, without))}."
        for word, without in each.iter_rows()
    ]
