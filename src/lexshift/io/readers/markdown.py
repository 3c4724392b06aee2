"""Markdown, through pulldown-cmark. Code and footnotes are not text."""

import re
from collections.abc import Iterator

from lexshift.io.files import File
from lexshift.io.readers.html import Flow
from lexshift.io.readers.table import column_name
from lexshift.io.readers.text import ProseReader, chunks

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\n((?:[\w-]+ ?[:=].*\n)(?:.*\n)*?)(?:\1|\.\.\.)\s*\n"
)
_FIELD = re.compile(r"""^([\w-]+) ?[:=][ \t]*["']?(.+?)["']?[ \t]*$""", re.MULTILINE)


class Markdown(ProseReader):
    name = "markdown"
    suffixes = ("md", "markdown", "mdown", "qmd")

    def prose(self, file: File, metadata: dict[str, str]) -> Iterator[str]:
        return Flow(file.label, {}).chunks(_as_html(file, metadata))


def _as_html(file: File, metadata: dict[str, str]) -> Iterator[str]:
    from pyromark import Options, html

    options = Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_STRIKETHROUGH
    for number, chunk in enumerate(chunks(file)):
        if not number and (front := _FRONT_MATTER.match(chunk)):
            metadata |= {column_name(name): value for name, value in _FIELD.findall(front[2])}
            chunk = chunk[front.end() :]
        yield html(chunk, options=options)
