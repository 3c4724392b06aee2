"""False findings in corpora as they really are, and the changes that are still found in them.

Documents are dealt at random into two periods, so nothing changed, and one period is damaged:
the later in odd deals, the earlier in even ones. Every run has the default settings, but for
`--effort low` and three epochs. The cleaning was developed on deals from 100 up.
"""

import lzma
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

import lexshift
from benchmarks.common import Data, heading, main, row, sized
from benchmarks.planting import BANDS
from benchmarks.spoiling import DAMAGES, Damage, untouched
from lexshift.corpus.opening import Opened
from lexshift.execution.runner import Runner
from lexshift.pipeline import gathering
from lexshift.settings import INSPECT, Machine, Options

DEALS = sized((1, 2, 3), (1,))
QUICK = {"effort": "low", "epochs": sized(3, 1), "quiet": True, "no_cache": True}
_NOVELS = 35  # in each Italian file
_PLANTED = sized(40, 1)
_SAMPLE = 100  # respellings to label
_WORD = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*")

Layout = Callable[[list[list[str]]], tuple[list, dict]]


@cache
def documents(name: str, data: Data) -> list[str]:
    """Speeches or novels, with a blank line between paragraphs."""
    if name == "speeches":
        return [file.read_text("utf-8") for file in sorted(data.speeches.iterdir())]
    return [novel for path in data.italian for novel in _novels(path)]


def _novels(path: Path) -> list[str]:
    """The files do not mark where a novel ends. So these are the first halves of 35 equal parts."""
    with lzma.open(path, "rt", encoding="utf-8") as stream:
        sentences = re.sub(r"\t.*", "", stream.read()).replace("\n", " ").split("  ")
    size, novels = len(sentences) // _NOVELS, []
    for first in range(0, size * _NOVELS, size):
        starts = range(first, first + size // 2, 5)
        text = "\n\n".join(" ".join(sentences[start : start + 5]) for start in starts)
        novels.append(re.sub(r" (?=[.,;:!?])|(?<=\w') ", "", text))
    return novels


def dealt(texts: list[str], random: np.random.Generator) -> list[list[str]]:
    later = random.permutation(len(texts)) % 2
    return [[texts[n] for n in np.flatnonzero(later == side)] for side in (0, 1)]


def plant(periods: list[list[str]], random: np.random.Generator) -> list[str]:
    """Give words all the later uses of a donor as frequent as they are. Returns the words."""
    old, new = (Counter(_WORD.findall(" ".join(texts))) for texts in periods)
    spread = Counter(word for text in periods[1] for word in set(_WORD.findall(text)))
    free = sorted(w for w in new if len(w) > 3 and w.isalpha() and w.islower() and spread[w] >= 15)
    donors = {}
    for number in range(_PLANTED):
        low, high = BANDS[number % len(BANDS)]
        band = sorted((w for w in free if low <= min(old[w], new[w]) < high), key=new.get)
        first = random.integers(len(band) - 1)
        word, donor = band[first : first + 2]
        donors[donor], free = word, [w for w in free if w not in (word, donor)]
    periods[1] = [_WORD.sub(lambda w: donors.get(w[0], w[0]), text) for text in periods[1]]
    return list(donors.values())


def as_documents(periods: list[list[str]]) -> tuple[list, dict]:
    return periods, {}


def as_paragraphs(column: str | None, shuffled: bool = False) -> Layout:
    """One table with a row for each paragraph, a genre that means nothing, and perhaps `column`."""

    def layout(periods: list[list[str]]) -> tuple[list, dict]:
        rows = [
            (paragraph, 1850 + 100 * side, f"genre {number % 4}", f"{side}-{number}")
            for side, texts in enumerate(periods)
            for number, text in enumerate(texts)
            for paragraph in text.split("\n\n")
        ]
        table = pl.DataFrame(rows, ["text", "year", "genre", column or "@"], orient="row")
        table = table.drop("@", strict=False)
        return [table.sample(fraction=1, shuffle=shuffled, seed=0)], {"split": 1900}

    return layout


CASES: dict[str, tuple[Damage, Layout]] = {
    **{name: (damage, as_documents) for name, damage in DAMAGES.items()},
    "paragraphs, with a column": (untouched, as_paragraphs("ref", shuffled=True)),
    "paragraphs, with none": (untouched, as_paragraphs(None)),
}
_ONLY_IN = {"British spelling": "speeches", "no accents": "novels"}


def case(texts: list[str], name: str, deal: int, planted: bool = False) -> tuple:
    """A case's corpora, the settings that cut them, and the words that were planted."""
    random, (damage, layout) = np.random.default_rng(deal), CASES[name]
    periods = dealt(texts, random)
    words = plant(periods, random) if planted else []
    periods[deal % 2] = damage(periods[deal % 2], random)
    return *layout(periods), words


def _table(data: Data, measure: Callable[[list[str], str], list], names: Iterable = CASES) -> None:
    gathering.leading = lambda table: table.clear()  # Explanations would take a third of the time.
    for name in sized(names, ["long s"]):
        for corpus in sized(["speeches", "novels"], ["speeches"]):
            if _ONLY_IN.get(name, corpus) == corpus:
                row(name, corpus, *measure(documents(corpus, data), name))


def false_findings(texts: list[str], name: str, deal: int, **settings: object) -> list[list[str]]:
    """The words that are called changed, new and gone."""
    corpora, cut, _ = case(texts, name, deal)
    table = lexshift.compare(*corpora, seed=deal, **cut, **QUICK | settings).table
    return [table.filter(verdict=kind)["word"].to_list() for kind in ("changed", "new", "gone")]


def planted_found(texts: list[str], name: str, deal: int) -> int:
    corpora, cut, words = case(texts, name, deal, planted=True)
    table = lexshift.compare(*corpora, targets=words, seed=deal, **cut, **QUICK).table
    return (table["verdict"] == "changed").sum()


def null(data: Data) -> None:
    def measure(texts: list[str], name: str) -> list[str]:
        deals = [false_findings(texts, name, deal) for deal in DEALS]
        return [", ".join(str(len(words)) for words in kind) for kind in zip(*deals, strict=True)]

    heading("Nothing changed; three deals", "one period has", "corpus", "changed", "new", "gone")
    _table(data, measure)


def unaided(data: Data) -> None:
    def measure(texts: list[str], name: str) -> list[int]:
        found = false_findings(texts, name, DEALS[0], keep_spelling=True, block_by="none")
        return list(map(len, found))

    heading("With --keep-spelling --block-by none", "case", "corpus", "changed", "new", "gone")
    _table(data, measure, ["long s", "3% misread", "British spelling", "paragraphs, with a column"])


def planted(data: Data) -> None:
    heading(f"Planted changes found, of {_PLANTED}", "one period has", "corpus", "changed")
    _table(data, lambda texts, name: [planted_found(texts, name, DEALS[0])])


def respellings(data: Data) -> None:
    """What is learnt from the corpora as they are, and a sample for the reader to label."""
    heading("Respellings", "corpus", "learnt")
    studies = {
        "UN": ([data.folder / "un-debates.tar.xz"], {"split": 1990}),
        "addresses": ([data.speeches], {"split": 1900}),
        "novels": (data.italian, {"unit": "token"}),
    }
    found = []
    for name, (corpora, settings) in studies.items():
        options = Options(settings | {"quiet": True}, *INSPECT)
        with Runner(options[Machine]) as runner:
            store = Opened(corpora, None, options, runner).periods().texts[0].store
            pairs = store.tokenization.normalize or {}
        found += [f"{old} as {new} ({name})" for old, new in pairs.items()]
        row(name, len(pairs))
    print("\n" + "; ".join(np.random.default_rng(0).permutation(found)[:_SAMPLE]))


if __name__ == "__main__":
    main(__doc__, {part.__name__: part for part in (null, unaided, planted, respellings)})
