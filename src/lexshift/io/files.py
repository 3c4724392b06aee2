"""An open file, decompressed, and the files in it if it is an archive."""

import codecs
import io
import lzma
import os
import posixpath
import re
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from xopen import xopen

from lexshift.errors import LexshiftError
from lexshift.io.archives import tar_members, zip_members

_COMPRESSED = re.compile(r"\.(gz|bz2|xz|zst)$|(?<=\.t)(gz|bz2?|xz|zst)$", re.IGNORECASE)
_HIDDEN = re.compile(r"(^|/)(\.[^./]|__MACOSX/)")
_DAMAGE = (OSError, EOFError, lzma.LZMAError, zlib.error, tarfile.TarError, zipfile.BadZipFile)
_SIGNATURES = re.compile(
    rb"\x1f\x8b\x08|BZh\d1AY&SY|\xfd7zXZ\x00|\x28\xb5\x2f\xfd"
)  # gz, bz2, xz, zst
_HEAD = 2**14  # bytes that show a file's format: a header, and some records or a hundred words
_LINES = 100  # of them, which show whether they are rows
_DEEPEST = 3  # archives inside archives; each holds a decompressor, and one may hold itself
_IN_MEMORY = 2**25  # bytes of a copy; a larger one goes to a file that has no name


@dataclass
class File:
    name: str  # path inside the corpus's folder
    label: str  # what an error calls it
    stream: IO[bytes]
    alone: bool  # the corpus is this one file
    encoding: str = "utf-8"

    @cached_property
    def suffix(self) -> str:
        return _suffix(self.name)

    @property
    def absolute(self) -> str:
        """The label, from the root of the disk."""
        return str(Path(self.label).absolute())

    def peek(self, size: int) -> bytes:
        """The first bytes. The file is still read from its start afterwards."""
        start = self.stream.read(size)
        if len(start) < size:
            self.stream = io.BytesIO(start)
        else:
            self.stream = io.BufferedReader(_Rejoined(start, self.stream), 2**16)
        return start

    @cached_property
    def start(self) -> bytes:
        return self.peek(_HEAD)

    def decode_as(self, encoding: str) -> None:
        """Windows programs save "Unicode" as UTF-16, and say so in the first two bytes."""
        marked = self.start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        self.encoding = "utf-16" if marked and "32" not in encoding else encoding

    @property
    def is_short(self) -> bool:
        """Whether `start` is the whole file."""
        return len(self.start) < _HEAD

    @cached_property
    def head(self) -> str:
        """`start` as text, only for telling the format."""
        text = self.start.decode(self.encoding, "ignore")
        return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def lines(self) -> list[str]:
        """The first filled lines. One that `head` cuts short counts only if it is the first."""
        lines = self.head.split("\n", 2 * _LINES)
        whole = lines if self.is_short and len(lines) <= 2 * _LINES else lines[:-1] or lines
        return list(filter(str.strip, whole))[:_LINES]

    def is_utf8(self, size: int = _HEAD) -> bool:
        """Whether the file starts as UTF-8 with more than ASCII, which no other encoding does."""
        try:
            return not codecs.utf_8_decode(self.peek(size), "strict", False)[0].isascii()
        except UnicodeDecodeError:
            return False

    def is_package(self, *signs: bytes) -> bool:
        """Whether this is a zip file with one of these signs near its start."""
        return self.start.startswith(b"PK\x03\x04") and any(sign in self.start for sign in signs)

    def text(self) -> IO[str]:
        return io.TextIOWrapper(self.stream, self.encoding)

    def whole(self, limit: int, remedy: str) -> bytes:
        """All the bytes, for a format that cannot be streamed."""
        if len(content := self.stream.read(limit + 1)) > limit:
            raise LexshiftError(f"{self.label} is over {limit >> 20} MB. {remedy}")
        return content

    @contextmanager
    def copy(self, in_memory: bool = True) -> Iterator[IO[bytes]]:
        """The file as a stream that can be read backward, which a decompressor's cannot."""
        start = self.stream.read(_IN_MEMORY if in_memory else 0)
        if in_memory and len(start) < _IN_MEMORY:
            yield io.BytesIO(start)
            return
        with tempfile.TemporaryFile() as copy:
            copy.write(start)
            shutil.copyfileobj(self.stream, copy)
            copy.seek(0)
            yield getattr(copy, "file", copy)  # Windows wraps it.

    @contextmanager
    def package(self) -> Iterator["Package"]:
        with self.copy() as copy, zipfile.ZipFile(copy) as archive:
            yield Package(archive, self.label)


class Package:
    """A document that is a zip file of parts, as Word's and EPUB's are."""

    def __init__(self, archive: zipfile.ZipFile, label: str) -> None:
        self._archive, self._label = archive, label
        self.names = archive.namelist()

    def file(self, name: str) -> File:
        try:
            return File(name, self._label, self._archive.open(name), alone=False)
        except (KeyError, RuntimeError, NotImplementedError):
            raise zipfile.BadZipFile(f"its part {name} is missing or locked") from None


def _suffix(name: str) -> str:
    """A file's ending, less any compression: `txt` for `a.TXT.gz`, `tar` for `a.tgz`."""
    name = _COMPRESSED.sub(lambda ending: "ar" if ending[2] else "", name)
    return posixpath.splitext(name)[1][1:].lower()


def is_archive(name: str) -> bool:
    return _suffix(name) in ("zip", "tar")


class WrongEncoding(LexshiftError):
    """A file that is not in the encoding that it was read in."""


@contextmanager
def reading(label: str | os.PathLike) -> Iterator[None]:
    """Turn a failure to read a file into an error that names it."""
    try:
        yield
    except UnicodeError as error:
        encoding = getattr(error, "encoding", "the chosen encoding")
        raise WrongEncoding(f"{label} is not {encoding} text. Save it as UTF-8.") from None
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise LexshiftError(
            f"Cannot read {label}: {error.strerror}. Check its path and permissions."
        ) from None
    except Exception as error:
        # Each decompressor has an error class of its own, and which ones run depends on the CPU.
        library = type(error).__module__.split(".")[0] in ("isal", "zlib_ng", "igzip_lib")
        damaged = isinstance(error, _DAMAGE)
        if not (damaged or library or type(error).__name__ == "ZstdError"):
            raise
        raise LexshiftError(
            f"{label} is damaged or cut short ({error}). Copy or download it again."
        ) from None


def unpacked(file: File, depth: int = 0) -> Iterator[File]:
    """The file, or the files in it if it is an archive. Nothing is extracted to disk."""
    members = {"zip": zip_members, "tar": tar_members}.get(file.suffix)
    if not members:
        yield file
        return
    if depth == _DEEPEST:
        raise LexshiftError(f"{file.label} is nested in {depth} archives. Unpack the outer ones.")
    for name, stream in members(file.stream, file.label):
        if not _HIDDEN.search(name):
            name, label = name.removeprefix("./"), f"{file.label}: {name}"
            with reading(label):
                inside = name if file.alone else f"{file.name}/{name}"
                yield from unpacked(
                    File(inside, label, decompressed(name, stream), False), depth + 1
                )


def decompressed(name: str, stream: Any) -> IO[bytes]:
    packed = _COMPRESSED.search(name) or _SIGNATURES.match(stream.peek(10))
    return xopen(stream, "rb", threads=0) if packed else stream


class _Rejoined(io.RawIOBase):
    """A stream with its start put back."""

    def __init__(self, start: bytes, rest: Any) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._start.readinto(buffer) or self._rest.readinto(buffer)
