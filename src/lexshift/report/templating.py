"""The templates. All that is filled into them is escaped."""

import re
from urllib.parse import quote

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
    "credit": phrasing.credit,
    "figures": phrasing.figures,
    "thousands": "{:,}".format,
    # Right-to-left words in quotation marks would otherwise swap places in a sentence.
    "isolated": lambda text: text.replace("“", "“\u2068").replace("”", "\u2069”"),
    "coded": lambda text: Markup(re.sub("`([^`]*)`", r"<code>\1</code>", str(escape(text)))),
    "link": lambda word: "#word=" + quote(word, safe=""),
}
