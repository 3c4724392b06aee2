"""Reports on periods, groups and a timeline, as a reader goes through them in each browser."""

import json

import numpy as np
import polars as pl
import pytest
import vl_convert
from browsers import eventually
from language import CHANGED, STEADY
from lxml import html
from studies import QUICK, dated_corpus

import lexshift
from lexshift.explain import highlights
from lexshift.explain.sketches import _greatest
from lexshift.report.charts import sense_colours
from lexshift.report.overview_chart import overview
from lexshift.report.word_table import word_table

WORDS = "#words tbody tr td:first-child a"


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Only two words lead, so that the other changed ones are sketched."""
    corpus, folder = dated_corpus(), tmp_path_factory.mktemp("runs")
    targets = [*CHANGED, STEADY[0], "zzz", "seldom"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(highlights, "_LEADING", 2)
        patch.setattr(highlights, "_sense_lists", lambda table: {})
        made = {
            "periods": lexshift.compare(
                corpus, split=1900, title="Tales", hide_names=True, **QUICK
            ),
            "groups": lexshift.compare(corpus, by="wing", control="none", **QUICK),
            "timeline": lexshift.timeline(corpus, every=10, **QUICK),
            "targets": lexshift.compare(corpus, split=1900, targets=targets, **QUICK),
        }
    for name, result in made.items():
        result.write_report(folder / f"{name}.html")
    return {name: (result, (folder / f"{name}.html").as_uri()) for name, result in made.items()}


def test_the_first_screen_says_what_was_compared(open_tab, runs):
    tab = open_tab(runs["periods"][1], width=390)
    tab.shows(".corpus", "Tales")
    assert [side.split(",")[:2] for side in tab.shows(".compared dd")] == [
        ["1880–1899", " 40 documents"],
        ["1900–1921", " 40 documents"],
    ]
    tab.shows(".lead", "--hide-names")
    tab.counts("#findings .chart > svg", 1)
    assert tab.overflow() <= 0


def test_every_word_leads_somewhere(open_tab, runs):
    result, address = runs["periods"]
    changed = result.table.filter(verdict="changed")["word"]
    sketched = next(word for word in changed if word not in result.parts["explanations"])
    tab = open_tab(f"{address}#word={sketched.upper()}")
    assert {mark.lower() for mark in tab.shows("article mark")} == {sketched}
    tab.shows("#further", f"lexshift explain RUN {sketched}")
    short = tab.shows("article blockquote p")[0]
    tab.click("article .expand")
    eventually(lambda: tab.each("article blockquote p")[0], lambda t: short in t and t != short)
    assert result.uses(sketched)["right"].str.ends_with(short.split()[-1]).any()

    tab.goto(f"{address}#word={STEADY[0]}")
    tab.shows("article h2", STEADY[0])
    near = set(tab.shows("article .chip"))
    assert len(near & set(result.explain(STEADY[0]).neighbours["new"])) >= 5
    row = result.table.filter(word=STEADY[0]).row(0, named=True)
    tab.shows("article", f"{row['count_old']} uses before 1900, {row['count_new']} from 1900")
    assert set(tab.each("article a.chip")) <= set(result.table["word"])
    tab.counts("article .chart > svg", 1)
    tab.goto(f"{address}#word=We’re")
    tab.shows("article .lead", "we're")
    assert "not judged" not in tab.shows("article h2")[0]


def test_a_search_says_why_a_word_was_not_judged(open_tab, runs):
    tab = open_tab(runs["periods"][1] + "#words")
    for typed, reason in (
        ("seldom", "4 (before 1900), 4 (from 1900). A word needs 20 uses"),
        ("narnia", "looks like a name"),
        ("qqq", "fewer than 5 uses"),
    ):
        tab.type("[name=search]", typed)
        tab.shows("#unlisted", reason)
    tab.goto(runs["targets"][1])
    tab.shows(".lead", "Not in the texts: “zzz”. Too rare to judge: “seldom”.")
    tab.click(WORDS, "zzz")
    tab.shows("article h2", "absent")
    tab.shows("article .lead", "does not occur")
    tab.goto(f"{runs['targets'][1]}#word={STEADY[1]}")
    tab.shows("article .lead", "not one of this run's targets")


def test_filters_outlive_a_reload_and_a_visit(open_tab, runs):
    result, address = runs["timeline"]
    turned = result.table.filter(verdict="changed", change_point="1900-1909")["word"].to_list()
    assert set(CHANGED) <= set(turned)
    tab = open_tab(address)
    tab.click("#more")
    tab.counts(WORDS, 100)
    assert tab.js("document.activeElement.textContent") == result.table["word"][25]
    tab.choose("[name=verdict]", "changed")
    tab.choose("[name=turn]", "1900-1909")
    tab.reload()
    eventually(lambda: tab.each(WORDS), turned.__eq__)
    assert tab.each("#words tbody small")[:2] == ["1880-1899", "1900-1921"]
    tab.click(WORDS, turned[0])
    tab.shows("#next", turned[1])
    eventually(lambda: "turn" in tab.each("article svg text", "e.textContent"))
    tab.shows("article table", "(thin)")
    tab.js("history.back()")
    eventually(lambda: tab.each(WORDS), turned.__eq__)
    assert tab.each("[name=turn]", "e.value") == ["1900-1909"]
    assert "verdict: changed · turning in 1900-1909" in tab.js("document.all.view.textContent")


def test_lists_open_in_full_with_their_dates(open_tab, runs):
    tab = open_tab(runs["timeline"][1])
    tab.click("a[href$='list=new']")
    eventually(lambda: tab.each(WORDS), ["arrival"].__eq__)
    tab.shows("#words tbody td", "1900-1909")
    tab.click("#findings .chip", "relic")
    tab.shows("article .lead", "is last in use in 1890-1899")


def test_groups_go_by_their_names(open_tab, runs):
    tab = open_tab(runs["groups"][1], width=390)
    assert tab.shows(".compared dt") == ["left", "right"]
    tab.click(".cards a")
    tab.shows("article .lead", "differs")
    assert tab.overflow() <= 0
    tab.goto(runs["groups"][1] + "#word=arrival")
    tab.shows("article .lead", "is only in right")


def test_the_view_is_exported_and_printed_with_its_filter(chromium, runs):
    result, address = runs["timeline"]
    page = chromium.new_page()
    page.goto(address + "#words&verdict=stable&sort=-count_old")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export CSV").click()
    exported, stable = pl.read_csv(download.value.path()), result.table.filter(verdict="stable")
    assert len(exported) == len(stable) > 25 and exported["count_old"].is_sorted(descending=True)
    page.emulate_media(media="print")
    assert page.locator("#view").is_visible() and "stable" in page.locator("#view").inner_text()


def test_a_word_that_came_and_went_is_in_one_list(runs):
    table = pl.DataFrame(
        {"word": ["post"], "verdict": "new", "count_old": 0, "count_new": 9}
        | {"first_period": "2010-2019", "last_period": "2010-2019"}
    )
    assert list(highlights.lists(table)) == ["passing"]


def test_the_table_rounds_as_a_page_does(runs):
    result = runs["periods"][0]
    table = result.table.head(1).with_columns(score=1.02504, q_value=0.00096)
    shown = word_table(table, result.record, result.parts)
    row = dict(zip((c["name"] for c in shown["columns"]), shown["rows"][0], strict=True))
    assert row["score"] == 1.03 and row["q_value"] < 0.001


def test_the_overview_says_what_it_leaves_out(runs):
    table = runs["periods"][0].table.drop_nulls("distance")
    spec = overview(table, most=len(table) // 3 + 1)
    assert spec["title"]["subtitle"][0].startswith(f"One in 3 of the {len(table)} words")
    assert {row["word"] for row in spec["data"]["values"]} == set(table["word"][::3])
    few = runs["targets"][0].table.drop_nulls("noise")
    (stems,) = (layer for layer in overview(few)["layer"] if layer["mark"]["type"] == "rule")
    assert [row["noise"] for row in stems["data"]["values"]] == few["noise"].to_list()


def test_labels_cover_no_point(runs):
    drawn = html.fromstring(vl_convert.vegalite_to_svg(overview(runs["periods"][0].table)))

    def places(kind):
        marks = drawn.xpath(f"//g[contains(@class, 'mark-{kind} role-mark')]/*")
        return np.array([json.loads(f"[{m.get('transform')[10:-1]}]") for m in marks])

    labels, points = places("text") - (0, 4), places("symbol")  # from a baseline to its middle
    assert len(labels) >= 4 and not (abs(labels[:, None] - points) < (12, 7)).all(axis=2).any()


@pytest.mark.parametrize("count", range(2, 7))
def test_senses_differ_in_grey(count):
    colours = np.array([list(bytes.fromhex(colour[1:])) for colour in sense_colours(count)])
    assert np.abs(np.diff(colours @ (0.299, 0.587, 0.114))).min() > 25


@pytest.mark.parametrize("columns", [9, 400, 401])
def test_the_nearest_are_those_of_a_full_sort(columns):
    values = np.random.default_rng(0).normal(size=(30, columns))
    assert (_greatest(values, 8) == np.argsort(-values)[:, :8]).all()
