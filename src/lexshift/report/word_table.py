"""The table of all words, as the page's script takes it, and its key."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from lexshift.corpus.design.sides import OTHER_WORDS, cuts_by_id, many_groups, side_names
from lexshift.explain.highlights import lists, titled_lists
from lexshift.report.phrasing import DIGITS, SMALLEST_Q, verdict_names
from lexshift.report.robustness import shown_robustness
from lexshift.schema import Record

COLUMNS = {
    "word": "Word",
    "verdict": "Verdict",
    "robust": "Checks",
    "change_point": "Turn",
    "apart": "Stands apart",
    "first_period": "Came in",
    "last_period": "Last in use",
    "earlier_verdict": "Earlier run",
    "score": "Score",
    "distance": "Distance",
    "q_value": "q",
    "sense_phrase": "New or lost sense",
    "count_old": "Uses before",
    "count_new": "Uses after",
    "frequency_ratio": "Rate, after/before",
    "count": "Uses",
    "witnesses": "Documents",
}
_OF_GROUPS = {"sense_phrase": "Sense on one side"}
_OF_MANY = {"count_old": "Uses, others", "count_new": "Uses, group", "frequency_ratio": "Rate"}
ABSENT = "absent"  # is shown for a target without one use, whose verdict is `rare`


def word_table(table: pl.DataFrame, record: Record, parts: Mapping[str, Any]) -> dict[str, Any]:
    """Numbers are rounded here, once, as they are on a word's page."""
    titles = {name: text for name, text in COLUMNS.items() if name in table and table[name].count()}
    titles = {"word": COLUMNS["word"]} | titles
    names = [period["name"] for period in record["periods"]]
    if len(names) == 2 and "count_old" in titles:
        titles |= {"count_old": f"Uses, {names[0]}", "count_new": f"Uses, {names[1]}"}
        if record["settings"]["by"] and "frequency_ratio" in titles:
            titles["frequency_ratio"] = f"Rate, {names[1]}/{names[0]}"
    if record["settings"]["by"]:
        titles |= {name: text for name, text in _OF_GROUPS.items() if name in titles}
    if many_groups(record):
        titles |= {name: text for name, text in _OF_MANY.items() if name in titles}
    if record["settings"].get("block_by") and "witnesses" in titles:
        titles["witnesses"] = "Blocks"
    shown = table.with_columns(shown_verdict()) if "count_old" in titles else table
    shown = shown.with_columns(shown_robustness()) if "robust" in titles else shown
    cells = [_rounded(shown[name]) for name in titles]
    cuts = word_cuts(table, record, parts) if "verdict" in table and len(names) > 2 else None
    listed = lists(table) if "verdict" in table else {}
    numbers = {word: number for number, word in enumerate(table["word"])}
    return {
        "columns": [
            {"name": name, "title": title, "number": table[name].dtype.is_numeric()}
            for name, title in titles.items()
        ],
        "rows": list(zip(*cells, strict=True)),
        "names": table["likely_name"].fill_null(False).arg_true().to_list(),
        "periods": names,
        # As text, because a cut among many groups is too large a number for a script.
        "cuts": cuts and list(map(str, cuts)),
        "sides": {str(cut): side_names(names, cut) for cut in sorted(set(cuts or ()))},
        "verdicts": verdict_names(record),
        "lists": {
            kind: {"title": title, "rows": [numbers[word] for word in rows["word"]]}
            for (kind, rows), (title, *_) in zip(
                listed.items(), titled_lists(table, record) if listed else (), strict=True
            )
        },
    }


def shown_verdict() -> pl.Expr:
    unused = (pl.col("count_old") + pl.col("count_new") == 0) & (pl.col("verdict") == "rare")
    return pl.when(unused).then(pl.lit(ABSENT)).otherwise("verdict").alias("verdict")


def word_cuts(table: pl.DataFrame, record: Record, parts: Mapping[str, Any]) -> list[int]:
    """For each row, its cut."""
    cuts, ids = cuts_by_id(parts, len(record["periods"])), parts["words"].select("word", "id")
    known = dict(ids.iter_rows()) if "cuts" in parts else {}
    return [cuts[known.get(word, OTHER_WORDS)] for word in table["word"]]


def _rounded(cells: pl.Series) -> list:
    if not cells.dtype.is_float():
        return cells.to_list()
    if cells.name.endswith("q_value"):
        return [
            q and (round(q, 3) if q >= SMALLEST_Q else min(float(f"{q:.1e}"), 9.9e-4))
            for q in cells
        ]
    return [value and round(value, DIGITS) for value in cells.fill_nan(None)]


def key(table: pl.DataFrame, record: Record) -> dict[str, str]:
    """What the table's columns and verdicts mean, for those that it has."""
    settings, method = record["settings"], record["settings"].get("method")
    tested, many = method in ("calibrated", "contextual"), many_groups(record)
    sides = "groups" if settings["by"] and not many else "sides"
    meanings = {
        "score": (
            "Score",
            "How much the word's use differs. Higher is more. Words are ranked by it.",
        ),
        "distance": (
            "Distance",
            f"How far apart its uses are in the two {sides}: 0 is the same, and about 1 unrelated."
            if tested
            else "The cosine distance between its two vectors.",
        ),
        "q_value": (
            "q",
            "The share of false alarms to expect among the words with this much evidence. A small "
            "q says that there is a difference, and not that it is large.",
        ),
        "apart": (
            "Stands apart",
            "The group, or the two, whose use of it differs most from the rest, where that is "
            "beyond chance. Uses are counted over the groups named beneath them.",
        ),
        "sense_phrase": (
            (_OF_GROUPS if settings["by"] else COLUMNS)["sense_phrase"],
            "The phrase, or the context words, of a group of uses that one side all but lacks.",
        ),
        "frequency_ratio": (
            "Rate",
            "How many times as frequent it is. This is no part of the score.",
        ),
        "robust": (
            "Checks",
            "Robust if the word gets its verdict again in every check, and otherwise fragile. Its "
            "page says which checks it fails.",
        ),
        "change_point": (
            "Turn",
            "The first period after the boundary where its use differs most. Uses are counted on "
            "either side of that boundary, over the periods named beneath them.",
        ),
    }
    found = dict(meanings[name] for name in meanings if name in table and table[name].count())
    verdicts = {
        "changed": "Its use differs beyond chance, and more than that of like words.",
        "stable": "The evidence rules out a large difference, and any sense that one side lacks.",
        "unclear": "It differs no more than like words do, or the evidence cannot tell.",
        "new": f"All but absent from the first of the two {sides}.",
        "gone": f"All but absent from the second of the two {sides}.",
        "rare": "Too few uses or documents to judge.",
        ABSENT: "Does not occur in the corpus.",
    }
    if not tested:
        verdicts |= {"changed": "Above the method's threshold.", "stable": "Below that threshold."}
    if many:
        verdicts["new"] = "All but absent from all the other groups."
    names = verdict_names(record)
    present = set(table.select(shown_verdict()).to_series()) if "verdict" in table else set()
    return found | {
        names.get(kind, kind): text for kind, text in verdicts.items() if kind in present
    }
