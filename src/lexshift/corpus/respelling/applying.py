"""What was learnt -> the list that a study reads its words by, and what it tells its reader."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from lexshift.corpus.respelling.learning import Respelling
from lexshift.corpus.respelling.punctuation import earlier_and_later
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.notes import some
from lexshift.schema import RESPELLINGS, RespellingFacts
from lexshift.settings import Tokenization
from lexshift.text.normalizing import as_listed
from lexshift.text.tokenizing import typed_words

_NEIGHBOUR = 10  # uses of a variant; a rarer word is never shown as a neighbour
_RULES, _EXAMPLES = 20, 4  # in run.json, and in a note


def as_written(settings: Tokenization) -> Tokenization:
    """The words that spellings are learnt on: those that `--normalize` would be applied to."""
    unit = "token" if settings.lemmatize else settings.unit and settings.unit.removesuffix("+pos")
    return replace(settings, unit=unit, normalize=None, phrases=None, lemmatize=None)


def two_sides(
    texts: Sequence[Subcorpus], names: Sequence[str]
) -> tuple[list[Subcorpus], list[str]]:
    """The first periods and the rest, with about as many words in each, and their names."""
    parts = earlier_and_later(texts)
    sides = [texts[p][0] if len(texts[p]) == 1 else Subcorpus.joined(texts[p]) for p in parts]
    return sides, [" to ".join(dict.fromkeys([names[p][0], names[p][-1]])) for p in parts]


def added_spellings(learnt: Respelling, given: Tokenization) -> dict[str, str]:
    """The pairs to add to the user's own list. `given` is resolved.

    A list that has most of them is a run's own, corrected by hand, and what it lacks was struck.
    """
    own = given.normalize if isinstance(given.normalize, Mapping) else {}
    variants, standards = (learnt.variants[c].to_list() for c in ("word", "standard_word"))
    if given.keep_spelling or 2 * len(own.keys() & set(variants)) >= len(variants):
        return {}
    read = zip(as_listed(variants, given), as_listed(standards, given), strict=True)
    return {
        variant: own.get(standard, standard)
        for variant, standard, typed in zip(variants, standards, read, strict=True)
        if typed == (variant, standard) and variant not in own and own.get(standard) != variant
    }


def facts(
    learnt: Respelling, added: Mapping[str, str], names: Sequence[str], settings: Tokenization
) -> RespellingFacts:
    """`names` are the two sides', and `settings` those that the study's words were made with."""
    replaced = learnt.variants.filter("prevails", pl.col("here") >= _NEIGHBOUR)
    tinged = learnt.collisions.filter("seldom")["word"]
    misleading = learnt.collisions.filter("misleading")

    def as_words(forms: pl.Series) -> list[str]:
        words = " ".join(typed_words(forms.to_list(), settings)).split()  # A form may be two.
        return [] if settings.keep_spelling else sorted(set(words))

    return {
        "found": len(learnt.variants),
        "applied": len(added),
        "rules": [
            {
                "written": rule["new"],
                "for": rule["old"],
                "in": names[rule["side"]],
                "words": rule["words"],
                "such as": f"{rule['word']} for {rule['standard_word']}",
            }
            for rule in learnt.rules[:_RULES]
        ],
        "commonest": [
            {"written": variant, "read as": added[variant], "in": names[side], "uses": uses}
            for variant, _, side, uses, _ in learnt.variants.head(_RULES).rows()
            if variant in added
        ],
        "replaced": [
            [standard, variant] if side else [variant, standard]
            for variant, standard, side in replaced.select("word", "standard_word", "side").rows()
        ],
        "caveats": {} if settings.keep_spelling else _caveats(learnt, names, settings),
        "tinged": as_words(tinged),
        "misleading": as_words(pl.concat([misleading["word"], misleading["standard_word"]])),
        "repunctuated": typed_words(learnt.repunctuated, settings),
    }


def _caveats(learnt: Respelling, names: Sequence[str], settings: Tokenization) -> dict[str, str]:
    """For each word that collides with another, a sentence that says so."""
    listed = settings.normalize if isinstance(settings.normalize, Mapping) else {}
    found: dict[str, str] = {}
    for variant, standard, side, both, *_ in learnt.collisions.filter(seldom=False).rows():
        if listed.get(variant, variant) != listed.get(standard, standard):
            how = "often" if both else "at times"
            said = (
                f"“{standard}” is {how} written “{variant}” ({names[side]}), so the two cannot be "
                "told apart."
            )
            for word in [variant, standard] if both and " " not in standard else [variant]:
                found.setdefault(word, said)
    return dict(zip(typed_words(list(found), settings), found.values(), strict=True))


def notes(added: Mapping[str, str], caveats: Mapping[str, str]) -> list[str]:
    said = []
    if added:
        examples = [f"{old} as {new}" for old, new in list(added.items())[:_EXAMPLES]]
        said.append(
            f"The texts differ in spelling or scanning, so {len(added):,} forms are read as "
            f"others, such as {', '.join(examples)}. A saved run lists them in {RESPELLINGS}, "
            "which --normalize takes back with your corrections. --keep-spelling leaves them apart."
        )
    if caveats:
        said.append(
            "Spelling or scanning confuses these words with others, so none is called changed, new "
            f"or gone: {some(list(caveats))}."
        )
    return said
