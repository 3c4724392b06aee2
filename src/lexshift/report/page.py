"""report.html: one file that needs nothing else."""

from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path, PurePath

import platformdirs
import polars as pl

from lexshift.errors import LexshiftError
from lexshift.explain.highlights import titled_lists
from lexshift.io.output import staged_file
from lexshift.report import prose
from lexshift.report.charts import overview
from lexshift.report.templating import templates
from lexshift.schema import Record

COLUMNS = {
    "word": "Word",
    "verdict": "Verdict",
    "change_point": "When",
    "earlier_verdict": "Earlier run",
    "score": "Score",
    "distance": "Distance",
    "q_value": "q",
    "count_old": "Uses, old",
    "count_new": "Uses, new",
    "frequency_ratio": "Rate, new/old",
}


def write_report(
    table: pl.DataFrame, record: Record, explained: Mapping[str, dict], path: Path
) -> None:
    columns = {
        name: title for name, title in COLUMNS.items() if name in table and table[name].count()
    }
    if record["settings"]["by"]:
        old, new = (period["name"] for period in record["periods"])
        columns |= {"count_old": f"Uses, {old}", "count_new": f"Uses, {new}"}
        columns["frequency_ratio"] = f"Rate, {new}/{old}"
    rows = table.select(*columns, "likely_name").with_columns(pl.col(pl.Float64).round_sig_figs(4))
    changed = [found for found in explained.values() if found["verdict"] == "changed"]
    page = templates.get_template("page.html").render(
        title=prose.title(record),
        findings=prose.findings(table, record),
        methods=prose.methods(record),
        record=record,
        columns=columns,
        rows={"columns": rows.columns, "rows": rows.rows()},
        explained=list(explained.values()),
        leading=sorted(changed[:40], key=lambda found: bool(found["row"]["likely_name"]))[:12],
        lists=titled_lists(table, record),
        corpora=[PurePath(each["name"]).name for each in record["inputs"]],
        overview=overview(table),
        vega=_chart_code(),
    )
    path.write_text(page, "utf-8")


def _chart_code() -> str:
    """Vega, Vega-Lite and Vega-Embed as one script. Bundling takes seconds, so it is cached."""
    cached = platformdirs.user_cache_path("lexshift") / f"vega-{version('vl-convert-python')}.js"
    with suppress(OSError):
        return cached.read_text("utf-8")
    import vl_convert

    code = vl_convert.javascript_bundle()  # type: ignore[call-arg]
    with suppress(LexshiftError), staged_file(cached, overwrite=True) as draft:
        draft.write_text(code, "utf-8")
    return code
