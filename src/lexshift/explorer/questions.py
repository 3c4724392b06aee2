"""Collocates, axes, regressions and breadth, as forms."""

from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, Response, g

from lexshift.errors import LexshiftError
from lexshift.explorer.pages import attempt, command, download, number, page, text, texts, url, word
from lexshift.report.answer_charts import FIGURES
from lexshift.report.answers import leading_collocates, notes_on, sheets
from lexshift.run.answers import Answer

views = Blueprint("questions", __name__)
_QUESTION = "<any(collocates, axis, regress, breadth):question>"
_NEEDED = {"axis": "toward", "regress": "on"}  # Without it, there is only the form to show.


def cuts() -> dict[str, Any]:
    """Keywords of a question, and so options of its command."""
    given: dict[str, Any] = {name: text(name) for name in ("by", "groups", "split", "block_by")}
    given |= {"every": number("every"), "where": texts("where")}
    return {name: value for name, value in given.items() if value}


def _asked(question: str) -> tuple[list[str], dict[str, Any]]:
    if question == "collocates":
        return [word()], cuts() | ({"window": number("window")} if text("window") else {})
    words = [word(), *filter(None, map(str.strip, (text("also") or "").split(",")))]
    if question == "regress":
        shared = {name: value for name, value in cuts().items() if name in ("where", "block_by")}
        return words, {"on": ",".join(texts("on"))} | shared
    poles = ("toward", "away", "control") if question == "axis" else ()
    return words, {name: text(name) for name in poles} | cuts()


def _answer(question: str) -> Answer:
    words, keywords = _asked(question)
    ask = getattr(g.run.result, question)
    return ask(words[0] if question == "collocates" else words, **keywords)


@views.get(f"/{_QUESTION}")
def form(question: str) -> Response:
    g.run.result.index  # noqa: B018  A run without text says so.
    if question in _NEEDED and not text(_NEEDED[question]):
        return page("question.html", question=question, shown=None)
    shown, error = attempt(lambda: _shown(question))
    return page("question.html", error, question=question, shown=shown)


def _shown(question: str) -> dict[str, Any]:
    found, (words, keywords) = _answer(question), _asked(question)
    links = {}
    if question == "collocates":
        links = {
            title: [f"{sentences()}&{urlencode({'near': each})}" for each in rows["collocate"]]
            for title, rows in leading_collocates(found.findings)
        }
    return {
        "summary": found.findings.summary,
        "sheets": [(each, links.get(each.title)) for each in sheets(question, found.findings)],
        "notes": notes_on(question, found.findings),
        "figure": clickable(found),
        "sentences": sentences() if question != "regress" and len(words) == 1 else None,
        "command": command(question, *words, **keywords),
    }


def sentences() -> str:
    """The address of the uses that the question was asked of."""
    chosen = [f"{text('by')}={text('groups')}"] * bool(text("by") and text("groups"))
    return url("/uses", word=word(), where=texts("where") + chosen, window=text("window"))


def clickable(found: Answer) -> dict[str, Any]:
    """Its figure, in which each mark has the `filter` that gives its sentences."""
    spec = FIGURES[found.question](found.findings)
    for row in spec["data"]["values"]:
        wanted = [("near", row["collocate"])] if "collocate" in row else _in_cell(row, found.design)
        wanted += [("sense", row["sense"])] if "sense" in row else []
        row["filter"] = urlencode(wanted)
    return spec


def _in_cell(row: dict[str, Any], design: dict[str, Any]) -> list[tuple[str, str]]:
    if "group" not in row:
        return []
    group, period = (row["group"], None) if design["groups"] else (None, row["group"])
    if design["groups"] and design["periods"]:
        group, _, period = row["group"].rpartition(", ")
    wanted = [("where", f"{design['by']}={group}")] if group else []
    if period and (split := text("split")):
        return [*wanted, ("where", f"date{'<' if period == f'before {split}' else '>='}{split}")]
    return [*wanted, ("period", period)] if period else wanted


@views.get(f"/{_QUESTION}.csv")
def table(question: str) -> Response:
    found, name = _answer(question), text("table")
    if name and name not in found.findings.tables:
        raise LexshiftError(f"This answer has no table {name!r}.")
    rows = found.findings.tables[name] if name else found.flat()
    return download(rows, f"{word()}-{name or question}.csv")
