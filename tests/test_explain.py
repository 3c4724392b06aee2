import gzip
import json
import shutil
from base64 import b64decode
from dataclasses import replace

import language
import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from language import CHANGED, STEADY, TOPICS
from lxml import html
from sklearn.metrics import adjusted_rand_score

import lexshift
from lexshift.explain import explainer
from lexshift.senses import assignment
from lexshift.senses.clustering import cluster
from lexshift.stats.geometry import unit

SMALL = {"dim": 32, "quiet": True}


@pytest.fixture(scope="module")
def result(periods):
    return lexshift.compare(*periods, **SMALL)


@pytest.mark.parametrize("number", range(len(CHANGED)))
def test_a_change_of_topic_is_explained_by_both_topics(result, number):
    found, before, after = (
        result.explain(CHANGED[number].upper()),
        TOPICS[number],
        TOPICS[number + 10],
    )
    assert found.kind == "gained and lost"
    assert {s["trend"] for s in found.senses if s["q_value"] is not None} == {"gained", "lost"}
    assert found.neighbours["lost"] and set(found.neighbours["lost"][:5]) <= set(before)
    assert found.neighbours["gained"] and set(found.neighbours["gained"][:5]) <= set(after)
    assert not found.neighbours["only_spelling"]
    assert set(found.senses[0]["labels"]) <= set(before)
    assert set(found.senses[-1]["labels"]) <= set(after)
    assert sum(s["share_new"] for s in found.senses if s["trend"] == "gained") > 0.9
    assert sum(s["share_old"] for s in found.senses) == pytest.approx(1, abs=0.01)


def test_a_very_common_word_has_the_same_senses_in_a_stated_sample(result, monkeypatch):
    monkeypatch.setattr(assignment, "_FITTED", 80)
    result = replace(result)  # It remembers no senses.
    (whole,) = result._explainer.of(rows := result.table.filter(word=CHANGED[0]))
    monkeypatch.setattr(explainer, "_MOST_USES", len(result.uses(CHANGED[0])) // 2)
    (part,) = result._explainer.of(rows)
    counted = [sum(s["uses_old"] + s["uses_new"] for s in each["senses"]) for each in (whole, part)]
    assert counted[0] == len(result.uses(CHANGED[0]))
    assert counted[1] == pytest.approx(counted[0] / 2, rel=0.25)
    assert f"a random {counted[1]:,} of" in part["summary"] and "random" not in whole["summary"]
    for ours, theirs in zip(part["senses"], whole["senses"], strict=True):
        assert ours["labels"] == theirs["labels"]
        assert ours["share_new"] == pytest.approx(theirs["share_new"], abs=0.1)


def test_steady_words_keep_their_neighbours_and_senses(result):
    for number, word in enumerate(STEADY, 4):
        found = result.explain(word)
        assert found.kind == "none"
        assert set(found.neighbours["kept"]) <= set(TOPICS[number])


def test_sentences_are_verbatim_marked_and_from_different_documents(result, periods):
    found = result.explain(CHANGED[0])
    for folder, examples in zip(periods, (found.examples_old, found.examples_new), strict=True):
        assert len({example["source"] for example in examples}) == 5
        for example in examples:
            assert example["text"] in (folder / example["source"]).read_text("utf-8")
            assert example["text"][example["start"] : example["end"]].lower() == CHANGED[0]


def test_new_and_vanished_words_are_explained_from_one_side(result):
    new, gone = result.explain("arrival"), result.explain("relic")
    assert (len(new.examples_old), len(new.examples_new)) == (0, 5)
    assert (len(gone.examples_old), len(gone.examples_new)) == (5, 0)
    assert new.kind == "none" and new.senses[0]["share_old"] is None
    assert set(new.neighbours["new"]) <= set(TOPICS[19])


def test_a_saved_run_explains_every_word_without_its_corpus(result, periods, tmp_path):
    copies = [shutil.copytree(folder, tmp_path / "corpus" / folder.name) for folder in periods]
    lexshift.compare(*copies, **SMALL).save(tmp_path / "run")
    shutil.rmtree(tmp_path / "corpus")
    lexshift.load(tmp_path / "run").save(tmp_path / "again")
    loaded = lexshift.load(tmp_path / "again")
    shutil.rmtree(tmp_path / "again")
    for word in result.table["word"][::40]:
        assert loaded.explain(word) == result.explain(word)
    assert np.array_equal(loaded.vectors[1].vectors, result.vectors[1].vectors)
    full = loaded.concordance(CHANGED[0], full=True)
    assert full.equals(loaded.concordance(CHANGED[0], corpora=periods))
    row = result.table.filter(word=CHANGED[0]).row(0, named=True)
    assert full["period"].value_counts().sort("period").rows() == [
        ("new", row["count_new"]),
        ("old", row["count_old"]),
    ]
    with pytest.raises(lexshift.LexshiftError, match="not the one"):
        loaded.concordance(CHANGED[0], corpora=periods[::-1])


def test_unknown_words_get_suggestions(result):
    with pytest.raises(lexshift.LexshiftError, match="Did you mean arrival"):
        result.explain("arival")
    with pytest.raises(lexshift.LexshiftError, match="no word"):
        result.explain("?")


def test_no_text_keeps_no_sentence(periods, tmp_path):
    quotes = [
        e["text"] for e in lexshift.compare(*periods, **SMALL).explain(CHANGED[0]).examples_old
    ]
    lexshift.compare(*periods, no_text=True, **SMALL).save(tmp_path)
    stems = {path.stem for path in (tmp_path / "data").iterdir()}
    assert stems == {"table", "words", "bins", "neighbours", "explanations"}
    packs = html.parse(tmp_path / "report.html").xpath("//script[@data-words]/text()")
    pages = b"".join(gzip.decompress(b64decode(pack)) for pack in packs)
    assert b"Typical context" in pages and b"<blockquote" not in pages
    assert not any(
        quote in (tmp_path / "data/explanations.json").read_text("utf-8") for quote in quotes
    )
    loaded = lexshift.load(tmp_path)
    assert loaded.explain(CHANGED[0]).kind == "gained and lost"
    assert loaded.explain(loaded.table["word"][200]).neighbours["kept"]
    with pytest.raises(lexshift.LexshiftError, match="full=True"):
        loaded.concordance(CHANGED[0])


@pytest.mark.parametrize("method", ["ort-bin", "cca-ranking", "random"])
def test_every_method_explains_its_targets(periods, method, tmp_path):
    more = {"runs": 2} if method == "cca-ranking" else {}
    targets = [CHANGED[0], STEADY[0], "absent", "seldom"]
    lexshift.compare(*periods, method=method, targets=targets, **SMALL, **more).save(tmp_path)
    result = lexshift.load(tmp_path)
    found = result.explain(CHANGED[0])
    assert found.kind == (None if method == "random" else "gained and lost")
    assert len(found.examples_new) == 5
    assert [e["text"] for e in result.explain("seldom").examples_old] == ["Seldom seen."]
    assert not result.explain("absent").examples_old and result.concordance("absent").is_empty()
    assert result.concordance("absent", full=True).is_empty()
    other = result.explain(STEADY[1])
    assert other.verdict == "not judged" and len(other.examples_old) == 5


def test_vectors_alone_give_neighbours(result, tmp_path):
    lexshift.compare(*result.vectors, quiet=True).save(tmp_path)
    found = lexshift.load(tmp_path).explain(CHANGED[0])
    assert set(found.neighbours["gained"][:5]) <= set(TOPICS[10])
    assert found.kind is None and not found.examples_new


def test_neighbours_that_were_only_respelled_are_marked():
    spellings = {word: word + "xion" for word in TOPICS[5] if word != STEADY[1]}
    old, new = (
        [
            language.prose(
                [[spellings.get(w, w).replace("x", letters) for w in s] for s in document]
            )
            for document in language.documents(seed)
        ]
        for seed, letters in ((1, "x"), (2, "ct"))
    )
    found = lexshift.compare(old, new, targets=[STEADY[1]], **SMALL).explain(STEADY[1])
    assert found.neighbours["only_spelling"] and "only in spelling" in found.summary
    assert all(a.replace("x", "ct") == b for a, b in found.neighbours["respelled"])


def test_the_word_is_marked_in_phrases_elisions_and_lemmas(tmp_path):
    extra = "Dell'anno scorso. The Climate  change, we said. «Anno!» Hyphen-\nated anno-domini."
    old, new = ([*map(language.prose, language.documents(s, count=12)), extra] for s in (1, 2))
    result = lexshift.compare(
        old, new, targets=["anno", "climate change"], method="random", quiet=True
    )
    assert result.concordance("anno").select("left", "word", "right").rows()[:2] == [
        ("Dell'", "anno", " scorso."),
        ("«", "Anno", "!»"),
    ]
    assert result.concordance("Climate Change").row(0)[3:6] == (
        "The ",
        "Climate change",
        ", we said.",
    )
    paths = [tmp_path / f"{n}.vrt" for n in (1, 2)]
    for seed, path in enumerate(paths):
        path.write_text(language.vertical(language.documents(seed, count=12)))
    tagged = lexshift.compare(*paths, unit="lemma+pos", method="random", quiet=True)
    assert set(tagged.concordance(STEADY[0])["word"]) == {STEADY[0], STEADY[0] + "s"}


@given(st.integers(0, 2**32), st.sampled_from([0.3, 0.5, 0.7]))
def test_senses_recover_a_known_mixture(seed, share):
    random = np.random.default_rng(seed)
    later = np.arange(400) >= 200
    sense = later & (random.random(400) < share)
    vectors = (random.normal(size=(2, 64))[sense * 1] + random.normal(size=(400, 64))).astype("f4")
    order = random.permutation(400)
    weights, offsets = cluster(unit(vectors)[order], order // 2, 400)
    assert adjusted_rand_score(sense, (unit(vectors) @ weights.T + offsets).argmax(axis=1)) > 0.9


def test_explain_on_the_command_line(result, cli, tmp_path):
    result.save(tmp_path / "run")
    found = json.loads(cli("explain", "run", CHANGED[0], "--json").stdout)
    assert found == result.explain(CHANGED[0]).to_dict()
    shown = cli("explain", "run", STEADY[0], "--concordance", "uses.csv", "--full")
    assert f"*{STEADY[0]}*" in shown.stdout and "Neighbours" in shown.stdout
    row = result.table.filter(word=STEADY[0]).row(0, named=True)
    assert len(pl.read_csv(tmp_path / "uses.csv")) == row["count_old"] + row["count_new"]
    assert "already exists" in cli("explain", "run", STEADY[0], "--concordance", "uses.csv").stderr
    for damage in (lambda path: path.write_bytes(b"PAR1"), lambda path: path.unlink()):
        damage(tmp_path / "run/data/words.parquet")
        failed = cli("explain", "run", STEADY[0])
        assert failed.returncode == 1 and "words.parquet is damaged" in failed.stderr


def test_several_words_at_once(result, cli, tmp_path):
    result.save(tmp_path / "run")
    found = json.loads(cli("explain", "run", *CHANGED[:2], "--json").stdout)
    assert [each["word"] for each in found] == CHANGED[:2]
    assert "no word" in cli("explain", "run", "arrival relic").stderr


def test_a_full_concordance_takes_any_word_and_one_frame():
    texts = [language.prose(d) for later in (0, 1) for d in language.documents(later, later, 10)]
    frame = pl.DataFrame({"text": texts, "year": [1800] * 10 + [1900] * 10})
    result = lexshift.compare(frame, split=1900, targets=CHANGED, method="random", quiet=True)
    uses = frame["text"].str.count_matches(rf"(?i)\b{STEADY[0]}\b").sum()
    assert len(result.concordance(STEADY[0], corpora=frame)) == uses
