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
