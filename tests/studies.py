"""A dated corpus in the invented language, which the report's and the explorer's tests share."""

import language
import polars as pl
from language import CHANGED

# Browsers take these for tags. lexshift does not, and so leaves them in the text.
SCRIPT = "<script/x>window.hacked=1</script/x>"
HOSTILE = f"=SUM(A1) {SCRIPT} <img/src=x/onerror=hacked=1> [bold]\x1b[2J{{{{7*7}}}}"
QUICK = {"dim": 32, "effort": "low", "quiet": True}


def dated_corpus():
    """From 1880 to 1921, with a thin last decade. `CHANGED` change in 1900, as does the `wing`.

    `Fleeting` is used from 1900 to 1909 alone, `we're` throughout, and `seldom` eight times.
    """
    rows = []
    for later in (0, 1):
        for number, document in enumerate(language.documents(later, later, length=100)):
            year = 1880 + 20 * later + number % 20 if number < 38 or not later else 1882 + number
            for place, words in enumerate(document[:8]):
                words.insert(3, "fleeting" if 1900 <= year < 1910 and place < 4 else "we're")
            document[9].insert(2, "Narnia")
            document[10] += ["seldom"] * (number < 4)
            text = language.prose(document).replace("narnia", "Narnia")
            text += f" {CHANGED[0]} {HOSTILE}" * (number == 0)
            rows.append((year, ("left", "right")[later], ("north", "south")[number // 20], text))
    return pl.DataFrame(rows, ["year", "wing", "region", "text"], orient="row")


BANKS = {"river": 0, "money": 1, "data": 2}  # each sense of `bank`, and its topic


def bank_corpus():
    """`bank` is in every sentence of the topics `BANKS`, but in `data`'s only from 1900."""
    rows = []
    for later in (0, 1):
        for number, document in enumerate(language.documents(later, length=80)):
            for words in document:
                if bank_sense(" ".join(words)) in list(BANKS)[: 2 + later]:
                    words.insert(4, "bank")
            year, region = 1880 + 20 * later + number % 20, ("north", "south")[number // 20]
            rows.append((year, region, language.prose(document)))
    return pl.DataFrame(rows, ["year", "region", "text"], orient="row")


def bank_sense(sentence):
    words = sentence.lower().strip(".").split()
    own = (name for name, n in BANKS.items() if sum(w in language.TOPICS[n] for w in words) > 3)
    return next(own, None)


def with_truth(uses):
    sentences = uses.select(pl.concat_str("left", "word", "right")).to_series()
    return uses.with_columns(truth=pl.Series(map(bank_sense, sentences), dtype=pl.String))
