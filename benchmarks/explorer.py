"""How fast the explorer and the report open, and how well seeds and coded uses measure a sense."""

import shutil
import subprocess
import sys
import time
from functools import cache
from http.client import HTTPConnection
from itertools import product
from pathlib import Path
from statistics import median
from urllib.parse import urlencode, urlsplit

import numpy as np
import polars as pl
from playwright.sync_api import sync_playwright

import lexshift
from benchmarks.common import UN_MIDDLE, Data, heading, main, row, seconds, sized
from benchmarks.speed import command
from lexshift.stats.geometry import unit

SHARES = sized((0.05, 0.1, 0.2, 0.35, 0.5), (0.35,))
WORDS = sized(10, 1)  # for each share and kind of donor
USES = sized((500, 8000), (150, 400))  # of a word, before the planting
DRAWS, SEEDS, CODED = sized(5, 1), 5, 100
FILTERS = {
    "period": "from 1990",
    "where": "year>=1980",
    "near": "national",
    "found_sense": 2,
    "sort": "right",
}


def speed(data: Data) -> None:
    run = data.scratch / "un"
    command("compare", data.folder / "un-debates.tar.xz", "--split", 1990, "-o", run)
    heading("The explorer and the report, on the UN corpus", "measure", "value")
    explorer_times(run)
    report_times(run)


def explorer_times(run: Path) -> None:
    """Until a page has arrived whole. Each word is asked for once, so nothing is remembered."""
    table, start = lexshift.load(run).table, time.perf_counter()
    line = [sys.executable, "-m", "lexshift", "explore", run, "--no-browser"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        link = urlsplit(server.stdout.readline().strip())

        def get(path: str, **arguments: object) -> None:
            connection = HTTPConnection(link.hostname, link.port)
            connection.request("GET", f"{path}?{link.query}&{urlencode(arguments)}")
            assert (answer := connection.getresponse()).read() and answer.status == 200, arguments

        try:
            get("/")
            row("from the command to its first page", f"{time.perf_counter() - start:.2f} s")
            row("a first word, asked for at once", f"{seconds(get, '/word', word='peace'):.2f} s")
            words = table["word"].sample(sized(50, 2), seed=0)
            times = [seconds(get, "/word", word=word) for word in words]
            row(
                f"{len(words)} random words: median; slowest",
                f"{median(times):.2f}; {max(times):.2f} s",
            )
            for word in (sized("human security", "united states"), "the", "security"):
                row(f"the page of “{word}”", f"{seconds(get, '/word', word=word):.2f} s")
            row("its sentences", f"{seconds(get, '/uses', word=word):.2f} s")
            for name, value in FILTERS.items():
                taken = seconds(
                    get,
                    "/uses",
                    word=word,
                    **{name: sized(value, 1) if name == "found_sense" else value},
                )
                row(f"with `{name}`", f"{taken:.2f} s")
            for path in ("/senses", "/collocates"):
                row(f"its {path[1:]}", f"{seconds(get, path, word=word):.2f} s")
        finally:
            server.terminate()


def report_times(run: Path) -> None:
    report, times = run / "report.html", []
    row("the report", f"{report.stat().st_size / 1e6:.1f} MB")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(sized(5, 1)):
            (page := browser.new_page()).goto(report.as_uri())
            times.append([])
            for selector in ("#words tbody a", "#findings .chart > :is(svg, canvas)"):
                page.wait_for_selector(selector)
                times[-1].append(page.evaluate("performance.now()") / 1000)
            page.close()
    row(
        "in Chromium: its table; its chart too",
        "{:.2f}; {:.2f} s".format(*np.median(times, axis=0)),
    )


@cache
def planted(data: Data) -> tuple[lexshift.Result, list[tuple[str, float, bool]]]:
    """An index in which each of some words also stands for a donor, and is then written `wORD`.

    With each word come its nominal share, and whether the donor is related: among its 400 nearest
    words, but not the first 20.
    """
    files = [file for period in data.un for file in sorted(period.iterdir())]
    texts = pl.Series([file.read_text("utf-8-sig") for file in files]).str.replace_all(r"\s+", " ")
    space, random = (
        lexshift.train(texts.to_list(), dim=48, epochs=1, quiet=True),
        np.random.default_rng(0),
    )
    counted = texts.str.extract_all(r"\b[a-z]{4,}\b").explode().value_counts()
    counts = pl.Series(space.words).replace_strict(*counted, default=0).to_numpy()
    vectors, free, cases, swaps = unit(space.vectors), counts > 0, [], {}
    for _, share, related in product(range(WORDS), SHARES, (False, True)):
        donors = []
        while not len(donors):
            word = random.choice(np.flatnonzero(free & (counts >= USES[0]) & (counts <= USES[1])))
            ranks = np.argsort(np.argsort(-vectors @ vectors[word]))
            fitting = np.abs(counts / (counts + counts[word]) / share - 1) < 0.1
            donors = np.flatnonzero(free & fitting & (ranks > 20) & ((ranks <= 400) == related))
        free[[word, donor := random.choice(donors)]] = False
        cases.append((name := space.words[word], share, related))
        swaps |= {f" {space.words[donor]}{end}": f" {marked(name)}{end}" for end in " ,.;"}
    years = [int(file.stem[-4:]) for file in files]
    corpus = pl.DataFrame({"year": years, "text": texts.str.replace_many(swaps)})
    return lexshift.index(corpus, split=UN_MIDDLE, quiet=True), cases


def marked(word: str) -> str:
    return word.capitalize().swapcase()


def with_truth(run: lexshift.Result, word: str) -> pl.DataFrame:
    uses = run.senses(word).uses
    return uses.select("id", "period", planted=pl.col("word") == marked(word))


def seeded(ids: pl.Series) -> dict:
    return {"planted": ids.to_list(), "other": {"rest": True}}


def seeds(data: Data) -> None:
    """Beside it stands the best that the found senses can do, if one picks those of the seeds."""
    (run, cases), rows = planted(data), []
    for word, share, related in cases:
        uses, found = with_truth(run, word), run.senses(word).uses["sense"]
        for draw in range(DRAWS):
            ids = uses.filter("planted")["id"].sample(SEEDS, seed=draw)
            members = run.senses(word, seeded(ids)).uses["sense"] == "planted"
            picked = found == found.filter(uses["id"].is_in(ids.implode())).mode().sort()[0]
            errors = (abs(each.mean() - uses["planted"].mean()) for each in (members, picked))
            rows.append((related, share, *errors, (members == uses["planted"]).mean()))
    table = pl.DataFrame(rows, ["related", "share", "error", "unseeded", "right"], orient="row")
    columns = "trials", "median error", "within 0.05", "uses right", "within 0.05 by a found sense"
    heading("A planted sense, seeded with five sentences", "donor", "share", *columns)
    for (related,), its in table.sort("related").group_by("related", maintain_order=True):
        for share, some in [*((s, its.filter(share=s)) for s in SHARES), ("all", its)]:
            near = [f"{(some[name] <= 0.05).mean():.0%}" for name in ("error", "unseeded")]
            figures = (
                f"{some['error'].median():.3f}",
                near[0],
                f"{some['right'].mean():.0%}",
                near[1],
            )
            row(("unrelated", "related")[related], share, len(some), *figures)


def coding(data: Data) -> None:
    """The coder is always right. A useless model is seeded with five uses taken at random."""
    (run, cases), rows, random = planted(data), [], np.random.default_rng(0)
    for word, share, _ in cases:
        uses = with_truth(run, word)
        truth = dict(uses.group_by("period").agg(pl.mean("planted")).rows())
        truth["all"] = uses["planted"].mean()
        labels = uses.with_columns(
            sense=pl.when("planted").then(pl.lit("planted")).otherwise(pl.lit("other"))
        )
        for model, pool in (("seeded", uses.filter("planted")), ("useless", uses)):
            define = seeded(pool["id"].sample(SEEDS, seed=0))
            right = (
                (run.senses(word, define).uses["sense"] == "planted") == uses["planted"]
            ).mean()
            if model == "seeded":
                model += ", 95% right or more" if right >= 0.95 else ", less right"
            for _ in range(DRAWS):
                turn = pl.int_range(pl.len()).shuffle(int(random.integers(2**31))).over("period")
                found = run.senses(word, define, labels.filter(turn < CODED // 2))
                both = [found.senses.with_columns(group=pl.lit("all")), found.shares]
                for r in pl.concat(both, how="diagonal").filter(sense="planted").to_dicts():
                    true = truth[r["group"]]
                    covers = (r[f"{p}low"] <= true <= r[f"{p}high"] for p in ("", "model_"))
                    widths = (r[f"{p}high"] - r[f"{p}low"] for p in ("", "sample_"))
                    rows.append((model, share, r["group"] == "all", *covers, *widths))
    names = ["model", "share", "whole", "covers", "uncorrected", "width", "alone"]
    table = pl.DataFrame(rows, names, orient="row").sort("model")
    columns = "trials", "covers", "in one period", "uncorrected", "width", "sample alone", "ratio"
    heading(f"Intervals from {CODED} coded uses", "model", "share", *columns)
    for (model,), its in table.group_by("model", maintain_order=True):
        for name, some in (
            ("to 0.1", its.filter(pl.col("share") <= 0.1)),
            ("from 0.2", its.filter(pl.col("share") > 0.1)),
            ("all", its),
        ):
            if len(whole := some.filter("whole")):
                covers = whole["covers"], some.filter(whole=False)["covers"], whole["uncorrected"]
                widths = whole["width"].mean(), whole["alone"].mean()
                figures = [f"{each.mean():.1%}" for each in covers] + [f"{w:.3f}" for w in widths]
                row(model, name, len(whole), *figures, widths[0] / widths[1])


if __name__ == "__main__":
    main(__doc__, {"speed": speed, "seeds": seeds, "coding": coding})
