"""Small pieces of wording that the terminal, the report and notebooks share."""

from typing import Any

from lexshift.corpus.design.sides import many_groups
from lexshift.explain.summary import within
from lexshift.methods.verdicts import GROUP_VERDICTS
from lexshift.schema import Record

DIGITS, SMALLEST_Q = (
    2,
    0.001,
)  # the decimals of a score or a distance, and the least q that is shown


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


def share_detail(sense: dict[str, Any], side: str) -> str:
    """A share's 95% interval and its number of uses, where the explanation has them."""
    if sense.get(f"low_{side}") is None:
        return ""
    low, high = (100 * sense[f"{end}_{side}"] for end in ("low", "high"))
    return f"{low:.0f}-{high:.0f}%, {sense[f'uses_{side}']:,} uses"


def trend(sense: dict[str, Any], found: dict[str, Any]) -> str:
    """Nothing where no trend is established. Between groups, nothing is gained or lost."""
    turn = sense.get("change_point")
    if (name := sense["trend"]) == "steady":
        return f"turned in {turn}" if turn else ""
    side = found["new" if name in ("gained", "grew") else "old"]
    return (name if found.get("dated", True) else f"more in {side}") + f" in {turn}" * bool(turn)


def verdict_names(record: Record) -> dict[str, str]:
    """What a reader sees in place of a verdict. Among groups, nothing is new or has changed."""
    if not record["settings"]["by"]:
        return {}
    if many_groups(record):
        return GROUP_VERDICTS | {"new": "only in one"}
    return _group_verdicts(*(period["name"] for period in record["periods"]))


def verdict_name(found: dict[str, Any]) -> str:
    """The same, for an explanation."""
    names = {} if found.get("dated", True) else _group_verdicts(found["old"], found["new"])
    return names.get(found["verdict"], found["verdict"])


def _group_verdicts(first: str, second: str) -> dict[str, str]:
    return GROUP_VERDICTS | {"gone": f"only in {first}", "new": f"only in {second}"}


def sides(found: dict[str, Any]) -> dict[str, tuple[str, str]]:
    """For each list of neighbours, its title and the side that it is from."""
    names = {"lost": found["old"], "kept": "both", "gained": found["new"]}
    dated = found.get("dated", True)
    return {key: (key, name) if dated else (name, "") for key, name in names.items()}


def collocate_lists(found: dict[str, Any]) -> list[tuple[str, list[dict[str, Any]]]]:
    """A title for each side that has collocates, and those with their `counts` as text."""
    return [
        (
            f"More {within(found[side])}",
            [row | {"counts": f"{row['count_old']:,} / {row['count_new']:,}"} for row in rows],
        )
        for side, rows in (found.get("collocates") or {}).items()
        if rows
    ]


def breadth(found: dict[str, Any]) -> str:
    """Nothing where it could not be measured."""
    if not (its := found.get("breadth")):
        return ""
    old, new = (f"{its[side]:.2f} {within(found[side])}" for side in ("old", "new"))
    said = "Other words may differ as much." if its["p_value"] < 0.05 else "That may be chance."
    if its["trend"] and found.get("dated", True):
        said = f"It {its['trend']}, and by more than other words."
    elif its["trend"]:
        broader = found["new" if its["trend"] == "broadened" else "old"]
        said = f"It is broader in {broader}, and by more than other words."
    return (
        f"The mean distance between two of {its['uses']:,} sampled uses is {old}, and {new}. {said}"
    )


def credit(example: dict[str, Any]) -> str:
    source, date = example["source"] or "", example["date"] or ""
    return ", ".join(part for part in (source, date if date not in source else "") if part)


def figures(row: dict[str, Any], found: dict[str, Any] | None = None) -> str:
    """A word's row of the table, on one line. Its explanation says what the counts cover."""
    parts = []
    if row["score"] is not None:
        parts.append(f"score {row['score']:.2f}")
    if row["distance"] is not None:
        low, high = row.get("distance_low"), row.get("distance_high")
        interval = "" if low is None else f" (95%: {low:.2f} to {high:.2f})"
        parts.append(f"distance {row['distance']:.2f}{interval}")
    if (q := row["q_value"]) is not None:
        parts.append("q < 0.001" if q < SMALLEST_Q else f"q = {q:.3f}")
    if row["count_old"] is not None and found:
        old, new = (within(found[side]) for side in ("old", "new"))
        parts.append(f"{row['count_old']:,} uses {old}, {row['count_new']:,} {new}")
    elif row["count_old"] is not None:
        parts.append(f"{row['count_old']:,} and {row['count_new']:,} uses")
    elif row["count_new"] is not None:
        parts.append(f"{row['count_new']:,} uses")
    parts += ["fragile"] * (row.get("robust") is False)
    return " · ".join(parts + ["likely a name"] * bool(row["likely_name"]))
