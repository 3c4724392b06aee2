"""Corpora with known answers: documents dealt at random, and changes planted in them."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.common import sized
from lexshift.corpus.counting import hash_sentences
from lexshift.corpus.shard import Shard
from lexshift.corpus.store import Store
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.embeddings.space import Space
from lexshift.io.frames import read_frame
from lexshift.stats.geometry import unit
from lexshift.stats.ranges import spread_out
from lexshift.text.spelling import Spelling

MARK = "PLANTED_"
SHARES, SMALL_SHARES = (0.3, 0.5, 0.7), (0.05, 0.1, 0.2)
BANDS = sized(((20, 50), (50, 150), (150, 500), (500, 2000)), ((20, 50),))  # uses, thinner period
FREQUENT = sized(500, 60)  # later uses of a word that gets a small sense


@dataclass
class Planted:
    old: Subcorpus
    new: Subcorpus
    shares: dict[int, float]  # for each planted word, the share of its later uses that were touched


def deal(text: Subcorpus, random: np.random.Generator, share: float = 0.5) -> list[Subcorpus]:
    """Deal whole groups at random, so that the earlier period has about `share` of the words."""
    sizes = np.bincount(text.groups, text.lengths)
    order = random.permutation(len(sizes))
    count = np.abs(np.cumsum(sizes[order]) - share * sizes.sum()).argmin() + 1
    earlier = np.isin(text.groups, order[:count])
    return [text[earlier], text[~earlier]]


class Editor:
    """Rewrites uses in the later period. It draws words that a run without targets would list."""

    def __init__(self, old: Subcorpus, new: Subcorpus, random: np.random.Generator) -> None:
        self.old, self.new, self.random = old, new, random
        places = spread_out(new.spans()[0], new.lengths)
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
        # Jobs are cached under a store's name, so the same planting reuses its models.
        folder = store.folder.with_name(f".planted-{hashlib.sha256(self.tokens).hexdigest()[:20]}")
        shutil.copytree(store.folder, folder, dirs_exist_ok=True)
        self.tokens.tofile(folder / "tokens.bin")
        hash_sentences(self.tokens, store.offsets).tofile(folder / "hashes.bin")
        _respell(store, self.tokens, folder)
        edited = Store(folder)
        old, new = (Subcorpus(edited, p.sentences, p.groups) for p in (self.old, self.new))
        return Planted(old, new, shares)


def _respell(store: Store, tokens: np.ndarray, folder: Path) -> None:
    """Make the text as written agree with the tokens. A rewritten piece gets the `MARK`."""
    index, done = json.loads((folder / "store.json").read_text()), 0
    for number, entry in enumerate(index["shards"]):
        home = Path(tempfile.mkdtemp(prefix=".shard-", dir=store.folder.parent))
        shard = Shard(
            shutil.copytree(store.folder.parent / entry["pieces"], home, dirs_exist_ok=True)
        )
        pieces, spelt = shard.pieces.copy(), read_frame(folder / f"spelling-{number}.arrow")
        old, _, origins = Spelling(spelt, store.phrases).trace(pieces, shard.sentences)
        new, homes, done = tokens[done : done + len(old)], origins[:, 0], done + len(old)
        touched = np.unique(homes[old != new])
        spans = zip(
            *(np.searchsorted(homes, touched, side) for side in ("left", "right")), strict=True
        )
        ids = pl.Series("ids", [new[a:b].tolist() for a, b in spans], pl.List(pl.Int32))
        pl.concat(
            [spelt, spelt[pieces[touched]].with_columns(ids, form=MARK + pl.col("form"))]
        ).write_ipc(folder / f"spelling-{number}.arrow")
        pieces[touched], entry["pieces"] = len(spelt) + np.arange(len(touched)), home.name
        np.save(home / "pieces.npy", pieces)
    (folder / "store.json").write_text(json.dumps(index))


def plant(
    old: Subcorpus,
    new: Subcorpus,
    random: np.random.Generator,
    pairs: int = sized(60, 6),
    taken: Sequence[int] = (),
) -> Planted:
    """Give words, evenly from the frequency bands, the later uses of a random donor each."""
    editor, shares = Editor(old, new, random), {}
    editor.free[list(taken)] = False
    for number in range(pairs):
        (low, high), share = BANDS[number % len(BANDS)], SHARES[number % len(SHARES)]
        word = editor.draw((editor.uses >= low) & (editor.uses < high) & (new.counts < 2 * high))
        count = round(new.counts[word] * share / (1 - share))
        large = editor.free & (new.counts >= count)
        donor = editor.draw(large & (new.counts <= max(2 * count, new.counts[large].min())))
        editor.rewrite(donor, count, word)
        shares[word] = share
    return editor.finish(shares)


def plant_senses(
    old: Subcorpus, new: Subcorpus, random: np.random.Generator, space: Space, each: int
) -> tuple[Planted, list[int]]:
    """Give frequent words a small sense, `each` for every share and kind of donor.

    Also returns the words whose donor is related: among their 400 nearest words in `space`, but
    not the first 20.
    """
    editor, shares, related = Editor(old, new, random), {}, []
    known = np.flatnonzero(editor.free & (space.rows(np.arange(len(editor.free))) >= 0))
    vectors = unit(space.of(known))
    for _, share, near in product(range(each), SMALL_SHARES, (False, True)):
        while True:
            word = editor.draw((new.counts >= FREQUENT) & (new.counts <= 8000))
            count = round(new.counts[word] * share / (1 - share))
            fitting = editor.free & (new.counts >= count)
            if near:
                nearest = known[np.argsort(-vectors @ space.of(np.array([word]))[0])]
                fitting &= np.isin(np.arange(len(fitting)), nearest[21:401])
            if fitting.any():
                break
        editor.rewrite(editor.draw(fitting), count, word)
        shares[word] = share
        related += [word] * near
    return editor.finish(shares), related


def plant_over_time(
    texts: list[Subcorpus], random: np.random.Generator
) -> tuple[list[Subcorpus], dict[int, int]]:
    """Plant twelve words from each of five periods on. Returns each word's period too."""
    cuts: dict[int, int] = {}
    for cut in range(3, 8):
        old, new = Subcorpus.joined(texts[:cut]), Subcorpus.joined(texts[cut:])
        case = plant(old, new, random, sized(12, 1), list(cuts))
        texts = [Subcorpus(case.new.store, text.sentences, text.groups) for text in texts]
        cuts |= dict.fromkeys(case.shares, cut)
    return texts, cuts


def thin(old: Subcorpus, new: Subcorpus, random: np.random.Generator) -> Planted:
    """Make words five times rarer in the later period, by rewriting uses as the commonest word."""
    editor = Editor(old, new, random)
    thinned = [editor.draw((new.counts >= 150) & (new.counts < 2000)) for _ in range(sized(100, 5))]
    for word in thinned:
        editor.rewrite(word, round(0.8 * new.counts[word]), int(new.counts.argmax()))
    return editor.finish(dict.fromkeys(thinned, 0.8))
