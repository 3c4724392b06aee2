"""Reprints count once, through misread letters and small edits."""

import language
import numpy as np
import pytest

import lexshift
from lexshift.corpus.subcorpus import Subcorpus

_LETTERS = list("abcdefghijklmnopqrstuvwxyz")


@pytest.fixture(scope="module")
def originals():
    """Sentences of 12 to 30 words, drawn from 3,000 words by Zipf's law."""
    random = np.random.default_rng(0)
    words = ["".join(random.choice(_LETTERS, 2 + rank // 30 % 6)) for rank in range(3000)]
    odds = 1 / np.arange(1, len(words) + 1)
    drawn = iter(random.choice(words, 100_000, p=odds / odds.sum()).tolist())
    return [" ".join(next(drawn) for _ in range(size)) for size in random.integers(12, 30, 3000)]


def misread(sentence, random):
    return "".join(
        random.choice(_LETTERS) if letter != " " and random.random() < 0.03 else letter
        for letter in sentence
    )


def edited(sentence, random):
    words = sentence.split()
    words[random.integers(len(words))] = "edited"
    del words[random.integers(len(words))]
    return " ".join(words)


def retweeted(sentence, random):
    return f"rt user{random.integers(10**6)} {sentence}"


def test_sentences_that_only_share_common_words_are_no_copies(originals, encode):
    assert not encode(originals).is_copy.any()


@pytest.mark.parametrize("change", [misread, edited, retweeted])
def test_changed_copies_count_about_once(originals, encode, change):
    random = np.random.default_rng(1)
    text = encode(originals + [change(s, random) for s in originals[:40] for _ in range(30)])
    assert not text.is_copy[:3000].any()
    assert text.is_copy[3000:].mean() > 0.95
    # Nearly every copy is traced to the sentence that it was made from.
    assert (text.sources[3000:] == np.repeat(np.arange(40), 30)).mean() > 0.85


def test_a_passage_is_followed_where_a_full_stop_was_lost(originals, encode):
    passage = originals[:6]
    run_on = [passage[0], f"{passage[1]} {passage[2]}", *passage[3:]]
    text = encode(["\n".join(originals), "\n".join(run_on)])
    assert text.is_copy.tolist() == [False] * 3000 + [True] * 5


def test_a_passage_is_followed_through_its_short_sentences(originals, encode):
    passage = [*originals[:2], "said zorro then", "no", *originals[2:4]]
    reprint = [*passage[:2], "said poor zorro", "nay", *passage[4:], "said zorro later"]
    text = encode(["\n".join(passage + originals[4:]), "\n".join(reprint)])
    assert text.is_copy[-7:].tolist() == [True, True, True, False, True, True, False]


def test_the_copy_that_stays_does_not_depend_on_the_order_of_rows(originals, encode):
    random = np.random.default_rng(2)
    rows = originals[:500] + [misread(s, random) for s in originals[:40] for _ in range(5)]
    kept = []
    for order in (rows, rows[::-1]):
        store = encode(order).store
        kept.append(store.quote(Subcorpus.of(store, store.documents).without_repeats().sentences))
    assert kept[0] == kept[1]


@pytest.mark.parametrize("no_text", [False, True])
def test_a_reprint_brings_no_new_word_and_is_reported(no_text):
    old, new = ([language.prose(d) for d in language.documents(seed, count=20)] for seed in (1, 2))
    story = "The zeppelin came down near the harbour and all of its crew were saved"
    new = [f"{text} {story} at {hour}." for hour, text in enumerate(new)]
    new += [f"Wire {number}. {story} today." for number in range(30)]
    quick = {"effort": "low", "epochs": 1, "dim": 16, "quiet": True}
    result = lexshift.compare(old, new, no_text=no_text, **quick)
    assert "zeppelin" not in result.table["word"]
    largest = result.record["reuse"][1]["families"][0]
    assert largest["copies"] == 49 and ("zeppelin" in str(result.record)) != no_text
    assert "printed 50 times" in " ".join(result.notes)
    if not no_text:
        assert result.uses("zeppelin")["copy"].value_counts(sort=True)["count"].to_list() == [49, 1]
