"""The phrase that shows a sense, such as "failed states"."""

import numpy as np

_SPANS = ((-1, 0), (0, 1), (-2, 0), (-1, 1), (0, 2))  # a phrase's first and last word, from its own
PAIRS = (0, 1)  # the spans of two words
_COMMON = 2e-3  # a word with this share of the text is half grammar
_GRAMMAR = 0.4  # what a phrase of nothing but grammar is worth: "a lot" is, "tools of" seldom is
_LONGER = 1.2  # what a third word that is no grammar adds: "level playing field"
_TELLING = 0.25  # the least worth of a label; a fifth of the uses, at four times the usual rate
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
    best, inside = _TELLING, np.flatnonzero(members)
    phrase: list[int] = []
    if len(inside) < _FEWEST:
        return phrase
    for span, keys in enumerate(phrase_keys(tokens, rows)):
        values, firsts, counts = np.unique(keys[inside], return_index=True, return_counts=True)
        counts[values < 0] = 0
        for top in np.argsort(-counts, kind="stable")[:2]:
            share = counts[top] / len(inside)
            if counts[top] < _FEWEST or share < _TELLING / 2:
                break
            others = np.count_nonzero(keys == values[top]) - counts[top]
            elsewhere = others / max(len(rows) - len(inside), 1)
            place = rows["place"][inside[firsts[top]]]
            words = phrase_words(tokens, place, span)
            beside = [word for word in words if word != tokens[place]]
            if not beside or max(beside) >= len(rates) or not rates[beside].all():
                continue
            weights = content(rates[beside])
            worth = share * np.log((share + 0.02) / (elsewhere + 0.02))
            worth *= _GRAMMAR + (1 - _GRAMMAR) * weights.max()
            worth *= _LONGER if len(beside) > 1 and weights.min() > 0.5 else 1
            if worth > best:
                best, phrase = worth, words
    return phrase
