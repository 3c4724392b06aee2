"""An explanation in plain words."""

import re
from collections.abc import Sequence
from typing import Any

from lexshift.explain.highlights import STRIKING
from lexshift.explain.lookup import UNJUDGED

_VERDICTS = {
    "changed": "changed",
    "stable": "is stable",
    "unclear": "may or may not have changed",
    "new": "is new",
    "gone": "fell out of use",
    "rare": "is too rare to judge",
    UNJUDGED: "was not judged in this run",
}
_TRENDS = {"gained": "gained a sense", "lost": "lost a sense"}


def span(names: Sequence[str]) -> str:
    """One name for a run of periods."""
    first, last = (re.fullmatch(r"(\d+)(?:-(\d+))?", name) for name in (names[0], names[-1]))
    if len(names) == 1:
        return names[0]
    return f"{first[1]}-{last[2] or last[1]}" if first and last else f"{names[0]} to {names[-1]}"


def quoted(words: list[str]) -> str:
    *first, last = [f"“{word}”" for word in words] or [""]
    return f"{', '.join(first)} and {last}" if first else last


def kind_of_change(trends: list[str]) -> str:
    if named := [trend for trend in _TRENDS if trend in trends]:
        return " and ".join(named)
    return "shifted" if {"grew", "shrank"} & set(trends) else "none"


def opening(found: dict[str, Any]) -> list[str]:
    """The verdict, and what the word's frequency did."""
    row, kind, old, new = found["row"], found["verdict"], found["old"], found["new"]
    groups = {"changed": "differs", "unclear": "may or may not differ", "stable": "is used alike"}
    groups |= {"new": f"is only in {new}", "gone": f"is only in {old}"}
    verdict = (_VERDICTS if found["dated"] else _VERDICTS | groups)[kind]
    if kind == "stable" and row["q_value"] is None:
        verdict = "is below this method's threshold of change"
    if kind == "changed" and row.get("change_point"):
        verdict += f", turning in {row['change_point']}"
    first, last = row.get("first_period"), row.get("last_period")
    if kind in ("new", "gone") and (first or kind == "new") and (last or kind == "gone"):
        verdict = "came and went"
    if kind == "rare" and row["count_old"] == row["count_new"] == 0:
        verdict = "does not occur in the texts compared"
    if caveat := row.get("caveat"):
        return [f"“{found['word']}” cannot be judged.", caveat]
    parts = [f"“{found['word']}” {verdict}."]
    ends = (("comes into use in", first), ("is last in use in", last))
    ratio = row.get("frequency_ratio") or 1
    if lifetime := ", and ".join(f"{verb} {period}" for verb, period in ends if period):
        parts.append(f"It is in use only in {first}." if first == last else f"It {lifetime}.")
    elif row["score"] is not None and (fold := max(ratio, 1 / ratio)) >= STRIKING:
        more = new if ratio > 1 else old
        parts.append(f"It is {fold:,.0f} times as frequent {within(more)}.")
    return parts


def within(side: str) -> str:
    return side if side.startswith(("before ", "from ")) else f"in {side}"


def summarise(found: dict[str, Any]) -> str:
    row, senses, dated, parts = found["row"], found["senses"], found["dated"], opening(found)

    def about(sense: dict[str, Any]) -> str:
        labels = f" found with {quoted(sense['labels'][:3])}" if sense["labels"] else ""
        old, new = f"{sense['share_old']:.0%}", f"{sense['share_new']:.0%}"
        if dated:
            return f"{labels} (from {old} to {new} of its uses)"
        return f"{labels} ({old} of its uses in {found['old']}, {new} in {found['new']})"

    neighbours = found["neighbours"]
    old, new = (quoted(neighbours[side][:3]) for side in ("lost", "gained"))
    if neighbours["only_spelling"]:
        parts.append("Its neighbours changed only in spelling, so its meaning may not have.")
    elif row["verdict"] == "changed" and old and new:
        parts.append(
            f"Its nearest words were {old}; later, {new}."
            if dated
            else f"Its nearest words are {old} in {found['old']}; {new} in {found['new']}."
        )
    hedge = "It" if row["verdict"] == "changed" else "Its sentences suggest that it"
    largest = sorted(
        senses, key=lambda sense: abs((sense["share_new"] or 0) - (sense["share_old"] or 0))
    )
    by_trend = {sense["trend"]: sense for sense in largest}
    told = [
        (_TRENDS[t] if dated else "has a sense") + about(by_trend[t])
        for t in _TRENDS
        if t in by_trend
    ]
    if found["kind"] == "shifted":
        moved = largest[-1]
        way = "towards" if moved["share_new"] > moved["share_old"] else "away from"
        told = [(f"shifted {way} a sense" if dated else "differs in a sense") + about(moved)]
    if told:
        parts.append(f"{hedge} {', and '.join(told)}.")
    elif senses and row["verdict"] == "changed":
        parts.append("No one sense accounts for that.")
    return " ".join(parts)
