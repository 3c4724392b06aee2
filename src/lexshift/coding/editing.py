"""Renaming, merging, splitting and seeding senses. Each gives all the definitions anew."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lexshift.coding.definitions import Definition, sense_name
from lexshift.coding.own_senses import OwnSenses, sense_named
from lexshift.errors import LexshiftError


@dataclass(frozen=True)
class Edit:
    said: str
    definitions: list[Definition]
    renamed: dict[str, str] = field(default_factory=dict)  # codes follow these
    divided: str | None = None  # the only sense that the new senses took uses from


def rename(own: OwnSenses, name: str, new: str) -> Edit:
    sense, new = _named(own, name), sense_name(new)
    if new != name and new in own.names:
        raise LexshiftError(
            f"There is a sense “{new}” already. Merge the two, or name it otherwise."
        )
    changed = _with(own, sense, replace(sense, name=new))
    return Edit(f"Renamed “{name}” to “{new}”", changed, {name: new})


def merge(own: OwnSenses, name: str, into: str) -> Edit:
    gone, kept = _named(own, name), _named(own, into)
    if gone == kept:
        raise LexshiftError(f"Choose another sense to merge “{name}” into.")
    whole = Definition(
        into,
        kept.senses + gone.senses,
        _joined(kept.words, gone.words),
        _joined(kept.sentences, gone.sentences),
        all(each.exact for each in (kept, gone) if each.seeded) and (kept.exact or gone.exact),
        kept.rest or gone.rest,
    )
    changed = [each for each in _with(own, kept, whole) if each != gone]
    return Edit(f"Merged “{name}” into “{into}”", changed, {name: into})


def split(own: OwnSenses, name: str) -> Edit:
    """A merged sense falls into its parts, and any other into two halves."""
    if not (sense := _named(own, name)).senses:
        raise LexshiftError(f"“{name}” grew from seeds. To divide it, seed another sense in it.")
    halved = len(sense.senses) == 1 and not sense.seeded
    pieces = [replace(sense, senses=())] if sense.seeded or sense.rest else []
    for part in own.halves(sense.senses[0]) if halved else sense.senses:
        label = own.name_for(part)
        taken = label in [*own.names, *(each.name for each in pieces)]
        pieces.append(Definition(f"{label} ({part})" if taken else label, (part,)))
    return Edit(f"Split “{name}”", _with(own, sense, *pieces), divided=name)


def seed(
    own: OwnSenses,
    name: str,
    words: Sequence[str] = (),
    sentences: Sequence[str] = (),
    exact: bool = False,
) -> Edit:
    """Add seeds to a sense, or make a new one. A sentence seeds only one sense."""
    name, changed = sense_name(name), []
    for sense in own.definitions + [Definition(name, exact=exact)] * (name not in own.names):
        kept = tuple(each for each in sense.sentences if each not in sentences)
        if sense.name == name:
            sense, kept = replace(sense, words=_joined(sense.words, words)), (*kept, *sentences)
        changed.append(replace(sense, sentences=kept))
    return Edit(f"Added seeds to “{name}”" if name in own.names else f"Added “{name}”", changed)


def remove(own: OwnSenses, name: str) -> Edit:
    """Its uses return to the found senses. Its codes stay."""
    return Edit(f"Removed “{name}”", _with(own, _named(own, name)))


def _named(own: OwnSenses, name: str) -> Definition:
    return own.definitions[own.names.index(sense_named(name, own.names, own.uses.query.word))]


def _with(own: OwnSenses, old: Definition, *new: Definition) -> list[Definition]:
    return [sense for each in own.definitions for sense in (new if each == old else [each])]


def _joined(first: Sequence[str], second: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*first, *second]))
