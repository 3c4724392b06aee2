"""What a run compared: the corpus's name, and each period's real years and size."""

import re
from pathlib import PurePath

from lexshift.corpus.design.sides import span
from lexshift.schema import Period, Record

_ENDINGS = re.compile(r"(\.[A-Za-z][A-Za-z0-9]{0,6}){1,2}$")  # as in .csv and .tar.xz


def corpus_name(record: Record) -> str:
    """`--title`, or else the inputs' names, without their folders."""
    names = (PurePath(each["name"]).name for each in record["inputs"])
    named = " and ".join(dict.fromkeys(_ENDINGS.sub("", name) or name for name in names))
    return record["settings"].get("title") or named


def years(*periods: Period) -> str:
    """From the first text's year to the last one's. Nothing, unless all are dated."""
    if not all("years" in period for period in periods):
        return ""
    ends = [year for period in periods for year in period["years"]]
    first, last = min(ends), max(ends)
    return str(first) if first == last else f"{first}{' to ' if first < 0 else '–'}{last}"


def size(*periods: Period) -> str:
    if "words" not in periods[0]:
        return f"{sum(period['vectors'] for period in periods):,} vectors"
    documents, words = sum(p["documents"] for p in periods), sum(p["words"] for p in periods)
    amount = f"{words / 1e6:,.1f} million" if words >= 1e6 else f"{words:,}"
    return f"{documents:,} document{'s' * (documents != 1)}, {amount} words"


def sides(record: Record) -> list[tuple[str, str]]:
    """A name and a description for each of two periods, or for all of many."""
    periods = record["periods"]
    named = [(period["name"], [period]) for period in periods]
    if len(periods) > 2:
        names = [period["name"] for period in periods]
        many = f"{len(periods)} groups" if record["settings"]["by"] else f"{len(periods)} periods"
        named = [
            (many if years(*periods) or "groups" in many else f"{many}, {span(names)}", periods)
        ]
    return [(name, ", ".join(filter(None, (years(*its), size(*its))))) for name, its in named]


def source(record: Record) -> str:
    """One line for a figure."""
    described = "; ".join(f"{name} ({about})" for name, about in sides(record))
    return f"{corpus_name(record)}: {described}."
