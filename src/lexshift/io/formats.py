"""The registry of readers: which one a file needs, and which files are not part of a corpus."""

import polars as pl

from lexshift.errors import LexshiftError, NotText
from lexshift.io import refusals
from lexshift.io.companions import Companions
from lexshift.io.files import File
from lexshift.io.reader import Reader
from lexshift.io.readers import (
    alto,
    articles,
    coha,
    conllu,
    counts,
    delimited,
    epub,
    excel,
    html,
    lines,
    mail,
    markdown,
    office,
    other_xml,
    page,
    parquet,
    pdf,
    records,
    rtf,
    subtitles,
    table,
    tei,
    text,
    vertical,
)
from lexshift.settings import Reading

# Formats with a signature come first, and the most general ones last.
READERS: tuple[type[Reader], ...] = (
    pdf.Pdf,
    epub.Epub,
    office.Word,
    office.OpenDocument,
    rtf.Rtf,
    excel.Excel,
    parquet.Parquet,
    tei.Tei,
    alto.Alto,
    page.Page,
    articles.Jats,
    articles.PubMed,
    html.Html,
    mail.Mail,
    subtitles.Subtitles,
    records.Json,
    conllu.Conllu,
    coha.Coha,
    counts.Counts,
    lines.Lines,
    delimited.Csv,
    vertical.Vertical,
    other_xml.OtherXml,
    markdown.Markdown,
    text.Text,
)


class Formats:
    """The readers of one corpus."""

    def __init__(self, settings: Reading, companions: Companions) -> None:
        self._settings = settings
        self.readers = {kind.name: kind(settings, companions) for kind in READERS}
        self._by_suffix = {s: reader for reader in self.readers.values() for s in reader.suffixes}

    def reader_of(self, file: File) -> Reader:
        file.decode_as(self._settings.encoding)
        if not file.alone:
            refusals.refuse_by_name(file)
        if (chosen := self._settings.format) == "vectors":
            raise LexshiftError(f"{file.label} holds vectors. Give two such files to `compare`.")
        if chosen:
            return self.readers[chosen]
        # Among other files, a backup or a notebook is no part of the corpus, whatever it holds.
        other = file.suffix in refusals.OTHER_KINDS
        readers = () if other and not file.alone else self.readers.values()
        if found := next((reader for reader in readers if reader.recognises(file)), None):
            return found
        if other:
            raise NotText(
                f"{file.label} is not a kind of file that lexshift reads. Save it as text."
            )
        refusals.refuse_by_start(file)
        if (named := self._by_suffix.get(file.suffix)) is None:
            return next(reader for reader in readers if reader.resembles(file))
        # A table is often saved under another format's name. A word a line only looks like one.
        wordwise = isinstance(named, vertical.Vertical | conllu.Conllu)
        return named if wordwise or not self.readers["csv"].resembles(file) else self.readers["csv"]


def read_table(file: File) -> pl.DataFrame:
    """The whole of a file's first table."""
    file.decode_as(file.encoding)
    readers = [kind(Reading(), Companions(None)) for kind in READERS]
    tabular = [reader for reader in readers if isinstance(reader, table.TableReader)]
    fitting = [r for r in tabular if r.recognises(file)]
    fitting += [r for r in tabular if file.suffix in r.suffixes]
    fitting += [r for r in tabular if isinstance(r, delimited.Csv)]
    return next((table.whole(frames) for _, frames in fitting[0].tables(file)), pl.DataFrame())
