import subprocess
import sys
from datetime import date

import pandas as pd
import polars as pl
import pytest
from test_design import dated, sizes

import lexshift
from lexshift import LexshiftError
from lexshift.corpus.design.dates import parse_date
from lexshift.corpus.design.dating import read_dates


@pytest.mark.parametrize(
    "written",
    [
        "mardi 12 décembre 1989",
        "martedì 12 dicembre 1989",
        "mar. 12 dic. 1989",
        "martes, 12 de diciembre de 1989",
        "Dienstag, den 12. Dezember 1989",
        "12 DECEMBRE 1989 à 14h30",
        "12 декабря 1989 г.",
        "12 grudnia 1989",
        "12. joulukuuta 1989",
        "12 Aralık 1989 Salı",
        "1989. december 12.",
        "12 Δεκεμβρίου 1989",
        "١٢ ديسمبر ١٩٨٩",
        "12 दिसंबर 1989",
        "1989年12月12日",
        "1989년 12월 12일",
        "Tue Dec 12 20:19:24 +0000 1989",
        "December 12th, 1989 Tuesday, Late Edition",
    ],
)
def test_a_day_in_many_languages(written):
    assert parse_date(written) == (19891212, 19891212)


def test_a_column_shows_its_language():
    def month(*column):
        return read_dates("", pl.Series(column), None)[0].first[0] // 100 % 100

    assert month("3 listopada 1989", "5 grudnia 1989") == 11  # Polish
    assert month("3 listopada 1989", "5 prosinca 1989") == 10  # Croatian


def test_english_dates_load_no_tables():
    code = (
        "import sys; from lexshift.corpus.design.dates import parse_date;"
        "parse_date('Tuesday 12th March 1850'); sys.exit('dateparser' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("written", "years"),
    [
        ("1625.", (1625, 1625)),
        ("Printed in the yere of our lorde. M.CCCCC.xx. [1520]]", (1520, 1520)),
        ("1712 [1711]", (1711, 1711)),
        ("1660 [i.e. 1661]", (1661, 1661)),
        ("[between 1500 and 1510]", (1500, 1510)),
        ("[ca. 1530?]", (1530, 1530)),
        ("[166-?]", (1660, 1669)),
        ("[16--]", (1600, 1699)),
        ("1641/42", (1641, 1642)),
        ("M.DC.XLIV.", (1644, 1644)),
        ("Anno Dom. 1625.", (1625, 1625)),
        ("18th century", (1700, 1799)),
        ("45 B.C.", (-45, -45)),
    ],
)
def test_dates_from_catalogues(written, years):
    assert tuple(day // 10000 for day in parse_date(written)) == years


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
@pytest.mark.parametrize("days", [["1850-06-01", "1950-01-01"], ["1971-01-01", "1990-05-05"]])
def test_counts_from_1970(unit, days):
    counts = pd.to_datetime(days).as_unit(unit).astype("int64")
    record = lexshift.inspect(dated(*counts), split=days[1]).record
    assert [record["dates"]["first"], record["dates"]["last"]] == [int(day[:4]) for day in days]
    assert [period["documents"] for period in record["periods"]] == [1, 1]


def test_where_and_periods_obey_the_order():
    corpus = dated(*(date(1850, month, 15) for month in range(1, 13)))
    ranges = "01/01/1850..03/06/1850,07/08/1850..12/12/1850"
    assert sizes(corpus, periods=ranges, date_order="dmy") == [5, 4]
    assert sizes(corpus, periods=ranges, date_order="mdy") == [2, 5]
    assert sizes(corpus, where="date>=02/10/1850", date_order="dmy") == [3]
    assert sizes(corpus, where="date>=02/10/1850", date_order="mdy") == [11]
    for settings in ({"periods": ranges}, {"where": "date>=02/10/1850"}, {"split": "02/10/1850"}):
        with pytest.raises(LexshiftError, match="date_order="):
            sizes(corpus, **settings)


def test_a_year_against_unix_times():
    assert sizes(dated(1290000000, 1590000000, 1600000000), where="date>=2015") == [2]


def test_a_documents_own_date_comes_first():
    corpus = [
        {
            "text": "a short post here",
            "created_at": f"Wed Oct 10 20:19:24 +0000 {year}",
            "user": {"created_at": "Mon Jan 5 10:00:00 +0000 2009"},
            "author_created_utc": 1200000000,
            "scraped_date": "2024-01-01",
        }
        for year in (2012, 2018)
    ]
    assert sizes(corpus, split=2015) == [1, 1]


def test_names_in_camel_case_and_a_word_that_is_no_numeral():
    corpus = [
        {"text": "a short post", "createdAt": time, "userCreatedAt": 1e9, "lastEditDate": "2024"}
        for time in (1290000000, 1590000000)
    ]
    assert sizes(corpus, split=2015) == [1, 1]
    assert parse_date("MILL") is None


def test_an_id_is_no_date_and_names_date_the_files_without_a_column(tmp_path):
    (tmp_path / "a_1850.vrt").write_text('<text id="1950">\nCats\tNN\tcat\n</text>\n')
    (tmp_path / "b_1950.vrt").write_text('<text id="1210">\nDogs\tNN\tdog\n</text>\n')
    assert lexshift.inspect(tmp_path, split=1900).documents["@period"][0] == "before 1900"
    (tmp_path / "c.vrt").write_text('<text year="1990">\nHens\tNN\then\n</text>\n')
    assert sizes(tmp_path, split=1900) == [1, 2]


def test_two_digit_years_are_refused_with_the_cause():
    with pytest.raises(LexshiftError, match=r"1/2/54.*century is missing"):
        sizes(dated("1/2/54", "3/14/68"), split=1960)
