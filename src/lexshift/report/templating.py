"""The templates. All that is filled into them is escaped."""

import gzip
import re
from base64 import b64encode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from lexshift.report import phrasing
from lexshift.report.charts import sense_colours, word_charts

templates = Environment(
    loader=PackageLoader("lexshift.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
templates.globals |= {"sense_colours": sense_colours, "word_charts": word_charts}
templates.filters |= {
    "percent": phrasing.percent,
    "share_detail": phrasing.share_detail,
    "verdict_name": phrasing.verdict_name,
    "breadth": phrasing.breadth,
    "collocate_lists": phrasing.collocate_lists,
    "trend": phrasing.trend,
    "sides": phrasing.sides,
    "credit": lambda quoted: (
        quoted["citation"] if "citation" in quoted else phrasing.credit(quoted)
    ),
    "figures": phrasing.figures,
    "thousands": "{:,}".format,
    # Right-to-left words in quotation marks would otherwise swap places in a sentence.
    "isolated": lambda text: text.replace("“", "“\u2068").replace("”", "\u2069”"),
    "coded": lambda text: Markup(re.sub("`([^`]*)`", r"<code>\1</code>", str(escape(text)))),
    "packed": lambda page: Markup(b64encode(gzip.compress(page.encode(), 5, mtime=0)).decode()),
}
