"""Senses as a researcher defines them, in a file, a dictionary or the explorer."""

import json
import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lexshift.errors import LexshiftError
from lexshift.io.files import reading
from lexshift.usages.surroundings import USE_ID

FOUND = re.compile(r"([1-9]\d{0,2})([ab]{0,6})")  # a found sense's number, and then a half of it
_LISTS, _SWITCHES = ("senses", "words", "sentences"), ("exact", "rest")
_EXAMPLE = 'as in: [weather] and, on the next line, words = ["change", "warming"]'
_LONGEST_NAME = 120  # characters, which a legend can still show the start of


@dataclass(frozen=True)
class Definition:
    """A sense with none of these is one for coding only."""

    name: str
    senses: tuple[str, ...] = ()  # found senses that it takes whole, such as "2", or halves: "2a"
    words: tuple[str, ...] = ()  # collocates; the uses beside them are seeds
    sentences: tuple[str, ...] = ()  # seeds: each is a use's id, or a sentence or a part of one
    exact: bool = False  # it has only its seeds, and no use that is merely like them
    rest: bool = False  # it takes every use that no other defined sense has

    @property
    def seeded(self) -> bool:
        return bool(self.words or self.sentences)


def read_definitions(
    given: str | os.PathLike | Mapping[str, Any], label: str = ""
) -> list[Definition]:
    """From a TOML or JSON file, or from what either would hold. `label` is an upload's name."""
    if isinstance(given, Mapping):
        return parsed(given, "The definitions")
    with reading(label := label or str(given)):
        text = (path := Path(given).expanduser()).read_text("utf-8-sig")
    try:
        content = json.loads(text) if path.suffix.lower() == ".json" else tomllib.loads(text)
    except ValueError as error:
        raise LexshiftError(
            f"Cannot read {label}: {error}. Write each sense {_EXAMPLE}. A name with spaces needs "
            'straight quotation marks: ["civil liberties"].'
        ) from None
    if not isinstance(content, dict) or not content:
        raise LexshiftError(f"{label} defines no sense. Write each {_EXAMPLE}.")
    return parsed(content, label)


def parsed(content: Mapping[str, Any], label: str) -> list[Definition]:
    """A plain list in place of a sense's keys is sorted: numbers, sentences and words."""
    found = []
    for name, keys in content.items():
        if not isinstance(keys, Mapping):
            entries = _entries(keys, label, name)
            keys = {key: [e for e in entries if _kind(e) == key] for key in _LISTS}
        for key in keys.keys() - {*_LISTS, *_SWITCHES}:
            known = ", ".join((*_LISTS, *_SWITCHES))
            raise LexshiftError(f"{label}: {name!r} has the key {key!r}. The keys are {known}.")
        for key in _SWITCHES:
            if not isinstance(keys.get(key, False), bool):
                raise LexshiftError(f"{label}: {key} of {name!r} must be true or false.")
        lists = {key: _entries(keys.get(key, ()), label, name) for key in _LISTS}
        found.append(Definition(sense_name(name), **{**keys, **lists}))
    _check(found, label)
    return found


def sense_name(typed: Any) -> str:
    name = " ".join(str(typed).split())
    if not name or name.isdecimal() or len(name) > _LONGEST_NAME:
        raise LexshiftError(
            f"{name[:40]!r} cannot name a sense. Give it a short name that is not just a number."
        )
    return name


def _entries(given: Any, label: str, name: str) -> tuple[str, ...]:
    entries = [given] if isinstance(given, str | int) else given
    if not isinstance(entries, Sequence) or not all(isinstance(e, str | int) for e in entries):
        raise LexshiftError(f"{label}: {name!r} needs lists of words, sentences or numbers.")
    return tuple(dict.fromkeys(filter(None, (str(entry).strip() for entry in entries))))


def _kind(entry: str) -> str:
    if FOUND.fullmatch(entry):
        return "senses"
    return "sentences" if len(entry.split()) > 3 or USE_ID.fullmatch(entry) else "words"


def _check(definitions: list[Definition], label: str) -> None:
    names = [each.name for each in definitions]
    for name in {name for name in names if names.count(name) > 1}:
        raise LexshiftError(f"{label}: two senses are named {name!r}. Rename one.")
    if sum(each.rest for each in definitions) > 1:
        raise LexshiftError(
            f"{label}: only one sense can take the rest. Leave it out of the others."
        )
    taken = [part for each in definitions for part in each.senses]
    for number, part in enumerate(taken):
        if not FOUND.fullmatch(part):
            raise LexshiftError(
                f"{label}: {part!r} is no sense's number. Give one such as 2, or 2a for its half."
            )
        for other in taken[:number]:
            if lies_in(part, other) or lies_in(other, part):
                raise LexshiftError(f"{label}: senses {other} and {part} overlap. Give each once.")


def lies_in(part: str, whole: str) -> bool:
    """`2ab` lies in `2a` and in `2`, but `21` does not."""
    return part.startswith(whole) and not part[len(whole) :][:1].isdecimal()


def as_content(definitions: Sequence[Definition]) -> dict[str, dict[str, Any]]:
    """What `parsed` takes."""
    return {
        each.name: {key: list(vars(each)[key]) for key in _LISTS if vars(each)[key]}
        | {key: True for key in _SWITCHES if vars(each)[key]}
        for each in definitions
    }


def as_toml(definitions: Sequence[Definition]) -> str:
    def written(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")

    return "\n".join(
        f"[{written(name)}]\n"
        + "".join(f"{key} = {written(value)}\n" for key, value in keys.items())
        for name, keys in as_content(definitions).items()
    )
