"""The words of a run's table that a reader is shown first."""

import polars as pl

from lexshift.corpus.design.sides import many_groups
from lexshift.schema import Record
from lexshift.senses.thresholds import OWN_EVIDENCE

_LEADING, _LISTED = 100, 10  # words with a full page, and in a short list: what one sitting reads
_TARGETS = 200  # more than a study reads one by one; the rest get a sketch, at a tenth of the cost
STRIKING = 5  # times as frequent; a change of topic alone often doubles a word


def lists(table: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """New and lost senses; new and gone words, commonest first; and those that rose or fell most.

    `when` is a sense's phrase and shares, the period in which a timeline's word came or went, or
    the one group that has it.
    """
    uses, found = pl.col("count_old") + pl.col("count_new"), {}
    first, last = (
        pl.col(name) if name in table else pl.lit(None, pl.String)
        for name in ("first_period", "last_period")
    )
    came = (pl.col("verdict") == "new") | first.is_not_null()
    went = (pl.col("verdict") == "gone") | last.is_not_null()
    life = pl.when(first == last).then(first).otherwise(pl.format("{} to {}", first, last))
    for kind, which, when in (
        ("new", came & ~went, pl.col("apart") if "apart" in table else first),
        ("gone", went & ~came, last),
        ("passing", came & went, life),
    ):
        found[kind] = table.filter(which).with_columns(when=when).sort(-uses, maintain_order=True)
    if "frequency_ratio" in table and "apart" not in table:
        others = table.drop_nulls("score").join(pl.concat(found.values()), on="word", how="anti")
        for kind, way in (("rose", 1.0), ("fell", -1.0)):
            fold = pl.col("frequency_ratio") ** way
            found[kind] = (
                others.filter(fold >= STRIKING).sort(-fold, "word").with_columns(when=None)
            )
    found = _sense_lists(table) | found
    for kind in ("robust", "fragile") if "robust" in table else ():
        found[kind] = table.filter(robust=kind == "robust").with_columns(when=None)
    return {kind: rows for kind, rows in found.items() if len(rows)}


def _sense_lists(table: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """The changed words' new and lost senses, those that stand out most first, and names last."""
    if "sense" not in table:
        return {}
    old, new = (
        (100 * pl.col(f"sense_share_{side}")).round().cast(pl.Int32) for side in ("old", "new")
    )
    when = pl.format("“{}”, {}% to {}%", "sense_phrase", old, new)
    if "sense_change_point" in table:
        when = pl.format("{} in {}", when, "sense_change_point")
    if "sense_apart" in table:
        when = pl.format("“{}”, {}% in {}, {}% elsewhere", "sense_phrase", new, "sense_apart", old)
    rows = table.filter(pl.col("sense_own_z") > OWN_EVIDENCE, verdict="changed")
    # `sense_z` alone would favour rare words, and `score` alone the changes of topic.
    merit = pl.col("score") * pl.col("sense_z").clip(0).sqrt()
    rows = rows.with_columns(when=when).sort(pl.col("likely_name").fill_null(False), -merit, "word")
    return {trend: rows.filter(sense=trend) for trend in ("gained", "lost")}


def leading(table: pl.DataFrame) -> pl.DataFrame:
    """The words that a run explains in full: the first targets, or the top of each list."""
    if "target" in table:
        return table.head(_TARGETS)
    tops = (rows.head(_LISTED).drop("when") for rows in lists(table).values())
    rows = pl.concat([table.drop_nulls("score").head(_LEADING), *tops])
    return rows.unique("word", keep="first", maintain_order=True)


def titled_lists(table: pl.DataFrame, record: Record) -> list[tuple[str, int, list[tuple]]]:
    """Each list's title, its length, and its first words with their `when`."""
    old, new = (record["periods"][end]["name"] for end in (0, -1))
    titles = {
        "gained": ("New senses", f"Senses mostly in {new}"),
        "lost": ("Lost senses", f"Senses mostly in {old}"),
        "new": ("New words", f"Only in {new}"),
        "gone": ("Words that fell out of use", f"Only in {old}"),
        "passing": ("Words that came and went", "In some groups only"),
        "rose": ("Far more frequent", f"Far more frequent in {new}"),
        "fell": ("Far less frequent", f"Far more frequent in {old}"),
        "robust": ("Changes that survive every check", "Differences that survive every check"),
        "fragile": ("Fragile changes", "Fragile differences"),
    }
    if many_groups(record):
        titles["gained"] = "", "Senses mostly in one group"
        titles["lost"] = "", "Senses that one group all but lacks"
        titles["new"] = "", "Only in one group"
    grouped = bool(record["settings"]["by"])
    return [
        (titles[kind][grouped], len(rows), rows.select("word", "when").head(_LISTED).rows())
        for kind, rows in lists(table).items()
    ]
