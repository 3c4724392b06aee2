"""How files are read."""

import codecs
from dataclasses import dataclass
from typing import Literal, TypedDict, get_args

from lexshift.errors import LexshiftError
from lexshift.settings.fields import Settings, setting

Format = Literal[
    "text",
    "lines",
    "csv",
    "excel",
    "json",
    "parquet",
    "conllu",
    "vertical",
    "coha",
    "tei",
    "alto",
    "page",
    "jats",
    "pubmed",
    "xml",
    "html",
    "word",
    "odt",
    "rtf",
    "pdf",
    "epub",
    "markdown",
    "subtitles",
    "mail",
    "vectors",
]
FORMATS = get_args(Format)


@dataclass(frozen=True)
class Reading(Settings):
    """Reading the corpus"""

    encoding: str = setting("utf-8", "Character encoding of the corpus files.")
    format: str | None = setting(None, "Default: by each file's name and start.", choices=FORMATS)
    text_column: str | None = setting(None, "The column or field that holds the text.")
    record: str | None = setting(None, "The XML element that is a document.")
    columns: str | None = setting(None, "A vertical file's columns, as in word,lemma,pos.")

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            "".encode(codecs.lookup(self.encoding).name)
        except LookupError:
            raise LexshiftError(
                f"--encoding {self.encoding!r} is unknown. Try utf-8, utf-16, cp1252 or latin-1."
            ) from None


class ReadingKeywords(TypedDict, total=False):
    encoding: str
    format: Format | None
    text_column: str | None
    record: str | None
    columns: str | None
