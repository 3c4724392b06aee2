"""Which reader a file needs, and which files are not part of a corpus."""

import re
from collections.abc import Iterator

import polars as pl

from lexshift.errors import LexshiftError, NotText
from lexshift.io.files import File
from lexshift.io.passages import Passage
from lexshift.io.readers import (
    conllu,
    delimited,
    excel,
    parquet,
    records,
    table,
    tei,
    text,
    vertical,
)
from lexshift.settings import Reading

_BY_SUFFIX = {
    suffix: name
    for name, suffixes in {
        "csv": ("csv", "tsv", "tab"),
        "excel": excel.SUFFIXES,
        "json": ("json", "jsonl", "ndjson"),
        "parquet": ("parquet", "pq"),
        "conllu": ("conllu",),
        "vertical": ("vert", "vrt", "wlp"),
        "tei": ("xml", "tei"),
    }.items()
    for suffix in suffixes
}
_TABLES = ("csv", "excel", "json", "parquet")
_OTHER_KINDS = frozenset(
    "pdf doc docx odt rtf epub pptx htm html css js png jpg jpeg gif tif tiff svg jp2 mp3 mp4 "
    "wav py pyc ipynb r rmd rds rdata rproj sh bat exe db ini yml yaml toml log bak bib dtd xsd "
    "xsl rng npy npz pkl bin vec model 7z rar".split()
)
_ABOUT_THE_CORPUS = re.compile(
    r"(?i)(^|/)((read_?me|licen[cs]e|copying|citation|changelog)([-_.][^/]*)?"
    r"|(meta_?data|manifest)(\.\w+)*|~\$[^/]*|[^/]*~)$"
)


class Formats:
    """Reads the files of one corpus."""

    def __init__(self, settings: Reading) -> None:
        self._settings, self._vertical = settings, vertical.Reader(settings.columns)

    def read(self, file: File) -> tuple[str, Iterator[Passage | pl.DataFrame]]:
        """The file's format and its passages."""
        settings = self._settings
        if not file.alone and _ABOUT_THE_CORPUS.search(file.name):
            raise NotText(f"{file.label} describes the corpus. Rename it if it is part of it.")
        if file.suffix in _OTHER_KINDS and not settings.format:
            raise NotText(
                f"{file.label} is not a kind of file that lexshift reads. Save it as text."
            )
        kind = settings.format or _recognise(file, settings.encoding)
        if kind == "vectors":
            raise LexshiftError(f"{file.label} holds vectors. Give two such files to `compare`.")
        if kind in _TABLES:
            return kind, self._table_passages(file, kind)
        if kind == "tei":
            return kind, tei.read(file)
        reader = {"text": text.read, "conllu": conllu.read, "vertical": self._vertical.read}[kind]
        return kind, reader(file, text.chunks(file, settings.encoding))

    def _table_passages(self, file: File, kind: str) -> Iterator[pl.DataFrame]:
        wanted, problems = self._settings.text_column, []
        found = False
        for label, frames in tables(file, kind, self._settings.encoding, wanted):
            try:
                yield from table.passages(
                    frames, file.name, label, wanted, file.alone and not found
                )
                found = True
            except NotText as problem:  # such as a sheet of notes
                problems.append(problem)
        if problems and not found:
            raise problems[0]


def tables(
    file: File, kind: str, encoding: str, wanted: str | None = None
) -> Iterator[tuple[str, Iterator[pl.DataFrame]]]:
    """Each table in a file, as what an error calls it and its frames of strings."""
    if kind == "excel":
        for sheet, rows in excel.sheets(file):
            label = f"{file.label} (sheet {sheet})"
            yield label, table.frames_of_rows(rows, label, wanted)
    elif kind == "json":
        yield file.label, records.frames(records.values(file, encoding), file.label)
    elif kind == "parquet":
        yield file.label, parquet.frames(file)
    else:
        yield file.label, table.frames_of_rows(delimited.rows(file, encoding), file.label, wanted)


def read_table(file: File) -> pl.DataFrame:
    """The whole of a file's first table."""
    for _, frames in tables(file, _BY_SUFFIX.get(file.suffix, "csv"), "utf-8"):
        return pl.concat([pl.DataFrame(), *frames], how="diagonal")
    return pl.DataFrame()


def _recognise(file: File, encoding: str) -> str:
    named = _BY_SUFFIX.get(file.suffix)
    if named and file.suffix not in ("tsv", "tab", "xml"):
        return named
    head = file.head(encoding)
    if re.search(r"<(\w+:)?(TEI|teiCorpus)\b", head) and head.lstrip().startswith("<"):
        return "tei"
    if named == "tei":
        return (
            "vertical" if re.search(r"\n[^<\s]+\t\S", head) and vertical.recognise(head) else named
        )
    if delimited.recognise(head):
        return "csv"
    if conllu.recognise(head):
        return "conllu"
    return named or ("vertical" if vertical.recognise(head) else "text")
