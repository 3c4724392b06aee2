"""Tables of what a run found in its corpus and allowed for: reprints and respellings."""

from collections.abc import Iterator

import polars as pl

from lexshift.schema import Choices

_FAMILIES = 10  # of all periods
_FEWEST_COPIES = 4  # A speaker repeats a sentence less often than that.


def allowance_tables(found: Choices) -> dict[str, pl.DataFrame]:
    """By title, those that have any rows."""
    return {title: pl.DataFrame(rows) for title, rows in _tables(found) if rows}


def _tables(found: Choices) -> Iterator[tuple[str, list[dict]]]:
    families: list[dict] = [
        {"in": period["period"], "printings": family["copies"] + 1}
        | {"sentences": family["sentences"], "words in copies": family["words"]}
        | ({"opening": family["opening"]} if family["opening"] else {})
        for period in found.get("reuse", [])
        for family in period["families"]
        if family["copies"] >= _FEWEST_COPIES
    ]
    families.sort(key=lambda family: family["words in copies"], reverse=True)
    yield "The most reused passages", families[:_FAMILIES]
    if "respelling" in found and (respelling := found["respelling"])["applied"]:
        rules = [
            rule | {side: _letters(rule[side]) for side in ("written", "for")}
            for rule in respelling["rules"]
        ]
        yield "Regular differences in spelling", rules
        yield "The commonest respellings", respelling["commonest"]


def _letters(letters: str) -> str:
    return {"": "(nothing)", " ": "(a space)"}.get(letters, letters)
