"""A word's senses, and their shares of each period or group, corrected by any coded uses."""

from typing import Any

import numpy as np
import polars as pl

from lexshift.coding.codebook import Codebook
from lexshift.coding.coded import Coded
from lexshift.coding.definitions import as_content
from lexshift.coding.own_senses import OwnSenses
from lexshift.coding.work import Work
from lexshift.corpus.design.selection import Selection
from lexshift.errors import LexshiftError
from lexshift.questions.findings import Findings, described, quoted
from lexshift.questions.uptake import uptake, who_was_first
from lexshift.senses.shares import sense_shares
from lexshift.usages.quoting import lines

_EXAMPLES = 3  # of each sense
_LONGEST = 45  # words in an example, if shorter ones can be had
_NAMED = 3  # senses whose shares a summary gives


def senses(book: Codebook, work: Work, selection: Selection) -> Findings:
    own, coded = book.own(work), book.coded(work)
    cells = selection.cells[own.uses.documents]
    if not (cells >= 0).any():
        raise LexshiftError(f"{quoted(book.word)} has no use in those documents. Loosen --where.")
    clusters = selection.clusters[own.uses.documents]
    shares = _shares(own, coded, cells, clusters, selection.names)
    whole = _shares(own, coded, cells.clip(max=0), clusters, ["all"]).drop("group")
    tables = {"shares": shares, "senses": whole.hstack(_about(book, own, coded))}
    notes = [*selection.notes, *book.notes(work)]
    if coded:
        tables |= {"agreement": coded.agreement(), "codes": coded.table()}
        notes += coded.notes
        notes += [note for a in work.actions if "replaces" in a for note in a["notes"]][-1:]
    design = {"word": book.word, "definitions": as_content(own.definitions), "own": own.is_edited}
    design |= {"coded": int(whole["coded"][0]) if coded else 0} | described(selection)
    summary = _summary(book.word, tables, design)
    names, predicted = (coded.names, coded.predicted) if coded else (own.names, own.senses)
    if len(rises := uptake(selection, own.uses.documents, predicted, list(names))):
        tables["uptake"] = rises
        summary += who_was_first(rises)
    return Findings(f"Senses of {quoted(book.word)}", summary, tables, notes, design)


def _shares(
    own: OwnSenses, coded: Coded | None, cells: np.ndarray, clusters: np.ndarray, groups: list[str]
) -> pl.DataFrame:
    """A row for each sense in each group that has a use. `cells` is each use's group, or -1."""
    names, predicted = (coded.names, coded.predicted) if coded else (own.names, own.senses)
    inside, shape = cells >= 0, (len(groups), len(names))
    model = sense_shares(predicted[inside], cells[inside], clusters[inside], shape)
    columns = model._asdict() | {"total": model.uses.sum(axis=1, keepdims=True)}
    if coded:
        columns |= {f"model_{name}": columns[name] for name in ("share", "low", "high")}
        columns |= coded.corrected(model, cells)
    places = np.indices(shape).reshape(2, -1)
    rows = {"number": places[1] + 1, "sense": pl.Series(names).gather(places[1])}
    rows |= {"group": pl.Series(groups).gather(places[0])}
    rows |= {name: np.broadcast_to(values, shape).ravel() for name, values in columns.items()}
    return pl.DataFrame(rows).filter(pl.col("total") > 0).fill_nan(None)


def _about(book: Codebook, own: OwnSenses, coded: Coded | None) -> pl.DataFrame:
    """Each sense's context words and examples. One that only the coders have shows their uses."""
    rows: list[dict[str, Any]] = []
    lengths = own.uses.rows["end"] - own.uses.rows["start"]
    for number in range(len(coded.names if coded else own.names)):
        its = np.flatnonzero(coded.renumbered == number) if coded else [number]
        if len(its):
            labels, best = own.labels[its[0]], own.examples[its[0]]
        else:
            labels, best = [], coded.places_of(number)  # type: ignore[union-attr]
        best = best[np.argsort(lengths[best] > _LONGEST, kind="stable")[:_EXAMPLES]]
        shown = "id", "source", "date", "left", "word", "right"
        examples = lines(own.uses[best], list(book.periods)).select(shown).to_dicts()
        rows.append({"labels": labels, "examples": examples})
    example = pl.Struct(dict.fromkeys(shown, pl.String))
    return pl.DataFrame(rows, {"labels": pl.List(pl.String), "examples": pl.List(example)})


def _summary(word: str, tables: dict[str, pl.DataFrame], design: dict[str, Any]) -> list[str]:
    whole, shares = tables["senses"], tables["shares"]
    filled = int((whole["share"] > 0).sum())  # Seeds may have taken all of a found sense's uses.
    count = f"{filled} sense{'s' * (filled > 1)}"
    whose = "as you defined them" if design["own"] else "as found from their contexts"
    said = f"{whole['total'][0]:,} uses of {quoted(word)} fall in {count}, {whose}."
    if design["coded"]:
        said += f" The shares are corrected by {design['coded']:,} coded uses."
    elif len(whole) > 1:
        said += " The shares are the model's counts, which no one has checked."
    if shares["group"].n_unique() < 2 or len(whole) < 2:
        return [said]
    # The two groups whose intervals are furthest apart, which a thin one cannot be.
    low, high = pl.col("low").arg_max(), pl.col("high").arg_min()
    ends = shares.group_by("sense", maintain_order=True).agg(
        gap=pl.max("low") - pl.min("high"),
        **{f"most_{c}": pl.col(c).get(low) for c in ("share", "group")},
        **{f"least_{c}": pl.col(c).get(high) for c in ("share", "group")},
    )
    apart = ends.filter(pl.col("gap") > 0).sort("gap", descending=True).head(_NAMED)
    differences = [
        f"{quoted(r['sense'])} has {r['most_share']:.0%} of the uses ({r['most_group']}), against "
        f"{r['least_share']:.0%} ({r['least_group']})."
        for r in apart.iter_rows(named=True)
    ]
    return [said, " ".join(differences) or "Each sense's intervals overlap throughout."]
