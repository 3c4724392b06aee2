"""Corpora with known answers: documents dealt at random, and changes planted in them."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexshift.corpus.selection import Selection
from lexshift.corpus.store import Store
from lexshift.corpus.tally import hash_sentences

SHARES = (0.3, 0.5, 0.7)
BANDS = ((20, 50), (50, 150), (150, 500), (500, 2000))  # uses in the thinner period


@dataclass
class Planted:
    old: Selection
    new: Selection
    shares: dict[int, float]  # for each planted word, the share of its later uses that were touched


def deal(text: Selection, random: np.random.Generator, share: float = 0.5) -> list[Selection]:
    """Deal whole groups at random, so that the earlier period has about `share` of the words."""
    sizes = np.bincount(text.groups, text.lengths)
    order = random.permutation(len(sizes))
    count = np.abs(np.cumsum(sizes[order]) - share * sizes.sum()).argmin() + 1
    earlier = np.isin(text.groups, order[:count])
    return [text[earlier], text[~earlier]]


class Editor:
    """Rewrites uses in the later period. It draws words that a run without targets would list."""

    def __init__(self, old: Selection, new: Selection, random: np.random.Generator) -> None:
        self.old, self.new, self.random = old, new, random
        starts, lengths = new.spans()[0], new.lengths
        places = np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(new.words)
        self.tokens = old.store.tokens.copy()
        self.places = places[np.argsort(self.tokens[places], kind="stable")]
        self.uses = np.minimum(old.counts, new.counts)
        self.free = (
            old.store.vocabulary["word"].str.contains(r"^\p{L}{3,}$").to_numpy(writable=True)
        )
        self.free &= (self.uses >= 20) & (np.minimum(old.spread, new.spread) >= 5)

    def draw(self, wanted: np.ndarray) -> int:
        word = int(self.random.choice(np.flatnonzero(self.free & wanted)))
        self.free[word] = False
        return word

    def rewrite(self, word: int, count: int, replacement: int) -> None:
        uses = self.places[self.new.counts[:word].sum() :][: self.new.counts[word]]
        self.tokens[self.random.choice(uses, count, replace=False)] = replacement

    def finish(self, shares: dict[int, float]) -> Planted:
        store = self.old.store
        folder = Path(tempfile.mkdtemp(prefix="planted-", dir=store.folder.parent))
        shutil.copytree(store.folder, folder, dirs_exist_ok=True)
        self.tokens.tofile(folder / "tokens.bin")
        hash_sentences(self.tokens, store.offsets).tofile(folder / "hashes.bin")
        edited = Store(folder)
        old, new = (Selection(edited, p.sentences, p.groups) for p in (self.old, self.new))
        return Planted(old, new, shares)


def plant(old: Selection, new: Selection, random: np.random.Generator, pairs: int = 60) -> Planted:
    """Give words, evenly from the frequency bands, the later uses of a random donor each."""
    editor, shares = Editor(old, new, random), {}
    for number in range(pairs):
        (low, high), share = BANDS[number % len(BANDS)], SHARES[number % len(SHARES)]
        word = editor.draw((editor.uses >= low) & (editor.uses < high) & (new.counts < 2 * high))
        count = round(new.counts[word] * share / (1 - share))
        large = editor.free & (new.counts >= count)
        donor = editor.draw(large & (new.counts <= max(2 * count, new.counts[large].min())))
        editor.rewrite(donor, count, word)
        shares[word] = share
    return editor.finish(shares)


def thin(old: Selection, new: Selection, random: np.random.Generator, words: int = 100) -> Planted:
    """Make words five times rarer in the later period, by rewriting uses as the commonest word."""
    editor = Editor(old, new, random)
    thinned = [editor.draw((new.counts >= 150) & (new.counts < 2000)) for _ in range(words)]
    for word in thinned:
        editor.rewrite(word, round(0.8 * new.counts[word]), int(new.counts.argmax()))
    return editor.finish(dict.fromkeys(thinned, 0.8))
