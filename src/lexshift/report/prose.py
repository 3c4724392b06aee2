"""A run in words: its title, its findings, and a methods paragraph for a paper."""

import polars as pl

from lexshift.corpus.design.sides import many_groups, span
from lexshift.methods.verdicts import Rules
from lexshift.notes import foremost, some
from lexshift.report.design_prose import design_sentences
from lexshift.report.robustness import robustness_paragraph
from lexshift.schema import Record

_PAPER = "the UWB system for DIACR-Ita"


def title(record: Record) -> str:
    first, *_, last = names = [period["name"] for period in record["periods"]]
    if record["command"] == "timeline":
        return f"Words that changed, {span(names)}"
    if many_groups(record):
        return f"Words that differ among {len(names)} groups, by {record['settings']['by']}"
    return f"Words that {'differ' if record['settings']['by'] else 'changed'}: {first} and {last}"


def findings(table: pl.DataFrame, record: Record) -> str:
    tally = dict(table["verdict"].value_counts().iter_rows())
    changed, stable, unclear = (tally.get(kind, 0) for kind in ("changed", "stable", "unclear"))
    judged, settings = changed + stable + unclear, record["settings"]
    what = "targets" if "target" in table else "words"
    first, others = foremost(record["headlines"])
    opening = " ".join([*first, f"Of the {judged:,} {what} that could be judged, {changed:,}"])
    if settings["method"] == "random":
        return f"{opening} were picked by the toss of a coin. This run is a baseline."
    if settings["method"] not in ("calibrated", "contextual"):
        return (
            f"{opening} are beyond the threshold of {settings['method']}. That method ranks words, "
            "and does not test whether a difference is more than chance."
        )
    moved, change = "changed in use", "change"
    if settings["by"]:
        among = "among the" if many_groups(record) else "between the two"
        moved, change = f"differ {among} groups", "difference"
    return (
        f"{opening} {moved}: beyond chance, and more than words of like frequency. For {stable:,}, "
        f"the evidence rules out a large {change}. The other {unclear:,} differ no more than is "
        "usual, or have too few uses to tell."
    ) + "".join(f" {note}" for note in [*standing_apart(table), *others])


def standing_apart(table: pl.DataFrame) -> list[str]:
    """Among many groups, a sentence on which of them the words set apart."""
    if "apart" not in table or (found := table.filter(verdict="changed")).is_empty():
        return []
    tally = (
        found["apart"].drop_nulls().value_counts().sort("count", "apart", descending=[True, False])
    )
    each = [f"{name} in {count:,}" for name, count in tally.iter_rows()]
    return [f"Of those words, these groups stand apart: {some(each, 6)}."]


def methods(record: Record) -> str:
    settings, periods = record["settings"], record["periods"]
    sizes = [
        f"“{p['name']}” ({p['documents']:,} documents, {p['words']:,} words)"
        if "words" in p
        else f"“{p['name']}” ({p['vectors']:,} vectors)"
        for p in periods
    ]
    compared = (
        f"two sets of {'texts' if 'words' in periods[0] else 'vectors'}, {' and '.join(sizes)},"
    )
    if len(periods) > 2:
        documents, words = (sum(p["documents"] for p in periods), sum(p["words"] for p in periods))
        compared = f"{len(periods)} periods, from {periods[0]['name']} to {periods[-1]['name']} "
        if settings["by"]:
            compared = f"{len(periods)} groups by “{settings['by']}” "
        compared += f"({documents:,} documents, {words:,} words)"
    lemmatised = "lemma" in (record["wording"]["unit"] or "") or record["wording"]["lemmatize"]
    unit = "lemmas" if lemmatised else "word forms"
    opening = (
        f"We compared {compared} with lexshift {record['versions']['lexshift']} (method "
        f"{settings['method']}, seed {settings['seed']}), counting "
        f"{unit}."
    )
    opening = " ".join([opening, *design_sentences(record)])
    if not record["method"]:
        return opening
    describe = {"calibrated": _calibrated, "contextual": _contextual}.get(
        settings["method"], _papers
    )
    return f"{opening} {describe(record)}{robustness_paragraph(record)}"


def _calibrated(record: Record) -> str:
    settings, method = record["settings"], record["method"]
    windows = ", ".join(map(str, sorted(set(method["windows"]))))
    units = f"values of “{settings['block_by']}”" if settings["block_by"] else "documents"
    turn = (
        "Each word was judged across the boundary between periods where its contexts differ most, "
        "with Bonferroni's correction for the number of boundaries. "
    ) * (record["command"] == "timeline")
    if many_groups(record):
        turn = (
            "Each word was judged with the group, or the two, whose contexts differ most set "
            "against the rest, with Bonferroni's correction for the number of such divisions. "
        )
    return (
        f"For each {_part(record)} we trained "
        f"{len(method['windows'])} "
        f"skip-gram models with negative sampling ({method['pooled']['dim']} dimensions; windows "
        f"{windows}; {method['epochs'][0]} epochs) and aligned them by orthogonal Procrustes. "
        f"{turn}"
        "A word's drift is its cosine distance between the sides, as a robust z-score among words "
        "of like frequency. We also represented each use of a word by its context, in a space "
        "trained on all the text, and tested for a difference by a permutation test over "
        f"{units} (three-moment approximation), with the Benjamini-Hochberg correction. "
        f"{_rules(record).paragraph()}"
    )


def _part(record: Record) -> str:
    return "group" if record["settings"]["by"] else "period"


def _rules(record: Record) -> Rules:
    settings = record["settings"]
    tested = "sense_uses" in record["method"]  # Format 1 had no test for senses.
    return Rules(
        settings["false_discoveries"], settings["stable_below"], tested, bool(settings["by"])
    )


def _contextual(record: Record) -> str:
    settings, method = record["settings"], record["method"]
    return (
        f"We embedded about {settings['uses']} uses of each word from each side, where it had so "
        f"many, with the model {method['model']}. A word's drift joins its average pairwise "
        f"distance and its prototype distance, as a z-score among {method['controls']} control "
        "words, adjusted for frequency. We tested for a difference by a permutation test over "
        "documents (three-moment approximation), with the Benjamini-Hochberg correction over the "
        f"targets. {_rules(record).paragraph()}"
    )


def _papers(record: Record) -> str:
    name, method = record["settings"]["method"], record["method"]
    if name == "random":
        return "Each word got a uniform random score."
    called = "different" if record["settings"]["by"] else "changed"
    rule = f"No word was called {called}."
    if method["threshold"] is not None:
        score = "mean rank" if name == "cca-ranking" else "cosine distance"
        rule = f"A word was called {called} if its {score} exceeded {method['threshold']:.3f}."
    if name == "cca-ranking":
        return (
            f"Following {_PAPER}, {len(method['dims'])} pairs of spaces were each aligned "
            f"{record['settings']['runs']} times by canonical correlation analysis on a random "
            f"dictionary, and words were ranked by cosine distance in each alignment. {rule}"
        )
    spaces = "the two spaces"
    if training := method.get("training"):
        spaces = (
            "one skip-gram model of each side ({dim} dimensions, window {window}, {negatives} "
            "negative samples, {epochs} epochs)"
        ).format(**training)
    how = "orthogonal Procrustes" if name == "ort-bin" else "canonical correlation analysis"
    return (
        f"Following {_PAPER}, we aligned {spaces} by {how} on {method['dictionary']:,} shared "
        f"words. {rule}"
    )
