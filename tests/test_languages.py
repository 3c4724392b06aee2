import unicodedata

import numpy as np
import pytest

import lexshift
from lexshift import LexshiftError
from lexshift.text import unspaced


def counts(text, targets, **settings):
    found = lexshift.inspect([text], targets=targets, **settings).record["targets"]
    return [target["counts"][0] for target in found]


@pytest.mark.parametrize(
    "spellings",
    [
        "word wo\u200brd wo\u200drd word\u200c \u2066word\u2069 word\ufe0f wo\u034frd",
        "كتاب كِتَاب كتــاب",
        "ספר סֵפֶר סֵ֣פֶר",
        'דו״ח דו"ח',
        "замок за\u0301мок",
        "می\u200cخواهم می\u200cخواهم\u200c",
    ],
)
def test_optional_marks_make_no_other_word(sentences, spellings):
    plain, *others = spellings.split()
    assert sentences([spellings]) == [" ".join([plain] * (len(others) + 1))]


@pytest.mark.parametrize(
    "words",
    [
        "سأل سال آمن امن",  # hamza and madda
        "פּאָר פֿאָר פֿאַר",  # Yiddish
        "نامه\u200cای نامهای",
        "दर्\u200dया दर्या कल काल",
        "ѓавол гавол мой мои все все\u0308",
        "ma má mà maße masse",
        "sınır sinir",
    ],
)
def test_what_a_language_keeps_apart(sentences, words):
    assert sentences([words]) == [unicodedata.normalize("NFKC", words)]


def test_turkish_capitals(sentences):
    text = "Işık IŞIK ışık İnsan insan Irmak Internet internet"
    assert sentences([text]) == ["ışık ışık ışık insan insan ırmak internet internet"]
    assert counts(text, ["IŞIK", "İNSAN"]) == [3, 2]
    english = "I think It Is in Iaşi or Diyarbakır " + "and so on " * 10
    assert sentences([english]) == [english.lower().strip()]


def test_the_lemmatiser_sees_capitals(sentences):
    pytest.importorskip("simplemma")
    text = "Das HAUS hat Macht, und er macht die Häuser"
    assert sentences([text], lemmatize="de") == ["der haus haben macht und er machen der haus"]
    assert counts(text, ["haus", "Macht"], lemmatize="de") == [2, 1]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (
            "我们喜欢自由。他们（学生）研究co-op历史",
            ["我们 喜欢 自由", "他们 学生 研究 co-op 历史"],
        ),
        ("私は学校で日本語を勉強する。", ["私 は 学校 で 日本語 を 勉強 する"]),
        ("ฉันชอบกินข้าวและดื่มน้ำ", ["ฉัน ชอบ กิน ข้าว และ ดื่ม น้ำ"]),
        ("我们喜欢自\n由。他们研究历\n史和自由。", ["我们 喜欢 自由", "他们 研究 历史 和 自由"]),
        ("私《わたし》は｜学校《がっこう》［＃注］。", ["私 は 学校"]),
        ("我 们喜欢 自由", ["我 们喜欢 自由"]),  # as someone has segmented it
        ("ฉัน\u200bชอบ\u200bกิน", ["ฉัน ชอบ กิน"]),
    ],
)
def test_text_without_spaces(sentences, written, read):
    pytest.importorskip("icu4py")
    assert sentences([written, "then English"]) == [*read, "then english"]


def test_punctuation_stays_with_its_word(encode):
    pytest.importorskip("icu4py")
    store = encode(["他们研究“历史”，我们喜欢自由。"]).store
    assert store.quote(np.array([0])) == ["他们 研究 “历史”， 我们 喜欢 自由。"]


def test_the_extra_is_asked_for_only_where_it_is_needed(sentences, monkeypatch):
    monkeypatch.setattr(unspaced, "segmenter_version", lambda: None)
    with pytest.raises(LexshiftError, match=r"without spaces.*\[segment\]"):
        sentences(["他们研究历史和自由"])
    assert len(sentences(["他们研究历史", "a long text in English " * 20])) == 2
