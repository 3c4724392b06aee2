"""`contextual`: each use is embedded by a pretrained model, and set against control words."""

from collections.abc import Sequence
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np
import polars as pl

from lexshift.corpus.index import Index
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.methods.calibrated.advice import period_notes
from lexshift.methods.calibrated.judge import (
    NOTHING,
    peer_frequency,
    sense_score,
    tested,
    with_verdicts,
)
from lexshift.methods.listing import word_like
from lexshift.methods.sense_evidence import weigh_senses
from lexshift.methods.study import Findings, Study
from lexshift.methods.verdicts import Rules
from lexshift.senses.background import Background
from lexshift.senses.gain_and_loss import lost_and_gained, sense_frame
from lexshift.senses.labels import label_rates, short_label
from lexshift.settings import Contextual, Training
from lexshift.stats.frequency_norms import standing_on_line
from lexshift.stats.geometry import cosine_distance, unit
from lexshift.stats.two_sample import STATISTICS, two_sample
from lexshift.usages.backend import backend
from lexshift.usages.contextual_vectors import REACH, identify
from lexshift.usages.embedding_job import Embed
from lexshift.usages.formulas import outside_formulas
from lexshift.usages.query import Query
from lexshift.usages.quoting import quotes
from lexshift.usages.sampling import first_in_line, use_keys
from lexshift.usages.sense_vectors import windows
from lexshift.usages.static_vectors import bundle_up
from lexshift.usages.uses import Uses, counted_uses

_CONTROLS, _CONTROL_USES = 60, 40  # words, and uses of each: they cost as much as 24 targets
_MATCHED = 40  # controls nearest in frequency, whose senses say what is usual
_FEWEST_CONTROLS = 10  # fewer cannot say what is usual
_BUNDLES = 48  # of witnesses on each side, as in the calibrated method
_BY_APD = 2  # its weight, beside 1 for the distance of means, which follows topic more
_COMPARED = ("strength", "novelty")  # the columns of a sense that are set against the controls'
_IDENTITY = 0.4  # what a usual word's uses share, over what they do not


def contextual(study: Study) -> Findings:
    periods = [p.without_repeats() for p in (study.old, study.new)]
    settings, targets = study.options[Contextual], study.wanted()
    model, identity = identify(settings.model)
    if not len(targets):
        return Findings(NOTHING, notes=["No target has enough uses in both periods. Add text."])
    counts = np.array([period.counts for period in periods])
    frequency = peer_frequency(counts)
    controls = _controls(periods, frequency, study.options[Training].min_count)
    assert study.index
    uses = [_sample(study.index, word, settings.uses) for word in targets.tolist()]
    uses += [_sample(study.index, w, min(_CONTROL_USES, settings.uses)) for w in controls.tolist()]
    ids, peers = np.append(targets, controls), np.arange(len(uses)) >= len(targets)
    usable = np.array([len(np.unique(each.rows["period"])) == 2 for each in uses])
    ids, peers, uses = ids[usable], peers[usable], list(compress(uses, usable))
    samples = [each.rows for each in uses]
    if peers.all():
        return Findings(NOTHING, notes=["No target has enough uses in both periods. Add text."])

    on = study.runner.ask(backend)
    jobs = [
        Embed(model, identity, on, settings.pooling, quotes(each, REACH, cut="")) for each in uses
    ]
    raw = [np.load(output / "vectors.npy") for output in study.runner.run("Embedding", jobs)]
    found, vectors = measure(raw, samples, peers | (peers.sum() < _FEWEST_CONTROLS))

    senses = _senses(periods, uses, vectors, settings.uses)
    # More uses show more senses, so a word stands out only on a sample of the controls' size.
    alike = _senses(periods, uses, vectors, _CONTROL_USES).filter(main=False)
    alike = alike.select("id", "trend", *_COMPARED)
    senses = senses.drop(_COMPARED).join(alike, ["id", "trend"], "left", maintain_order="left")
    rules = Rules.of(study.options)
    table, senses = _judge(found, senses, ids, frequency[ids], peers, rules)
    kept = [
        pl.DataFrame({"use": use_keys(rows), "vector": _stored(its)}).with_columns(id=word)
        for word, rows, its, peer in zip(ids.tolist(), samples, vectors, peers, strict=True)
        if not peer
    ]
    notes = [rules.note("control words of like frequency") + " The q-values are over the targets."]
    if peers.sum() < _FEWEST_CONTROLS:
        notes.append("The text has too few words to serve as controls, so none is called changed.")
    named = zip(study.names, (study.old, study.new), periods, periods, strict=True)
    details = {
        "backend": on._asdict(),
        "model": Path(model).name if Path(model).is_dir() else f"{model}@{identity[:8]}",
        "sense_uses": settings.uses,
        "controls": int(peers.sum()),
    }
    return Findings(
        table, details, notes + period_notes(list(named)), embeddings=pl.concat(kept), senses=senses
    )


def _controls(periods: Sequence[Subcorpus], frequency: np.ndarray, least: int) -> np.ndarray:
    """Words spread evenly over the range of frequency. The corpus fixes them, not the targets."""
    vocabulary, unit_ = periods[0].store.vocabulary["word"], periods[0].store.tokenization.unit
    spread = np.minimum(periods[0].spread, periods[1].spread)
    ids = np.flatnonzero(
        (spread >= min(least, periods[0].group_count, periods[1].group_count))
        & (frequency >= np.log(least))
    )
    ids = ids[word_like(vocabulary.gather(ids), unit_)]
    ids = ids[np.argsort(-frequency[ids], kind="stable")][min(100, len(ids) // 4) :]  # less grammar
    ranks = np.geomspace(100, 100 + max(len(ids) - 1, 0), _CONTROLS).round().astype(int) - 100
    return np.unique(ids[ranks] if len(ids) > _CONTROLS else ids)


def _sample(index: Index, word: int, count: int) -> Uses:
    """A word's sample, by period and then by witness."""
    uses = counted_uses(index, Query.of(index, word), count)
    uses = uses[outside_formulas(uses.tokens, uses.rows)]
    return uses[np.lexsort([uses.rows[name] for name in ("priority", "group", "period")])]


def _stored(vectors: np.ndarray) -> np.ndarray:
    return np.rint(vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True).clip(1e-9))).astype(
        np.int8
    )


def measure(
    raw: Sequence[np.ndarray], samples: Sequence[np.ndarray], peers: np.ndarray
) -> tuple[pl.DataFrame, list[np.ndarray]]:
    """Each word's distances and `STATISTICS`, and its vectors on the scale of `distance`.

    A few axes dominate a model's vectors whatever the word, so each axis is standardised. And most
    of a vector only says which word it is, so that part is shrunk. The peers set both scales.
    """
    usual = np.concatenate([raw[word] for word in np.flatnonzero(peers).tolist()])
    centre, spread = usual.mean(axis=0), usual.std(axis=0) + 1e-6
    vectors = [unit((each - centre) / spread) for each in raw]
    means = np.array([each.mean(axis=0) for each in vectors])
    shared = np.median((means[peers] ** 2).sum(axis=1)).clip(1e-6, 1)
    excess = means * np.float32(1 - min(np.sqrt(_IDENTITY * (1 - shared) / shared), 1))
    rows = list(map(_distances, vectors, excess, samples))
    found = pl.DataFrame(rows, ["apd", "prototype_distance", *STATISTICS], orient="row")
    return found, [each - its for each, its in zip(vectors, excess, strict=True)]


def _distances(vectors: np.ndarray, excess: np.ndarray, rows: np.ndarray) -> list[float]:
    sums, weights = (
        np.zeros((2, _BUNDLES, len(excess)), np.float32),
        np.zeros((2, _BUNDLES), np.float32),
    )
    bundle_up(vectors, rows, sums, weights)
    old, new = sums.sum(axis=1) / weights.sum(axis=1)[:, None]
    (statistics,) = two_sample((sums - weights[..., None] * excess)[None], weights[None])
    return [float(1 - old @ new), float(cosine_distance(old, new)), *statistics]


def _senses(
    periods: Sequence[Subcorpus], uses: Sequence[Uses], vectors: Sequence[np.ndarray], most: int
) -> pl.DataFrame:
    """Each word's best case for a lost and a gained sense, in `most` of its uses on each side.

    `id` is the word's place in `uses`, because a target may be a control too.
    """
    store, background, found = periods[0].store, Background.of(periods[:1], periods[1:]), []
    words, counts = store.vocabulary["word"], np.array([period.counts for period in periods])
    rates = label_rates(words, counts.sum(axis=0))
    for number, (each, its_vectors) in enumerate(zip(uses, vectors, strict=True)):
        tokens, rows, word = each.tokens, each.rows, each.query.id
        around = windows(tokens, rows)
        senses = lost_and_gained(
            unit(_stored(its_vectors).astype(np.float32)),
            around,
            rows,
            first_in_line(rows["period"], rows["priority"], most),
            counts[:, word],
            {1: (background, background.lean(around, rows["group"]))},
            partial(short_label, tokens, rows, rates=rates, name=words.__getitem__),
        )
        found += [sense | {"id": number} for sense in senses]
    return sense_frame(found)


def _judge(
    found: pl.DataFrame,
    senses: pl.DataFrame,
    ids: np.ndarray,
    frequency: np.ndarray,
    peers: np.ndarray,
    rules: Rules,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The targets' table, and their senses beyond chance."""
    enough = peers.sum() >= _FEWEST_CONTROLS
    usual = peers | (not enough)

    def z(values: np.ndarray) -> np.ndarray:
        return np.nan_to_num(standing_on_line(values, frequency, usual))

    # `distance` is the prototype distance without its noise, so samples of any size compare.
    apd, distance = (found[name].to_numpy() for name in ("apd", "distance"))
    drift = z(_BY_APD * z(apd) + z(distance))
    table = tested({name: found[name].to_numpy() for name in STATISTICS}, ~peers).with_columns(
        *found.select("apd", "prototype_distance").fill_nan(None),
        drift_z=drift,
        id=np.arange(len(ids)),
    )
    by_sense = weigh_senses(senses, table, frequency, ~peers, usual, rules, _MATCHED, ids)
    table = table.with_columns(id=ids, score=drift + sense_score(by_sense.words))
    table = with_verdicts(table, by_sense.words, rules).drop("sense_cut").filter(~peers)
    verdict = pl.col("verdict").replace({} if enough else {"changed": "unclear"})
    senses = by_sense.discoveries.filter(~pl.Series(peers).gather(by_sense.discoveries["id"]))
    senses = senses.with_columns(id=pl.Series(ids, dtype=pl.Int32).gather(senses["id"]))
    return table.with_columns(verdict), senses
