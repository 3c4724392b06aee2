"""What a run tells its reader, beside its table. A note is a string, and its type is its kind."""

from collections.abc import Sequence

DATES_DIFFER = "The groups differ in date"  # opens the one headline that precedes the findings


class Headline(str):
    """A note that a reader must see first. It opens the report."""


class SourceNote(str):
    """A note on files or dates, whose facts `inspect` shows in its own tables."""


def foremost(notes: Sequence[str]) -> tuple[list[str], list[str]]:
    """The notes that the findings cannot be read without, and the rest."""
    first = [note for note in notes if note.startswith(DATES_DIFFER)]
    return first, [note for note in notes if note not in first]


def recorded(notes: Sequence[str]) -> tuple[list[str], list[str]]:
    """All the notes, and the headlines among them, as run.json holds them."""
    return list(map(str, notes)), [str(note) for note in notes if isinstance(note, Headline)]


def some(values: Sequence[str], most: int = 12) -> str:
    return ", ".join(values[:most]) + (
        f" and {len(values) - most:,} more" if len(values) > most else ""
    )
