import json
from datetime import date

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexshift
from lexshift import LexshiftError
from lexshift.corpus.design.dates import parse_date


def dated(*dates, **columns):
    return pl.DataFrame(
        {"text": [f"text number {n}" for n in range(len(dates))], "date": dates, **columns}
    )


def sizes(corpus, key="documents", **settings):
    return [period[key] for period in lexshift.inspect(corpus, **settings).record["periods"]]


@pytest.mark.parametrize(
    ("written", "first", "last"),
    [
        ("1650", 1650, 1650),
        ("-45", -45, -45),
        ("45 BC", -45, -45),
        ("1850.0", 1850, 1850),
        ("c. 1850?", 1850, 1850),
        ("12 March 1850", 1850, 1850),
        ("12 mars 1850", 1850, 1850),
        ("1850s", 1850, 1859),
        ("1850-52", 1850, 1852),
    ],
)
def test_years(written, first, last):
    assert [day // 10000 for day in parse_date(written)] == [first, last]


@given(
    st.dates(date(1000, 1, 1), date(2100, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%d.%m.%Y", "%Y%m%d", "%Y/%m/%d 10:30"]),
)
def test_dates_agree_with_strftime(day, layout):
    assert parse_date(day.strftime(layout)) == (int(day.strftime("%Y%m%d")),) * 2


def test_split_and_periods():
    corpus = dated("-45", "1899-12-31", "1900", "1950.0", None, "n.d.", "1890-1910")
    assert sizes(corpus, split=1900) == [2, 2]
    notes = " ".join(lexshift.inspect(corpus, split=1900).record["notes"])
    assert "2 documents that have no date" in notes
    assert "1 documents that have a date too vague" in notes
    assert sizes(corpus, periods="1800-1910,1940-1960") == [3, 1]
    assert sizes(corpus, split="1899-12-31") == [1, 3]
    assert sizes(corpus, "name", every=100) == ["-45 to -1", "1800-1899", "1900-1950"]


def test_day_and_month_order_is_asked_for_only_where_it_matters():
    corpus = dated("01/02/1850", "03/08/1900", "05/06/1950")
    assert sizes(corpus, split=1900) == [1, 2]
    with pytest.raises(LexshiftError, match=r"03/08/1900.*date_order="):
        sizes(corpus, split="1900-06-01")
    assert sizes(corpus, split="1900-06-01", date_order="mdy") == [2, 1]
    assert sizes(dated("25/02/1850", "03/08/1900"), split="1900-06-01") == [1, 1]


def test_rival_date_columns_are_named():
    corpus = dated("1850", "1950", published=["1950", "1850"])
    with pytest.raises(LexshiftError, match=r"date.*published.*date_column="):
        sizes(corpus, split=1900)
    assert (
        lexshift.inspect(corpus, split=1900, date_column="Published").documents["@period"][0]
        == "from 1900"
    )


def test_dates_from_names_and_from_a_metadata_table(tmp_path):
    for name in (
        "Session 5 - 1950/USA_05_1950",
        "Session 75 - 2020/USA_75_2020",
        "Session 75 - 2020/ITA_75_2020",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.txt").write_text(name)
    assert sizes(tmp_path, split=1990) == [1, 2]
    assert sizes(tmp_path, by="country", name_pattern="(?P<country>[A-Z]{3})_") == [1, 2]
    table = tmp_path / "about.csv"
    table.write_text(
        "\ufeffName;Year\nUSA_05_1950;-20.0\nusa_75_2020;-10\nITA_75_2020;+5\nabsent;1\n", "utf-8"
    )
    assert sizes(tmp_path, split=1, metadata=table) == [2, 1]


def test_groups_where_and_blocks():
    corpus = dated(
        *range(1950, 1956),
        party=["Left", "left", "Right", "Right", "Other", None],
        author=list("aabcde"),
    )
    assert sizes(corpus, by="party") == [2, 1, 2]
    assert sizes(corpus, "name", by="party", groups="right,left") == ["Right", "Left"]
    assert sizes(corpus, by="party", where=["party!=other", "year>=1951"]) == [1, 2]
    assert sizes(corpus, "groups", by="party", groups="left,right", block_by="author") == [1, 2]
    with pytest.raises(LexshiftError, match="no document has party 'lft'"):
        sizes(corpus, where="party=lft")


def test_balance_gives_both_periods_one_mix(tmp_path):
    rows = [
        (1850, "news", 900),
        (1850, "verse", 100),
        (1950, "news", 300),
        (1950, "verse", 600),
        (1950, "blog", 50),
    ]
    corpus = [
        {"year": year, "genre": genre, "text": f"{genre} a b c\n" * n} for year, genre, n in rows
    ]
    found = lexshift.inspect(corpus, split=1900, balance="genre", targets=["news", "verse", "blog"])
    news, verse, blog = (target["counts"] for target in found.record["targets"])
    assert blog == [0, 0]
    assert news[0] / verse[0] == pytest.approx(news[1] / verse[1], rel=0.05)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "split=, periods=, by="),
        ({"split": 1900, "by": "date"}, "Give only one"),
        ({"split": "soon"}, "Give a year"),
        ({"split": 2000}, "No text falls in 'from 2000'"),
        ({"periods": "1800-1900,1850-1950"}, "without overlap"),
        ({"by": "genre"}, "not a column"),
    ],
)
def test_bad_designs(settings, message):
    with pytest.raises(LexshiftError, match=message):
        lexshift.compare(dated(1850, 1950), **settings)


def test_inspect_from_the_command_line(cli, tmp_path):
    (tmp_path / "a.csv").write_text(
        "Year,Text\n1850,The [bold]Plane!\n1950,A plane or two planes.\n,Undated\n"
    )
    (tmp_path / "words.txt").write_text("PLANE\nship")
    run = ["inspect", "a.csv", "--split", 1900, "--targets", "words.txt"]
    record = json.loads(cli(*run, "--json").stdout)
    assert [target["counts"] for target in record["targets"]] == [[1, 1], [0, 0]]
    shown = cli(*run).stdout
    for part in ("1 csv file", "The [bold]Plane!", "the bold plane", "have no date", "column text"):
        assert part in shown


def test_dates_saved_as_a_spreadsheets_count_of_days():
    def periods(*dates):
        corpus = pl.DataFrame({"date": dates, "text": "some words stand here"})
        found = lexshift.inspect(corpus, split="1990-01-01", quiet=True).record["periods"]
        return [period["documents"] for period in found]

    assert periods("1899-05-01", "807", "32873", "32874.5") == [3, 1]
    with pytest.raises(lexshift.LexshiftError, match="807 among exact dates"):
        periods("1899-05-01", "1995-05-01", "807")
