"""What all views need: their arguments, links, commands, pages and downloads."""

import io
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar
from urllib.parse import urlencode

import polars as pl
from flask import Response, g, request, send_file
from jinja2 import ChoiceLoader, PackageLoader
from markupsafe import Markup, escape

from lexshift.errors import LexshiftError
from lexshift.io.output import for_spreadsheet
from lexshift.report import templating
from lexshift.report.console import command_line
from lexshift.settings import flag

Found = TypeVar("Found")
templates = templating.templates.overlay(
    loader=ChoiceLoader([PackageLoader("lexshift.explorer"), PackageLoader("lexshift.report")])
)


def picked_out(sentence: str, words: Sequence[str]) -> Markup:
    """With these words in bold."""
    if not words:
        return escape(sentence)
    parts = re.split(rf"(?i)(?<!\w)({'|'.join(map(re.escape, words))})(?!\w)", sentence)
    return Markup().join(Markup("<b>{}</b>").format(p) if n % 2 else p for n, p in enumerate(parts))


templates.filters = templates.filters | {"picked_out": picked_out}


def text(*names: str) -> str | None:
    """The first of these arguments that is filled in."""
    return next((value for name in names for value in texts(name)), None)


def texts(name: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, request.values.getlist(name)))))


def number(name: str, least: int = 1) -> int | None:
    if (typed := text(name)) is None:
        return None
    if not typed.isdecimal() or len(typed) > 9 or int(typed) < least:
        raise LexshiftError(
            f"{name.capitalize()} is {typed!r}. Give a whole number from {least} up."
        )
    return int(typed)


def word() -> str:
    if not (typed := text("word")):
        raise LexshiftError("Type a word or a phrase in the box above.")
    return typed


def url(path: str, /, **arguments: Any) -> str:
    """A list is a repeated argument. What is empty is left out."""
    filled = {name: value for name, value in arguments.items() if value not in (None, "", [])}
    return f"{path}?{urlencode({'key': g.key} | filled, doseq=True)}"


def same(path: str | None = None, /, **changes: Any) -> str:
    """This view's address, with some arguments changed."""
    given = {name: texts(name) for name in request.args}
    return url(path or request.path, **given | changes)


def command(name: str, *words: str, **options: Any) -> str:
    """The command line that gives a view, quoted for this system's shell."""
    flags = []
    for option, given in options.items():
        for value in given if isinstance(given, list) else [given]:
            option_flag = "-o" if option == "output" else flag(option)
            if value is True:
                flags += [option_flag]
            elif value:
                flags += [option_flag, str(value)]
    given = [g.run.folder, *words]
    parts = [*flags, "--", *given] if any(each.startswith("-") for each in given) else given + flags
    return command_line(name, *parts)


def attempt(work: Callable[[], Found]) -> tuple[Found | None, str | None]:
    """The result, or else the error. A form stays on its page, so that it can be put right."""
    try:
        return work(), None
    except LexshiftError as error:
        return None, error.for_command_line()


def page(template: str, error: str | None = None, **values: Any) -> Response:
    shared = {"run": g.run, "key": g.key, "path": request.path, "word": text("word")}
    shared |= {"tabs": _tabs(), "refusal": None}
    helpers = {"url": url, "same": same, "text": text, "texts": texts}
    html = templates.get_template(template).render(shared | helpers | values, error=error)
    return Response(html, 400 if error or values.get("refusal") else 200)


def _tabs() -> dict[str, str]:
    tabs = {"/word": "Overview", "/uses": "Sentences", "/collocates": "Collocates"}
    tabs |= {"/senses": "Senses", "/code": "Coding"}
    tabs |= {"/axis": "Axis", "/regress": "Regression", "/breadth": "Breadth"}
    count = len(tabs) if g.run.has_vectors else 3 if g.run.has_text else 1
    return dict(list(tabs.items())[:count])


def download(content: pl.DataFrame | str, name: str) -> Response:
    data = for_spreadsheet(content).write_csv() if isinstance(content, pl.DataFrame) else content
    name = "".join(letter if letter.isalnum() or letter in "-." else "_" for letter in name)
    return send_file(io.BytesIO(data.encode()), as_attachment=True, download_name=name)
