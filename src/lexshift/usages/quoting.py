"""Quoting a use: the text before it, the word as written, and the text after."""

import re
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from lexshift.usages.excerpt import Excerpt

_BARE = re.compile(r"^\W*(.+?)[\s!-/:-@\[-`{-~¡«»¿،؛؟।\u2010-\u205e\u3001-\u3011]*$")


class Traced:
    """An excerpt's tokens, each of which knows the pieces that it came from."""

    def __init__(self, text: Excerpt) -> None:
        self._text = text
        self.tokens, self.offsets, self._origins = text.spelling.trace(text.pieces, text.bounds)

    def quotes(self, rows: np.ndarray, word: str, reach: int) -> Iterator[tuple[str, str, str]]:
        """`rows` count places and sentences within the excerpt. `reach` is in pieces."""
        written = re.compile(re.escape(word), re.IGNORECASE)
        for row in rows:
            start, end = self._text.bounds[row["sentence"] : row["sentence"] + 2]
            first, last = self._origins[row["place"]]
            low, high = max(start, first - reach), min(end, last + 1 + reach)
            forms = self._forms[self._text.pieces[low:high]].tolist()
            forms = ["…"] * int(low > start) + forms + ["…"] * int(high < end)
            first, last = (n - low + (low > start) for n in (first, last + 1))
            piece = " ".join(forms[first:last])
            # A piece may hold several words, as in `l'anno`.
            inside = self._shares_piece(row["place"]) and written.search(piece)
            a, b = inside.span() if inside else next(_BARE.finditer(piece)).span(1)
            yield (
                " ".join([*forms[:first], piece[:a]]),
                piece[a:b],
                " ".join([piece[b:], *forms[last:]]),
            )

    def _shares_piece(self, place: int) -> bool:
        near = self._origins[max(place - 1, 0) : place + 2]
        return bool((near[1:, 0] == near[:-1, 1]).any())

    @cached_property
    def _forms(self) -> np.ndarray:
        return self._text.spelling.pieces["form"].to_numpy()
