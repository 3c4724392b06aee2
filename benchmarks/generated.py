"""A corpus of any size, with Zipf's law, topics, and words that change topic.

Topics lie on a grid of 8 by 8 by 8, and a sentence draws on one and its neighbours. Unrelated
topics would give each model a geometry of its own, which no rotation could align.
"""

from pathlib import Path

import numba
import numpy as np

TYPES, TOPICS, COMMON = 1368 * 512, 512, 1024  # The commonest words belong to no topic.
_SENTENCE, _FILE = 25, 20_000  # words
_OPPOSITE = 0o444  # flips a rank to one of like frequency in the furthest topic
PLANTED = [int(rank) for rank in np.geomspace(1100, 20_000, 60)]


def spell(rank: int) -> str:
    letters = ""
    for _ in range(2 + sum(rank >= 26**n for n in (1, 2, 3))):
        rank, letter = divmod(rank, 26)
        letters += chr(ord("a") + letter)
    return letters + "s" * (len(letters) > 3)


@numba.njit(cache=True)
def _document(seed, swaps, spellings, sizes):
    random = np.uint64(seed) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
    text, at, topic = np.empty(8 * _FILE, np.uint8), 0, 0
    for place in range(_FILE):
        random ^= random << np.uint64(13)
        random ^= random >> np.uint64(7)
        random ^= random << np.uint64(17)
        if place % _SENTENCE == 0:
            topic = np.int64(random >> np.uint64(4) & np.uint64(2**20 - 1)) % TOPICS
        rank = int((TYPES + 1) ** ((random >> np.uint64(32)) / 2**32)) - 1
        if rank >= COMMON:
            steps, near = np.int64(random >> np.uint64(8) & np.uint64(2**20 - 1)), 0
            for axis in (1, 8, 64):
                near += (topic // axis + steps % 3) % 8 * axis
                steps //= 3
            rank += near - rank % TOPICS
        rank = swaps[rank] if random & np.uint64(1) else rank
        for letter in range(sizes[rank]):
            text[at + letter] = spellings[rank, letter]
        at += sizes[rank] + 1
        text[at - 1] = ord("\n") if (place + 1) % _SENTENCE == 0 else ord(" ")
    return text[:at]


def write_corpus(folder: Path, old_words: float, new_words: float) -> list[Path]:
    """In the later period, each planted word trades half of its uses with its opposite."""
    words = np.array([spell(rank) for rank in range(TYPES)], "S6")
    spellings, sizes = words.view(np.uint8).reshape(TYPES, 6), np.strings.str_len(words)
    swaps, periods = np.arange(TYPES), [folder / "old", folder / "new"]
    for later, (period, size) in enumerate(zip(periods, (old_words, new_words), strict=True)):
        period.mkdir(parents=True)
        for rank in PLANTED if later else ():
            swaps[[rank, rank ^ _OPPOSITE]] = rank ^ _OPPOSITE, rank
        for number in range(round(size / _FILE)):
            _document(2 * number + later + 1, swaps, spellings, sizes).tofile(
                period / f"{number}.txt"
            )
    return periods


def planted_words() -> set[str]:
    return {spell(rank ^ flip) for rank in PLANTED for flip in (0, _OPPOSITE)}


def words_like_planted() -> list[str]:
    """All the words in the range of frequency that changes are planted in."""
    return [spell(rank) for rank in range(COMMON, PLANTED[-1] + TOPICS)]
