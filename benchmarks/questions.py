"""Whether the questions' tests are honest, what they find, and how fast they answer."""

from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from statistics import median
from unittest.mock import patch

import numpy as np
import polars as pl

import lexshift
from benchmarks.common import Data, heading, main, row, seconds, sized
from benchmarks.speed import command
from lexshift.corpus.documents import END, FIRST, WORDS, YEAR
from lexshift.questions import axis, measures, regress
from lexshift.questions.source import Source
from lexshift.usages.query import Query
from lexshift.usages.uses import counted_uses

AXES = {
    "development": ("sustainable,environment,inclusive", "industrial,capital,industrialization"),
    "freedom": ("expression,press,religion", "colonial,independence,liberation"),
    "women": ("equality,empowerment,participation", "children,victims,innocent"),
    "security": ("food,human,energy,climate", "military,armed,weapons"),
    "aid": ("humanitarian,emergency,relief", "loans,credit,investment"),
}
AXES = sized(AXES, {"security": ("health,jobs", "military,forces")})
HOSTS = sized("peace trade law justice progress policy crisis power".split(), ["peace"])
DONORS = sized("nuclear health women water debt terrorism food education".split(), ["tax"])
PLANTED_USES, PLANTED_SHARE = sized(1000, 100), 0.1


@cache
def indexed(data: Data, seed: int = 0, words: int | None = None) -> lexshift.Result:
    """An index of the UN corpus, or of speeches at random that have so many words."""
    corpus, named = data.folder / "un-debates.tar.xz", {"name_pattern": "(?P<country>[A-Z]+)_"}
    if words:
        run = indexed(data)
        rows = run.index.documents.sample(fraction=1, shuffle=True, seed=0)
        rows = rows.filter(pl.col(WORDS).cum_sum() <= words)
        texts = [" ".join(run.index.written(*ends)) for ends in rows.select(FIRST, END).rows()]
        corpus, named = rows.select("country", year=YEAR, text=pl.Series(texts)), {}
    folder, small = data.scratch / f"index-{seed}-{words}", sized({}, {"epochs": 1, "dim": 16})
    lexshift.index(corpus, split=1990, seed=seed, quiet=True, **named, **small).save(folder)
    return lexshift.load(folder)


def labelled(run: lexshift.Result, heads: np.ndarray) -> lexshift.Result:
    """The run, with a column `coin` of heads and tails. NaN leaves a document out."""
    coin = pl.Series(heads * 1.0, nan_to_null=True).replace_strict({0.0: "H", 1.0: "T"})
    return replace(
        run, parts={**run.parts, "documents": run.index.documents.with_columns(coin=coin)}
    )


@contextmanager
def without_like_words():
    """They take most of the time, and have no part in `effect` and `p_value`."""
    with patch.object(measures, "_LIKE_WORDS", 0), patch.object(regress, "_LIKE_WORDS", 0):
        yield


def share(flags) -> str:
    return f"{np.mean(flags):.1%} of {len(flags):,}" if len(flags) else "none"


def spread_of_words(run: lexshift.Result, count: int, fewest: int) -> list[str]:
    """Evenly over the logarithm of frequency, without grammar."""
    table = run.table[50:].filter(pl.col("count") >= fewest, pl.col("likely_name").ne_missing(True))
    logs = -np.log(table["count"].to_numpy())
    places = np.unique(np.searchsorted(logs, np.linspace(logs[0], logs[-1], count)))
    return table["word"].gather(places).to_list()


def tosses(data: Data) -> None:
    run, random, poles = indexed(data), np.random.default_rng(0), AXES["security"]
    words = sized(["security", "development", "peace", "rights", "economic"], ["peace"])
    holders = {word: np.unique(run._source.uses(word, run._select({})).documents) for word in words}
    countries = run.index.documents["country"].rank("dense").to_numpy()
    heading(
        "Coin tosses found significant at 0.05",
        *("tossed over", "clusters", "axis", "regress", "breadth", "collocates, any q"),
    )
    designs = [("documents", n) for n in sized((6, 20, 400), (6,))]
    for unit, count in designs + [("countries", n) for n in sized((6, 20, 180), (6,))]:
        labels = countries if unit == "countries" else np.arange(len(countries))
        cuts = {"block_by": "country" if unit == "countries" else "none"}
        found = [[], [], [], []]
        for toss in range(sized(200 if count < 100 else 100, 2)):
            word = words[toss % len(words)]
            drawn = random.permutation(np.unique(labels[holders[word]]))[:count]
            sides = np.full(labels.max() + 1, np.nan)
            sides[drawn] = random.random(len(drawn)) < 0.5
            kept = random.random(len(labels)) < (1 if unit == "documents" else min(20 / count, 1))
            coin = labelled(run, np.where(kept, sides[labels], np.nan))
            asked = (
                lambda: coin.axis(word, *poles, by="coin", **cuts).tests["p_value"],  # noqa: B023
                lambda: coin.regress(word, "coin", **cuts).tests["p_value"],  # noqa: B023
                lambda: coin.breadth(word, by="coin", **cuts).tests["p_value"],  # noqa: B023
                lambda: coin.collocates(word, by="coin", **cuts).table["q_value"],  # noqa: B023
            )
            for flags, ask in zip(found, asked, strict=True):
                with without_like_words(), suppress(lexshift.LexshiftError):  # Too few to test.
                    flags.append((ask() < 0.05).any())
        row(unit, count, *map(share, found))


def own_effects(data: Data) -> None:
    run = indexed(data)
    words = spread_of_words(run, sized(200, 3), sized(200, 50))
    heading(
        "Own effects, before and from 1990",
        *("axis of", "its own effect", "own p", "other words with p < 0.05", "with own p < 0.05"),
    )
    for word, poles in AXES.items():
        own = run.axis(word, *poles).tests.row(0, named=True)
        others = [w for w in words if w not in (word, *",".join(poles).split(","))]
        tests = run.axis(others, *poles).tests
        rates = (share(tests[p].drop_nulls().to_numpy() < 0.05) for p in ("p_value", "own_p_value"))
        row(word, f"{own['own_effect']:+.4f}", f"{own['own_p_value']:.2g}", *rates)
    tests = run.regress(words, "period").tests
    rates = (share(tests[p].drop_nulls().to_numpy() < 0.05) for p in ("p_value", "own_p_value"))
    row("`regress --on period`", "", "", *rates)
    print("\nRose most beside security:", *run.collocates("security").table["collocate"][:10])


class Planting(Source):
    """Its one word has a host's uses and, in the documents that show tails, some of a donor's."""

    def plant(self, host: str, donor: str, tails: np.ndarray, count: int, random) -> None:
        index, ids = self.index, [self.query(word).id for word in (host, donor)]
        pools = [counted_uses(index, Query.of(index, word)).rows["sentence"] for word in ids]
        pools = [np.setdiff1d(*pools), np.setdiff1d(*pools[::-1])]
        self._query = Query("planted", len(index.vocabulary), [(word,) for word in ids])
        self.pools = [self._in(pool) for pool in pools]
        (heads, hosts), (_, donors) = (
            [random.permutation(pool[tails[index.documents_of(pool)] == side]) for side in (0, 1)]
            for pool in pools
        )
        given = random.binomial(count // 2, PLANTED_SHARE)
        self._planted = self._in(
            np.concatenate([heads[: count // 2], hosts[: count // 2 - given], donors[:given]])
        )

    def _in(self, sentences: np.ndarray):
        """One use from each."""
        uses = counted_uses(self.index, self._query, among=lambda found: np.isin(found, sentences))
        return uses[np.unique(uses.rows["sentence"], return_index=True)[1]]

    def uses(self, word, selection):
        return self._planted


def planted(data: Data) -> None:
    heading(
        f"A donor's uses in {PLANTED_SHARE:.0%} of one group's",
        *("corpus", "uses", "axis finds it", "as an own effect", "regress finds it"),
        *("axis covers it", "regress covers it"),
    )
    run, random, found = indexed(data), np.random.default_rng(0), []
    for donor in DONORS * sized(3, 1):
        tails = random.random(len(run.index.documents)) < 0.5
        coin = labelled(run, tails)
        source = vars(coin)["_source"] = Planting(
            coin.index, coin.record, coin.parts, run._source.query, lambda: run.context_model
        )
        toward = run.explain(donor).neighbours["new"][:4]
        direction = axis.typed_poles(source, toward, None).direction(np.arange(len(toward)))
        for host in HOSTS:
            source.plant(host, donor, tails, PLANTED_USES, random)
            values = [np.nanmean(axis._measure(source, direction[None])(u)) for u in source.pools]
            means = [source.vectors(uses).mean(axis=0) for uses in source.pools]
            gap = PLANTED_SHARE * (means[1] - means[0])
            truths = (
                PLANTED_SHARE * np.diff(values)[0],
                gap @ gap / (1 - np.sum((means[0] + gap / 2) ** 2)),
            )
            along = coin.axis(host, toward, by="coin").tests.row(0, named=True)
            with without_like_words():
                whole = coin.regress(host, "coin").tests.row(0, named=True)
            each = zip((along, whole), truths, strict=True)
            found.append(
                [along[p] < 0.05 and along["effect"] > 0 for p in ("p_value", "own_p_value")]
                + [whole["p_value"] < 0.05, *(r["low"] <= truth <= r["high"] for r, truth in each)]
            )
    row("UN", PLANTED_USES, *map(share, np.transpose(found)))


def confounds(data: Data) -> None:
    run, random = indexed(data), np.random.default_rng(0)
    years, found = run.index.documents[YEAR].to_numpy(), []
    for _ in range(sized(40, 1)):
        chances = np.interp(years, (years.min(), years.max()), (0.1, 0.9))
        kept = random.random(len(years)) < sized(0.2, 1)
        coin = labelled(run, np.where(kept, random.random(len(years)) < chances, np.nan))
        for word, poles in AXES.items():
            with without_like_words():
                answers = [coin.axis(word, *poles, by="coin", control=c) for c in (None, "year")]
                answers += [coin.regress(word, on) for on in ("coin", "coin,year")]
            found.append([answer.tests["p_value"][0] < 0.05 for answer in answers])
    heading(
        "Groups that differ only in date, found to differ",
        *("axis", "with `--control year`", "regress", "with `year` too"),
    )
    row(*map(share, np.transpose(found)))


def seeds(data: Data) -> None:
    words = spread_of_words(indexed(data), sized(100, 3), sized(200, 50))
    runs = [indexed(data), *(indexed(data, seed) for seed in range(1, max(len(data.seeds), 2)))]
    heading("Clear effects (own p < 0.01) that another seed confirms", "question", "confirmed")
    for name, ask in {
        "axis": lambda run: pl.concat(run.axis([w, *words], *p).tests for w, p in AXES.items()),
        "regress": lambda run: run.regress(words, "period").tests,
        "breadth": lambda run: run.breadth(words).tests,
    }.items():
        tests = [ask(run).select("own_effect", "own_p_value").to_numpy().T for run in runs]
        confirmed = [
            ((q < 0.05) & (effect * other > 0))[p < 0.01]
            for first, (effect, p) in enumerate(tests)
            for second, (other, q) in enumerate(tests)
            if first != second
        ]
        row(name, share(np.concatenate(confirmed)))


def small(data: Data) -> None:
    run = indexed(data, words=150_000)
    words = spread_of_words(run, sized(100, 3), 40)
    heading("150,000 words of the UN corpus", "measure", "value")
    row("documents", len(run.index.documents))
    poles = "sustainable,environment", "industrial,capital"
    word, poles = sized(("development", poles), ("security", AXES["security"]))
    row(f"axis of {word}", run.axis(word, *poles).summary().splitlines()[0])
    tests = run.axis([other for other in words if other != word], *poles).tests
    row("other words with own p < 0.05", share(tests["own_p_value"].drop_nulls().to_numpy() < 0.05))
    row("regress", run.regress(word, "period").summary())
    row("collocates", run.collocates(word).summary().splitlines()[0])


def speed(data: Data) -> None:
    run, folder = indexed(data), data.scratch / "index-0-None"
    words = run.table.sort((pl.col("count").cast(int) - 1000).abs())["word"][: sized(11, 2)]
    run.regress(
        run.table["word"][-1 + len(run.table) // 20], "decade:category"
    )  # loads the kernels
    heading("Time to answer", "question", "time")
    for on in ("period", "period,country"):
        first, *rest = (seconds(run.regress, word, on) for word in words)
        row(f"`regress` on {on}, 1,000 uses: first; later", f"{first:.3f}; {median(rest):.3f} s")
    poles = "--toward", AXES["security"][0], "--away", AXES["security"][1]
    uses = len(run.uses("security"))
    for name, *more in (
        ("collocates", "--every", 10),
        ("axis", *poles, "--every", 10),
        ("regress", "--on", "year"),
        ("breadth",),
    ):
        taken = median(command(name, folder, "security", *more) for _ in range(sized(3, 1)))
        row(f"`lexshift {name}`, {uses:,} uses", f"{taken:.2f} s")


if __name__ == "__main__":
    parts = tosses, own_effects, planted, confounds, seeds, small, speed
    main(__doc__, {part.__name__: part for part in parts})
