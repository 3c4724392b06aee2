"""Who speaks: TEI's lists of persons and parties, and one column for the speaker in any format."""

from typing import NamedTuple

from lexshift.io.xml_parsing import Element, name_of, text_of

SPEAKER_IDS = ("speaker", "speaker_id", "speaker_name", "who", "speakername")  # best first
LISTED = ("person", "personGrp", "org")
_ID = "{http://www.w3.org/XML/1998/namespace}id"
_PARTIES = ("parliamentaryGroup", "politicalGroup", "politicalParty")  # best first, as in ParlaMint


def with_speaker(metadata: dict[str, str]) -> dict[str, str]:
    names = (metadata[column] for column in SPEAKER_IDS if metadata.get(column))
    return metadata | {"speaker": name.replace("#", "")} if (name := next(names, "")) else metadata


class _Membership(NamedTuple):
    organisation: str
    start: str
    end: str


class Speakers:
    def __init__(self) -> None:
        self._persons: dict[str, tuple[dict[str, str], list[_Membership]]] = {}
        self._organisations: dict[str, tuple[str, str]] = {}  # the role and the name

    def __contains__(self, who: str) -> bool:
        return who in self._persons

    def add(self, element: Element) -> None:
        key = element.get(_ID) or element.get("id", "")
        if name_of(element) == "org":
            names = sorted(
                element.iterfind("{*}orgName"), key=lambda n: n.get("full", "yes") == "yes"
            )
            self._organisations[key] = element.get("role", ""), text_of(names[0]) if names else key
            return
        name = next(element.iterchildren("{*}persName", "{*}name"), None)
        about = {
            "speaker_name": "" if name is None else " ".join(" ".join(name.itertext()).split()),
            "speaker_gender": _value(element, "sex") or _value(element, "gender"),
            "speaker_birth": _value(element, "birth"),
            "speaker_age": _value(element, "age"),
            "speaker_occupation": _value(element, "occupation"),
        }
        memberships = []
        for tie in element.iterfind("{*}affiliation"):
            organisation = (tie.get("ref") or "").rpartition("#")[2]
            if not organisation and (party := text_of(tie)):
                self._organisations[organisation := party] = "", party
            memberships.append(_Membership(organisation, tie.get("from", ""), tie.get("to", "9")))
        self._persons[key] = {name: value for name, value in about.items() if value}, memberships

    def describe(self, who: str, date: str) -> dict[str, str]:
        """A speaker's columns, with the party that they were in on that date."""
        about, memberships = self._persons.get(who, ({}, []))
        parties = []
        for key, start, end in memberships:
            if not date or (start[: len(date)] <= date and date[: len(end)] <= end):
                role, name = self._organisations.get(key, (None, key.partition(".")[2] or key))
                if role in _PARTIES:
                    parties.append((_PARTIES.index(role), name))
                elif role == "" or (role is None and key.lower().startswith(("party", "politic"))):
                    parties.append((len(_PARTIES), name))
        return about | {"speaker_party": min(parties)[1]} if parties else about


def _value(person: Element, name: str) -> str:
    child = person.find(f"{{*}}{name}")
    if child is None:
        return person.get(name, "")
    return child.get("value") or child.get("when") or text_of(child)
