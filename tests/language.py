"""An invented language with known changes. Each sentence is about one topic, but for a word."""

import gzip
import itertools
from base64 import b64decode

import numpy as np
from lxml import html

_SYLLABLES = [c + v for c in "bdfgklmnprst" for v in "aeiou"]
_WORDS = ["".join(pair) for pair in itertools.product(_SYLLABLES, repeat=2)][::7]
TOPICS = [_WORDS[20 * n : 20 * n + 20] for n in range(20)]
GRAMMAR = _WORDS[400:410]
CHANGED = [TOPICS[n][3] for n in range(4)]  # later used in topic n + 10 instead
STEADY = [TOPICS[n][3] for n in range(4, 10)]


def documents(seed, later=False, count=40, length=150):
    """Documents as lists of sentences. `arrival` is only in later ones, `relic` in earlier."""
    random, topics = np.random.default_rng(seed), [list(topic) for topic in TOPICS]
    for n, word in enumerate(CHANGED if later else []):
        topics[n].remove(word)
        topics[n + 10].append(word)
    topics[19].append("arrival" if later else "relic")

    stray = [word for topic in topics for word in topic if word not in CHANGED + STEADY]

    def sentence():
        topic = topics[random.integers(len(topics))]
        words = [topic[i] for i in random.integers(len(topic), size=6)]
        words += [stray[random.integers(len(stray))]]
        return random.permutation(
            words + [GRAMMAR[i] for i in random.integers(10, size=3)]
        ).tolist()

    return [[sentence() for _ in range(length)] for _ in range(count)]


def prose(document):
    return " ".join(" ".join(words).capitalize() + "." for words in document)


def write_periods(folder):
    for later, name in enumerate(("old", "new")):
        (folder / name).mkdir()
        for number, document in enumerate(documents(later, later)):
            extra = " Seldom seen." * (number < 2)
            (folder / name / f"{number}.txt").write_text(prose(document) + extra, "utf-8")
    return folder / "old", folder / "new"


def vertical(texts):
    """DIACR-Ita's format. A word's form is its lemma, with `-s` on two uses in three."""
    random = np.random.default_rng(0)
    return "".join(
        "".join(
            f"{w}{'s' * (random.random() < 2 / 3)}\t{'DET' if w in GRAMMAR else 'NOUN'}\t{w}\n"
            for w in words
        )
        + ".\tPUNCT\t.\n\n"
        for document in texts
        for words in document
    )


def report_text(path):
    """A report's HTML, with its packed pages."""
    packs = html.parse(path).xpath("//script[@data-words]/text()")
    return path.read_text("utf-8") + "".join(gzip.decompress(b64decode(p)).decode() for p in packs)
