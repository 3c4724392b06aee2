"""A word's uses as keywords in context, and the text around one."""

from typing import Any

import numpy as np
from flask import Blueprint, Response, g, redirect, request
from werkzeug.wrappers import Response as Redirect

from lexshift.corpus.documents import BIN, DATE, END, FIRST, SOURCE, WORDS
from lexshift.errors import LexshiftError
from lexshift.explorer.pages import (
    attempt,
    command,
    download,
    number,
    page,
    same,
    text,
    texts,
    url,
    word,
)
from lexshift.report.charts import frequency_chart
from lexshift.run.filters import chosen_documents, concordance_lines, narrowed
from lexshift.usages.concordance import WINDOW
from lexshift.usages.quoting import lines, metadata, use_ids
from lexshift.usages.surroundings import locate, surrounding_text
from lexshift.usages.uses import Uses

views = Blueprint("concordance", __name__)
_LINES = 50  # on a page
_GLANCE, _PASSAGE = 2, 12  # sentences on each side of a use: beneath its line, and on its own page
_COLUMN = "column:"  # starts the name of a column's menu


def _filters() -> dict[str, Any]:
    """Keywords of `Result.uses`, and so options of `lexshift concordance`."""
    given = {name: texts(name) for name in ("where", "near")}
    given |= {name: text(name) for name in ("period", "sense", "sort")}  # type: ignore[misc]
    given |= {name: number(name) for name in ("window", "found_sense", "sample")}  # type: ignore[misc]
    return {name: value for name, value in given.items() if value}


@views.get("/uses")
def concordance() -> Response | Redirect:
    result, every = g.run.result, g.run.uses(word())
    if (plain := _in_plain_filters()) is not None:
        return redirect(plain)
    shown, error = attempt(lambda: _concordance(every))
    bins = result.parts["bins"]["name"].to_list()
    return page(
        "uses.html",
        error,
        shown=shown,
        periods=list(dict.fromkeys([*result.periods, *bins, *texts("period")])),
        senses=_sense_menu(every.query.word),
        window=WINDOW,
    )


def _sense_menu(word: str) -> tuple[str, list[tuple[Any, str]]]:
    """Its filter and its choices. Until someone defines senses, the word's page has named them."""
    if g.run.result.journal.work(word).definitions or text("sense"):
        book = g.run.result.codebook(word)
        names = dict.fromkeys([*book.own(book.work()).names, *texts("sense")])
        return "sense", [(name, name) for name in names]
    found = g.run.explanation(word)["senses"]
    return "found_sense", [(n, ", ".join(s["labels"][:3])) for n, s in enumerate(found, 1)]


def _in_plain_filters() -> str | None:
    """A click on a bar, or a choice in a column's menu, becomes a filter that a command has too."""
    chosen = {name: text(name) for name in request.args if name.startswith(_COLUMN)}
    if not chosen and "bin" not in request.args:
        return None
    where = [f"{name.removeprefix(_COLUMN)}={value}" for name, value in chosen.items() if value]
    bins, bar = g.run.result.parts["bins"]["name"], number("bin", 0)
    period = text("period") if bar is None or bar >= len(bins) else bins[bar]
    return same(where=texts("where") + where, period=period, bin=None, **dict.fromkeys(chosen))


def _concordance(every: Uses) -> dict[str, Any]:
    result, filters = g.run.result, _filters()
    uses = narrowed(result, every, **filters)
    pages = max(-(-len(uses) // _LINES), 1)
    current = min(number("page") or 1, pages)
    some = uses[(current - 1) * _LINES : current * _LINES]
    return {
        "lines": lines(some, result.periods).to_dicts(),
        "count": len(uses),
        "all": len(every),
        "copies": int(uses.copies.sum()),
        "documents": np.count_nonzero(np.bincount(uses.documents)),
        "page": current,
        "pages": pages,
        "chart": _frequency(uses, filters),
        "command": command("concordance", word(), **filters, output="uses.csv"),
    }


def _frequency(uses: Uses, filters: dict[str, Any]) -> dict | None:
    """Each bar's rate is among the words of the documents that the filters leave."""
    result, documents = g.run.result, uses.index.documents
    names, homes = result.parts["bins"]["name"], documents[BIN].to_numpy()
    sizes, where = result.parts["bins"]["words"].to_numpy(), filters.get("where", [])
    if where or "period" in filters:
        chosen = chosen_documents(result, where, filters.get("period"))
        sizes = np.bincount(homes, documents[WORDS].to_numpy() * chosen, len(names))
    if np.count_nonzero(sizes) < 2 or not len(uses) or "sample" in filters:
        return None
    counts = np.bincount(homes[uses.documents], minlength=len(names))
    bars = enumerate(zip(names, counts.tolist(), sizes.tolist(), strict=True))
    rows = [
        {"name": name, "count": count, "per_million": count / size * 1e6, "filter": f"bin={bar}"}
        for bar, (name, count, size) in bars
        if size
    ]
    said = [*where, *(f"beside “{near}”" for near in filters.get("near", ()))]
    said += [f"sense {filters[name]}" for name in ("sense", "found_sense") if name in filters]
    return frequency_chart(uses.query.word, rows, f"Only: {'; '.join(said)}." * bool(said)) | {
        "height": 90
    }


@views.get("/uses.csv")
def table() -> Response:
    result, filters = g.run.result, _filters()
    uses = narrowed(result, g.run.uses(word()), **filters)
    found = concordance_lines(result, uses, "senses" in request.args, "sample" in filters)
    return download(found, f"{uses.query.word}-{'sample' if 'sample' in filters else 'uses'}.csv")


@views.get("/text")
def surroundings() -> Response:
    """With `glance`, only the passage, for a page to show in place."""
    index, id, glance = g.run.result.index, text("id") or "", "glance" in request.args
    (row,), (sentence,) = locate(index, [id])
    uses = g.run.uses(word())
    uses = uses[uses.rows["sentence"] == sentence]
    if not len(use := uses[(use_ids(uses) == id).to_numpy()]):
        raise LexshiftError(f"{id} is not a use of {word()!r}. Take an id from its concordance.")
    about = index.documents.row(int(row), named=True)
    longest = int(max(sentence - about[FIRST], about[END] - 1 - sentence))
    reach = min(_GLANCE if glance else number("reach") or _PASSAGE, longest)
    ((before, _, after),) = surrounding_text(index, [id], reach)
    described = metadata(index.documents)
    return page(
        "passage.html" if glance else "text.html",
        line=lines(use, g.run.result.periods).row(0, named=True),
        before=before,
        after=after,
        title=about[SOURCE],
        about={"date": about[DATE]}
        | (described.row(int(row), named=True) if described.width else {}),
        place=(sentence - about[FIRST] + 1, about[END] - about[FIRST]),
        whole=url("/text", word=word(), id=id, reach=longest) if reach < longest else None,
    )
