"""The views of the whole run and of one word, which the report has too."""

from functools import partial

from flask import Blueprint, Response, g, jsonify

from lexshift.explorer.pages import attempt, command, download, page, templates, text, url, word
from lexshift.report.page import chart_code, expandable, front_page
from lexshift.report.unjudged import why_unjudged

views = Blueprint("reading", __name__)
_COMPLETIONS = 8  # as many as a phone shows above its keyboard
_ASSETS = {
    "style.css": ("text/css", ("word.css", "page.css", "explorer.css")),
    "explorer.js": ("text/javascript", ("common.js", "explorer.js")),
    "front.js": ("text/javascript", ("common.js", "table.js", "front.js", "explorer.js")),
}


def _link(word: str) -> str:
    return url("/word", word=word)


@views.get("/<any(style.css, explorer.js, front.js, vega.js):name>")
def asset(name: str) -> Response:
    kind, parts = _ASSETS.get(name, ("text/javascript", ()))
    code = "\n".join(templates.get_template(part).render() for part in parts) or chart_code()
    return Response(code, mimetype=kind, headers={"Cache-Control": "private, max-age=86400"})


@views.get("/")
def front() -> Response:
    result = g.run.result
    shown = front_page(result.table, result.record, result.parts, _link)
    return page(
        "run.html",
        words=shown["words"],
        front=templates.get_template("front.html").render(shown),
        lacking=None if g.run.has_text else attempt(lambda: result.index)[1],
        begun=[word for word, work in result.journal.works().items() if work.actions],
        command=command("figure", output="overview.pdf") if "verdict" in result.table else None,
    )


@views.get("/words.csv")
def table() -> Response:
    return download(g.run.result.table, "words.csv")


@views.get("/complete")
def completions() -> Response:
    return jsonify(g.run.completions(text("start") or "", _COMPLETIONS))


@views.get("/word")
def explanation() -> Response:
    result, found = g.run.result, g.run.explanation(word())
    if g.run.has_text:
        (found,) = expandable([found], result.index)
    return page(
        "explanation.html",
        word=found["word"],
        found=found,
        link=_link,
        edited=bool(result.journal.work(found["word"]).version),
        uses=partial(url, "/uses", word=word()) if g.run.has_text else None,
        why=why_unjudged(found["word"], result.table, result.record, result.parts),
        command=command("explain", word()),
    )


@views.get("/word.csv")
def history() -> Response:
    """The data of the word's figures."""
    found = g.run.result.figure(word(), text("kind"))
    return download(found.table, f"{word()}-{text('kind') or 'senses'}.csv")
