import json
import re
import shutil

import language
import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from language import CHANGED, STEADY, TOPICS

import lexshift
from lexshift.corpus import indexing
from lexshift.corpus.index import _varints
from lexshift.corpus.indexing import encode_text
from lexshift.corpus.opening import Opened
from lexshift.execution.runner import Runner
from lexshift.settings import INSPECT, Machine, Options
from lexshift.usages.formulas import outside_formulas
from lexshift.usages.query import Query
from lexshift.usages.scanning import sample_uses
from lexshift.usages.uses import counted_uses

QUICK = {"method": "random", "quiet": True}
WORDS = ["war", "peace", "très", "cold"]


@pytest.fixture(scope="module")
def corpus():
    texts = [language.prose(d) for later in (0, 1) for d in language.documents(later, later, 12)]
    texts[0] += " Human security matters. The human, security and HUMAN  Security again."
    return pl.DataFrame(
        {
            "text": texts,
            "year": [1800 + n for n in range(12)] + [1900 + n for n in range(12)],
            "author": [f"Secret{n}" for n in range(24)],
            "id": [f"0{n}" for n in range(24)],
        }
    )


@pytest.fixture(scope="module")
def result(corpus):
    return lexshift.compare(corpus, split=1900, dim=24, effort="low", quiet=True)


@given(st.lists(st.integers(0, 2**31 - 1), max_size=30))
def test_varints_come_back(numbers):
    text, _ = encode_text(np.array(numbers, np.int32), np.array([len(numbers)]))
    assert _varints(text)[0].tolist() == numbers


def test_postings_are_the_same_when_filled_in_several_passes(corpus, result, monkeypatch):
    monkeypatch.setattr(indexing, "_HELD", 1000)
    again = lexshift.compare(corpus, split=1900, no_cache=True, **QUICK)
    assert len(result.parts["postings"]) > 3000
    assert np.array_equal(again.parts["postings"], result.parts["postings"])


PIECES = st.sampled_from([*WORDS, "War", "peace,", "(cold", "—", "cold."])


@settings(max_examples=12)
@given(st.lists(st.lists(PIECES, min_size=1, max_size=40), min_size=2, max_size=5), st.booleans())
def test_counts_equal_a_plain_count(documents, with_phrase):
    texts = [" ".join(["so", *pieces]) for pieces in documents]
    targets = ["war", "cold war"][: 1 + with_phrase]
    run = lexshift.compare(texts[:1], texts[1:], targets=targets, **QUICK)
    for phrase in [*WORDS, "cold war", "war war", "peace cold war", "war absent"]:
        found, pattern = run.uses(phrase), re.compile(rf"\b{phrase}\b", re.IGNORECASE)
        plain = [(n, use) for n, text in enumerate(texts, 1) for use in pattern.findall(text)]
        assert found.select("document", "word").rows() == plain
        assert found["id"].is_unique().all()
        for document, *parts in found.select("document", "left", "word", "right").rows():
            assert "".join(parts) in texts[document - 1]


def test_a_use_has_its_metadata_and_its_vector(result, corpus):
    uses = result.uses("human security", vectors=True)
    assert uses.select("period", "year", "author", "document_id", "word").rows() == [
        ("before 1900", 1800, "Secret0", "00", "Human security"),
        ("before 1900", 1800, "Secret0", "00", "HUMAN Security"),
    ]
    assert len(result.uses("security")) == 3
    vectors = result.uses(CHANGED[0], vectors=True).group_by("period").agg("vector")["vector"]
    (a, b), (c, _) = (
        [np.mean(np.array(v)[h::2], axis=0) for h in (0, 1)] for v in vectors.to_list()
    )
    assert np.linalg.norm(a - b) < 0.5 * np.linalg.norm(a - c)


def test_an_id_is_the_same_in_any_design(result, corpus):
    other = lexshift.compare(corpus, split=1906, where="year>=1805", **QUICK).uses(STEADY[0])
    same = result.uses(STEADY[0]).filter(pl.col("year") >= 1805)
    assert other.select("id", "left").equals(same.select("id", "left"))


def test_documents_outside_the_study_are_not_in_the_run(corpus, tmp_path):
    lexshift.compare(corpus, split=1900, where="year>1800", **QUICK).save(tmp_path)
    tables = [pl.read_parquet(path).write_json().lower() for path in tmp_path.rglob("*.parquet")]
    assert not any("security" in table or "secret0" in table for table in tables)


@pytest.mark.parametrize("most", [7, 600])
def test_the_uses_shown_are_the_uses_tested(corpus, most):
    phrase = f"{TOPICS[4][0]} {STEADY[0]}"
    design = {"split": 1900, "phrases": [phrase]}
    index = lexshift.compare(corpus, **design, **QUICK).index
    with Runner(Machine(quiet=True)) as runner:
        texts = Opened([corpus], None, Options(design, *INSPECT), runner).periods().texts
    ids = texts[0].store.find([STEADY[0], STEADY[1], phrase]).to_numpy()
    tested = sample_uses([text.without_repeats() for text in texts], ids, most)
    for number, word in enumerate(ids.tolist()):
        shown = counted_uses(index, Query.of(index, word), most)
        shown = shown.rows[outside_formulas(shown.tokens, shown.rows)]
        assert sorted(shown["priority"]) == sorted(tested[number]["priority"])
        assert len(shown)


def test_any_word_or_phrase_is_explained(result):
    found = result.explain("Human Security")
    assert (found.verdict, found.row["count_old"]) == ("not judged", 2)
    assert sum(row["count"] for row in found.timeline) == 2


def test_an_export_has_as_many_as_were_asked_for(result, tmp_path):
    result.export_uses(tmp_path, [language.GRAMMAR[0], "human security"], count=400)
    uses = pl.read_csv(tmp_path / f"data/{language.GRAMMAR[0]}/uses.csv", separator="\t")
    assert uses["grouping"].to_list() == [1] * 400 + [2] * 400


def test_an_index_has_no_comparison(corpus, cli, tmp_path):
    corpus.write_csv(tmp_path / "texts.csv")
    assert cli("index", "texts.csv", "-o", "run", "--dim", 24).returncode == 0
    (tmp_path / "texts.csv").unlink()
    run = lexshift.load(tmp_path / "run")
    count = corpus["text"].str.count_matches(rf"(?i)\b{STEADY[0]}\b").sum()
    assert run.table.filter(word=STEADY[0])["count"][0] == len(run.uses(STEADY[0])) == count
    assert set(run.explain(STEADY[0]).neighbours["kept"][:5]) <= set(TOPICS[4])
    shown = cli("explain", "run", STEADY[0], "--concordance", "all.csv", "--full")
    assert f"{count} uses" in shown.stdout
    assert pl.read_csv(tmp_path / "all.csv")["author"].equals(run.uses(STEADY[0])["author"])
    assert "no verdicts" in cli("evaluate", "run", "--binary", "x").stderr


def test_a_large_index_stays_in_the_cache_and_is_rebuilt(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr("lexshift.run.indexes.LARGEST_COPY", 1000)
    corpus.write_csv(path := tmp_path / "texts.csv")
    made = lexshift.compare(path, split=1900, cache=tmp_path / "cache", **QUICK)
    made.save(tmp_path / "run")
    assert not (tmp_path / "run/index").exists()
    uses = made.uses(STEADY[0])
    path.rename(tmp_path / "away")
    assert lexshift.load(tmp_path / "run").uses(STEADY[0]).equals(uses)
    shutil.rmtree(made.record["index"]["path"], ignore_errors=True)
    with pytest.raises(lexshift.LexshiftError, match="does not exist"):
        lexshift.load(tmp_path / "run").uses(STEADY[0])
    (tmp_path / "away").rename(path)
    assert lexshift.load(tmp_path / "run").uses(STEADY[0]).equals(uses)
    assert lexshift.compare(corpus, split=1900, **QUICK).record["index"] == {"kept": "run"}


def test_changed_metadata_never_moves_a_use(periods, tmp_path):
    names = [f"{folder.name}/{n}.txt" for folder in periods for n in range(40)]
    years = pl.DataFrame({"file": names, "year": [1800] * 40 + [1900] * 40})
    years.write_csv(table := tmp_path / "years.csv")
    runs = [
        lexshift.compare(periods[0].parent, metadata=metadata, split=1900, no_text=bare, **QUICK)
        for bare in (False, True)
        for metadata in (years, table)
    ]
    assert set(runs[3].concordance("relic", full=True)["period"]) == {"before 1900"}
    years.with_columns(pl.col("year").reverse()).write_csv(table)
    for run in runs[:2]:
        assert set(run.concordance("relic", full=True)["period"]) == {"before 1900"}
    for run, message in zip(runs[2:], ("was a data frame", "years.csv is not as it"), strict=True):
        with pytest.raises(lexshift.LexshiftError, match=message):
            run.concordance("relic", full=True)


def test_metadata_stays_out_of_the_report_and_of_a_run_without_text(corpus, tmp_path):
    def shown(**settings):
        run = lexshift.compare(corpus, split=1900, targets=CHANGED[:1], **settings, **QUICK)
        run.save(tmp_path, overwrite=True)
        return language.report_text(tmp_path / "report.html")

    assert "Secret" not in shown() and "Secret" in shown(cite="Author")
    assert "Secret" not in shown(no_text=True) and not (tmp_path / "index/text.varint").exists()
    assert not any(b"Secret" in path.read_bytes() for path in tmp_path.rglob("*.*"))
    with pytest.raises(lexshift.LexshiftError, match="keeps no text"):
        lexshift.load(tmp_path).uses(CHANGED[0])


def test_a_damaged_index_or_record_is_named(result, tmp_path):
    result.save(tmp_path)
    assert lexshift.load(tmp_path) == result != 3
    (tmp_path / "index/postings.varint").write_bytes(b"\1")
    with pytest.raises(lexshift.LexshiftError, match=r"postings\.varint is damaged"):
        lexshift.load(tmp_path)
    record = json.loads((tmp_path / "run.json").read_text("utf-8"))
    record["periods"][1]["words"] = "many"
    (tmp_path / "run.json").write_text(json.dumps(record))
    with pytest.raises(lexshift.LexshiftError, match=r"run\.json is damaged \(periods\.1\.words"):
        lexshift.load(tmp_path)
