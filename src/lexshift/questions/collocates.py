"""The words and pairs of words that rose or fell beside a word, and whether only there."""

from typing import Any

import numpy as np
import polars as pl

from lexshift.corpus.design.selection import Selection
from lexshift.corpus.design.sides import side_names
from lexshift.errors import LexshiftError
from lexshift.questions.cooccurrence import Company, elsewhere
from lexshift.questions.findings import Findings, described, quoted
from lexshift.questions.source import Source
from lexshift.questions.tally import Comparison, Tally, compared

_MOST_GROUPS = 60  # each is compared with the rest; more give a table that no one reads
_PHRASE = "phrase_first", "phrase_second"
_NAMED, _NAMED_GROUPS = 10, 6  # the most collocates, and groups, that a summary lists


def collocates(
    source: Source, selection: Selection, word: str, window: int
) -> tuple[Findings, Company]:
    if len(selection.cuts) > 1:
        raise LexshiftError(
            "Collocates take one cut. Give --by or a cut in time, and set the other with --where."
        )
    if selection.groups and len(selection.names) > _MOST_GROUPS:
        raise LexshiftError(
            f"{selection.groups.column} has {len(selection.names):,} groups, and collocates take "
            f"{_MOST_GROUPS}. Choose some with --groups A,B,C."
        )
    company = Company(source, source.uses(word, selection), window)
    word, notes = company.uses.query.word, list(selection.notes)
    tally = Tally(company, selection, *elsewhere(source, selection, company))
    comparisons = _comparisons(selection, tally, word, notes)
    if company.unlisted:
        notes.append(f"The {company.unlisted:,} rarest collocates were not tested.")
    table = _table(company, tally, comparisons, selection.names)
    sizes = {"group": selection.names, "uses": tally.uses, "clusters": tally.clusters}
    sides = list(comparisons[0].names) if len(comparisons) == 1 else None
    design = {"word": word, "window": window, "sides": sides} | described(selection)
    summary = _summary(table, word, selection, comparisons)
    tables = {"collocates": table, "groups": pl.DataFrame(sizes)}
    return Findings(f"Beside {quoted(word)}", summary, tables, notes, design), company


def _comparisons(
    selection: Selection, tally: Tally, word: str, notes: list[str]
) -> list[Comparison]:
    """The later periods against the earlier, two groups, or each of many against the rest."""
    names, cells = selection.names, np.arange(len(selection.names))
    if len(names) == 1:
        return [Comparison(cells < 0, cells >= 0, ("other sentences", f"beside {quoted(word)}"))]
    if selection.groups and len(names) > 2:
        found = [Comparison(cells != n, cells == n, ("the rest", names[n])) for n in cells]
    else:
        earlier = np.cumsum(tally.uses)[:-1]
        cut = 1 + int(np.argmin(np.abs(2 * earlier - tally.uses.sum())))
        found = [Comparison(cells < cut, cells >= cut, side_names(names, cut))]
    enough = [min(map(tally.clusters_in, each[:2])) >= 2 for each in found]
    if not any(enough):
        sizes = ", ".join(
            f"{n:,} in {name}" for n, name in zip(tally.clusters[:8], names, strict=False)
        )
        raise LexshiftError(
            f"{quoted(word)} is in too few clusters by {selection.cluster} to compare: {sizes}. "
            "It takes two on each side. Choose another cut, or a commoner word."
        )
    if thin := [each.names[1] for each, ok in zip(found, enough, strict=True) if not ok]:
        notes.append(
            f"Not tested, with under two clusters by {selection.cluster}: {', '.join(thin)}."
        )
    return [each for each, ok in zip(found, enough, strict=True) if ok]


def _table(
    company: Company, tally: Tally, comparisons: list[Comparison], names: list[str]
) -> pl.DataFrame:
    """Among many groups, a collocate is shown for the one where it is most overused."""
    columns = compared(tally, comparisons)
    best = columns["rank"].argmax(axis=0)
    chosen: dict[str, Any] = {n: c[best, np.arange(len(best))] for n, c in columns.items()}
    sides = np.array([each.names for each in comparisons])[best, (chosen["log_ratio"] > 0) * 1]
    counts = pl.DataFrame(tally.counts, schema=names, orient="row").to_struct("counts")
    table = pl.DataFrame(
        {"collocate": company.names, "phrase": company.phrases, "more_in": sides}
        | {"count": tally.counts.sum(axis=1), **chosen, "counts": counts}
    ).with_columns(pl.col("own_q_value").fill_nan(None))
    table = table.with_columns(
        pl.when(pl.col("phrase").is_not_null()).then(name) for name in _PHRASE
    )
    first = "collocate", "more_in", "scope", "count", "count_first", "count_second"
    tests = "log_ratio", "low", "high", "p_value", "q_value", "own_log_ratio", "own_p_value"
    return table.sort("rank", "collocate", descending=[True, False]).select(
        *first, *tests, "own_q_value", "phrase", *_PHRASE, "counts"
    )


def _summary(
    table: pl.DataFrame, word: str, selection: Selection, comparisons: list[Comparison]
) -> list[str]:
    def listing(opening: str, rows: pl.DataFrame, most: int = _NAMED) -> list[str]:
        more = f", and {len(rows) - most:,} more" * (len(rows) > most)
        return [f"{opening}: {', '.join(rows['collocate'].head(most))}{more}."] * bool(len(rows))

    own, word = table.filter(scope="own"), quoted(word)
    up, down = own.filter(pl.col("log_ratio") > 0), own.filter(pl.col("log_ratio") < 0).reverse()
    first, second = comparisons[0].names
    if len(selection.names) == 1:
        found = listing(f"Commoner beside {word} than in other sentences", up)
    elif selection.groups:
        groups = up.partition_by("more_in") + (
            [down] if len(selection.names) == 2 and len(down) else []
        )
        opening = f"Beside {word} more in {{}}, beyond how that group speaks elsewhere"
        each = (
            listing(opening.replace("{}", rows["more_in"][0]), rows)
            for rows in groups[:_NAMED_GROUPS]
        )
        found = [line for lines in each for line in lines]
    else:
        opening = f"From {quoted(first)} to {quoted(second)}, these rose beside {word}"
        opening += " more than elsewhere"
        found = listing(opening, up) + listing("These fell more than elsewhere", down)
    general = table.filter(pl.col("scope").is_in(["everywhere", "either"])).sort(
        "p_value", "collocate"
    )
    found += listing(f"These differ beside {word}, but not clearly more than elsewhere", general, 5)
    return found or [f"None of the {len(table):,} collocates of {word} differs beyond chance."]
