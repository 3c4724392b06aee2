"""What stands of a person's actions on one word.

An action is a dictionary that JSON can hold. Its keys, all optional:

- `said`: what it did, in words.
- `senses`: all the definitions, from now on. With them come `found`, the names of the found senses
  that their numbers mean; `marks`, as `carrying.py` describes; and the seeds' `sentences`.
- `renamed`: new names for the senses of earlier codes.
- `reopened`: senses whose earlier codes should be looked at again.
- `replaces`: coders whose imported codes go, or True for all.
- `codes`: each as the fields of `Code`.
"""

from dataclasses import dataclass, field, replace
from typing import Any

from lexshift.coding.definitions import Definition, parsed

Action = dict[str, Any]


@dataclass(frozen=True)
class Code:
    """One coder's sense for one use."""

    use: str  # its id
    sentence: str | None  # which proves that the id still means it
    coder: str
    sense: str
    stratum: tuple[str, int] | None = None  # the period that it was drawn from, and its uses then
    imported: bool = False
    outdated: bool = False  # a sense that it might have had was defined later


@dataclass
class Work:
    definitions: list[Definition] = field(default_factory=list)
    found: list[str] = field(default_factory=list)
    marks: dict[str, Any] = field(default_factory=dict)
    sentences: dict[str, str] = field(default_factory=dict)  # of the seeds, by id
    codes: list[Code] = field(default_factory=list)  # oldest first; a later one overrules
    actions: list[Action] = field(default_factory=list)  # those that were not undone
    version: str = ""  # the action that last changed the definitions
    damaged: int = 0  # lines of the journal that cannot be read

    def apply(self, action: Action) -> None:
        if "senses" in action:
            self.definitions = parsed(action["senses"], "The journal")
            self.found, self.marks = list(action["found"]), dict(action["marks"])
            self.sentences = dict(action["sentences"])
            if "codes" not in action:  # A first code only writes the senses down as they are.
                self.version = action["id"]
        if renamed := action.get("renamed"):
            self.codes = [replace(c, sense=renamed.get(c.sense, c.sense)) for c in self.codes]
        if reopened := action.get("reopened"):
            self.codes = [
                replace(c, outdated=True) if c.sense in reopened and not c.imported else c
                for c in self.codes
            ]
        if gone := action.get("replaces"):
            self.codes = [
                c for c in self.codes if not (c.imported and (gone is True or c.coder in gone))
            ]
        for code in action.get("codes", ()):
            self.codes.append(Code(**code | {"stratum": code["stratum"] and (*code["stratum"],)}))
        self.actions.append(action)
