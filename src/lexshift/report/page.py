"""report.html: one file that needs nothing else."""

from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import platformdirs
import polars as pl

from lexshift.errors import LexshiftError
from lexshift.output import staged_file
from lexshift.report import prose
from lexshift.report.charts import overview
from lexshift.report.templating import templates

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
}


def write_report(
    table: pl.DataFrame, record: dict[str, Any], parts: Mapping[str, Any], path: Path
) -> None:
    explained = parts.get("explanations", {})
    columns = {
        name: title for name, title in COLUMNS.items() if name in table and table[name].count()
    }
    rows = table.select(*columns, "likely_name").with_columns(pl.col(pl.Float64).round_sig_figs(3))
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
        arrivals={kind: table.filter(verdict=kind)["word"].to_list() for kind in ("new", "gone")},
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
