"""Coded uses: what they give, and that nothing loses them."""

import itertools
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import cohen_kappa_score
from studies import bank_corpus, with_truth

import lexshift
from lexshift.coding import editing
from lexshift.coding.journal import Journal
from lexshift.stats.agreement import krippendorff_alpha
from lexshift.stats.corrected_shares import Estimate, corrected_share, sample_share


@pytest.fixture(scope="module")
def run(bank_index):
    return lexshift.load(bank_index)


@pytest.fixture(scope="module")
def sample(run):
    """As a person returns the file of `concordance --sample 100`."""
    return with_truth(run.uses("bank", sample=100)).with_columns(sense="truth").drop("truth")


def code(book, coder, count):
    for _ in range(count):
        work = book.work()
        own, place = book.own(work), book.next_use(work, coder)
        book.keep(book.coding(work, own.anchors.ids[place], coder, own.names[own.senses[place]]))


def test_alpha_is_that_of_krippendorffs_own_example():
    """From "Computing Krippendorff's alpha-reliability" (2011), with four coders and gaps."""
    coders = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    judged = [(unit, int(v)) for row in coders for unit, v in enumerate(row) if v != "."]
    units, values = np.array(judged).T
    assert krippendorff_alpha(units, values) == pytest.approx(0.743, abs=5e-4)
    assert krippendorff_alpha(units, values, ordinal=True) == pytest.approx(0.815, abs=5e-4)


@pytest.mark.parametrize("share", [0.05, 0.3])
@pytest.mark.parametrize("accuracy", [0.5, 0.97])
def test_intervals_cover_with_any_model_and_narrow_with_a_good_one(share, accuracy):
    random, weights = np.random.default_rng(0), np.ones(100)
    truth = random.random(20_000) < share
    predicted = truth ^ (random.random(len(truth)) > accuracy)
    model, found = Estimate(*[predicted.mean()] * 3), []
    for some in random.integers(len(truth), size=(600, 100)):
        corrected = corrected_share(model, predicted[some], truth[some], weights)
        found.append([*corrected[1:], *sample_share(truth[some], weights)[1:]])
    low, high, sample_low, sample_high = np.array(found).T
    assert np.mean((low <= truth.mean()) & (truth.mean() <= high)) >= 0.93
    if accuracy > 0.9 and share > 0.1:
        assert np.mean(high - low) < 2 / 3 * np.mean(sample_high - sample_low)


def test_codes_correct_a_useless_model(run, sample):
    assert sample["period"].value_counts()["count"].to_list() == [50, 50]
    wrong = {"river": {"rest": True}, "money": [], "data": []}
    found, truth = run.senses("bank", wrong, sample), with_truth(run.uses("bank"))
    for row in found.shares.iter_rows(named=True):
        share = (truth.filter(period=row["group"])["truth"] == row["sense"]).mean()
        assert row["low"] <= share <= row["high"] < row["low"] + 0.3
        assert row["model_share"] == (row["sense"] == "river") and row["coded"] == 50
    unseen = run.senses("bank", wrong, sample.filter(period="from 1900")).shares
    assert unseen.filter(group="before 1900").select("low", "high").rows() == [(0, 1)] * 3


def test_agreement_of_two_files_and_the_model(run, sample, tmp_path):
    other = sample.with_columns(sense=pl.Series([*sample["sense"][:80], *["River "] * 20]))
    sample.write_csv(tmp_path / "first.csv")
    other.select("id", label="sense").write_excel(tmp_path / "second.xlsx")
    found = run.senses("bank", labels=[tmp_path / "first.csv", tmp_path / "second.xlsx"])
    people, model, _ = found.agreement.to_dicts()
    expected = cohen_kappa_score(sample["sense"], [*sample["sense"][:80], *["river"] * 20])
    assert (people["first"], people["second"], people["uses"]) == ("first", "second", 100)
    assert people["value"] == pytest.approx(expected) and model["agreed"] > 0.9
    assert run.senses("bank", labels=found.codes).shares.equals(found.shares)


def test_durel_judgments_become_clusters(run, tmp_path):
    run.export_uses(tmp_path, ["bank"], 12)
    (file,) = tmp_path.glob("data/*/uses.csv")
    ids = pl.read_csv(file, separator="\t", quote_char=None)["identifier"]
    truth = dict(with_truth(run.uses("bank")).select("id", "truth").rows())
    senses = [truth[id[id.rindex("d") :]] for id in ids]
    pairs = itertools.combinations(zip(ids, senses, strict=True), 2)
    rows = [(a, b, "A", 4 if s == t else 1, "", "bank") for (a, s), (b, t) in pairs]
    columns = ["identifier1", "identifier2", "annotator", "judgment", "comment", "lemma"]
    pl.DataFrame(rows, columns, orient="row").write_csv(file.with_name("j.csv"), separator="\t")
    codes = run.senses("bank", labels=file.with_name("j.csv")).codes
    clusters = set(zip(codes["sense"], map(truth.get, codes["id"]), strict=True))
    assert len(codes) == 24 and len(clusters) == len(set(senses)) == codes["sense"].n_unique()


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (pl.DataFrame({"a": [1]}), "needs a column id"),
        (pl.DataFrame({"id": ["d1s1w1"], "sense": [""]}), "gives no use a sense"),
        ({"7": "river"}, "An id is like"),
        ({"d1s1w99": "river"}, "not on a use of “bank”"),
    ],
)
def test_bad_labels_are_named(run, labels, message):
    with pytest.raises(lexshift.LexshiftError, match=message):
        run.senses("bank", labels=labels)


def test_an_import_replaces_imports_alone_and_can_be_undone(banks, sample):
    run = lexshift.load(banks)
    code(book := run.codebook("bank"), "A", 3)
    for labels in (sample, sample[:10], sample[:10]):
        found = run.senses("bank", labels=labels, keep=True)
    assert len(found.codes) == 13 and "Imported 10" in book.undo()
    assert len(run.senses("bank").codes) == 103


def test_codes_follow_a_merge_and_are_asked_again_after_a_split(banks):
    run = lexshift.load(banks)
    code(book := run.codebook("bank"), "A", 12)
    first, second, *_ = run.senses("bank").codes["sense"].unique(maintain_order=True)
    for how, *names in ((editing.merge, first, second), (editing.split, second)):
        work = book.work()
        book.keep(book.editing(work, how(book.own(work), *names)))
    codes = run.senses("bank").codes
    assert first not in codes["sense"] and "older than a sense" in run.senses("bank").notes[0]
    code(book, "A", (codes["sense"] == second).sum())
    assert set((found := run.senses("bank")).codes["id"]) == set(codes["id"]) and not found.notes


def test_two_tabs_lose_nothing(banks):
    books = [lexshift.load(banks).codebook("bank") for _ in range(2)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(code, books, "AB", (15, 15)))
    assert lexshift.load(banks).senses("bank").agreement["uses"][0] == 15
    works = [book.work() for book in books]
    name, use = books[0].own(works[0]).names[0], works[0].codes[0].use
    renamings = [
        book.editing(work, editing.rename(book.own(work), name, new))
        for book, work, new in zip(books, works, "xy", strict=True)
    ]
    books[0].keep(renamings[0], works[0].version)
    with pytest.raises(lexshift.LexshiftError, match="another tab"):
        books[1].keep(renamings[1], works[1].version)
    with pytest.raises(lexshift.LexshiftError, match="another tab"):
        books[1].coding(books[1].work(), use, "B", name)


def test_a_kill_costs_nothing_that_was_reported_saved(banks):
    writing = """if 1:
        import itertools, sys
        from lexshift.coding.journal import Journal, stamped
        for number in itertools.count():
            Journal.of_run(sys.argv[1]).add(stamped("x", {"said": number}))
            print(number, flush=True)"""
    with subprocess.Popen([sys.executable, "-c", writing, banks], stdout=subprocess.PIPE) as writer:
        saved = [int(writer.stdout.readline()) for _ in range(40)]
        writer.kill()
    journal = Journal.of_run(banks)
    assert [action["said"] for action in journal.work("x").actions][:40] == saved
    with journal.path.open("ab") as file:
        file.write('{"id": "torn", "word": "é'.encode()[:-1])
    code((run := lexshift.load(banks)).codebook("bank"), "A", 2)
    assert len((found := run.senses("bank")).codes) == 2 and "damaged" in found.notes[0]


def test_codes_survive_a_rerun_and_a_changed_corpus(banks, sample, tmp_path):
    first = lexshift.load(banks).senses("bank", labels=sample, keep=True)
    lexshift.rerun(banks, quiet=True).save(tmp_path / "again")
    assert lexshift.load(tmp_path / "again").senses("bank") == first
    shifted = bank_corpus()[1:]
    lexshift.index(shifted, dim=16, epochs=1, quiet=True).save(banks, overwrite=True)
    found = (run := lexshift.load(banks)).senses("bank")
    truth = with_truth(run.uses("bank")).join(found.codes, on="id")
    assert len(truth) == (sample["document"] > 1).sum() and truth["truth"].equals(truth["sense"])


def test_a_name_typed_in_several_ways_is_one_sense(bank_index):
    run = lexshift.load(bank_index)
    names = ["river", "River", "river.", "ｒｉｖｅｒ"]
    labels = dict(zip(run.uses("bank")["id"], names, strict=False))
    assert run.senses("bank", labels=labels).codes["sense"].to_list() == ["river"] * 4
