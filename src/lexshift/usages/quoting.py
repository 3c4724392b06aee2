"""Quoting uses: the text before each, the word as written, and the text after."""

import re
from functools import cache
from itertools import pairwise

import numpy as np
import polars as pl

from lexshift.corpus.documents import DATE, DOCUMENT, FIRST, PERIOD, SOURCE, YEAR
from lexshift.stats.ranges import spread_out
from lexshift.usages.uses import Uses

_BARE = re.compile(r"^\W*(.+?)[\s!-/:-@\[-`{-~¡«»¿،؛؟।\u2010-\u205e\u3001-\u3011]*$")


def quotes(uses: Uses, reach: int | None = None, cut: str = "…") -> list[tuple[str, str, str]]:
    """Each use in its sentence. Where that has more than `reach` pieces a side, `cut` marks it."""
    return list(zip(*_sides(uses, reach, cut), strict=True))


def _sides(uses: Uses, reach: int | None, cut: str) -> list[list[str]]:
    """The texts before the uses, the words as written, and the texts after."""
    excerpt, word = uses.excerpt, uses.query.word
    homes = np.searchsorted(excerpt.sentences, uses.rows["sentence"])
    start, end = excerpt.bounds[homes], excerpt.bounds[homes + 1]
    first, last = excerpt.origins[uses.spans].T
    low, high = start, end
    if reach is not None:
        low, high = np.maximum(start, first - reach), np.minimum(end, last + 1 + reach)
    pieces = excerpt.pieces[spread_out(low, high - low)]
    text = uses.index.pieces["form"].gather(pieces).str.join(" ").item()
    # Where each of those pieces starts in `text`, and where each quotation's first piece is.
    starts = np.append(0, np.cumsum(uses.index.piece_lengths[pieces] + 1, dtype=np.int64))
    shift = np.cumsum(high - low) - high
    marks = np.column_stack([low, first, last + 1, high]) + shift[:, None]
    # A piece may hold several words, as in `l'anno`, and even the same one twice.
    opening = np.searchsorted(excerpt.origins, first)
    shared = (opening < uses.spans[:, 0]) | (
        np.searchsorted(excerpt.origins, last, "right") > uses.spans[:, 1] + 1
    )
    turns = np.full(len(uses), -1)
    for use in np.flatnonzero(shared):
        place = uses.spans[use, 0]
        turns[use] = np.sum(excerpt.tokens[opening[use] : place] == excerpt.tokens[place])

    @cache
    def span(piece: str, turn: int) -> tuple[int, int]:
        inside = list(re.finditer(re.escape(word), piece, re.IGNORECASE)) if turn >= 0 else []
        return (
            inside[turn].span() if 0 <= turn < len(inside) else next(_BARE.finditer(piece)).span(1)
        )

    a, b, c, d = starts[marks].T
    each = zip(b.tolist(), c.tolist(), turns.tolist(), strict=True)
    spans = [edge for opens, end, turn in each for edge in span(text[opens : end - 1], turn)]
    edges = [a, *(b + np.array(spans, np.int64).reshape(-1, 2).T), d - 1]
    lefts, forms, rights = (
        [text[opens:closes] for opens, closes in zip(its.tolist(), ends.tolist(), strict=True)]
        for its, ends in pairwise(edges)
    )
    for use in np.flatnonzero(low > start) if cut else ():
        lefts[use] = f"{cut} {lefts[use]}"
    for use in np.flatnonzero(high < end) if cut else ():
        rights[use] += f" {cut}"
    return [lefts, forms, rights]


def use_ids(uses: Uses) -> pl.Series:
    """As `d12s3w7`: the document, its sentence and that one's word, each counted from 1.

    An id is the same in every run of the same corpus, whatever its periods.
    """
    about, excerpt = uses.index.documents.select(DOCUMENT, FIRST)[uses.documents], uses.excerpt
    starts = excerpt.offsets[np.searchsorted(excerpt.sentences, uses.rows["sentence"])]
    sentence = pl.Series(uses.rows["sentence"]) - pl.col(FIRST) + 1
    word = pl.Series(uses.spans[:, 0] - starts + 1)
    return about.select(id=pl.format("d{}s{}w{}", DOCUMENT, sentence, word)).to_series()


def lines(uses: Uses, periods: list[str]) -> pl.DataFrame:
    """A row for each use: its `id`, `document`, `period`, `source`, `date` and `copy`, the
    document's metadata, and `left`, `word` and `right`. `periods` are their names.
    """
    documents = uses.index.documents
    about = documents.select(document=DOCUMENT, period=PERIOD, source=SOURCE, date=DATE)
    about = about[uses.documents].with_columns(
        pl.Series("period", periods).gather(uses.rows["period"]), copy=uses.copies
    )
    sides = _sides(uses, None, "") if len(uses) else [[], [], []]
    text = [pl.Series(name, side, pl.String) for name, side in zip(SIDES, sides, strict=True)]
    described = metadata(documents)
    columns = described[uses.documents] if described.width else ()
    return pl.DataFrame([use_ids(uses), *about, *columns, *text])


SIDES = ("left", "word", "right")
_OWN = {"id", "document", "period", "source", "date", "copy", "vector", "sense", *SIDES}


def metadata(documents: pl.DataFrame) -> pl.DataFrame:
    """The user's columns, and the `year`. Whole numbers are numbers again.

    A column that is named like one of a concordance's own gets `document_` before its name.
    """
    columns = {cells.name: cells for cells in documents if not cells.name.startswith("@")}
    if "date" in columns and columns["date"].equals(documents[DATE]):
        del columns["date"]
    if "year" not in columns and documents[YEAR].count():
        columns["year"] = documents[YEAR]
    found = {}
    for name, cells in columns.items():
        numbers = cells.cast(pl.Int64, strict=False)
        while name in _OWN or (name in columns and columns[name] is not cells):
            name = f"document_{name}"
        found[name] = numbers if numbers.cast(pl.String).equals(cells) else cells
    return pl.DataFrame(found)
