import re

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import lexshift
from lexshift import LexshiftError
from lexshift.io.lists import read_entries, read_gold


def test_phrases_take_the_longest_match_and_stop_at_punctuation(sentences):
    text = "New York City, new York. The new, York new\n\nYork"
    expected = ["new_york_city new_york", "the new york new", "york"]
    assert sentences([text], phrases=["new york", "New York City", "not here"]) == expected


@given(st.lists(st.sampled_from("abc"), min_size=1, max_size=30).map(" ".join))
def test_phrases_agree_with_a_regular_expression(sentences, text):
    phrases = ["a b c", "a b", "b a", "c c"]
    expected = re.sub("|".join(phrases), lambda found: found[0].replace(" ", "_"), text)
    assert sentences([text], phrases=phrases) == [expected]


def test_a_target_of_several_words_joins_the_phrases():
    record = lexshift.inspect(
        ["Climate change and a climate"], targets=["Climate  Change", "climate"]
    ).record
    assert [(t["word"], t["counts"]) for t in record["targets"]] == [
        ("climate change", [1]),
        ("climate", [1]),
    ]
    assert "read as phrases" in record["notes"][0]


def test_normalising_keeps_the_quotations(tmp_path, sentences, encode):
    (tmp_path / "map.csv").write_text("Vnto;unto\n'tis;it is\nto day;today\n")
    text, settings = ["'Tis vnto them to day"], {"normalize": tmp_path / "map.csv"}
    assert sentences(text, **settings) == ["it is unto them today"]
    store = encode(text, **settings).store
    assert store.quote(np.array([0])) == text
    assert store.find(["vnto", "to day"]).equals(store.find(["unto", "today"]))


def test_lemmatising(sentences):
    assert sentences(["Planes were flying"], lemmatize="en") == ["plane be fly"]
    with pytest.raises(LexshiftError, match="no language 'xx'"):
        sentences(["a text"], lemmatize="xx")


@pytest.mark.parametrize(
    "words",
    [
        "人人 生 而 自由 在 尊严 和 权利 上 一律 平等",
        "すべて の 人間 は 生まれ ながら に し て 自由 で ある",
        "เรา ทุก คน เกิด มา อย่าง อิสระ และ มี ความ คิด",
    ],
)
def test_segmented_text_stays_as_it_is(sentences, words):
    assert len(sentences([words])[0].split()) == len(words.split())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\ufeffplane \r\n\r\nclimate change\r\n"),
        ("a.csv", "Word;Note\nplane;a\n;\nclimate change;b\n"),
        ("a.csv", 'word\n"plane",\n"climate change",\n'),
    ],
)
def test_target_lists(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert read_entries(tmp_path / name) == ["plane", "climate change"]


def test_lists_in_a_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["Word", "Change"], ["plane", 1], [], ["tree", 0.25]]):
            sheet.write_row(number, 0, row)
    assert read_entries(tmp_path / "a.xlsx") == ["plane", "tree"]
    assert read_gold(tmp_path / "a.xlsx") == [("plane", 1), ("tree", 0.25)]


def test_what_joins_emoji_is_no_word(sentences):
    assert sentences(["She 👩\u200d🔧 fixed it ❤\ufe0f", "می\u200cروم"]) == [
        "she fixed it",
        "می\u200cروم",
    ]
