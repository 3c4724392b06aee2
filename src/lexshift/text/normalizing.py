"""The lists that shape a corpus's words, read from their files."""

from collections.abc import Sequence
from dataclasses import replace

from lexshift.errors import LexshiftError
from lexshift.io.lists import read_entries, read_pairs
from lexshift.settings import Tokenization
from lexshift.text.tokenizing import typed_words


def as_listed(entries: Sequence[str], settings: Tokenization) -> list[str]:
    """How one side of `--normalize` is read: as typed words, before any list or lemmatiser."""
    plain = Tokenization(tokenizer=settings.tokenizer, keep_case=settings.keep_case)
    return typed_words(entries, plain)


def resolved(settings: Tokenization, targets: Sequence[str]) -> tuple[Tokenization, list[str]]:
    """The settings with each file replaced by what it says, and notes for the user."""
    spellings: dict[str, str] = {}
    if settings.normalize is not None:
        olds, news = (
            as_listed(side, settings) for side in zip(*read_pairs(settings.normalize), strict=True)
        )
        for old, new in zip(olds, news, strict=True):
            if old and new and spellings.setdefault(old, new) != new:
                raise LexshiftError(
                    f"--normalize reads {old!r} as both {spellings[old]!r} and {new!r}. Keep one."
                )
    settings = replace(settings, normalize=spellings or None)
    listed = [] if settings.phrases is None else read_entries(settings.phrases)
    given, joining = ({p for p in typed_words(e, settings) if " " in p} for e in (listed, targets))
    if (phrases := sorted(given | joining)) and "pos" in (settings.unit or ""):
        raise LexshiftError(
            f"A phrase such as {phrases[0]!r} has no one tag. Use --unit token or lemma."
        )
    notes = []
    if added := sorted(joining - given):
        notes.append(
            "These targets are read as phrases, so their uses do not count for their parts: "
            f"{', '.join(added)}."
        )
    return replace(settings, phrases=phrases or None), notes
