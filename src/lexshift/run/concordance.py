"""Every use of a word in its sentence: from a run's sample, or from the corpus."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import numpy as np
import polars as pl

from lexshift.corpus.opening import Opened
from lexshift.errors import LexshiftError
from lexshift.execution.runner import Runner
from lexshift.explain import evidence
from lexshift.explain.lexicon import Lexicon
from lexshift.explain.occurrences import Sample
from lexshift.settings import INSPECT, Design, Machine, Options, Reading
from lexshift.usages.excerpt import draw


def from_sample(word: str, record: dict[str, Any], tables: evidence.Tables) -> pl.DataFrame:
    if "sentences" not in tables:
        raise LexshiftError("This run keeps no text. With the corpus at hand, use --full.")
    lexicon = Lexicon(tables["words"], None)
    ids = lexicon.ids(pl.Series([word]))
    return _lines(word, record, Sample(tables, ids, lexicon.of("cutoffs", ids)))


def from_corpus(word: str, record: dict[str, Any], corpora: Sequence[Any]) -> pl.DataFrame:
    inputs = record["inputs"]
    corpora = corpora or [each["path"] for each in inputs]
    if len(corpora) != len(inputs) or any(corpus is None for corpus in corpora):
        raise LexshiftError(
            f"A full concordance needs the texts of the run's {len(inputs)} corpora. Name each "
            "with --corpus, or in Python with corpora=[...]."
        )
    names = [item.name for group in (Design, Reading) for item in fields(group)]
    given = {name: record["settings"][name] for name in names} | record["wording"]
    lists = record.get("lists", {})
    options = Options(given | {"metadata": lists.get("metadata"), "no_cache": True}, *INSPECT)
    with Runner(options[Machine]) as runner:
        opened = Opened(corpora, None, options, runner, lists.values())
        if opened.scanned.fingerprints != [each["fingerprint"] for each in inputs]:
            raise LexshiftError(
                "The corpus is not the one that the run read. Give that one with --corpus, or "
                "leave out --full."
            )
        periods = evidence.stretches(opened.periods(), options[Design], finer=True)[0]
        ids = (periods.texts[0].store.vocabulary["word"] == word).arg_true().to_numpy()
        texts, cutoffs = draw(periods.texts, [ids], 2**40, 2**62)
        tables = evidence.text_tables(periods.documents, texts)
        ids = ids if len(ids) else np.array([-1])
        return _lines(word, record, Sample(tables, ids, cutoffs[:, ids].T))


def _lines(word: str, record: dict[str, Any], sample: Sample) -> pl.DataFrame:
    return sample.concordance(next(iter(sample)), word, [p["name"] for p in record["periods"]])
