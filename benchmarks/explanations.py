"""Explanations, timelines and the report: on planted changes and on the clock.

Senses were developed on seeds from 100 up.
"""

import shutil
from statistics import median

import numpy as np
import polars as pl
from playwright.sync_api import sync_playwright

import lexshift
from benchmarks import planting
from benchmarks.accuracy import QUICK, Corpus, corpus
from benchmarks.common import Data, heading, main, row, seconds, sized
from benchmarks.speed import command
from lexshift.corpus.design.periods import Periods, find_periods
from lexshift.corpus.documents import PERIOD, YEAR
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.explain.explainer import Explainer
from lexshift.pipeline.comparison import compare_periods, follow_periods
from lexshift.pipeline.provenance import blank_record
from lexshift.settings import COMPARE, Design, Options


def as_periods(text: Corpus, texts: list[Subcorpus]) -> Periods:
    documents = find_periods(text.store, ["old", "new"], Design()).documents
    numbers = np.zeros(len(documents), int)
    for number, period in enumerate(texts):
        numbers[period.rows_in(documents)] = number
    documents = documents.with_columns(pl.Series(PERIOD, numbers))
    return Periods(documents, list(map(str, range(len(texts)))), texts)


def run(work, text: Corpus, periods: Periods, seed: int, effort: str = "normal") -> lexshift.Result:
    options = Options({"method": "calibrated", "seed": seed, "effort": effort} | QUICK, *COMPARE)
    command = "compare" if work is compare_periods else "timeline"
    record = blank_record(command, options, text.store.tokenization)
    return work(periods, [], record | {"periods": periods.record()}, options, text.runner)


def planted(data: Data) -> None:
    heading("Explaining 60 planted changes and 300 other words", "corpus",
            "planted among five later examples", "named gained", "error in share",
            "others named gained or lost")  # fmt: skip
    for name in sized(("sotu", "italian", "un"), ("sotu",)):
        hits, gained, errors, false = [], [], [], []
        with corpus(name, data) as text:
            for seed in data.seeds:
                random = np.random.default_rng(seed)
                case = planting.plant(*planting.deal(text.heap, random), random)
                result = run(compare_periods, text, as_periods(text, [case.old, case.new]), seed)
                words = text.store.vocabulary["word"]
                shares = {words[word]: share for word, share in case.shares.items()}
                scored, ours = result.table.drop_nulls("score"), pl.col("word").is_in(list(shares))
                rows = pl.concat(
                    [scored.filter(ours), scored.filter(~ours).sample(sized(300, 10), seed=seed)]
                )
                gained += [False] * (len(shares) - len(scored.filter(ours)))
                for found in Explainer(result.record, result.parts).of(rows):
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
    table = run(follow_periods, text, periods, seed, "low").table
    found = pl.col("change_point").replace_strict(names, range(len(names)), default=None)
    return table.with_columns(found=found).join(truth, on="word", how="full", coalesce=True)


def change_points(data: Data) -> None:
    heading("UN by decade, low effort", "dates", "planted", "found within one period",
            "in the very period", "called changed", "words with a change point")  # fmt: skip
    with corpus("un", data) as text:
        for shuffle, plant in sized(((False, True), (True, False)), ((True, True),)):
            table = pl.concat(follow(text, seed, shuffle, plant) for seed in data.seeds)
            ours = table.drop_nulls("planted")
            miss = (ours["found"] - ours["planted"]).abs().fill_null(99)
            shares = miss <= 1, miss == 0, ours["verdict"].eq_missing("changed")
            row(
                "shuffled" if shuffle else "real",
                len(ours),
                *(f"{share.mean():.0%}" if plant else "" for share in shares),
                f"{table['found'].count():,} of {table['score'].count():,}",
            )


def clock(data: Data) -> None:
    folder, archive = data.scratch / "run", data.folder / "un-debates.tar.xz"
    quick = sized([], ["--dim", 16, "--epochs", 1, "--targets", data.gold("english", "targets")])
    if not quick:
        lexshift.demo(quiet=True, effort="low").save(data.scratch / "warm")  # compiles the kernels
    whole = command("compare", archive, "--split", 1990, "-o", folder, *quick)
    result = lexshift.load(folder)
    leading = result.table.filter(pl.col("word").is_in(list(result.parts["explanations"])))
    writing = seconds(list, Explainer(result.record, result.parts).of(leading))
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
            f"{median(command('explain', folder, word) for _ in range(sized(5, 1))):.2f} s",
        )
    row("report.html", f"{(folder / 'report.html').stat().st_size / 1e6:.1f} MB")
    row("opening it, to the first chart", f"{opening:.2f} s")
    row("explaining its words and writing it", f"{writing:.1f} s, {writing / whole:.0%} of the run")
    row("the run folder", f"{sum(p.stat().st_size for p in folder.rglob('*')) / 1e6:.0f} MB")
    for every in sized((20, 10, 2), ()):
        taken = command("timeline", archive, "--every", every, "-o", folder, "--overwrite")
        row(f"timeline, {len(lexshift.load(folder).record['periods'])} periods", f"{taken:.1f} s")


if __name__ == "__main__":
    main(__doc__, {p.__name__: p for p in (planted, change_points, clock)})
