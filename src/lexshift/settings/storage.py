"""What a run keeps and shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from lexshift.settings.fields import Settings, setting


@dataclass(frozen=True)
class Storage(Settings):
    """What the run keeps"""

    title: str | None = setting(None, "The corpus's name, for the report and its figures.")
    no_text: bool = setting(False, "Keep no quotations, for a corpus that may not be shared.")
    cite: str | Sequence[str] | None = setting(
        None, "Columns that the report may credit quotations to, as in author,title."
    )


class StorageKeywords(TypedDict, total=False):
    title: str | None
    no_text: bool
    cite: str | Sequence[str] | None
