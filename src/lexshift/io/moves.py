"""Moving several files inside a folder, so that all of them move or none does.

The moves are written down first. If the process is killed among them, the next one undoes them.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

Move = tuple[str, str]  # from and to, as paths inside the folder
_JOURNAL = "moves.json"


def move_all(work: Path, moves: list[Move]) -> None:
    """`work` is a subfolder of the folder, which the caller has to itself."""
    folder = work.parent
    (work / _JOURNAL).write_text(json.dumps(moves), "utf-8")
    try:
        for source, target in moves:
            _move(folder / source, folder / target)
    finally:
        settle(work)


def settle(work: Path) -> None:
    """Undo the moves, unless the last one was made."""
    folder, moves = work.parent, journal(work)
    if moves and os.path.lexists(folder / moves[-1][0]):
        for source, target in reversed(moves):
            if os.path.lexists(folder / target) and not os.path.lexists(folder / source):
                _move(folder / target, folder / source)
    (work / _JOURNAL).unlink(missing_ok=True)
    _remove_empty(folder, (name for move in moves for name in move))


def journal(work: Path) -> list[Move]:
    """The moves that are under way, or that a killed process left."""
    try:
        moves = [(a, b) for a, b in json.loads((work / _JOURNAL).read_bytes())]
    except (OSError, ValueError, TypeError):  # If it is cut short, no move was made.
        return []
    return moves if all(lies_inside(work.parent, name) for move in moves for name in move) else []


def lies_inside(folder: Path, name: object) -> bool:
    """Whether a name from a file, which anyone may have written, stays inside the folder."""
    if not isinstance(name, str) or "\0" in name:
        return False
    path = PureWindowsPath(name)  # It takes either slash for a separator.
    if not path.parts or path.anchor or ".." in path.parts:
        return False
    return Path(os.path.realpath((folder / name).parent)).is_relative_to(os.path.realpath(folder))


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.rename(target)


def _remove_empty(folder: Path, names: Iterable[str]) -> None:
    parents = {parent for name in names for parent in PurePosixPath(name).parents[:-1]}
    for parent in sorted(parents, reverse=True):
        with suppress(OSError):
            (folder / parent).rmdir()
