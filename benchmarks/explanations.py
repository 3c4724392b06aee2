"""Explanations, timelines and the report: on planted changes, on human senses, and on the clock.

Senses were developed on seeds from 100 up, without the UN corpus and without DWUG.
"""

import io
import shutil
import tarfile
from statistics import median

import numpy as np
import polars as pl
from lexshift.senses.induction import group_uses
from playwright.sync_api import sync_playwright
from sklearn.metrics import adjusted_rand_score

import lexshift
from benchmarks import planting
from benchmarks.accuracy import SEEDS, Corpus, corpus
from benchmarks.common import Data, heading, main, row, seconds, spread
from benchmarks.speed import command
from lexshift.corpus.design.periods import PERIOD, YEAR, Periods, find_periods
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.embeddings.training_job import Train
from lexshift.explain.explainer import Explainer
from lexshift.methods.calibrated.measure import learn
from lexshift.pipeline.comparison import compare_periods, follow_periods
from lexshift.pipeline.provenance import provenance
from lexshift.settings import COMPARE, Design, Options, Training
from lexshift.usages.scanning import sample_uses
from lexshift.usages.static_vectors import ContextModel


def as_periods(text: Corpus, texts: list[Subcorpus]) -> Periods:
    documents = find_periods(text.store, ["old", "new"], Design()).documents
    numbers = np.zeros(len(documents), int)
    for number, period in enumerate(texts):
        numbers[period.rows_in(documents)] = number
    documents = documents.with_columns(pl.Series(PERIOD, numbers))
    return Periods(documents, list(map(str, range(len(texts)))), texts)


def run(work, text: Corpus, periods: Periods, seed: int) -> lexshift.Result:
    options = Options({"method": "calibrated", "seed": seed}, *COMPARE)
    record = provenance("compare", options) | {"periods": periods.record()}
    return work(
        periods, [], record | {"wording": vars(text.store.tokenization)}, options, text.runner
    )


def planted(data: Data) -> None:
    heading("Explaining 60 planted changes and 300 other words, three seeds", "corpus",
            "planted among five later examples", "named gained", "error in share",
            "others named gained or lost")  # fmt: skip
    for name in ("sotu", "italian", "un"):
        hits, gained, errors, false = [], [], [], []
        with corpus(name, data) as text:
            for seed in SEEDS:
                random = np.random.default_rng(seed)
                case = planting.plant(*planting.deal(text.heap, random), random)
                result = run(compare_periods, text, as_periods(text, [case.old, case.new]), seed)
                words = text.store.vocabulary["word"]
                shares = {words[word]: share for word, share in case.shares.items()}
                scored, ours = result.table.drop_nulls("score"), pl.col("word").is_in(list(shares))
                rows = pl.concat([scored.filter(ours), scored.filter(~ours).sample(300, seed=seed)])
                gained += [False] * (len(shares) - len(scored.filter(ours)))
                for found in Explainer(rows, result.record, result.parts):
                    if found["word"] not in shares:
                        false.append(found["kind"] not in ("none", "shifted"))
                        continue
                    for example in found["examples_new"]:
                        hits.append(
                            planting.MARK in example["text"][example["start"] : example["end"]]
                        )
                    gained.append("gained" in found["kind"])
                    new = [s for s in found["senses"] if s["trend"] == "gained"]
                    new = new or found["senses"][1:][-1:]  # else the sense that grew most, if any
                    errors.append(abs(sum(s["share_new"] for s in new) - shares[found["word"]]))
        row(
            name,
            f"{np.mean(hits):.1%}",
            f"{np.mean(gained):.0%}",
            f"{np.mean(errors):.3f}",
            f"{np.mean(false):.1%}",
        )


def follow(text: Corpus, seed: int, shuffle: bool, plant: bool) -> pl.DataFrame:
    """A timeline's table by decade, with the periods that were `found` and `planted`."""
    periods, cuts = find_periods(text.store, [], Design(every=10)), {}
    names = periods.names
    if shuffle:
        periods.documents = periods.documents.with_columns(pl.col(PERIOD, YEAR).shuffle(seed))
        rows = (periods.documents.filter(pl.col(PERIOD) == n) for n in range(len(names)))
        periods.texts = [Subcorpus.of(text.store, each) for each in rows]
    if plant:
        periods.texts, cuts = planting.plant_over_time(periods.texts, np.random.default_rng(seed))
    words = text.store.vocabulary["word"].gather(list(cuts))
    truth = words.to_frame().with_columns(planted=pl.Series(list(cuts.values()), dtype=pl.Int64))
    table = run(follow_periods, text, periods, seed).table
    found = pl.col("change_point").replace_strict(names, range(len(names)), default=None)
    return table.with_columns(found=found).join(truth, on="word", how="full", coalesce=True)


def change_points(data: Data) -> None:
    heading("UN corpus by decade, three seeds", "dates", "planted", "found within one period",
            "in the very period", "called changed", "words with a change point")  # fmt: skip
    with corpus("un", data) as text:
        for shuffle, plant in ((False, True), (True, False)):
            table = pl.concat(follow(text, seed, shuffle, plant) for seed in SEEDS)
            ours = table.drop_nulls("planted")
            miss = (ours["found"] - ours["planted"]).abs().fill_null(99)
            shares = miss <= 1, miss == 0, ours["verdict"].eq_missing("changed")
            row(
                "shuffled" if shuffle else "real",
                len(ours),
                *(f"{share.mean():.0%}" if plant else "" for share in shares),
                f"{table['found'].count():,} of {table['score'].count():,}",
            )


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


def senses(data: Data) -> None:
    """Context vectors are learnt from the English corpora, which hold about 2M words."""
    uses = dwug_uses(data).with_columns(mark="dwug" + pl.col("lemma").str.replace("_", ""))
    marked = data.scratch / "dwug.jsonl"
    spans = (map(int, span.split(":")) for span in uses["indexes_target_token"])
    texts = [
        text[: next(span)] + f" {mark} " + text[next(span) :]
        for text, mark, span in zip(uses["context"], uses["mark"], spans, strict=True)
    ]
    uses.select("identifier", text=pl.Series(texts)).write_ndjson(marked)
    data.marked = [*data.english, marked]
    scores, baseline = [], []
    with corpus("marked", data) as text:
        documents = text.store.documents.drop_nulls("identifier").join(
            uses, on="identifier", maintain_order="left"
        )
        sides = [Subcorpus.of(text.store, documents.filter(grouping=g)) for g in "12"]
        ids = text.store.find(uses["mark"].unique().sort()).to_numpy()
        common = np.flatnonzero(np.minimum(*(period.counts for period in text.periods)) >= 20)
        found, ends = sample_uses(sides, ids, 10**6), documents["@end"].to_numpy()
        for seed in SEEDS:
            (space,) = text.runner.run(
                "", [Train(text.periods[0] + text.periods[1], Training(epochs=12, seed=seed))]
            )
            context_model, each, baseline = (
                ContextModel.load(learn(text.runner, text.periods, space, common)),
                [],
                [],
            )
            for rows in map(found.__getitem__, range(len(ids))):
                truth = documents["cluster"].gather(
                    np.searchsorted(ends, rows["sentence"], side="right")
                )
                groups = group_uses(
                    context_model.embed(text.store.tokens, rows), rows["period"] == 1, rows["group"]
                )
                each.append(adjusted_rand_score(truth, groups.members.argmax(axis=1)))
                baseline.append(adjusted_rand_score(truth, np.zeros(len(rows))))
            scores.append(each)
    heading("Adjusted Rand index against DWUG EN", "words", "lexshift", "one group")
    several = np.array(baseline) < 1
    for label, which in (("all", several | True), ("with several clusters", several)):
        row(
            f"{which.sum()}, {label}",
            spread(np.array(scores)[:, which].mean(axis=1)),
            f"{np.mean(np.array(baseline)[which]):.3f}",
        )


def clock(data: Data) -> None:
    folder, archive = data.scratch / "run", data.folder / "un-debates.tar.xz"
    lexshift.demo(quiet=True, effort="low").save(data.scratch / "warm")  # compiles the kernels
    whole = command("compare", archive, "--split", 1990, "-o", folder)
    result = lexshift.load(folder)
    leading = result.table.filter(pl.col("word").is_in(list(result.parts["explanations"])))
    writing = seconds(list, Explainer(leading, result.record, result.parts))
    writing += seconds(result.write_report, data.scratch / "report.html")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        opening = seconds(page.goto, (folder / "report.html").as_uri())
        opening += seconds(page.wait_for_selector, ".chart svg")
    heading("The UN run, split at 1990", "measure", "value")
    row("the run, from the archive", f"{whole:.1f} s")
    for label, word in (("a leading word", result.table["word"][0]), ("a common word", "people")):
        row(
            f"explain {label}",
            f"{median(command('explain', folder, word) for _ in range(5)):.2f} s",
        )
    row("report.html", f"{(folder / 'report.html').stat().st_size / 1e6:.1f} MB")
    row("opening it, to the first chart", f"{opening:.2f} s")
    row("explaining its words and writing it", f"{writing:.1f} s, {writing / whole:.0%} of the run")
    row("the run folder", f"{sum(p.stat().st_size for p in folder.rglob('*')) / 1e6:.0f} MB")
    for every in (20, 10, 2):
        taken = command("timeline", archive, "--every", every, "-o", folder, "--overwrite")
        row(f"timeline, {len(lexshift.load(folder).record['periods'])} periods", f"{taken:.1f} s")


if __name__ == "__main__":
    main(__doc__, {p.__name__: p for p in (planted, change_points, senses, clock)})
