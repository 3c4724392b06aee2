"""`compare --by` with more than two groups, and what a reader of any run on groups sees."""

import json
import re
from html import unescape

import language
import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from language import STEADY, TOPICS
from studies import QUICK

import lexshift
from lexshift.corpus.design.sides import side_names
from lexshift.stats.sides import apart, group_cuts, later_side

REGIONS = ["east", "north", "south", "west"]
LONE, PAIRED, PARTLY, LOCAL = "lone", "paired", "partly", "local"


@pytest.fixture(scope="module")
def corpus():
    """`LONE` has another topic in the south, and `PAIRED` in the north and the west.

    `PARTLY` has a second topic in the west, and `LOCAL` is only in the east.
    """
    random, rows = np.random.default_rng(0), []
    for number, document in enumerate(language.documents(0, count=120, length=110)):
        region = REGIONS[number % 4]
        homes = {LONE: 1 + (region == "south"), PAIRED: 3 + (region in ("north", "west"))}
        homes |= {PARTLY: 5, LOCAL: 7 if region == "east" else -1}
        for words in document:
            topic = max(range(20), key=lambda n: len(set(words) & set(TOPICS[n])))
            added = [word for word, home in homes.items() if home == topic]
            added += [PARTLY] * (topic == 6 and region == "west" and random.random() < 0.6)
            words[4:4] = added
        rows.append((region, 1950 + number // 4, language.prose(document)))
    return pl.DataFrame(rows, ["region", "year", "text"], orient="row")


@pytest.fixture(scope="module")
def result(corpus):
    return lexshift.compare(corpus, by="region", **QUICK)


@given(st.integers(3, 60), st.data())
def test_a_cut_says_which_groups_stand_apart(count, data):
    groups = data.draw(st.sets(st.integers(0, count - 1), min_size=1, max_size=2))
    assert set(np.flatnonzero(later_side(np.arange(count), apart(*groups)))) == groups
    sides = [frozenset(np.flatnonzero(later_side(range(count), c))) for c in group_cuts(count)]
    assert len({frozenset([s, frozenset(range(count)) - s]) for s in sides}) == len(sides)


def test_sides_are_named():
    assert side_names(REGIONS, apart(2)) == ("the rest", "south")
    assert side_names(REGIONS, apart(0, 2)) == ("north and west", "east and south")


def test_words_are_ranked_by_how_they_divide_the_groups(result):
    changed = dict(result.table.filter(verdict="changed").select("word", "apart").rows())
    assert changed == {LONE: "south", PAIRED: "east and south", PARTLY: "west"}
    assert set(result.table["word"][:3]) == set(changed)
    assert result.table.filter(word=LOCAL).select("verdict", "apart").row(0) == ("new", "east")
    assert result.table["apart"].count() < 10


def test_counts_are_those_of_the_groups(result):
    uses = dict(result.uses(LONE)["region"].value_counts().rows())
    rows = result.groups.filter(word=LONE)
    assert dict(rows.select("group", "count").rows()) == uses
    assert rows.sort("distance")["group"][-1] == "south" and result.timeline is None
    row = result.table.filter(word=LONE).row(0, named=True)
    assert (row["count_new"], row["count_old"]) == (uses.pop("south"), sum(uses.values()))


def test_an_explanation_sets_the_group_against_the_rest(result, tmp_path):
    result.save(tmp_path / "run")
    run = lexshift.load(tmp_path / "run")
    found = run.explain(LONE)
    assert found.summary.startswith("“lone” differs: it sets south apart from the rest.")
    assert set(found.neighbours["gained"][:5]) <= set(TOPICS[2])
    assert [row["later"] for row in found.timeline] == [False, False, True, False]
    assert len(pl.read_csv(tmp_path / "run/groups.csv")) == 4 * len(run.table)
    assert "in west" in run.explain(PARTLY).summary
    assert run.explain(LOCAL).summary == "“local” is only in east."
    assert run.explain(f"{LONE} {TOPICS[1][0]}").new == "east"
    assert (
        run.axis(LONE, TOPICS[2][:4]).tests.sort("own_p_value")["contrast"][0].startswith("south")
    )


def test_targets_and_chosen_groups(corpus):
    targets = [LONE, STEADY[0], LOCAL, "absent"]
    table = lexshift.compare(
        corpus, by="region", groups="west,south,east", targets=targets, control="year", **QUICK
    ).table
    assert table.select("word", "apart").rows() == list(
        zip(targets, ["south", None, "east", None], strict=True)
    )


def test_an_index_may_have_many_groups(corpus):
    run = lexshift.index(corpus, by="region", dim=16, epochs=1, quiet=True)
    assert run.collocates(LONE).groups["group"].to_list() == REGIONS
    assert [row["name"] for row in run.explain(LONE).timeline] == REGIONS


def test_what_takes_two_groups_says_so(corpus):
    with pytest.raises(lexshift.LexshiftError, match=r"compares two groups.*east, north"):
        lexshift.compare(corpus, by="region", method="ort-bin", quiet=True)
    with pytest.raises(lexshift.LexshiftError, match="takes two groups"):
        lexshift.stability(corpus, by="region", targets=[LONE, PAIRED], quiet=True)
    with pytest.raises(lexshift.LexshiftError, match="has 120 groups"):
        lexshift.compare(corpus.with_row_index("writer"), by="writer", quiet=True)


def times_in(text):
    timed = r"old|new|change\w*|periods?|later|lost|gained"
    return re.findall(rf".{{0,40}}\b(?:{timed})\b.{{0,9}}", text, re.IGNORECASE)


def shown(html):
    return unescape(re.sub(r"<(style|script).*?</\1>|<[^>]*>", " ", html, flags=re.DOTALL))


@pytest.mark.parametrize("groups", [None, "south,east"])
def test_a_reader_sees_the_names_of_groups_and_no_times(corpus, groups, result, tmp_path, capsys):
    from lexshift.cli.show import show_result

    run = lexshift.compare(corpus, by="region", groups=groups, **QUICK) if groups else result
    show_result(run)
    run.write_report(tmp_path / "report.html")
    page = language.report_text(tmp_path / "report.html")
    texts = [capsys.readouterr().out, shown(page), shown(run._repr_html_())]
    texts += [repr(run.explain(word)) for word in (LONE, PARTLY, LOCAL, STEADY[0])]
    texts += re.findall(r'"description":\s*"([^"]*)"', unescape(page.split("<script")[0]))
    assert all("south" in text or "east" in text for text in texts[:6])
    assert not times_in(" ".join(texts))
    assert json.dumps("differs") in page


def test_the_report_filters_by_the_group_that_stands_apart(result, tmp_path, open_tab):
    result.write_report(tmp_path / "report.html")
    tab = open_tab((tmp_path / "report.html").as_uri() + "#words&turn=south")
    (rows,) = tab.each("#words tbody")
    assert rows.split()[:3] == [LONE, "differs", "south"] and PAIRED not in rows
    assert not times_in(tab.each("body")[0])
