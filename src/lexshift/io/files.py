"""An open file, decompressed, and the files in it if it is an archive."""

import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO, Any

from xopen import xopen

from lexshift.errors import LexshiftError
from lexshift.io.archives import tar_members, zip_members

_COMPRESSED = re.compile(r"\.(gz|bz2|xz|zst)$|(?<=\.t)(gz|bz2?|xz|zst)$", re.IGNORECASE)
_HIDDEN = re.compile(r"(^|/)(\.[^./]|__MACOSX/)")
_DAMAGE = (OSError, EOFError, lzma.LZMAError, zlib.error, tarfile.TarError, zipfile.BadZipFile)
_HEAD = 2**14
_DEEPEST = 3  # archives inside archives


@dataclass
class File:
    name: str  # path inside the corpus's folder
    label: str  # what an error calls it
    stream: IO[bytes]
    alone: bool  # the corpus is this one file

    @property
    def suffix(self) -> str:
        """The file's ending, less any compression: `txt` for `a.TXT.gz`, `tar` for `a.tgz`."""
        name = _COMPRESSED.sub(lambda ending: "ar" if ending[2] else "", self.name)
        return PurePosixPath(name).suffix[1:].lower()

    def head(self, encoding: str) -> str:
        """How the file starts. It is still read from its start afterwards."""
        start = self.stream.read(_HEAD)
        self.stream = io.BufferedReader(_Rejoined(start, self.stream), 2**16)
        return start.decode(encoding, "ignore").removeprefix("\ufeff").replace("\r\n", "\n")

    def text(self, encoding: str) -> IO[str]:
        return io.TextIOWrapper(self.stream, encoding)


@contextmanager
def reading(label: str | os.PathLike) -> Iterator[None]:
    """Turn a failure to read a file into an error that names it."""
    try:
        yield
    except UnicodeError as error:
        encoding = getattr(error, "encoding", "the chosen encoding")
        raise LexshiftError(
            f"{label} is not {encoding} text. Save it as UTF-8; for a corpus, --encoding "
            "(such as cp1252 or utf-16) also works."
        ) from None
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
    return xopen(stream, "rb", threads=0) if _COMPRESSED.search(name) else stream


class _Rejoined(io.RawIOBase):
    """A stream with its start put back."""

    def __init__(self, start: bytes, rest: Any) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._start.readinto(buffer) or self._rest.readinto(buffer)
