"""The answer to a question, in a terminal and in a notebook. Both show the same tables."""

from typing import TYPE_CHECKING, Any

import polars as pl
from rich.console import Group, RenderableType

from lexshift.report.console import plain, table_of
from lexshift.report.sense_shares import meaning_of_ranges, sense_sheets
from lexshift.report.sheets import Sheet

if TYPE_CHECKING:
    from lexshift.questions.findings import Findings

_ROWS = 40  # of a table; the rest are in the frames
_COLLOCATES, _OF_A_GROUP = 12, 5  # rows each way, and for each of many groups: about one screen


def answer_parts(question: str, found: "Findings") -> Group:
    parts: list[RenderableType] = [plain(line, "bold") for line in found.summary]
    for sheet in sheets(question, found):
        table = table_of(*sheet.columns, numbers=sheet.numbers)
        for row in sheet.rows:
            table.add_row(*map(plain, row))
        parts += ["", plain(sheet.title, "bold"), table]
    return Group(*parts, "", *(plain(f"- {note}", "dim") for note in notes_on(question, found)))


def answer_html(question: str, found: "Findings", figure: dict[str, Any]) -> str:
    from base64 import b64encode

    from lexshift.report.charts import drawn
    from lexshift.report.templating import templates

    return templates.get_template("answer.html").render(
        found=found,
        sheets=sheets(question, found),
        notes=notes_on(question, found),
        image=b64encode(drawn(figure, ".svg")).decode(),
    )


def notes_on(question: str, found: "Findings") -> list[str]:
    if question == "senses":
        return [*found.notes, meaning_of_ranges(found)]
    meaning = {
        "collocates": "A log ratio of 1 is twice as often, for each use of the word. The own ratio "
        "is what is left after the same ratio in other sentences; * marks it where q < 0.05. ~ is "
        "the word, in a phrase with its own counts.",
        "axis": "A value is the mean cosine between the words around a use and the axis.",
        "breadth": "A value is the mean cosine distance between two uses.",
        "regress": "An effect is the squared distance between mean uses, over the variance of "
        "single uses.",
    }[question]
    own = " The own effect is the part beyond what words of like frequency show."
    clustered = f" Errors are clustered by {found.design['cluster']}."
    return [*found.notes, meaning + own * (question != "collocates") + clustered]


def sheets(question: str, found: "Findings") -> list[Sheet]:
    if question == "collocates":
        every = _collocates(found)
    elif question == "senses":
        every = sense_sheets(found)
    elif question == "regress":
        every = [_tests(found), _leanings(found), _sentences(found)]
    else:
        every = [_levels(found), _tests(found)]
    return [_shortened(sheet) for sheet in every if sheet.rows]


def _shortened(sheet: Sheet) -> Sheet:
    if len(sheet.rows) <= _ROWS:
        return sheet
    title = f"{sheet.title} (the first {_ROWS} of {len(sheet.rows):,} rows)"
    return sheet._replace(title=title, rows=sheet.rows[:_ROWS])


def _number(value: float | None, digits: int = 4) -> str:
    return "" if value is None else f"{value:.{digits}f}"


def _interval(row: dict[str, Any], digits: int = 4) -> str:
    return "" if row["low"] is None else f"{row['low']:.{digits}f} to {row['high']:.{digits}f}"


def _chance(p: float | None) -> str:
    return "<0.001" if p is not None and p < 0.001 else _number(p, 3)


def _levels(found: "Findings") -> Sheet:
    numbers = "value", "95%", "like words", "uses"
    rows = [
        [
            r["word"],
            r["group"],
            _number(r["value"]),
            _interval(r),
            _number(r["like_words_value"]),
            f"{r['uses']:,}",
        ]
        for r in found.tables["levels"].iter_rows(named=True)
    ]
    return Sheet(found.title, ("word", found.design["by"] or "period", *numbers), numbers, rows)


def _tests(found: "Findings") -> Sheet:
    numbers, tests = ("own", "own p", "effect", "95%", "p"), found.tables["tests"]
    if len(tests) > _ROWS:
        tests = tests.sort("own_p_value", nulls_last=True, maintain_order=True)
    rows = [
        [
            r["word"],
            r["contrast"] if "against" in r["contrast"] else f"{r['term']}, {r['contrast']}",
            *(_number(r["own_effect"]), _chance(r["own_p_value"])),
            *(_number(r["effect"]), _interval(r), _chance(r["p_value"])),
        ]
        for r in tests.iter_rows(named=True)
    ]
    return Sheet("Tests", ("word", "contrast", *numbers), numbers, rows)


def _real(found: "Findings", name: str) -> pl.DataFrame:
    """A table's rows for the terms that matter. Those of the others would show only chance."""
    real = found.tables["tests"].filter(pl.col("p_value") < 0.05)
    return found.tables[name].join(real, on=["word", "term"], how="semi", maintain_order="left")


def _leanings(found: "Findings") -> Sheet:
    sides = _real(found, "leanings").group_by("word", "side", "term", maintain_order=True)
    rows = sides.agg(pl.col("collocate").str.join(", ")).drop("term").rows()
    return Sheet(
        "Words that lean each way", ("word", "side", "beside it"), (), list(map(list, rows))
    )


def _sentences(found: "Findings") -> Sheet:
    from lexshift.report.phrasing import credit

    rows = [
        [r["side"], f"{r['left']}*{r['form']}*{r['right']} ({credit(r)})"]
        for r in _real(found, "sentences").iter_rows(named=True)
    ]
    return Sheet("Sentences that lean each way", ("side", "sentence"), (), rows)


def leading_collocates(found: "Findings") -> list[tuple[str, pl.DataFrame]]:
    """Titled lists of the collocates that differ most. If none differs, the nearest to it."""
    table, design = found.tables["collocates"], found.design
    real = table.filter(pl.col("scope") != "unclear")
    if real.is_empty():
        return [("Nearest to differing", table.sort("p_value", "collocate").head(_COLLOCATES))]
    up, down = real.filter(pl.col("log_ratio") > 0), real.filter(pl.col("log_ratio") < 0).reverse()
    if not design["sides"]:
        return [
            (f"More in {rows['more_in'][0]}", rows.head(_OF_A_GROUP))
            for rows in up.partition_by("more_in")
        ]
    if len(found.tables["groups"]) == 1:
        return [("Drawn to it", up.head(2 * _COLLOCATES))]
    titles = [f"More in {side}" for side in design["sides"]] if design["by"] else ["Fell", "Rose"]
    return [(titles[1], up.head(_COLLOCATES)), (titles[0], down.head(_COLLOCATES))]


def _phrase(row: dict[str, Any], word: str) -> str:
    if not row["phrase"]:
        return ""
    phrase = (
        f"{row['collocate']} ~" if row["phrase"].endswith(f" {word}") else f"~ {row['collocate']}"
    )
    return f"{phrase} {row['phrase_first']:,} / {row['phrase_second']:,}"


def _collocates(found: "Findings") -> list[Sheet]:
    sheets = []
    for title, rows in leading_collocates(found):
        sides = found.design["sides"] or ("the rest", "this group")
        numbers = *sides, "log ratio", "95%", "q", "own"
        cells = [
            [
                r["collocate"],
                *(f"{r[name]:,}" for name in ("count_first", "count_second")),
                *(_number(r["log_ratio"], 1), _interval(r, 1), _chance(r["q_value"])),
                _number(r["own_log_ratio"], 1) + ("*" if r["scope"] == "own" else " "),
                _phrase(r, found.design["word"]),
            ]
            for r in rows.iter_rows(named=True)
        ]
        sheets.append(Sheet(title, ("collocate", *numbers, "as a phrase"), numbers, cells))
    sizes = [[name, f"{uses:,}", f"{n:,}"] for name, uses, n in found.tables["groups"].rows()]
    numbers = "uses", "clusters"
    return [
        *sheets,
        Sheet(
            f"“{found.design['word']}”", (found.design["by"] or "period", *numbers), numbers, sizes
        ),
    ]
