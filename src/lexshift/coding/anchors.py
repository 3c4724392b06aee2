"""Finding again the uses that a person has marked, even if the corpus has changed since.

A use's id is its position, which another document before it would shift. So the sentence decides.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from lexshift.usages.quoting import quotes, use_ids
from lexshift.usages.uses import Uses


def letters(text: str) -> str:
    """What survives a spreadsheet, and a change of spacing, case or quotation marks."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


class Anchors:
    """Of one word's uses. A place is a use's number among them."""

    def __init__(self, uses: Uses) -> None:
        self._uses = uses

    @cached_property
    def ids(self) -> list[str]:
        return use_ids(self._uses).to_list()

    def sentences(self, places: Sequence[int] | np.ndarray) -> list[str]:
        some = self._uses[np.array(places, int)]
        return ["".join(quote) for quote in quotes(some)] if len(some) else []

    def find(self, marks: Sequence[tuple[str, str | None]]) -> np.ndarray:
        """For each id and its sentence, a place or -1. Without a sentence, the id is trusted."""
        places = np.array([self._places.get(id, -1) for id, _ in marks], int)
        there = iter(self.sentences(places[places >= 0]))
        for number, (id, sentence) in enumerate(marks):
            now = next(there) if places[number] >= 0 else None
            if sentence is not None and (now is None or letters(now) != letters(sentence)):
                places[number] = self._moved(id, sentence)
        return places

    def containing(self, text: str) -> list[int]:
        """The places of the uses whose sentence has this text."""
        sought = letters(text)
        return [p for key, some in self._by_letters.items() if sought in key for p in some]

    def _moved(self, id: str, sentence: str) -> int:
        """Among several uses in the very same words, the one at the same word of its sentence."""
        same, word = self._by_letters.get(letters(sentence), []), id.rpartition("w")[2]
        at_word = [place for place in same if self.ids[place].endswith(f"w{word}")]
        return at_word[0] if at_word else same[0] if len(same) == 1 else -1

    @cached_property
    def _places(self) -> dict[str, int]:
        return {id: place for place, id in enumerate(self.ids)}

    @cached_property
    def _by_letters(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for place, sentence in enumerate(self.sentences(np.arange(len(self._uses)))):
            found[letters(sentence)].append(place)
        return dict(found)
