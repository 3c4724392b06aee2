"""Filters and orders, against plain searches of the same sentences."""

import json
import re
import subprocess
import sys

import polars as pl
import pytest
from language import GRAMMAR
from studies import dated_corpus

import lexshift

WORD, OTHER = GRAMMAR[1:3]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    lexshift.index(dated_corpus(), split=1900, epochs=1, dim=16, quiet=True).save(folder)
    return folder


@pytest.fixture(scope="module")
def run(folder):
    return lexshift.load(folder)


def words(text):
    return re.findall(r"[\w']+", text.lower())


def test_periods_and_conditions(run):
    every, year = run.uses(WORD), pl.col("year")
    for filters, expected in (
        ({"period": "from 1900"}, year >= 1900),
        ({"period": "1885-1904"}, year.is_between(1885, 1904)),
        ({"period": "1890"}, year == 1890),
        ({"where": ["region=north", "year<1910"]}, (pl.col("region") == "north") & (year < 1910)),
    ):
        assert len(found := run.uses(WORD, **filters)) and found.equals(every.filter(expected))


@pytest.mark.parametrize("near", [[OTHER], [WORD], [OTHER, GRAMMAR[0]], [f"{OTHER} {WORD}"]])
@pytest.mark.parametrize("window", [2, 5])
def test_the_words_beside_it(run, near, window):
    def has(row, other):
        left, right = words(row["left"])[-window:], words(row["right"])[:window]
        middle = WORD if " " in other else "~"
        return f" {other} " in " ".join(["", *left, middle, *right, ""])

    expected = [row["id"] for row in run.uses(WORD).to_dicts() if all(has(row, n) for n in near)]
    assert expected and run.uses(WORD, near=near, window=window)["id"].to_list() == expected


def test_orders(run):
    ids = run.uses(WORD)["id"]
    found = {order: run.uses(WORD, sort=order) for order in ("date", "left", "right", "random")}
    assert all(each["id"].sort().equals(ids.sort()) for each in found.values())
    assert found["date"]["year"].is_sorted() and not found["random"]["year"].is_sorted()
    for side, step in (("left", -1), ("right", 1)):
        keys = [([*words(text)[::step], "~", "~", "~"])[:3] for text in found[side][side]]
        assert keys == sorted(keys)


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"period": "spring"}, "before 1900, from 1900, or years"),
        ({"near": "zzz"}, "not in the corpus"),
        ({"sort": "up"}, "Choose corpus"),
        ({"window": 0}, "from 1 up"),
        ({"where": "colour=red"}, "not a column"),
    ],
)
def test_a_wrong_filter_is_named(run, filters, message):
    with pytest.raises(lexshift.LexshiftError, match=message):
        run.uses(WORD, **filters)


def test_the_command(run, folder, cli, tmp_path):
    asked = "concordance", folder, WORD, "--near", OTHER, "--sort", "date"
    expected = run.uses(WORD, near=OTHER, sort="date")
    assert json.loads(cli(*asked, "-o", "uses.csv", "--json").stdout)["uses"] == expected.to_dicts()
    written = pl.read_csv(tmp_path / "uses.csv")
    assert written.columns == expected.columns and written["id"].equals(expected["id"])
    assert "--overwrite" in cli(*asked, "-o", "uses.csv").stderr
    shown = cli(*asked).stdout.splitlines()
    assert len({line.index("*") for line in shown[:-1]}) == 1 and f"of {len(expected)}" in shown[-1]
    assert WORD in cli("concordance", folder, WORD + "x").stderr.partition("Did you mean")[2]


def test_it_does_not_wait_for_numba(folder):
    code = f"""if 1:
        import sys, lexshift, lexshift.cli.main
        lexshift.load(sys.argv[1]).uses({WORD!r}, near={OTHER!r}, where="year>1890")
        sys.exit("numba" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", code, folder]).returncode == 0
