"""The regular files in zip and tar archives, as streams. Links are never followed."""

import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from stat import S_ISLNK
from typing import IO, Self

from lexshift.errors import LexshiftError

_UTF8_NAME = 0x800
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
                yield _name(member), opened


def _name(member: zipfile.ZipInfo) -> str:
    """macOS and Linux write names in UTF-8 without setting the flag that says so."""
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode("utf-8")
    return member.filename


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
