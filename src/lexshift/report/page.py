"""report.html: one file that needs nothing else."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

import platformdirs
import polars as pl

from lexshift.corpus.index import Index
from lexshift.errors import LexshiftError
from lexshift.explain.highlights import lists, titled_lists
from lexshift.io.output import staged_file
from lexshift.report import compared, prose
from lexshift.report.allowances import allowance_tables
from lexshift.report.overview_chart import overview
from lexshift.report.phrasing import verdict_names
from lexshift.report.templating import templates
from lexshift.report.unjudged import left_out
from lexshift.report.word_table import key, word_table
from lexshift.schema import Record
from lexshift.usages.surroundings import surrounding_text

_CARDS = 12  # fills whole rows of two, three or four
_AROUND = 300  # characters that a quotation can be expanded by, on each side


def write_report(
    table: pl.DataFrame,
    record: Record,
    parts: Mapping[str, Any],
    explained: Mapping[str, dict],
    index: Index | None,
    path: Path,
) -> None:
    """`explained` words get a full page, other targets and changed words a sketch, and the rest
    a summary.
    """
    from lexshift.explain.sketches import sketches  # Numba is slow to import.
    from lexshift.report.lexicon import lexicon

    rest = table if "target" in table else table.filter(verdict="changed")
    rest = rest.filter(~pl.col("word").is_in(list(explained)))
    pages = [*explained.values(), *sketches(rest, record, parts, index)]
    paged = {found["word"] for found in pages}
    judged = paged | set(table["word"])

    def link(word: str) -> str | None:
        return "#word=" + quote(word, safe="") if word in judged else None

    page = templates.get_template("page.html").render(
        **front_page(table, record, parts, link),
        explained=expandable(pages, index) if index else pages,
        lexicon=lexicon(table, record, parts, paged),
        vega=chart_code(),
    )
    path.write_text(page, "utf-8")


def front_page(
    table: pl.DataFrame, record: Record, parts: Mapping[str, Any], link: Callable[[str], str | None]
) -> dict[str, Any]:
    """What `front.html` shows, in the report and in the explorer."""
    shown = {
        "name": compared.corpus_name(record),
        "sides": compared.sides(record),
        "source": compared.source(record),
        "years": compared.years,
        "record": record,
        "allowances": allowance_tables(record),
        "words": word_table(table, record, parts),
        "key": key(table, record),
        "link": link,
    }
    if "verdict" not in table:
        return shown | {"title": "An index of the corpus", "findings": None}
    changed = [f for f in parts.get("explanations", {}).values() if f["verdict"] == "changed"]
    return shown | {
        "title": prose.title(record),
        "findings": prose.findings(table, record) + left_out(table, record),
        "methods": prose.methods(record),
        "leading": sorted(changed[:40], key=lambda f: bool(f["row"]["likely_name"]))[:_CARDS],
        "lists": dict(zip(lists(table), titled_lists(table, record), strict=True)),
        "overview": overview(table, names=verdict_names(record)),
    }


def expandable(pages: list[dict], index: Index) -> list[dict]:
    """The explanations, with the text `before` and `after` each of their quotations."""

    def quoted(found: dict) -> list[dict]:
        of_senses = [example for sense in found["senses"] for example in sense["examples"]]
        return [*found["examples_old"], *found["examples_new"], *of_senses]

    examples = [example for found in pages for example in quoted(found) if example.get("id")]
    around = {}
    for example, (before, sentence, after) in zip(
        examples, surrounding_text(index, [e["id"] for e in examples], 1), strict=True
    ):
        head, shown, tail = sentence.partition(
            example["text"].removeprefix("… ").removesuffix(" …")
        )
        before, after = f"{before} {head}".lstrip(), f"{tail} {after}".rstrip()
        if len(before) > _AROUND:
            before = "… " + before[-_AROUND:].partition(" ")[2]
        if len(after) > _AROUND:
            after = after[:_AROUND].rpartition(" ")[0] + " …"
        if shown:
            around[example["id"], example["text"]] = before, after
    return [found | {"around": around} for found in pages]


def chart_code() -> str:
    """Vega, Vega-Lite and Vega-Embed as one script. Bundling takes seconds, so it is cached."""
    cached = platformdirs.user_cache_path("lexshift") / f"vega-{version('vl-convert-python')}.js"
    with suppress(OSError):
        return cached.read_text("utf-8")
    import vl_convert

    code = vl_convert.javascript_bundle()  # type: ignore[call-arg]
    with suppress(LexshiftError), staged_file(cached, overwrite=True) as draft:
        draft.write_text(code, "utf-8")
    return code
