"""Reading vectors: word2vec's text and binary files, fastText's .vec, GloVe, gensim's objects."""

import io
import itertools
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexshift.embeddings.word2vec import WordVectors
from lexshift.errors import LexshiftError
from lexshift.io.files import File, reading
from lexshift.io.listing import Listing
from lexshift.io.source import name_of
from lexshift.settings import Reading

_HEADER = re.compile(r"(\d+) (\d+) *\n")
_ROW = re.compile(r"\S+(?: -?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?){2,} *(?:\n|[-.e\d]*$)")
_SUFFIXES = ("vec", "bin", "w2v")


def as_vectors(given: Any, settings: Reading) -> WordVectors | None:
    """The vectors, or None if this is a corpus."""
    found = _given_vectors(given, settings)
    if found is None or (filled := found.vectors.any(axis=1)).all():
        return found
    if not filled.any():
        raise LexshiftError(f"Every vector in {name_of(given)} is all zeros. Check the file.")
    # A row of zeros has no direction. It is how HistWords marks a word that a decade lacks.
    words = list(itertools.compress(found.words, np.asarray(filled)))
    return replace(found, words=words, vectors=found.vectors[filled])


def _given_vectors(given: Any, settings: Reading) -> WordVectors | None:
    if isinstance(given, WordVectors):
        return given
    if hasattr(given := getattr(given, "wv", given), "index_to_key"):
        return WordVectors(
            list(map(str, given.index_to_key)), np.asarray(given.vectors, np.float32)
        )
    if not isinstance(given, str | os.PathLike) or not Path(given).expanduser().is_file():
        return None
    if settings.format in (None, "vectors"):
        for file in Listing(given).files(lambda share: None):
            with reading(file.label):
                head = _head(file)
                header = _HEADER.match(head)
                row = _ROW.match(head, header.end() if header else 0)
                in_text = row is not None and (bool(header) or row[0].count(".") > 4)
                named = file.suffix in _SUFFIXES or bool(settings.format)
                return (
                    _read(file, header, bool(row), settings.encoding) if named or in_text else None
                )
    return None


def from_bytes(data: bytes, name: str) -> WordVectors:
    """Vectors in word2vec's binary format."""
    file = File(name, name, io.BytesIO(data), alone=True)
    return _read(file, _HEADER.match(_head(file)), False, "utf-8")


def _head(file: File) -> str:
    return file.start.decode("latin-1").replace("\r\n", "\n")


def _read(file: File, header: re.Match | None, in_text: bool, encoding: str) -> WordVectors:
    if not header and not in_text:
        raise LexshiftError(
            f"{file.label} is not in word2vec's or GloVe's format. For fastText, give the .vec "
            "file."
        )
    if header:
        file.stream.readline()
    dim = int(header[2]) if header else 0
    parts = list(_text_rows(file, dim, encoding) if in_text else _binary_rows(file, dim, encoding))
    words = [word for some, _ in parts for word in some]
    if not words or (header and len(words) != int(header[1])):
        raise EOFError(f"it has {len(words):,} vectors, and its header says otherwise")
    vectors = np.concatenate([rows for _, rows in parts])
    if not np.isfinite(vectors).all():
        raise LexshiftError(
            f"{file.label} has a row that is not a word and {vectors.shape[1]} numbers. Correct it."
        )
    return WordVectors(words, vectors)


def _text_rows(file: File, dim: int, encoding: str) -> Iterator[tuple[list[str], np.ndarray]]:
    lines = (line.rstrip(" \n") for line in io.TextIOWrapper(file.stream, encoding) if line.strip())
    while some := list(itertools.islice(lines, 2**14)):
        dim = dim or some[0].count(" ")
        cells = pl.Series(some).str.split(" ")
        if (cells.list.len() <= dim).any():
            raise EOFError(f"a row has fewer than {dim} numbers")
        numbers = cells.list.tail(dim).explode(empty_as_null=False).cast(pl.Float32, strict=False)
        words = cells.list.slice(0, pl.lit(cells.list.len() - dim)).list.join(" ")
        yield words.to_list(), numbers.to_numpy().reshape(-1, dim)


def _binary_rows(file: File, dim: int, encoding: str) -> Iterator[tuple[list[str], np.ndarray]]:
    data = b""
    while more := file.stream.read(2**24):
        data, at, words, rows = data + more, 0, [], []
        while 0 <= (space := data.find(b" ", at)) < len(data) - 4 * dim:
            # word2vec cuts a long word short, even inside a character.
            words.append(data[at:space].decode(encoding, "replace").lstrip("\n"))
            rows.append(data[space + 1 : (at := space + 1 + 4 * dim)])
        data = data[at:]
        yield words, np.frombuffer(b"".join(rows), "<f4").reshape(-1, dim)
