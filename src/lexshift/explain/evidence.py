"""The tables that a run keeps so that it can explain its words without the corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from lexshift.corpus.design.periods import (
    BLOCK,
    DATE,
    NUMBER,
    PERIOD,
    VOICES,
    YEAR,
    Periods,
    with_dates,
)
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.embeddings.replicates import Replicates
from lexshift.io.passages import FILE, WHOLE
from lexshift.settings import Design
from lexshift.text.spelling import Spelling
from lexshift.usages.excerpt import Excerpt, draw, lots
from lexshift.usages.static_vectors import ContextModel

Tables = Mapping[str, Any]
TEXT_TABLES = (
    "embeddings",
    "documents",
    "sentences",
    "text",
    "pieces",
    "phrases",
    "contexts",
    "metric",
)

_SAMPLE_WORDS = 12_000_000
_USES = 600  # of a word over all periods
_STRETCHES = 14  # the most that a comparison's time is cut into
_STEP = 1e-4  # of a stored context vector


def word_table(
    vocabulary: pl.DataFrame, ids: np.ndarray, counts: np.ndarray | None
) -> pl.DataFrame:
    """`counts` is [stretch, token id]."""
    words = vocabulary.select("word", "key")[ids].with_columns(id=ids.astype(np.int32))
    return (
        words if counts is None else words.with_columns(counts=pl.Series(counts[:, ids].T.copy()))
    )


def neighbour_table(replicates: Replicates) -> pl.DataFrame:
    """A row for each period and word, with its vector in each replicate."""
    columns = {
        "period": np.repeat(np.arange(len(replicates.ids)), [len(ids) for ids in replicates.ids]),
        "id": np.concatenate(replicates.ids).astype(np.int32),
    }
    vectors = {f"replicate_{n}": np.concatenate(rows) for n, rows in enumerate(replicates.models)}
    return pl.DataFrame(columns | vectors)


def stretches(
    periods: Periods, design: Design, finer: bool
) -> tuple[Periods, pl.DataFrame, np.ndarray]:
    """Cut periods into the stretches that a word's history is drawn over.

    Returns the periods with their documents' `stretch`, the stretches, and their counts of words.
    """
    documents = with_dates(periods.documents, design)
    period, year = documents[PERIOD].to_numpy(), documents[YEAR].fill_null(0).to_numpy()
    spans = documents.group_by(PERIOD).agg(a=pl.min(YEAR), b=pl.max(YEAR)).sort(PERIOD)
    in_order = not documents[YEAR].has_nulls() and (spans["b"][:-1] <= spans["a"][1:]).all()
    steps = (size * 10**power for power in range(6) for size in (1, 2, 5))
    step = next(s for s in steps if year.max() // s - year.min() // s < _STRETCHES)
    keys = period * 10**6 + year // step * bool(finer and in_order)
    documents = documents.with_columns(stretch=np.unique(keys, return_inverse=True)[1])
    first, last = pl.min(YEAR), pl.max(YEAR)
    years = (
        pl.when(first == last).then(first.cast(str)).otherwise(pl.format("{} to {}", first, last))
    )
    table = documents.group_by("stretch").agg(period=pl.first(PERIOD), name=years).sort("stretch")
    whole = pl.Series(periods.names).gather(table["period"])
    name = pl.col("name").str.replace(r"^(\d+) to ", "$1-")
    table = table.select(
        "period", name=pl.when(pl.len().over("period") > 1).then(name).otherwise(whole)
    )
    homes = [documents["stretch"].to_numpy()[text.rows_in(documents)] for text in periods.texts]
    counts = np.array(
        [periods.texts[p][homes[p] == n].counts for n, p in enumerate(table["period"])]
    )
    return (
        replace(periods, documents=documents),
        table.with_columns(words=counts.sum(axis=1)),
        counts,
    )


def sample(periods: Periods, tiers: Sequence[np.ndarray]) -> tuple[list[Subcorpus], np.ndarray]:
    """The sentences to keep, and the cut-off lots. Words of the first tier are served first."""
    texts = [text.without_repeats() for text in periods.texts]
    return draw(texts, tiers, max(_USES // len(texts), _USES // 30), _SAMPLE_WORDS)


def text_tables(documents: pl.DataFrame, texts: Sequence[Subcorpus]) -> dict[str, pl.DataFrame]:
    text = Subcorpus.joined(texts)
    text = text[np.argsort(text.sentences)]
    excerpt = Excerpt.of(text.store, text.sentences)
    used, rows = np.unique(text.rows_in(documents), return_inverse=True)
    witness = pl.col(BLOCK).fill_null(-pl.int_range(pl.len()))
    described = documents.select(
        "stretch", period=PERIOD, source=_source(documents.columns), date=DATE, witness=witness
    )
    sentences = {"document": rows.astype(np.int32), "lot": lots(text), "end": excerpt.bounds[1:]}
    return {
        "documents": described[used],
        "sentences": pl.DataFrame(sentences),
        "text": pl.DataFrame({"piece": excerpt.pieces}),
        "pieces": excerpt.spelling.pieces,
        "phrases": pl.DataFrame({"phrase": excerpt.spelling.phrases}),
    }


def excerpt_in(tables: Tables) -> Excerpt:
    spelling = Spelling(tables["pieces"], tables["phrases"]["phrase"].to_numpy(writable=True))
    bounds = np.append(0, tables["sentences"]["end"].to_numpy())
    return Excerpt(tables["text"]["piece"].to_numpy(), bounds, spelling)


def _source(columns: list[str]) -> pl.Expr:
    """What a quotation is credited to: an author, and a title, an id or a place in a file."""

    def first_of(*names: str) -> pl.Expr:
        cells = (pl.col(name).str.head(120) for name in names if name in columns)
        return pl.coalesce(*cells, pl.lit(None, pl.String))

    part = pl.when(WHOLE).then(pl.lit("part ")).otherwise(pl.lit("text ")) + pl.col(NUMBER).cast(
        str
    )
    file = pl.col(FILE).str.extract(r"[^/]+$", 0)
    place = pl.concat_str(file, part, separator=", ", ignore_nulls=True)
    work = pl.coalesce(first_of("title", "id", "doc_id", "identifier", "url"), place)
    who = first_of(*VOICES)
    return pl.concat_str(who, work, separator=", ", ignore_nulls=True)


def metric_tables(
    context_model: ContextModel, pieces: pl.DataFrame, phrases: np.ndarray
) -> dict[str, pl.DataFrame]:
    """Only the words in `pieces` and `phrases` need their context vectors."""
    ids = np.union1d(pieces["ids"].explode(empty_as_null=False).to_numpy(), phrases[:, 0])
    vectors = np.rint(context_model.contexts[ids[ids >= 0]] / _STEP).astype(np.int16)
    contexts = pl.DataFrame({"id": ids[ids >= 0], "vector": vectors}).filter(vectors.any(axis=1))
    axes = {
        "projection": context_model.projection.T.copy(),
        "centres": context_model.centres.T.copy(),
    }
    return {"contexts": contexts, "metric": pl.DataFrame(axes)}


def context_model_in(tables: Tables, largest_id: int) -> ContextModel:
    vectors = tables["contexts"]["vector"].to_numpy()
    contexts = np.zeros((largest_id + 1, vectors.shape[1]), np.float32)
    contexts[tables["contexts"]["id"].to_numpy()] = vectors * np.float32(_STEP)
    return ContextModel(
        contexts, *(tables["metric"][c].to_numpy().T for c in ("projection", "centres"))
    )
