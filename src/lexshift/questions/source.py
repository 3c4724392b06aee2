"""What questions draw on: a run's uses, their contexts, and the words that are like a word."""

from collections.abc import Callable, Collection, Hashable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from lexshift.corpus.design.selection import Selection
from lexshift.corpus.index import Index
from lexshift.errors import LexshiftError
from lexshift.questions.findings import quoted
from lexshift.schema import Record
from lexshift.text.word_shapes import word_like
from lexshift.usages.query import Query
from lexshift.usages.sampling import first_in_line
from lexshift.usages.uses import Uses, counted_uses

if TYPE_CHECKING:
    from lexshift.usages.static_vectors import ContextModel

T = TypeVar("T")
FEWEST_USES = 10  # of a word in all
_GRAMMAR = 50  # the commonest words are mostly grammar, which hardly moves and explains nothing
_REMEMBERED = 100  # sets of like words' results, of some kilobytes each
_SPARE = 1.5  # how many more sentences pass a first rough cut than the sample needs


class Source:
    """`query` reads a word as a user types it. `model` gives the run's context model."""

    def __init__(
        self,
        index: Index,
        record: Record,
        parts: Mapping[str, Any],
        query: Callable[[str], Query],
        model: Callable[[], "ContextModel"],
    ) -> None:
        self.index, self.record, self.query = index, record, query
        self._parts, self._model = parts, model
        self._memory: dict[Hashable, Any] = {}

    def uses(self, word: str, selection: Selection) -> Uses:
        """All the counted uses in the chosen documents. Too few are an error."""
        query, index = self.query(word), self.index
        uses = counted_uses(index, query, among=lambda s: selection.chosen[index.documents_of(s)])
        if len(uses) < FEWEST_USES:
            raise LexshiftError(
                f"{quoted(query.word)} has {len(uses)} uses in the chosen documents, not counting "
                f"copies. A question needs {FEWEST_USES}."
            )
        return uses

    def sampled_uses(self, word: int, cells: np.ndarray, most: int, share: float) -> Uses:
        """Up to `most` in each cell of documents. The smallest has `share` of the text."""
        index = self.index

        def among(sentences: np.ndarray) -> np.ndarray:
            priorities = index.priorities[sentences]
            taken = priorities < 2**32 * _SPARE * most / max(share * len(sentences), 1)
            homes = cells[index.documents_of(sentences[taken])]
            taken[taken] = (homes >= 0) & first_in_line(homes + 1, priorities[taken], most)
            return taken

        return counted_uses(index, Query.of(index, word), among=among)

    def like_words(self, uses: int, count: int, unlike: Collection[int] = ()) -> tuple[int, ...]:
        """The `count` words whose frequency is nearest to `uses`, in steps of a factor of √2."""
        candidates = np.flatnonzero(self.telling & (self.counts >= 2 * FEWEST_USES))
        candidates = candidates[~np.isin(candidates, list(unlike))]
        gaps = np.abs(2 * np.log2(self.counts[candidates]) - np.round(2 * np.log2(uses)))
        # Where many words have one count, the hash keeps the choice from following the alphabet.
        return tuple(candidates[np.lexsort((candidates * 40503 % 65536, gaps))[:count]].tolist())

    def frequency(self, uses: Uses) -> int:
        """A word's uses in the whole run. For a phrase, those that were found."""
        return max(int(self.counts[uses.query.id]), len(uses))

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        if (found := self._memory.get(key)) is None:
            if len(self._memory) >= _REMEMBERED:
                self._memory = {}
            found = self._memory[key] = compute()
        return found

    def vectors(self, uses: Uses) -> np.ndarray:
        """A vector of length 1 for each use. One context gives one vector, in any period."""
        return self._model().directions(uses.tokens, uses.rows)

    def names(self, ids: np.ndarray) -> list[str]:
        return self.index.vocabulary["word"].gather(ids).to_list()

    @cached_property
    def counts(self) -> np.ndarray:
        """By word id, as are the next two. The id after the last stands for a phrase."""
        return np.append(self.index.vocabulary["count"].to_numpy().astype(np.int64), 0)

    @cached_property
    def wordy(self) -> np.ndarray:
        words = self.index.vocabulary["word"].fill_null("")
        return np.append(word_like(words, self.index.tokenization.unit), False)

    @cached_property
    def telling(self) -> np.ndarray:
        """A word, and not one of the very commonest."""
        grammar = min(_GRAMMAR, int(np.sum(self.counts >= 2 * FEWEST_USES)) // 20)
        return self.wordy & (self.counts <= np.partition(self.counts, -grammar - 1)[-grammar - 1])

    @cached_property
    def contexts(self) -> tuple[np.ndarray, np.ndarray]:
        """The ids of the words with a vector, and those vectors, shorter for commoner words."""
        if "contexts" not in self._parts:
            self._model()  # It says why there are none.
        found = self._parts["contexts"]
        return found["id"].to_numpy(), found["vector"].to_numpy().astype(np.float32)


def around(uses: Uses, reach: int) -> tuple[np.ndarray, np.ndarray]:
    """The word ids [use, place] from `reach` before each use to as far after, and which count.

    Those outside the sentence do not, and nor does the word itself.
    """
    places, steps = uses.rows["place"].astype(np.int32), np.arange(-reach, reach + 1)
    words = np.lib.stride_tricks.sliding_window_view(np.pad(uses.tokens, reach), len(steps))[places]
    first, end = ((uses.rows[edge] - places)[:, None] for edge in ("start", "end"))
    return words, (steps >= first) & (steps < end) & (words != uses.query.id)
