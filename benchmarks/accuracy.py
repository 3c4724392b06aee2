"""The calibrated method beside the paper's systems: on gold data, on no change, on planted change.

The method was developed on seeds from 100 up. Seeds here start at 1.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product

import numpy as np
import polars as pl
from sklearn.metrics import average_precision_score

import lexshift
from benchmarks import planting
from benchmarks.common import Data, heading, main, row, sized, spread
from lexshift.corpus.documents import CORPUS
from lexshift.corpus.encoding import Scanned
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.execution.runner import Runner
from lexshift.io.lists import read_gold
from lexshift.io.passages import FILE
from lexshift.io.source import Source
from lexshift.methods.calibrated.judge import peer_frequency
from lexshift.methods.registry import METHODS
from lexshift.methods.study import Study, verdicts
from lexshift.methods.verdicts import BEYOND_DRIFT
from lexshift.run.evaluation import auc, spearman
from lexshift.settings import COMPARE, Machine, Options, Reading, Tokenization
from lexshift.stats.frequency_norms import standing

ADJUSTED = "ort-bin, adjusted"  # its distance as a robust z-score among words of like frequency
SYSTEMS = sized(("calibrated", "ort-bin", ADJUSTED, "cca-bin"), ("calibrated", "ort-bin", ADJUSTED))
QUICK = sized({}, {"dim": 16, "epochs": 1})
NOVELS = 35  # in each Italian file


class Corpus:
    """A corpus, as its real periods and as one heap of documents to deal from."""

    def __init__(self, name: str, data: Data, runner: Runner) -> None:
        speeches = f"{data.speeches}/"
        sources = (
            [speeches + "1[78]*", speeches + sized("[12][09]*", "19*")]
            if name == "sotu"
            else getattr(data, name)
        )
        self.runner = runner
        self.store = Scanned([Source(s, Reading()) for s in sources], runner).encode(Tokenization())
        documents = self.store.documents
        self.periods = [
            Subcorpus.of(self.store, documents.filter(pl.col(CORPUS) == n)) for n in (0, 1)
        ]
        # The Italian files do not mark where a novel ends, so runs of a novel's length are dealt.
        novels = pl.int_range(pl.len()) * 2 * NOVELS // pl.len()
        self.heap = (
            self.grouped(novels) if name == "italian" else Subcorpus.of(self.store, documents)
        )

    def grouped(self, by: pl.Expr) -> Subcorpus:
        return Subcorpus.of(
            self.store, self.store.documents, self.store.documents.select(by).to_series()
        )

    def judge(
        self, old: Subcorpus, new: Subcorpus, method: str = "calibrated", **settings: object
    ) -> pl.DataFrame:
        name = method.partition(",")[0]
        options = Options(QUICK | settings | {"method": name}, *COMPARE)
        table = METHODS[name](Study(old, new, None, options, self.runner)).table
        counts = np.array([period.counts[table["id"].to_numpy()] for period in (old, new)])
        if method == ADJUSTED:
            everyone = np.ones(len(table), bool)
            z = standing(table["score"].to_numpy(), peer_frequency(counts), everyone)
            table = table.with_columns(score=z, verdict=pl.Series(verdicts(z > BEYOND_DRIFT)))
        return table.with_columns(changed=pl.col("verdict") == "changed", uses=counts.min(axis=0))


@contextmanager
def corpus(name: str, data: Data) -> Iterator[Corpus]:
    with Runner(Machine(quiet=True)) as runner:
        yield Corpus(name, data, runner)


def _on_gold(text: Corpus, words: list[str], paths: list, method: str, seed: int) -> pl.DataFrame:
    """Through the public call, but for the adjusted baseline, which it does not offer."""
    if method == ADJUSTED:
        found = text.judge(*text.periods, method, seed=seed).cast({"id": pl.Int64})
        table = text.store.find(words).cast(pl.Int64).to_frame("id")
    else:
        found = lexshift.compare(
            *paths, targets=words, method=method, seed=seed, quiet=True, **QUICK
        )
        table, found = pl.DataFrame({"id": words}), found.table.rename({"target": "id"})
    table = table.join(found, on="id", how="left", maintain_order="left")
    return table.select(pl.col("score").fill_null(-np.inf), pl.col("verdict").fill_null("rare"))


def gold(data: Data) -> None:
    heading("Gold; 95% bootstrap intervals over words", "corpus", "system", "Spearman", "interval",
            "AUC", "interval", "accuracy", "majority", "changed, and called stable")  # fmt: skip
    for name, method in product(sized(("english_lemmas", "latin"), ("latin",)), SYSTEMS):
        graded, binary = (dict(read_gold(data.gold(name, kind))) for kind in ("graded", "binary"))
        with corpus(name, data) as text:
            paths = getattr(data, name)
            tables = [_on_gold(text, list(graded), paths, method, seed) for seed in data.seeds]
        scores, called = (np.array([t[c].to_numpy() for t in tables]) for c in ("score", "verdict"))
        changed = np.array([binary[word] == 1 for word in graded])
        draws = np.random.default_rng(0).integers(len(graded), size=(sized(1000, 10), len(graded)))
        cells = []
        for measure, truth in (
            (spearman, list(graded.values())),
            (auc, changed),
        ):
            truth = np.array(truth)
            drawn = [np.mean([measure(score[d], truth[d]) for score in scores]) for d in draws]
            cells += [spread([measure(score, truth) for score in scores])]
            cells += ["{:.2f} to {:.2f}".format(*np.percentile(drawn, (2.5, 97.5)))]
        cells += [
            ((called == "changed") == changed).mean(),
            max(changed.mean(), 1 - changed.mean()),
        ]
        missed = (called[:, changed] == "stable").sum(axis=1).mean()
        row(name, method, *cells, f"{missed:.1f} of {changed.sum()}")


def _null_row(text: Corpus, label: str, deals: list, effort: str = "low") -> list[pl.DataFrame]:
    """Low effort trains less. The tests of chance are the same at any effort."""
    tables = [text.judge(*deal, seed=n, effort=effort) for n, deal in enumerate(deals, 1)]
    table, clean = pl.concat(tables), sum(not table["changed"].any() for table in tables)
    row(label, f"{len(table):,}", table["changed"].sum(), table["sense"].count(),
        f"{clean} of {len(tables)}")  # fmt: skip
    return tables


def _deals(heap: Subcorpus, share: float, data: Data) -> list:
    return [planting.deal(heap, np.random.default_rng(seed), share) for seed in data.seeds]


_NULL_COLUMNS = ("deal", "words", "changed", "with a sense", "deals with none changed")


def null(data: Data) -> None:
    heading("Documents dealt at random", *_NULL_COLUMNS)
    tables, whole = [], {"sotu": ("presidents", r"-(\w+)-"), "un": ("countries", r"^([^_]+)_")}
    for name in sized(("sotu", "italian", "latin", "un"), ("sotu",)):
        with corpus(name, data) as text:
            for ratio in sized((1, 15), (1,)):
                tables += _null_row(
                    text, f"{name} 1:{ratio}", _deals(text.heap, 1 / (1 + ratio), data)
                )
            if name in whole:
                heap = text.grouped(pl.col(FILE).str.extract(whole[name][1]))
                tables += _null_row(
                    text, f"{name}, whole {whole[name][0]}", _deals(heap, 0.5, data)
                )
    levels = (0.05, 0.01, 0.001)
    heading("Share of p-values below each level", "uses", "words", *map(str, levels),
            "interval misses 0")  # fmt: skip
    for low, high in ((20, 50), (50, 150), (150, 500), (500, 2000), (2000, np.inf)):
        band = pl.concat(tables).filter(pl.col("uses") >= low, pl.col("uses") < high)
        if band.is_empty():
            continue
        shares = [(band["p_value"] < level).mean() for level in levels] + [
            (band["distance_low"] > 0).mean()
        ]
        row(f"{low} to {high}", f"{len(band):,}", *(f"{share:.5f}" for share in shares))


def hazards(data: Data) -> None:
    heading("Hazards, State of the Union dealt at random", *_NULL_COLUMNS)
    with corpus("sotu", data) as text:
        for effort in sized(("normal", "high"), ("low",)):
            _null_row(
                text, f"1:15, {effort} effort", _deals(text.heap, 1 / 16, data), effort=effort
            )
        _null_row(
            text, "about 4 documents in one period", _deals(text.heap, sized(4, 20) / 249, data)
        )
        reprinted = []
        for old, new in _deals(text.heap, 0.5, data):
            some = new[new.groups <= np.unique(new.groups)[4]]
            reprinted.append([old, Subcorpus.joined([new, *[some] * 20])])
        for effort in sized(("low", "normal"), ("low",)):
            _null_row(
                text, f"5 documents printed 21 times, {effort} effort", reprinted, effort=effort
            )


def planted(data: Data) -> None:
    heading("60 planted changes", "corpus", "split", "system", "average precision", "50%: changed",
            "50%: stable", "false share", "above the detectable share: changed")  # fmt: skip
    for name, split in product(sized(("sotu", "italian", "un"), ("sotu",)), ("random", "real")):
        found = defaultdict(list)
        with corpus(name, data) as text:
            for seed in data.seeds:
                random = np.random.default_rng(seed)
                periods = text.periods if split == "real" else planting.deal(text.heap, random)
                case = planting.plant(*periods, random)
                truth = pl.DataFrame({"id": list(case.shares), "share": list(case.shares.values())})
                for method in SYSTEMS:
                    table = text.judge(case.old, case.new, method=method, seed=seed)
                    table = table.join(truth, on="id", how="full", coalesce=True)
                    found[method].append(
                        table.with_columns(
                            pl.col("score").fill_null(-99), pl.col("changed").fill_null(False)
                        )
                    )
        for method, tables in found.items():
            precision = [
                average_precision_score(t["share"].is_not_null(), t["score"]) for t in tables
            ]
            table = pl.concat(tables)
            half, called = table.filter(share=0.5), table.filter("changed")
            shares = [half["changed"].mean(), half["verdict"].eq_missing("stable").mean()]
            cells = [f"{share:.0%}" for share in shares]
            cells.append(f"{called['share'].is_null().mean():.0%}" if split == "random" else "")
            if "detectable_share" in table:
                detectable = table.filter(pl.col("share") >= pl.col("detectable_share"))
                cells.append(f"{detectable['changed'].mean():.0%}")
            row(name, split, method, spread(precision), *cells, *[""] * (4 - len(cells)))


def frequency(data: Data) -> None:
    heading("Frequency alone cut to a fifth: called changed", "corpus", *SYSTEMS[:3])
    for name in sized(("sotu", "italian"), ("sotu",)):
        counts = dict.fromkeys(SYSTEMS[:3], 0)
        with corpus(name, data) as text:
            for seed in data.seeds:
                random = np.random.default_rng(seed)
                case = planting.thin(*planting.deal(text.heap, random), random)
                for method in counts:
                    table = text.judge(case.old, case.new, method=method, seed=seed)
                    counts[method] += table.filter(pl.col("id").is_in(case.shares))["changed"].sum()
        row(
            name, *(f"{count} of {len(case.shares) * len(data.seeds)}" for count in counts.values())
        )


def seeds(data: Data) -> None:
    heading(
        "UN corpus, real periods", "system", "top 50 shared by two seeds", "Spearman with frequency"
    )
    with corpus("un", data) as text:
        for method in SYSTEMS[:2]:
            tables = [text.judge(*text.periods, method=method, seed=seed) for seed in (1, 2)]
            tops = [set(table.top_k(50, by="score")["id"]) for table in tables]
            row(
                method,
                len(tops[0] & tops[1]) / 50,
                spearman(*(tables[0][c].to_numpy() for c in ("score", "uses"))),
            )


if __name__ == "__main__":
    main(__doc__, {p.__name__: p for p in (gold, planted, seeds, frequency, hazards, null)})
