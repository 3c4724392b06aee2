"""Results and explanations in a notebook. Charts are images, so they need no script."""

from base64 import b64encode
from typing import Any

import polars as pl
import vl_convert

from lexshift.report import compared, prose
from lexshift.report.charts import Spec
from lexshift.report.overview_chart import overview
from lexshift.report.phrasing import verdict_names
from lexshift.report.templating import templates
from lexshift.report.unjudged import left_out
from lexshift.schema import Record

_POINTS = 4000  # each takes 200 bytes of the notebook


def _image(spec: Spec) -> str:
    return (
        "data:image/svg+xml;base64," + b64encode(vl_convert.vegalite_to_svg(spec).encode()).decode()
    )


def result_html(table: pl.DataFrame, record: Record) -> str:
    return templates.get_template("notebook.html").render(
        found=None,
        title=prose.title(record),
        findings=prose.findings(table, record) + left_out(table, record),
        table=table,
        notes=record["notes"],
        overview=overview(table, _POINTS, verdict_names(record)),
        verdicts=verdict_names(record),
        source=compared.source(record),
        image=_image,
    )


def explanation_html(found: dict[str, Any]) -> str:
    return templates.get_template("notebook.html").render(found=found, image=_image)
