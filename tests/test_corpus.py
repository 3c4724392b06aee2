import gzip
import textwrap
import unicodedata
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from language import documents, prose
from xopen import xopen

from lexshift import LexshiftError
from lexshift.io import passages
from lexshift.io.readers import text as text_reader


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Plane, the plane_nn!", "the plane the plane_nn"),
        ("हिन्दी भाषा क्षत्रिय", "हिन्दी भाषा क्षत्रिय"),
        (unicodedata.normalize("NFD", "Città Việt"), "città việt"),
        ("ﬁne Congreſs co\u00adoperate İSTANBUL ΟΔΟΣ", "fine congress cooperate istanbul οδος"),
        ("l’anno dell'uomo don't nation's м'яч", "l anno dell uomo don't nation s м'яч"),
        ("_very_ well--known self-made war²", "very well known self-made war"),
        ("co-operation cooperation cooperation coopera-\ntion", " ".join(["cooperation"] * 4)),
        ("one\x0ctwo\u2028three\u00a0four", "one two three four"),
    ],
)
def test_words(sentences, text, expected):
    assert sentences([text]) == [expected]


def test_tokenizer_and_case_options(sentences):
    assert sentences(["The U.S. c++ ,"], tokenizer="whitespace") == ["the u.s. c++ ,"]
    assert sentences(["The Plane"], keep_case=True) == ["The Plane"]


def test_targets_are_normalised_like_the_text(encode):
    store = encode(["plane città cooperation"]).store
    found = store.find(["PLANE", unicodedata.normalize("NFD", "Città"), "co-operation", "ship"])
    assert store.vocabulary["word"].gather(found).to_list() == [
        "plane",
        "città",
        "cooperation",
        None,
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'Mr. Smith left. "Why?" he asked. J. Doe knew',
            ["mr smith left", "why he asked", "j doe knew"],
        ),
        (
            "one line\nanother line\r\na third\rthe last",
            ["one line", "another line", "a third", "the last"],
        ),
        ("a b .\nc d .\ne f", ["a b", "c d", "e f"]),
        (
            "A title\n\nA wrapped\nline ends. So does\nthis.",
            ["a title", "a wrapped line ends", "so does this"],
        ),
        ("यह है। वह है।", ["यह है", "वह है"]),
    ],
)
def test_sentences(sentences, text, expected):
    assert sentences([text]) == expected


def test_layout_does_not_matter(sentences):
    (document,) = documents(0, count=1)
    expected = [" ".join(words) for words in document]
    for text in (prose(document), textwrap.fill(prose(document), 70), "\n".join(expected)):
        assert sentences([text]) == expected


@given(st.lists(st.text("abéह \n\t.", max_size=60), max_size=5))
def test_no_token_is_lost(sentences, texts):
    texts = [*texts, "some more words"]
    assert " ".join(sentences(texts, tokenizer="whitespace")).split() == " ".join(texts).split()


def test_a_long_line_with_many_distinct_words_is_whole(tmp_path, sentences):
    words = [f"w{n}" for n in range(600_000)]
    (tmp_path / "line.txt").write_text(" ".join(words))
    assert " ".join(sentences(tmp_path / "line.txt")).split() == words


def test_stretches_and_batches_leave_no_seams(periods, sentences, encode, monkeypatch):
    expected = sentences(periods[0])
    monkeypatch.setattr(text_reader, "CHUNK", 1000)
    monkeypatch.setattr(passages, "BATCH_SIZE", 50_000)
    assert sentences(periods[0]) == expected
    text = encode(periods[0])
    assert text.group_count == 40
    counted = dict(zip(text.store.vocabulary["word"], text.counts, strict=True))
    assert counted == Counter(" ".join(expected).split())
    quotes = text.store.quote(text.sentences[::500])
    assert quotes == [sentence.capitalize() + "." for sentence in expected[::500]]


def test_a_single_file_is_cut_into_contiguous_blocks(tmp_path, encode):
    (tmp_path / "all.txt").write_text("\n".join(map(prose, documents(0))))
    text = encode(tmp_path / "all.txt")
    assert text.words == 60_000
    assert np.count_nonzero(np.diff(text.groups)) + 1 == len(set(text.groups)) == 200


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_compressed_files(tmp_path, sentences, suffix):
    path = tmp_path / f"a.txt.{suffix}"
    with xopen(path, "wt") as out:
        out.write(prose(documents(0, count=1)[0]))
    assert len(sentences(path)) == 150
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(LexshiftError, match=rf"a.txt.{suffix} is damaged"):
        sentences(path)


def test_folders_and_globs(tmp_path, sentences, monkeypatch):
    folder = tmp_path / "texts [1]"
    (folder / "deep").mkdir(parents=True)
    (folder / "a.txt").write_text("first")
    (folder / "deep/b.txt.gz").write_bytes(gzip.compress(b"second"))
    (folder / "._a.txt").write_bytes(b"\0\5\xff")
    assert sentences(folder) == ["first", "second"]
    monkeypatch.chdir(folder)
    assert sentences("**/*.gz") == ["second"]
    assert sentences(".") == ["first", "second"]


@pytest.mark.parametrize(
    ("unit", "expected"),
    [
        (None, ["il città essere", "ecco"]),
        ("token", ["le città sono", "ecco"]),
        ("token+pos", ["le_det città_noun sono_aux", "ecco_adv"]),
        ("lemma+pos", ["il_det città_noun essere_aux", "ecco_adv"]),
    ],
)
def test_units_of_a_vertical_file(tmp_path, sentences, encode, unit, expected):
    path = tmp_path / "corpus_0.txt"
    path.write_text(
        "Le\tDET\til\nCITTÀ\tNOUN\tcittà\nsono\tAUX\tessere\n.\tPUNCT\t.\n\nEcco\tADV\t_\n", "utf-8"
    )
    assert sentences(path, unit=unit) == expected
    assert encode(path, unit=unit).store.quote(np.array([0])) == ["Le CITTÀ sono ."]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "has no texts|has no words"),
        (b"... !!! ---", "has no words"),
        ("città".encode("latin-1"), "bad.txt is not utf-8.*encoding="),
        ("text".encode("utf-16-le"), "bad.txt is not utf-8.*encoding="),
    ],
)
def test_bad_files(tmp_path, encode, content, message):
    (tmp_path / "bad.txt").write_bytes(content)
    with pytest.raises(LexshiftError, match=message):
        encode(tmp_path)


def test_another_encoding(tmp_path, sentences):
    (tmp_path / "a.txt").write_bytes("città".encode("latin-1"))
    assert sentences(tmp_path, encoding="latin-1") == ["città"]
