"""What a reader is told beside the verdicts: arrivals, frequency, groups and thin evidence."""

import builtins

import language
import polars as pl
import pytest
from language import CHANGED, STEADY, TOPICS

import lexshift
from lexshift.explain.highlights import titled_lists
from lexshift.methods.presence import first_periods

SMALL = {"dim": 32, "quiet": True, "effort": "low"}
PET, RISER, SCARCE = TOPICS[12][0], TOPICS[13][0], TOPICS[14][0]


@pytest.fixture(scope="module")
def parties():
    """Eight speakers a party. Three say `pet`, and only three Blue sentences have SCARCE."""
    rows = []
    for later, party in enumerate(("Blue", "Green")):
        for number, document in enumerate(language.documents(later, later, 80)):
            if not later:
                document = [s for n, s in enumerate(document) if RISER not in s or n % 10 == 0]
                scarce = [s for s in document if s.count(SCARCE) == 1][: number < 3]
                document = [s for s in document if SCARCE not in s] + scarce
            text = language.prose(document)
            text = text.replace(PET, "pet") if later and number % 8 < 3 else text
            rows.append((party, f"{party} {number % 8}", text))
    return pl.DataFrame(rows, ["party", "speaker", "text"], orient="row")


@pytest.fixture(scope="module")
def result(parties):
    return lexshift.compare(parties, by="party", targets=[CHANGED[0], RISER, SCARCE], **SMALL)


def test_a_few_speakers_word_is_not_their_partys(parties, result):
    assert "--block-by speaker" in " ".join(result.notes)
    blocked = lexshift.compare(
        parties, by="party", block_by="speaker", targets=["pet", "arrival", STEADY[0]], **SMALL
    )
    verdicts = dict(blocked.table.select("word", "verdict").rows())
    assert (verdicts["pet"], verdicts["arrival"]) == ("rare", "new")
    assert "Blue (8), Green (8)" in blocked._repr_html_().partition("<table")[0]


def test_a_rise_in_frequency_is_listed_and_is_no_change(result):
    listed = {title: words for title, _, words in titled_lists(result.table, result.record)}
    assert listed["Far more frequent in Green"] == [(RISER, None)]
    found = result.explain(RISER)
    assert found.verdict != "changed"
    assert f"{found.row['frequency_ratio']:.0f} times as frequent in Green" in found.summary


def test_groups_gain_and_lose_nothing(result):
    shown = repr(result.explain(CHANGED[0]))
    assert "more in Green" in shown and "more in Blue" in shown
    assert "gained" not in shown and "lost" not in shown


def test_three_uses_give_no_shares(result):
    found = result.explain(SCARCE)
    assert found.row["count_old"] == 3 and found.kind == "none"
    assert {sense["share_old"] for sense in found.senses} == {None}
    assert found.timeline[0]["sampled"] == 3


def test_an_inspection_shows_all_in_python(parties):
    shown = repr(lexshift.inspect(parties, by="party", targets=["Pet"], quiet=True))
    uses = parties["text"].str.count_matches(r"\bpet\b").sum()
    assert "speaker" in shown and shown.partition("as typed")[2].count(f" {uses}\n") == 1


def test_a_notebook_shows_progress_on_one_line(monkeypatch, capsys, recwarn):
    from lexshift.execution import progress

    shell = type("ZMQInteractiveShell", (), {})
    monkeypatch.setattr(builtins, "get_ipython", shell, raising=False)
    monkeypatch.setattr(progress.time, "monotonic", iter(range(0, 1000, 60)).__next__)
    with progress.progress_bar("Training", quiet=False) as advance:
        advance(0.25)
    shown = capsys.readouterr().out
    assert "\rTraining: 25%, 3 min 00 s left" in shown and "\n" not in shown and not recwarn


def test_notes_do_not_show_where_the_corpus_is(tmp_path):
    for name in ("1800.txt", "1900.txt", "scan.pdf"):
        (tmp_path / name).write_text(language.prose(language.documents(0, count=1)[0]))
    notes = lexshift.compare(tmp_path, split=1900, method="random", quiet=True).notes
    assert notes[0].startswith("Skipped: scan.pdf") and "1800 to 1900" in notes[1]


def test_a_thin_first_period_makes_no_arrival(encode):
    texts = ["rising other words here. " * 2 + "filler words here. " * 50]
    texts += ["rising words. " * 20 + "filler words here. " * 500, "rising late. " * 5000]
    text = encode(texts)
    periods = [text[text.groups == group] for group in dict.fromkeys(text.groups.tolist())]
    ids = text.store.find(["rising", "late"]).to_numpy()
    assert first_periods(periods, ids, 5).tolist() == [0, 2]
