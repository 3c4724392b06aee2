"""The phrase that shows a sense, such as "failed states"."""

import numpy as np

_SPANS = ((-1, 0), (0, 1), (-2, 0), (-1, 1), (0, 2))  # a phrase's first and last word, from its own
PAIRS = (0, 1)  # the spans of two words
_COMMON = 2e-3  # a word with this share of the text is half grammar
_GRAMMAR = 0.4  # what a phrase of nothing but grammar is worth: "a lot" is, "tools of" seldom is
_LONGER = 1.2  # what a third word that is no grammar adds: "level playing field"
_TELLING = 0.25  # the least worth of a label; a fifth of the uses, at four times the usual rate
_SMOOTH = 0.02  # added to both shares, so that a phrase is not made by its absence elsewhere
_TRIED = 40  # uses whose phrases are candidates; one in a tenth of the uses is all but surely there
_FEWEST = 3  # uses; fewer are no phrase


def phrase_keys(tokens: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """[span, use]: a number that only the same words give, or -1 where the sentence ends first."""
    places = rows["place"] + np.arange(-2, 3)[:, None]
    inside = (places >= rows["start"]) & (places < rows["end"])
    words = tokens[np.where(inside, places, rows["place"])].astype(np.int64)
    keys = np.empty((len(_SPANS), len(rows)), np.int64)
    for key, (first, last) in zip(keys, _SPANS, strict=True):
        a, *b = (words[2 + gap] for gap in range(first, last + 1) if gap)
        key[:] = np.where(inside[2 + first] & inside[2 + last], a << 31 | (b[0] if b else 0), -1)
    return keys


def phrase_words(tokens: np.ndarray, place: int, span: int) -> list[int]:
    """The token ids of the phrase of this row of `phrase_keys`, around the use at `place`."""
    first, last = _SPANS[span]
    return tokens[place + first : place + last + 1].tolist()


def content(rates: np.ndarray) -> np.ndarray:
    """From words' shares of the text: near 1 for a rare word, and 0 for grammar and numbers."""
    return np.where(rates > 0, 1 / (1 + rates / _COMMON), 0)


def telling_phrase(
    tokens: np.ndarray, rows: np.ndarray, members: np.ndarray, rates: np.ndarray
) -> list[int]:
    """The token ids of the phrase that best marks the `members` among the uses, or none.

    `rates` is each token id's share of the text, or 0 for a word that is no use in a label.
    """
    inside = np.flatnonzero(members)
    if len(inside) < _FEWEST:
        return []
    keys, tried = phrase_keys(tokens, rows), inside[:: len(inside) // _TRIED + 1]
    same = keys[:, tried, None] == keys[:, None]  # [span, use tried, use]
    counts = same[..., inside].sum(axis=2)
    share = counts / len(inside)
    elsewhere = (same.sum(axis=2) - counts) / max(len(rows) - len(inside), 1)
    # [word beside it, span, use tried]. A phrase of two words has its one neighbour twice.
    beside = np.array(np.divmod(keys[:, tried].clip(0), 2**31))
    beside[1, PAIRS] = beside[0, PAIRS]
    its_rates = rates[beside.clip(max=len(rates) - 1)] * (beside < len(rates))
    its_rates[beside == tokens[rows["place"][0]]] = 0
    weights = content(its_rates)
    worth = share * np.log((share + _SMOOTH) / (elsewhere + _SMOOTH))
    worth *= _GRAMMAR + (1 - _GRAMMAR) * weights.max(axis=0)
    worth[len(PAIRS) :] *= np.where(weights.min(axis=0) > 0.5, _LONGER, 1)[len(PAIRS) :]
    worth *= (keys[:, tried] >= 0) & (counts >= _FEWEST) & its_rates.all(axis=0)
    span, use = divmod(int(worth.argmax()), len(tried))
    return phrase_words(tokens, rows["place"][tried[use]], span) if worth.max() > _TELLING else []
