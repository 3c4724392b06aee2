"""What --robustness keeps and what it marks: real findings, planted changes and planted habits."""

import re
import time
from collections import Counter

import numpy as np
import polars as pl

import lexshift
from benchmarks.common import Data, heading, main, row, sized

_PAPERS = 8  # invented sources, which take the addresses in turn
_PLANTED = sized(20, 1)  # words of each kind
_LATER_USES = sized((50, 150), (5, 15))


def planted(texts: pl.DataFrame) -> tuple[pl.DataFrame, dict[str, list[str]]]:
    """From 1900, each planted word gets about as many uses again from a random donor.

    For a change they come from all the papers, and for a habit from one.
    """
    old, new = (
        Counter(re.findall(r"\b[a-z]{4,}\b", " ".join(texts.filter(later=side)["text"])))
        for side in (False, True)
    )
    random, (low, high) = np.random.default_rng(0), _LATER_USES

    def drawn(times: int, count: int) -> list[str]:
        fit = [w for w in sorted(new) if times * low <= new[w] < times * high and old[w] >= low]
        return random.choice(fit, count, replace=False).tolist()

    changes, habits, donors = np.reshape(drawn(1, 3 * _PLANTED), (3, -1)).tolist()
    edits = [(*pair, pl.col("later")) for pair in zip(donors, changes, strict=True)]
    for number, pair in enumerate(zip(drawn(_PAPERS, _PLANTED), habits, strict=True)):
        edits.append((*pair, pl.col("later") & (pl.col("paper") == number % _PAPERS)))
    for donor, word, where in edits:
        edited = pl.col("text").str.replace_all(rf"\b{donor}\b", word)
        texts = texts.with_columns(text=pl.when(where).then(edited).otherwise("text"))
    return texts.drop("later"), {"planted changes": changes, "planted habits": habits}


def survival(data: Data) -> None:
    files = sorted(data.speeches.iterdir())
    texts = pl.DataFrame(
        [(int(f.name[:4]), n % _PAPERS, f.read_text("utf-8")) for n, f in enumerate(files)],
        ["year", "paper", "text"],
        orient="row",
    )
    texts, kinds = planted(texts.with_columns(later=pl.col("year") >= 1900))
    spent = []
    for checked in (False, True):  # The second run finds the first in the cache.
        start = time.process_time()
        result = lexshift.compare(
            texts, split=1900, effort=sized("normal", "low"), robustness=checked, quiet=True
        )
        spent.append(time.process_time() - start)
    found = result.table.filter(verdict="changed")
    others = found.filter(~pl.col("word").is_in([w for words in kinds.values() for w in words]))
    kinds |= {"the top 50 others": others["word"].head(50), "all others": others["word"]}
    checks = [check["name"] for check in result.record["robustness"]["checks"]]
    heading("The addresses, cut at 1900", "words", "count", "changed", "robust", *checks)
    for kind, words in kinds.items():
        its = found.filter(pl.col("word").is_in(list(words)))
        failed = its["failed_checks"].fill_null("")
        kept = (len(its) - failed.str.contains(name, literal=True).sum() for name in checks)
        row(kind, len(words), len(its), its["robust"].sum(), *kept)
    print(f"\nThe run took {spent[0]:.0f} CPU seconds, and its checks {spent[1]:.0f} more.")


if __name__ == "__main__":
    main(__doc__, {"survival": survival})
