"""The regular files in zip and tar archives, as streams. Links are never followed."""

import tarfile
import zipfile
from collections.abc import Iterator
from stat import S_ISLNK
from typing import IO, Self

from lexshift.errors import LexshiftError

Members = Iterator[tuple[str, IO[bytes]]]


def zip_members(stream: IO[bytes], label: str) -> Members:
    with zipfile.ZipFile(stream) as archive:
        for member in archive.infolist():
            if member.is_dir() or S_ISLNK(member.external_attr >> 16):
                continue
            try:
                opened = archive.open(member)
            except (RuntimeError, NotImplementedError):
                raise LexshiftError(
                    f"{label} needs a password or a rare kind of compression. Unpack it first."
                ) from None
            with opened:
                yield member.filename, opened


class _Header(tarfile.TarInfo):
    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        """`tarfile` takes a missing or broken header for the end. Only a block of zeros is."""
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(error) from None


def tar_members(stream: IO[bytes], label: str) -> Members:
    with tarfile.TarFile(fileobj=stream, tarinfo=_Header) as archive:
        while member := archive.next():
            if member.isfile() and (opened := archive.extractfile(member)):
                yield member.name, opened
    while stream.read(2**20):
        pass  # A decompressor checks its sum at the end.
