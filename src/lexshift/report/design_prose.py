"""The sentences of a methods paragraph that say which text and which words were studied."""

from collections.abc import Iterator

from lexshift.schema import Record
from lexshift.settings.methods import COUNTING_ONCE


def design_sentences(record: Record) -> Iterator[str]:
    """Each choice that bears on the table, other than the method's own."""
    settings, wording = record["settings"], record["wording"]
    if where := settings["where"]:
        conditions = [where] if isinstance(where, str) else where
        yield f"We kept the documents with {' and '.join(conditions)}."
    yield from _allowances(record)
    if wording["keep_case"]:
        yield "Capitals were told from small letters."
    if wording["lemmatize"]:
        yield f"The lemmas are simplemma's, for the language “{wording['lemmatize']}”."
    if phrases := wording["phrases"]:
        yield f"Phrases from a list of {len(phrases):,} each counted as one word."
    if settings["normalize"]:
        yield "Spellings were normalised by a list of our own."
    if "respelling" in record and (count := record["respelling"]["applied"]):
        yield (
            f"{count:,} variant spellings and misreadings, learnt from the corpus, were read as "
            "their standard forms."
        )
    if "respelling" in record and (caveats := record["respelling"]["caveats"]):
        yield f"We gave no verdict on forms that spelling confuses with others ({len(caveats):,})."
    if "words" not in record["periods"][0]:
        return
    if "targets" in record["fingerprints"] or record["lists"].get("targets"):
        yield f"The targets were a list. A word's vector needed {settings['min_count']} uses."
        return
    least, hidden = max(settings["min_uses"], settings["min_count"]), settings["hide_names"]
    enough = f"{2 * least} uses" if len(record["periods"]) > 2 else f"{least} uses a side"
    others = "numbers, single letters and likely names" if hidden else "numbers and single letters"
    yield f"We listed the words with at least {enough}, in several documents, other than {others}."


def _allowances(record: Record) -> Iterator[str]:
    """What was done about documents that are not independent, or not alike."""
    method = record["settings"].get("method")
    if "reuse" in record:
        each = zip(record["reuse"], record["periods"], strict=True)
        copied = sum(reuse["share"] * period["words"] for reuse, period in each)
        share = copied / sum(period["words"] for period in record["periods"])
        where = "" if method in COUNTING_ONCE else " of the lists of new and gone words"
        yield (
            f"Sentences that repeat another on their side, exactly or nearly ({share:.1%} of the "
            f"words), were left out{where}."
        )
    elif method == "calibrated":  # Format 1 found only exact copies.
        yield "Repeated sentences were counted once."
    if "witnesses" in record and (witnesses := record["witnesses"])["how"] != "documents":
        rows = "Each run of rows that share their vocabulary"
        unit = f"Each value of “{witnesses['column']}”" if witnesses["column"] else rows
        yield f"{unit} counted as one document in the tests ({witnesses['count']:,} in all)."
    by = record["strata"]["by"] if "strata" in record else [record["settings"]["balance"]]
    if strata := " and ".join(f"“{name}”" for name in by if name):
        yield f"We dropped sentences evenly until each {strata} had the same share throughout."
