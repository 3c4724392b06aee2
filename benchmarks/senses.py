"""Small senses: planted ones, those of DWUG EN, and the false ones of genre and of scanning.

The sense tests were developed on seeds from 100 up, and on the first of every two words of DWUG EN.
"""

import io
import lzma
import tarfile
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import adjusted_rand_score

import lexshift
from benchmarks import planting, spoiling
from benchmarks.accuracy import QUICK, Corpus, corpus
from benchmarks.common import Data, heading, main, row, sized, spread
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.embeddings.space import Space
from lexshift.embeddings.training_job import Train
from lexshift.io.passages import FILE
from lexshift.methods.verdicts import BEYOND_DRIFT
from lexshift.senses.assignment import SenseModel
from lexshift.settings import Training
from lexshift.usages.query import Query

_CHANGED = pl.col("verdict") == "changed"


def _planted(text: Corpus, real: bool, seed: int, each: int) -> pl.DataFrame:
    """The table, with each planted word's `share` and whether its donor is `related`."""
    random, documents = np.random.default_rng(seed), text.store.documents
    if real:
        later = documents[FILE].str.extract(r"_(\d{4})\.txt").cast(int) >= 1990
        periods = [Subcorpus.of(text.store, documents.filter(side)) for side in (~later, later)]
    else:
        periods = planting.deal(text.heap, random)
    sample = text.heap[:: text.heap.words // 5_000_000 + 1]  # enough to say which words are related
    (space,) = text.runner.run("", [Train(sample, Training(**{"dim": 96, "epochs": 3} | QUICK))])
    case, related = planting.plant_senses(*periods, random, Space.load(space), each)
    return text.judge(case.old, case.new, seed=seed).with_columns(
        share=pl.col("id").replace_strict(case.shares, default=None),
        related=pl.col("id").is_in(related),
    )


def planted(data: Data) -> None:
    heading("Senses of 5 / 10 / 20% in frequent words", "corpus", "split", "donor", "changed",
            "10% or more: stable", "error in share", "intervals that cover it",
            "above the detectable share: changed", "other words changed")  # fmt: skip
    cases = ("un", False, 30), ("un", True, 30), ("italian", False, 20)
    for name, real, each in sized(cases, [("un", True, 1)]):
        with corpus(name, data) as text:
            table = pl.concat(_planted(text, real, seed, each) for seed in data.seeds)
        others = table.filter(pl.col("share").is_null())["changed"]
        for related in (False, True):
            ours = table.drop_nulls("share").filter(related=related)
            found = ours.group_by("share").agg(_CHANGED.mean()).sort("share")["verdict"]
            share, gained = pl.col("share"), pl.col("sense") == "gained"
            stable, error, covered, detectable = (
                ours.select(
                    (pl.col("verdict") == "stable").filter(share >= 0.1).mean(),
                    (pl.col("sense_share_new") - share).filter(gained).abs().mean(),
                    share.is_between("sense_low", "sense_high").filter(gained).mean(),
                    detectable=_CHANGED.filter(share >= pl.col("detectable_share")).mean(),
                )
                .fill_null(np.nan)
                .row(0)
            )
            row(name, "real" if real else "random", "related" if related else "unrelated",
                " / ".join(f"{each:.0%}" for each in found), f"{stable:.0%}", f"{error:.3f}",
                f"{covered:.0%}", f"{detectable:.0%}",
                f"{others.sum():,} of {len(others):,}")  # fmt: skip


def _false_senses(label: str, tables: list[pl.DataFrame]) -> None:
    table = pl.concat(tables).drop_nulls("score")
    alone = _CHANGED & (pl.col("drift_z") <= BEYOND_DRIFT)
    shares = (
        table.select(each.mean()).item()
        for each in (_CHANGED, alone, pl.col("sense").is_not_null())
    )
    row(label, f"{len(table):,}", *(f"{share:.1%}" for share in shares))


def confounds(data: Data) -> None:
    heading("Documents dealt at random, to periods that differ", "in", "words", "changed",
            "changed by a sense alone", "with a sense beyond chance")  # fmt: skip
    kinds = pl.read_csv(data.folder / "latin/metadata.csv", infer_schema=False)
    verse, tables = kinds.filter(type="poetry")["file"].to_list(), []
    with corpus("latin", data) as text:
        documents = text.store.documents
        poem = documents[FILE].str.extract(r"([^/]+)$").is_in(verse).to_numpy()
        for seed in data.seeds:
            later = np.random.default_rng(seed).random(len(poem)) < np.where(poem, 0.85, 0.3)
            periods = [Subcorpus.of(text.store, documents.filter(side)) for side in (~later, later)]
            tables.append(text.judge(*periods, seed=seed))
    _false_senses("genre: the later has 85% of the Latin poems and 30% of the prose", tables)
    speeches, tables = [path.read_text("utf-8") for path in sorted(data.speeches.iterdir())], []
    for seed in data.seeds:
        random = np.random.default_rng(seed)
        dealt = [speeches[number] for number in random.permutation(len(speeches))]
        old, new = dealt[::2], dealt[1::2]
        old[::2] = spoiling.misread(0.08, lookalikes=True)(old[::2], random)
        tables.append(lexshift.compare(old, new, seed=seed, quiet=True, **QUICK).table)
    _false_senses("scanning: 8% of the letters are misread in half of the earlier speeches", tables)


def dwug_uses(data: Data) -> pl.DataFrame:
    """The uses that DWUG EN's annotators placed in a cluster."""
    with tarfile.open(data.folder / "dwug-en.tar.xz") as archive:
        files = {m.name: archive.extractfile(m).read() for m in archive if m.name.endswith(".csv")}
    uses, clusters = (
        pl.concat(
            pl.read_csv(io.BytesIO(content), separator="\t", quote_char=None, infer_schema=False)
            for name, content in files.items()
            if part in name
        )
        for part in ("/uses.csv", "/clusters/opt/")
    )
    return uses.join(clusters, on="identifier").filter(pl.col("cluster") != "-1")


def rand_indices(result: lexshift.Result, words: list[str], clusters: dict[str, str]) -> np.ndarray:
    """[word, 2]: the adjusted Rand index of its senses, and that of one group."""
    index, found = result.index, []
    model = SenseModel(index, result.parts, 2)
    for word in words:
        senses = model.of(Query.typed(index, word))
        names = index.documents["identifier"].gather(senses.uses.documents)
        truth = names.replace_strict(clusters, default=None)
        groups = senses.senses[truth.is_not_null().to_numpy()]
        found.append([adjusted_rand_score(truth.drop_nulls(), g) for g in (groups, 0 * groups)])
    return np.array(found)


def dwug_run(data: Data, seed: int) -> lexshift.Result:
    """Each use's word becomes one that the added text lacks, so its senses come from DWUG alone."""
    uses = dwug_uses(data).with_columns(mark="dwug" + pl.col("lemma").str.replace("_", ""))
    spans = (map(int, span.split(":")) for span in uses["indexes_target_token"])
    texts = [
        text[: next(span)] + f" {mark} " + text[next(span) :]
        for text, mark, span in zip(uses["context"], uses["mark"], spans, strict=True)
    ]
    uses, periods = uses.with_columns(text=pl.Series(texts)), []
    for grouping, path in zip("12", data.english, strict=True):
        periods.append(folder := Path(data.scratch, f"dwug-{grouping}"))
        folder.mkdir(exist_ok=True)
        (folder / "added.txt").write_bytes(lzma.decompress(path.read_bytes()))
        uses.filter(grouping=grouping).select("identifier", "text").write_ndjson(
            folder / "uses.jsonl"
        )
    words = uses["mark"].unique().sort().to_list()
    return lexshift.compare(*periods, targets=words, seed=seed, quiet=True, **QUICK)


def dwug(data: Data) -> None:
    heading("Adjusted Rand index against DWUG EN", "words", "lexshift", "one group")
    clusters, runs = dict(dwug_uses(data).select("identifier", "cluster").rows()), []
    for seed in data.seeds:
        result = dwug_run(data, seed)
        runs.append(rand_indices(result, sorted(result.table["word"]), clusters))
    found, numbers = np.array(runs), np.arange(len(runs[0]))
    subsets = {
        "all": numbers,
        "held out": numbers[1::2],
        "with several clusters": numbers[runs[0][:, 1] < 1],
    }
    for label, which in subsets.items():
        ours, one = found[:, which].mean(axis=1).T
        row(f"{len(which)}, {label}", spread(ours), f"{one[0]:.3f}")


if __name__ == "__main__":
    main(__doc__, {part.__name__: part for part in (planted, confounds, dwug)})
