"""Senses that a researcher defines, on a word whose three senses are known."""

import json

import polars as pl
import pytest
from language import TOPICS
from studies import BANKS, bank_corpus, with_truth

import lexshift
from lexshift.coding import editing


@pytest.fixture(scope="module")
def run(bank_index):
    return lexshift.load(bank_index)


@pytest.fixture(scope="module")
def truth(run):
    return with_truth(run.uses("bank"))


def agreement(found):
    uses = with_truth(found.uses)
    return (uses["sense"] == uses["truth"]).mean()


def named_truly(run):
    """A definition that gives each found sense the name of most of its uses."""
    found = run.senses("bank", define={})
    votes = with_truth(found.uses).group_by("sense").agg(pl.col("truth").mode().first())
    names = found.senses.join(votes, on="sense").group_by("truth").agg("number")
    return dict(names.iter_rows())


def test_shares_are_the_counts_of_its_uses(run):
    found = run.senses("bank", by="region", every=20, where="year>=1890")
    uses = found.uses.filter(pl.col("year") >= 1890)
    assert found.shares["uses"].sum() == len(uses) and found.agreement is None
    for row in found.shares.iter_rows(named=True):
        region, years = row["group"].split(", ")
        its = uses.filter(pl.col("year").is_between(*map(int, years.split("-"))), region=region)
        assert row["share"] == pytest.approx((its["sense"] == row["sense"]).mean())
        assert row["low"] <= row["share"] <= row["high"] and row["total"] == len(its)
    assert run.uses("bank", senses=True)["sense"].equals(found.uses["sense"])
    first = found.senses["sense"][0]
    for filters in ({"sense": first.upper()}, {"sense": 1}, {"found_sense": 1}):
        assert run.uses("bank", **filters)["id"].equals(found.uses.filter(sense=first)["id"])


@pytest.mark.parametrize("kind", ["ids", "quoted", "written", "words"])
def test_a_few_seeds_find_a_sense(run, truth, kind):
    five, topic = truth.filter(truth="data").head(5), TOPICS[BANKS["data"]]
    seeds = {
        "ids": five["id"].to_list(),
        "quoted": (five["left"] + five["word"] + five["right"]).to_list(),
        "written": [
            " ".join([*topic[n : n + 3], "bank", *topic[n + 3 : n + 6]]) for n in range(14)
        ],
        "words": topic[:2],
    }[kind]
    found = run.senses("bank", define={"data": seeds, "other": {"rest": True}})
    expected = (truth.filter(period="from 1900")["truth"] == "data").mean()
    before, after = found.shares.filter(sense="data")["share"]
    assert before < 0.05 and after == pytest.approx(expected, abs=0.05)
    assert found.senses["sense"].to_list() == ["data", "other"]


def test_an_exact_sense_has_only_its_seeds(run):
    word = TOPICS[0][0]
    found = run.senses("bank", define={"by it": {"words": [word], "exact": True}})
    assert found.uses.filter(sense="by it")["id"].equals(run.uses("bank", near=word)["id"])


def test_merging_splitting_and_undoing(banks):
    run = lexshift.load(banks)
    start = run.senses("bank", define=named_truly(run), keep=True)
    assert agreement(start) > 0.95
    book = run.codebook("bank")

    def edit(how, *arguments):
        work = book.work()
        book.keep(book.editing(work, how(book.own(work), *arguments)), work.version)
        return lexshift.load(banks).senses("bank")

    both = start.uses["sense"].is_in(["river", "money"])
    assert (edit(editing.merge, "river", "money").uses["sense"] == "money").equals(both)
    assert (edit(editing.rename, "money", "old").uses["sense"] == "old").equals(both)
    parts = edit(editing.split, "old").uses["sense"].filter(both)
    assert parts.n_unique() > 1 and "old" not in parts
    halves = edit(editing.split, "data").uses["sense"].filter(~both)
    assert halves.n_unique() > 1 and not set(halves) & set(parts)
    assert [book.undo().split()[0] for _ in range(4)] == ["Split", "Split", "Renamed", "Merged"]
    assert run.senses("bank") == start


def test_definitions_follow_their_uses_into_another_run(banks):
    """Another first document shifts every id, and with time reversed the senses change places."""
    run = lexshift.load(banks)
    definitions, truth = named_truly(run), with_truth(run.uses("bank"))
    definitions["data"] = truth.filter(truth="data")["id"][:5].to_list()
    run.senses("bank", define=definitions, keep=True)
    corpus = bank_corpus().reverse().with_columns(year=3800 - pl.col("year"))
    lexshift.index(corpus, every=10, dim=16, seed=3, quiet=True).save(banks, overwrite=True)
    found = lexshift.load(banks).senses("bank")
    assert agreement(found) > 0.9 and "matched to this run's" in " ".join(found.notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("river: water", "Write each sense"),
        ("", "defines no sense"),
        ("[a]\nword = ['x']", "The keys are"),
        ("a = [9]", "has no sense 9"),
        ("a = [1]\nb = ['1a']", "overlap"),
        ("a = ['zzz']", "never beside"),
        ("a = ['d1s1w99']", "no counted use"),
        ("a = ['no such word in this one']", "no counted use"),
        ("1 = [1]", "cannot name a sense"),
    ],
)
def test_a_bad_definition_is_named_and_not_kept(banks, tmp_path, text, message):
    (file := tmp_path / "senses.toml").write_text(text, "utf-8")
    with pytest.raises(lexshift.LexshiftError, match=message):
        lexshift.load(banks).senses("bank", define=file, keep=True)
    assert not (banks / "coding").exists()


def test_the_command_keeps_a_file_and_writes_it_again(run, banks, cli, tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps(named_truly(run)), "utf-8-sig")
    done = cli("senses", banks, "bank", "--define", "mine.json", "-o", "again.toml", "--every", 20)
    assert "as you defined them" in done.stdout and "1900-1919" in done.stdout
    kept = lexshift.load(banks).senses("bank")
    assert agreement(kept) > 0.95 and run.senses("bank", define=tmp_path / "again.toml") == kept
    undone = json.loads(cli("senses", banks, "bank", "--undo", "--json").stdout)
    assert undone == run.senses("bank").to_dict()
