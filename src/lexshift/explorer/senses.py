"""A word's senses: reading them, changing them, and their shares."""

import tempfile
from pathlib import Path, PurePath
from typing import Any

import numpy as np
from flask import Blueprint, Response, g, redirect, request
from werkzeug.wrappers import Response as Redirect

from lexshift.coding import editing
from lexshift.coding.codebook import Codebook
from lexshift.coding.definitions import as_toml, read_definitions
from lexshift.coding.editing import Edit
from lexshift.coding.own_senses import OwnSenses
from lexshift.errors import LexshiftError
from lexshift.explorer.pages import attempt, command, download, page, same, text, texts, word
from lexshift.explorer.questions import clickable, cuts, sentences
from lexshift.report.answers import notes_on
from lexshift.report.sense_shares import agreement_sheet, share_sheet
from lexshift.usages.quoting import lines

views = Blueprint("senses", __name__)
_EXAMPLES = 3  # of each sense


@views.get("/senses")
def senses(refusal: str | None = None) -> Response:
    book = g.run.result.codebook(word())
    own = book.own(work := book.work())
    shares, problem = attempt(_shares)
    counts = np.bincount(own.senses, minlength=len(own.names)).tolist()
    examples = (lines(own.uses[its[:_EXAMPLES]], book.periods).to_dicts() for its in own.examples)
    return page(
        "senses.html",
        refusal=refusal,
        senses=list(zip(own.definitions, counts, own.labels, examples, strict=True)),
        total=len(own.uses),
        work=work,
        shares=shares,
        problem=problem,
    )


def _shares() -> dict[str, Any]:
    found = g.run.result.senses(word(), **cuts())
    sheet, names = share_sheet(found.findings), found.senses["sense"].to_list()
    columns = (*sheet.columns[: -len(names)], *names)
    return {
        "summary": found.findings.summary,
        "figure": clickable(found) if found.shares["group"].n_unique() > 1 else None,
        "sentences": sentences(),
        "sheet": sheet._replace(title="", columns=columns, numbers=columns[1:]),
        "agreement": agreement_sheet(found.findings),
        "notes": notes_on("senses", found.findings),
        "command": command("senses", word(), **cuts(), output="shares.csv"),
    }


@views.post("/senses")
def change() -> Response | Redirect:
    book = g.run.result.codebook(word())
    if refusal := attempt(lambda: act(book))[1]:
        return senses(refusal)
    return redirect(same(), 303)


def act(book: Codebook) -> None:
    """Do what the posted form asks for."""
    if text("undo"):
        book.undo(text("undo"))
        return
    work = book.work()
    version = request.form.get("version", work.version)
    book.check(version)
    book.keep(book.editing(work, _edit(book.own(work))), version)


def _edit(own: OwnSenses) -> Edit:
    sense, name = text("sense") or "", text("name") or ""
    match text("do"):
        case "rename":
            return editing.rename(own, sense, name)
        case "merge":
            return editing.merge(own, sense, text("into") or sense)
        case "split":
            return editing.split(own, sense)
        case "remove":
            return editing.remove(own, sense)
        case "reset":
            return Edit("Went back to the found senses", [])
        case "define":
            with tempfile.TemporaryDirectory() as folder:
                path, label = uploaded(folder)
                return Edit(f"Defined the senses from {label}", read_definitions(path, label))
    words = [each.strip() for each in (text("words") or "").split(",") if each.strip()]
    written = [each.strip() for each in (text("sentences") or "").splitlines() if each.strip()]
    return editing.seed(own, name, words, texts("id") + written, bool(text("exact")))


def uploaded(folder: str) -> tuple[Path, str]:
    """The posted file, saved in `folder` with its own ending, and the name that it came with."""
    if not (file := request.files.get("file")) or not file.filename:
        raise LexshiftError("Choose a file first.")
    ending = "".join(letter for letter in PurePath(file.filename).suffix if letter.isalnum())
    file.save(path := Path(folder, f"upload.{ending[:10]}"))
    return path, file.filename


@views.get("/senses.csv")
def shares() -> Response:
    return download(g.run.result.senses(word(), **cuts()).shares, f"{word()}-shares.csv")


@views.get("/senses.toml")
def definitions() -> Response:
    book = g.run.result.codebook(word())
    return download(as_toml(book.own(book.work()).definitions), f"{word()}-senses.toml")
