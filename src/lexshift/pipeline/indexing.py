"""A run with no comparison: the index of a corpus, and one model of all of it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from lexshift.corpus.indexing import BuildIndex
from lexshift.corpus.opening import Opened
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.embeddings.replicates import Replicates
from lexshift.embeddings.space import Space
from lexshift.errors import LexshiftError
from lexshift.execution.runner import Runner
from lexshift.methods.calibrated.measure import learn
from lexshift.methods.calibrated.plan import plan_index
from lexshift.methods.listing import likely_names, word_like
from lexshift.pipeline.gathering import catalogue_parts, finish, model_parts
from lexshift.pipeline.provenance import describe_text
from lexshift.run.indexes import adopt_index
from lexshift.run.result import Result
from lexshift.settings import Machine, Options, Training

_NEIGHBOUR_USES = 20  # a rarer word's vector is mostly noise
_TEACHERS = 5000  # the most widely used words, from which those that teach the metric are drawn


def index_texts(corpora: Sequence[Any], options: Options) -> Result:
    with Runner(options[Machine], options[Training].threads) as runner:
        opened = Opened(corpora, None, options, runner)
        periods = opened.periods()
        if len(periods.names) == 1:
            periods.names = ["all"]
        record = describe_text("index", options, opened, periods)
        parts = catalogue_parts(periods, None, options, finer=True)
        texts = [text.without_repeats() for text in periods.texts]
        training, table = (
            plan_index(texts, options),
            _words(Subcorpus.joined(periods.texts), options),
        )
        pooled, folder = runner.run("Training", [training, BuildIndex.of(periods)])
        parts |= adopt_index(folder, record, lasting=not runner.machine.no_cache)
        record["method"] = {"pooled": vars(training.settings), "trained_words": training.text.words}
        if training.text.words < sum(text.words for text in texts):
            record["notes"].append(
                f"The model was trained on a sample of {training.text.words:,} words."
            )
        ids, space = table["id"].to_numpy(), Space.load(pooled)
        metric = learn(runner, texts, pooled, ids[space.rows(ids) >= 0][:_TEACHERS])
        replicates = Replicates([ids[table["count"].to_numpy() >= _NEIGHBOUR_USES]])
        replicates.add([space])
        return finish(table, record, parts | model_parts(periods, replicates, metric, runner))


def _words(text: Subcorpus, options: Options) -> pl.DataFrame:
    """The words that have a vector, commonest first, with their uses and their witnesses."""
    vocabulary, least = text.store.vocabulary, options[Training].min_count
    table = vocabulary.select(
        "word",
        count=text.counts,
        witnesses=text.spread,
        likely_name=likely_names(vocabulary),
        id=np.arange(len(vocabulary)),
    ).filter((text.counts >= least) & word_like(vocabulary["word"], text.store.tokenization.unit))
    if len(table) < 2:
        raise LexshiftError(f"Fewer than two words occur {least} times. Add text.")
    return table.sort("count", "word", descending=[True, False])
