"""The other files of a corpus, for formats that keep speakers or dates in files of their own."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from lexshift.io.files import File, is_archive, reading
from lexshift.io.listing import Listing


class Companions:
    """An archive can only be read in order, so each search of one is another pass through it."""

    def __init__(self, listing: Listing | None) -> None:
        self._listing = listing
        self._paths = listing.paths if listing else []
        self.searched = not any(map(is_archive, self._paths))  # whether `names` costs nothing

    @cached_property
    def names(self) -> list[str]:
        """The name of every file, without its folder."""
        paths = self._paths if self.searched else [file.name for file in self._files()]
        self.searched = True
        return [os.path.basename(path) for path in paths]  # noqa: PTH119

    def named(self, pattern: str, or_inside: str | None = None) -> Iterator[File]:
        """The files whose names match, also those that lie beside the corpus or one folder up.

        Within the corpus, names that match `or_inside` count too.
        """
        inside = re.compile(f"{pattern}|{or_inside or pattern}", re.IGNORECASE)
        if any(map(inside.search, self.names)):
            yield from (f for f in self._files() if inside.search(f.name.rpartition("/")[2]))
        for path in self._beside:
            if re.search(pattern, path.name, re.IGNORECASE) and path.is_file():
                yield from Listing(path).files(lambda share: None)

    @cached_property
    def _beside(self) -> list[Path]:
        listed = {Path(path).absolute() for path in self._paths}
        folders = {path.parent for path in listed}
        folders |= {folder.parent for folder in folders}
        readable = (folder for folder in folders if os.access(folder, os.R_OK))
        with reading("the corpus's folder"):
            return sorted({path for folder in readable for path in folder.iterdir()} - listed)

    def _files(self) -> Iterator[File]:
        return self._listing.files(lambda share: None) if self._listing else iter(())
