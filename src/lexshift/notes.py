"""What a run tells its reader, beside its table. A note is a string, and its type is its kind."""

from collections.abc import Iterable, Sequence


class Headline(str):
    """A note that a reader must see first. It opens the report."""


class SourceNote(str):
    """A note on files or dates, whose facts `inspect` shows in its own tables."""


def recorded(notes: Iterable[str]) -> dict[str, list[str]]:
    """The notes as run.json holds them."""
    notes = list(notes)
    headlines = [note for note in notes if isinstance(note, Headline)]
    return {"notes": list(map(str, notes)), "headlines": list(map(str, headlines))}


def some(values: Sequence[str], most: int = 12) -> str:
    return ", ".join(values[:most]) + (
        f" and {len(values) - most:,} more" if len(values) > most else ""
    )
