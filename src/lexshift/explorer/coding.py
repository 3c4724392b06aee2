"""Coding a random sample, one use at a time. The page hides the date and the model's sense."""

import tempfile

from flask import Blueprint, Response, g, redirect
from werkzeug.wrappers import Response as Redirect

from lexshift.coding.codebook import Codebook
from lexshift.coding.coded import UNDECIDED
from lexshift.coding.imported_codes import read_codes
from lexshift.errors import LexshiftError
from lexshift.explorer.pages import attempt, command, download, page, same, text, url, word
from lexshift.explorer.senses import act, uploaded
from lexshift.usages.quoting import lines
from lexshift.usages.surroundings import surrounding_text

views = Blueprint("coding", __name__)
_KEYS = "123456789abcdefghijklmnopqrst"  # for the senses; 0 is for `UNDECIDED`, and u undoes
_ENOUGH = 100  # coded uses, which give a share to within ten points with no model at all
_AROUND = 2  # sentences on each side


@views.get("/code")
def sample(refusal: str | None = None) -> Response:
    book, coder = g.run.result.codebook(word()), text("coder")
    own, coded = book.own(work := book.work()), book.coded(work)
    codes = list(coded.by_coder.values()) if coded else []
    line = before = after = None
    if coder and (place := book.next_use(work, coder)) is not None:
        line = lines(own.uses[place : place + 1], book.periods).row(0, named=True)
        ((before, _, after),) = surrounding_text(own.uses.index, [line["id"]], _AROUND)
    keys = [*_KEYS, *[None] * len(own.names)]
    return page(
        "code.html",
        refusal=refusal,
        coder=coder,
        counts={
            name: sum(code.coder == name and not code.outdated for code in codes)
            for name in dict.fromkeys(code.coder for code in codes)
        },
        again=sum(code.coder == coder and code.outdated for code in codes),
        goal=min(_ENOUGH, len(own.uses)),
        line=line,
        before=before,
        after=after,
        choices=[*zip(keys, own.names, own.labels, strict=False), ("0", UNDECIDED, [])],
        last=next((a for a in reversed(work.actions) if coder and a.get("coder") == coder), None),
        command=command("concordance", word(), sample=_ENOUGH, output="sample.csv"),
    )


@views.post("/code")
def code() -> Response | Redirect:
    book = g.run.result.codebook(word())
    if refusal := attempt(lambda: _act(book))[1]:
        return sample(refusal)
    return redirect(
        url("/senses", word=word()) + "#shares" if text("do") == "import" else same(), 303
    )


def _act(book: Codebook) -> None:
    if text("do") == "import":
        with tempfile.TemporaryDirectory() as folder:
            path, label = uploaded(folder)
            found = read_codes(path, book.word, label)
        book.keep(book.importing(book.work(), [found], alone=False))
    elif (use := text("use")) and (coder := text("coder")):
        work = book.work()
        book.keep(book.coding(work, use, coder, text("sense") or ""), work.version)
    else:
        act(book)


@views.get("/codes.csv")
def codes() -> Response:
    book = g.run.result.codebook(word())
    if not (coded := book.coded(book.work())):
        raise LexshiftError("No use of this word is coded yet.")
    return download(coded.table(), f"{book.word}-codes.csv")
