"""The explorer as a reader uses it, in Chromium and Firefox."""

import threading
from contextlib import contextmanager
from urllib.parse import quote

import pytest
from browsers import eventually
from language import CHANGED, TOPICS
from studies import SCRIPT, dated_corpus, with_truth

import lexshift
from lexshift.explorer.open_run import OpenRun
from lexshift.explorer.server import listening


@contextmanager
def serving(folder):
    """Yields what gives a view's address."""
    server, link = listening(OpenRun(folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield lambda path="/", query="": f"{link.replace('/?', f'{path}?')}&{query}"
    finally:
        server.shutdown()


@pytest.fixture
def at(banks):
    with serving(banks) as at:
        yield at


def test_from_a_word_to_its_sentences(open_tab, at, banks):
    run, tab = lexshift.load(banks), open_tab(at())
    tab.shows("#words tbody a")
    tab.press("/", *"Bank", "Enter")
    tab.click("[data-name=bank-frequency] .mark-rect path")
    first = run.parts["bins"]["name"][0]
    tab.shows("#count b", str(len(run.uses("bank", period=first))))
    tab.click("a.line")
    tab.shows(".passage", f"date: {first[:3]}")
    tab.click(".tabs a", "Collocates")
    (collocate,) = tab.shows(".sheet td a")[:1]
    tab.click(".sheet td a")
    tab.shows("#count b", str(len(run.uses("bank", near=collocate))))
    assert {word.lower() for word in tab.each(".line b")} == {collocate}
    tab.click(".tabs a", "Axis")
    tab.type("[name=toward]", [*TOPICS[2][0], "Enter"])
    tab.shows(".lead", run.axis("bank", TOPICS[2][0]).summary().rpartition("(own effect")[2][:20])
    tab.counts("figure .mark-symbol.role-mark path", 2)


def test_seeding_and_coding_by_keyboard(open_tab, at, banks):
    tab = open_tab(at("/uses", f"word=bank&near={TOPICS[2][0]}&sort=random"))
    for number in range(1, 6):
        tab.click(f".kwic li:nth-child({number}) input")
    tab.type(".ticked input", [*"data", "Enter"])
    tab.shows(".step", "Added")
    run = lexshift.load(banks)
    uses = with_truth(run.senses("bank").uses)
    assert ((uses["sense"] == "data") == (uses["truth"] == "data")).mean() > 0.95
    tab.click(".tabs a", "Coding")
    tab.type("[name=coder]", ["A", "Enter"])
    seen = []
    for done, key in enumerate("120"):
        tab.shows("#progress b", str(done))
        eventually(lambda: tab.js("document.readyState") == "complete")
        seen += tab.each(".use")
        tab.press(key)
    tab.shows(".step", "cannot tell")
    eventually(lambda: tab.js("document.readyState") == "complete")
    tab.press("u")
    tab.shows("#progress b", "2")
    found = run.senses("bank")
    assert tab.each(".use") == seen[2:] and found.codes["sentence"].to_list() == seen[:2]
    assert found.codes["sense"].to_list() == found.senses["sense"].to_list()[:2]
    tab.click("a", "See the corrected shares")
    tab.shows("#shares", "corrected by 2 coded uses")


def test_every_view_fits_a_phone(open_tab, at):
    tab = open_tab(at(), 390)
    for view in ("word", "uses", "collocates", "senses", "code", "regress"):
        tab.goto(at(f"/{view}", "word=bank&coder=A&on=year"))
        eventually(lambda: tab.each(".use, figure svg", "1"))
        assert tab.overflow() <= 0


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    corpus = dated_corpus().with_columns(title="region")
    corpus = corpus.with_columns(corpus["title"].str.replace("north", SCRIPT))
    folder = tmp_path_factory.mktemp("run")
    lexshift.index(corpus, tokenizer="whitespace", dim=16, epochs=1, quiet=True).save(folder)
    with serving(folder) as at:
        yield at


def test_corpus_text_stays_text(open_tab, hostile):
    tab = open_tab(hostile("/uses", f"word={CHANGED[0]}&near={quote(SCRIPT)}"))
    tab.shows(".line", SCRIPT)
    tab.click("a.line")
    tab.shows(".passage", f"title: {SCRIPT}")
    assert not tab.each("main img, main script", "1") and tab.js("window.hacked") is None
    tab.goto(hostile("/senses", f"word={CHANGED[0]}&by=title"))
    tab.type(".naming input[name=name]", [*SCRIPT, "Enter"])
    tab.shows(".step", SCRIPT)
    tab.shows(".sheet td", SCRIPT)
    assert not tab.js("document.querySelector('main img, main script') || window.hacked")
