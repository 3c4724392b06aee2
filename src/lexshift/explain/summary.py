"""An explanation in plain words."""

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
_RELIABLE = 0.01  # a q-value; below it, no word is said to be alike or in doubt


def quoted(words: list[str]) -> str:
    *first, last = [f"“{word}”" for word in words] or [""]
    return f"{', '.join(first)} and {last}" if first else last


def kind_of_change(trends: list[str]) -> str:
    if named := [trend for trend in _TRENDS if trend in trends]:
        return " and ".join(named)
    return "shifted" if {"grew", "shrank"} & set(trends) else "none"


def differs(row: dict[str, Any]) -> bool:
    """Whether a test shows that the word's contexts differ, by however little."""
    return row["q_value"] is not None and (row["q_value"] < _RELIABLE or bool(row.get("sense")))


def _slight(found: dict[str, Any]) -> str:
    """Of a word that differs reliably, and yet is not `changed`."""
    distance = found["row"]["distance"] or 0
    size = f"(distance {distance:.2f})" if distance >= 0.005 else "(distance under 0.01)"
    if found["verdict"] == "unclear":
        return f"differs reliably {size}, but not by enough to stand out among like words"
    if found["dated"]:
        return f"is stable: its contexts differ reliably, but little {size}"
    return f"differs reliably, but little {size}"


def opening(found: dict[str, Any]) -> list[str]:
    """The verdict, and what the word's frequency did."""
    row, kind, old, new = found["row"], found["verdict"], found["old"], found["new"]
    groups = {"changed": "differs", "unclear": "may or may not differ", "stable": "is used alike"}
    groups |= {"new": f"is only in {new}", "gone": f"is only in {old}"}
    verdict = (_VERDICTS if found["dated"] else _VERDICTS | groups)[kind]
    if kind == "stable" and row["q_value"] is None:
        verdict = "is below this method's threshold" + " of change" * found["dated"]
    if kind in ("stable", "unclear") and differs(row):
        verdict = _slight(found)
    if kind == "changed" and row.get("change_point"):
        verdict += f", turning in {row['change_point']}"
    if kind == "changed" and row.get("apart"):
        verdict += f": it sets {new} apart from {old}"
    first, last = row.get("first_period"), row.get("last_period")
    if kind in ("new", "gone") and (first or kind == "new") and (last or kind == "gone"):
        verdict = "came and went"
    if kind == "rare" and row["count_old"] == row["count_new"] == 0:
        verdict = "does not occur in the texts compared"
    if caveat := row.get("caveat"):
        return [f"“{found['word']}” cannot be judged.", caveat]
    parts = [f"“{found['word']}” {verdict}."]
    if failed := row.get("failed_checks"):
        parts.append(f"That is fragile, and does not hold in these checks: {failed}.")
    elif row.get("robust"):
        parts.append("That survives every check.")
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
    row, dated, parts = found["row"], found["dated"], opening(found)

    neighbours = found["neighbours"]
    old, new = (quoted(neighbours[side][:3]) for side in ("lost", "gained"))
    if neighbours["only_spelling"]:
        parts.append(
            "Its neighbours changed only in spelling, so its meaning may not have."
            if dated
            else "Its neighbours differ only in spelling, so its meaning may be the same."
        )
    elif row["verdict"] == "changed" and old and new:
        parts.append(
            f"Its nearest words were {old}; later, {new}."
            if dated
            else f"Its nearest words are {old} in {found['old']}; {new} in {found['new']}."
        )
    return " ".join(parts + _in_what(found))


def _tested(found: dict[str, Any]) -> list[dict[str, Any]]:
    """The senses that the test found, the table's first, with their shares across their own cuts.

    The table's shares are from a sample, so they serve only where the run keeps no uses.
    """
    row, shares = found["row"], ("share_old", "share_new")
    tested = {
        sense["trend"]: sense | dict(zip(shares, sense["tested_shares"], strict=True))
        for sense in found["senses"]
        if "tested_shares" in sense
    }
    if not row.get("sense"):
        return list(tested.values())
    listed = tested.pop(row["sense"], None) or {name: row[f"sense_{name}"] for name in shares}
    listed |= {"trend": row["sense"], "change_point": row.get("sense_change_point")}
    if row.get("sense_apart") not in (None, found["new"]):
        listed["sides"] = "the rest", row["sense_apart"]
    phrase, _, near = row["sense_phrase"].partition(" (")
    listed["phrase"] = None if near or phrase == row["word"] else phrase
    listed["labels"] = near[:-1].split(", ") if near else []
    return [listed, *tested.values()]


def _in_what(found: dict[str, Any]) -> list[str]:
    """The senses that the test found; else those with a trend; else the words around it."""
    row, senses = found["row"], found["senses"]
    tested = _tested(found)
    by_size = sorted(senses, key=lambda s: abs((s["share_new"] or 0) - (s["share_old"] or 0)))
    by_trend = {sense["trend"]: sense for sense in by_size if sense["trend"] != "steady"}
    sure = bool(tested) or row["verdict"] == "changed" or differs(row)
    named = tested or [by_trend[trend] for trend in _TRENDS if trend in by_trend]
    told = [
        (_TRENDS[s["trend"]] if found["dated"] else "has a sense") + _about(s, found) for s in named
    ]
    if by_trend and not told:
        moved = [sense for sense in by_size if sense["trend"] != "steady"][-1]
        way = "towards" if moved["trend"] == "grew" else "away from"
        opened = f"shifted {way} a sense" if found["dated"] else "differs in a sense"
        told = [opened + _about(moved, found)]
    if told:
        return [f"{'It' if sure else 'Its sentences suggest that it'} {', and '.join(told)}."]
    if not (sure and senses):
        return []
    old, new = (quoted(found["contexts"][side][:3]) for side in ("old", "new"))
    parts = ["No one sense accounts for that."]
    if old and new:
        parts.append(
            f"It is found more with {old} {within(found['old'])}, and with {new} "
            f"{within(found['new'])}."
        )
    return parts


def _about(sense: dict[str, Any], found: dict[str, Any]) -> str:
    label = f" found with {quoted(sense['labels'][:3])}" if sense["labels"] else ""
    if sense.get("phrase"):
        label = f" as in “{sense['phrase']}”"
    if None in (sense["share_old"], sense["share_new"]):
        return label
    old, new = f"{sense['share_old']:.0%}", f"{sense['share_new']:.0%}"
    if not found["dated"]:
        first, second = sense.get("sides") or (found["old"], found["new"])
        return f"{label} ({old} of its uses in {first}, {new} in {second})"
    when = f", turning in {turn}" if (turn := sense.get("change_point")) else ""
    return f"{label} (from {old} to {new} of its uses{when})"
