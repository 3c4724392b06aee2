"""The registry of readers: which one a file needs, and which files are not part of a corpus."""

import re

import polars as pl

from lexshift.errors import LexshiftError, NotText
from lexshift.io.companions import Companions
from lexshift.io.files import File
from lexshift.io.meta_tables import META_TABLE
from lexshift.io.reader import Reader
from lexshift.io.readers import (
    alto,
    articles,
    conllu,
    counts,
    delimited,
    epub,
    excel,
    html,
    lines,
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
    subtitles.Subtitles,
    records.Json,
    conllu.Conllu,
    counts.Counts,
    lines.Lines,
    delimited.Csv,
    vertical.Vertical,
    other_xml.OtherXml,
    markdown.Markdown,
    text.Text,
)
_OTHER_KINDS = frozenset(
    "pptx css js png jpg jpeg gif tif tiff svg jp2 mp3 mp4 wav py pyc ipynb r rmd rds rdata rproj "
    "sh bat exe db sql ini yml yaml toml log bak bib dtd xsd xsl rng npy npz pkl bin vec model 7z "
    "rar regi".split()
)
# How files start that no reader takes, and what to do about each.
_SIGNATURES = {
    rb"PK\x03\x04": "is a zip archive. Give it a name that ends in .zip.",
    rb"(?s:.{257})ustar": "is a tar archive. Give it a name that ends in .tar.",
    rb"7z\xbc\xaf|Rar!\x1a": "is compressed with 7-Zip or RAR. Unpack it first.",
    rb"\xd0\xcf\x11\xe0": "is an old or locked Office file. Save it as .docx or .xlsx.",
    rb"\x89PNG|\xff\xd8\xff|II\*\x00|MM\x00\*": "is an image. Run OCR on it first.",
    rb"SQLite format|\x80[\x02-\x05]|X\n\x00\x00|RDX[23]\n": "is a program's data. Save it as CSV.",
}
_SIGNED = re.compile(b"|".join(b"(%s)" % signature for signature in _SIGNATURES))
_ABOUT_THE_CORPUS = re.compile(
    r"(?i)(^|/)((0*read_?me|licen[cs]e|copying|citation|changelog)([-_.][^/]*)?"
    r"|(meta_?data|manifest)(\.\w+)*|~\$[^/]*|[^/]*~)$"
)


class Formats:
    """The readers of one corpus."""

    def __init__(self, settings: Reading, companions: Companions) -> None:
        self._settings = settings
        self.readers = {kind.name: kind(settings, companions) for kind in READERS}
        self._by_suffix = {s: reader for reader in self.readers.values() for s in reader.suffixes}

    def reader_of(self, file: File) -> Reader:
        file.encoding, chosen = self._settings.encoding, self._settings.format
        if not file.alone and _ABOUT_THE_CORPUS.search(file.name):
            raise NotText(f"{file.label} describes the corpus. Rename it if it is part of it.")
        if not file.alone and re.search(META_TABLE, file.name, re.IGNORECASE):
            raise NotText(f"{file.label} has no text. It gives the speeches their columns.")
        if chosen == "vectors":
            raise LexshiftError(f"{file.label} holds vectors. Give two such files to `compare`.")
        if chosen:
            return self.readers[chosen]
        if file.suffix in _OTHER_KINDS:
            raise NotText(
                f"{file.label} is not a kind of file that lexshift reads. Save it as text."
            )
        readers = self.readers.values()
        found = next((reader for reader in readers if reader.recognises(file)), None)
        if not found and (signed := _SIGNED.match(file.start)):
            raise NotText(f"{file.label} {list(_SIGNATURES.values())[(signed.lastindex or 1) - 1]}")
        found = found or self._by_suffix.get(file.suffix)
        return found or next(reader for reader in readers if reader.resembles(file))


def read_table(file: File) -> pl.DataFrame:
    """The whole of a file's first table."""
    readers = [kind(Reading(), Companions(None)) for kind in READERS]
    tabular = [reader for reader in readers if isinstance(reader, table.TableReader)]
    fitting = [r for r in tabular if r.recognises(file)]
    fitting += [r for r in tabular if file.suffix in r.suffixes]
    fitting += [r for r in tabular if isinstance(r, delimited.Csv)]
    return next((table.whole(frames) for _, frames in fitting[0].tables(file)), pl.DataFrame())
