"""The checks of `--robustness`, in words."""

import polars as pl

from lexshift.schema import Record


def shown_robustness() -> pl.Expr:
    return pl.col("robust").replace_strict({True: "robust", False: "fragile"}, default=None)


def robustness_paragraph(record: Record) -> str:
    """For a paper's methods."""
    if "robustness" not in record or not (facts := record["robustness"])["checks"]:
        return ""
    seeds, cuts = (
        [check["name"] for check in facts["checks"] if check["kind"] == kind]
        for kind in ("seed", "cut")
    )
    ways = [f"with {' and with '.join(seeds)}"] if seeds else []
    if cuts:
        ways.append(f"with a tenth or more of a period's text moved ({', '.join(cuts)})")
    columns = "".join(f" or a value of “{name}”" for name in facts["sources"])
    where = "in each of the two sets" if len(record["periods"]) == 2 else "in the corpus"
    ways.append(
        f"without each word's sentences from the source that uses it most {where}, and from the "
        f"one that most overuses it (a source being a witness{columns})"
    )
    return (
        f" We repeated the analysis {'; '.join(ways)}. Of the {facts['findings']:,} words called "
        f"changed, {facts['survivors']:,} were so in every repetition, and we mark the others as "
        "fragile."
    )
