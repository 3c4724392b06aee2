"""From a use's id to its place in the index, and to the text around it."""

import re
from collections.abc import Sequence

import numpy as np

from lexshift.corpus.documents import DOCUMENT, END, FIRST
from lexshift.corpus.index import Index
from lexshift.errors import LexshiftError

USE_ID = re.compile(r"d(\d{1,12})s(\d{1,12})w(\d{1,12})")  # as `quoting.use_ids` writes it


def locate(index: Index, ids: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """For each id, its row of `index.documents` and its sentence's number in the index."""
    rows = {number: row for row, number in enumerate(index.documents[DOCUMENT].to_list())}
    firsts, ends = (index.documents[name].to_numpy() for name in (FIRST, END))
    found = np.zeros((len(ids), 2), np.int64)
    for place, id in enumerate(ids):
        parts = USE_ID.fullmatch(id)
        row = rows.get(int(parts[1])) if parts else None
        if not parts or row is None or not 0 < int(parts[2]) <= ends[row] - firsts[row]:
            raise LexshiftError(f"This run has no use {id!r}. Take an id from its concordance.")
        found[place] = row, firsts[row] + int(parts[2]) - 1
    return found[:, 0], found[:, 1]


def surrounding_text(index: Index, ids: Sequence[str], reach: int) -> list[tuple[str, str, str]]:
    """Each use's sentence, between up to `reach` sentences of its document on either side."""
    rows, sentences = locate(index, ids)
    firsts = np.maximum(sentences - reach, index.documents[FIRST].to_numpy()[rows])
    ends = np.minimum(sentences + reach + 1, index.documents[END].to_numpy()[rows])
    wanted = np.unique(
        (sentences[:, None] + np.arange(-reach, reach + 1)).clip(firsts[:, None], ends[:, None] - 1)
    )
    excerpt = index.excerpt(wanted)
    forms = index.pieces["form"].gather(excerpt.pieces).to_list()
    edges = np.column_stack([firsts, sentences, sentences + 1, ends])
    return [
        (" ".join(forms[a:b]), " ".join(forms[b:c]), " ".join(forms[c:d]))
        for a, b, c, d in excerpt.bounds[np.searchsorted(wanted, edges)].tolist()
    ]
