"""Which pairs are spellings of one word, and which are two words that a rule makes collide.

The pairs have their rule's `rate`, `reach` and `pure`, or nulls, and their forms' `word`,
`standard_word` and `name`.
"""

import polars as pl

from lexshift.corpus.respelling.pairs import ATTESTED, GONE, LISTED, SPACING, TELLS
from lexshift.corpus.respelling.rules import NOISY, RULE

_SAME_FIT, _CLOSE_FIT, _POOR_FIT = 0.9, 0.75, 0.4  # Forms of one verb seldom pass the second.
STRONG_RULE = 0.2  # a reach at which a word's own count shows what it lost
HABIT = 0.8  # a rate at which a rule is how its side spells those words, and no slip
_TAINTED = 0.1  # the share of a word's uses that may be other words', and not sway its verdict
_TINGED = 0.015  # the same, and not pass for a small sense
_VARIATION = 0.4  # by which a word's count differs between two sides with no rule at work
_SURE_RULE = 0.005  # a reach that no chance pairs of words give
_SWAMPED = 50  # A word with so many times the uses that it gained has the contexts that it had.
_FEWEST_LOST = 5  # uses, for a collision to matter

_here, _away, _scale = pl.col("here"), pl.col("away"), pl.col("scale")
_standard_here, _standard_away = pl.col("standard_here"), pl.col("standard_away")
_word, _standard = pl.col("word"), pl.col("standard_word")
_fit, _rate, _reach = pl.col("fit"), pl.col("rate"), pl.col("reach")
_length = _word.str.len_chars()
# A scanner's rule strikes any word, however seldom. A speller's takes most uses of a few words.
_blind = (_reach >= _rate / 4) | (_rate < 0.02)


def follows_rule() -> pl.Expr:
    # Under a pure rule, only a common variant's company can speak against it.
    unrefuted = (_here < LISTED) | ~ATTESTED | (_fit > 0.2)
    rare = pl.col("confined") & unrefuted & (_blind | (_length >= 4))
    replaced = (_reach >= STRONG_RULE) & ((GONE & pl.col("confined")) | (_away == 0))
    replaced |= (_rate > HABIT) & (_away == 0) & (_length >= 6) & (_fit > 0).fill_null(GONE)
    # Both sides may use both forms, as they do "organise" and "organize", in different shares.
    # Under a scanner's faint rules, such a pair is rather two forms of a verb.
    mixed = (_rate > 0.1) & (pl.min_horizontal(_here, _standard_here + _standard_away) >= LISTED)
    mixed &= (_fit > _CLOSE_FIT) & (pl.col("fit_away") > _CLOSE_FIT)
    believed = TELLS | (pl.col("pure") & (rare | replaced)) | mixed
    believed &= _blind | (_length >= 3)
    # However short, a common word that is all but confined to this side, where its standard is not.
    taken_over = (_here >= 20 * _away * _scale) & (_here >= LISTED) & (_here >= 4 * _standard_here)
    believed |= (_rate > HABIT) & pl.col("confined") & taken_over
    return (_rate.is_not_null() & believed).fill_null(False) & ~_is_word_of_its_own()


def _is_word_of_its_own() -> pl.Expr:
    """The variant is also in use on the other side, in other company: "fame" beside "same"."""
    return ((_away >= 3) & (pl.col("fit_away") < _POOR_FIT)).fill_null(False)


def _stands_alone() -> pl.Expr:
    """A pair that needs no rule, as "connexion" and "connection".

    Words that differ only by a space, an accent or a doubled letter are seldom two words. Any
    other variant must have taken the standard form's place almost wholly.
    """

    def bare(word: pl.Expr) -> pl.Expr:
        return word.str.normalize("NFD").str.replace_all(r"[\p{M} '-]", "")

    old, new = pl.col("old"), pl.col("new")
    edit, both = old + new, _word + "|" + _standard
    doubled = (edit.str.len_chars() == 1) & both.str.contains(edit + edit, literal=True)
    slight = (bare(_word) == bare(_standard)) & ~both.str.contains(r"\b\w | \w\b")
    slight |= doubled & (_length >= 6) & ~pl.col("name")
    replaced = (_here >= _standard_here) & (_here * _standard_away >= 50 * _away * _standard_here)
    replaced &= (_standard_away * _scale >= 1.5 * _standard_here) & (_standard_away >= LISTED)
    replaced &= (_length >= 4) & ~pl.col("name")
    # Letters that are added or dropped mostly make another word, such as "humankind" or "skills".
    wholly = (_here >= 4 * _standard_here) & (_standard_away >= 10 * _away)
    wholly &= pl.min_horizontal(_here, _standard_away) >= 2 * LISTED
    vanished = _here >= 50 * (_away + 1) * pl.max_horizontal(_scale, 1)
    exchanged = (old != "") & (new != "") & vanished & (_length >= 6) & (_fit > _SAME_FIT)
    replaced &= (old.str.len_chars() == new.str.len_chars()) | wholly | exchanged
    sure = (_fit > _CLOSE_FIT) | (slight & (vanished | (GONE & (_away == 0))))
    sure &= TELLS & (_here >= LISTED) & (pl.col("witnesses") >= 5)
    sure &= (slight & vanished) | ~_is_word_of_its_own()  # A few strays have no sure company.
    return (sure & (slight | replaced)).fill_null(False)


def variants_among(pairs: pl.DataFrame) -> pl.DataFrame:
    """For each variant its likeliest standard, which is itself no variant. The commonest first."""
    pairs = pairs.filter(follows_rule() | _stands_alone())
    # "cannot" is rather a word than a slip for "can not", so it is the run that gives way.
    turned = ((pl.col("old") == " ") & (_here >= _standard_here)).fill_null(False)
    pairs = pl.concat([pairs.filter(~turned), _turned(pairs.filter(turned))])
    # Where each form stands in for the other, a rule decides, or else the later form is standard.
    merit = 2 * (_rate.is_not_null() & pl.col("mirrored").is_null()) - pl.col("side")
    rivals = pairs.select(variant="standard", standard="variant", rival=merit)
    pairs = pairs.join(rivals, on=["variant", "standard"], how="left")
    pairs = pairs.filter((merit > pl.col("rival")).fill_null(True))
    likely = (_standard_away * _rate.fill_null(0.01)).log() + 3 * _fit.clip(-1, 1).fill_null(0.5)
    pairs = pairs.sort(likely, _standard, descending=True).unique("variant", keep="first")
    # A chain, such as lahour to labour to labor, is followed one step.
    onward = pairs.select(standard="variant", further="standard", further_word=_standard)
    pairs = pairs.join(onward, on="standard", how="left").with_columns(
        standard=pl.coalesce("further", "standard"),
        standard_word=pl.coalesce("further_word", _standard),
    )
    pairs = pairs.filter(~pl.col("standard").is_in(pl.col("variant").implode()))
    # A run is joined after its words have been respelled, and one piece becomes at most one run.
    pairs = pairs.filter(~_word.str.contains(" ") | ~_standard.str.contains(" "))
    return pairs.sort(_here, _word, descending=[True, False])


def _turned(pairs: pl.DataFrame) -> pl.DataFrame:
    swaps = {"variant": "standard", "word": "standard_word", "old": "new"}
    swaps |= {"here": "standard_away", "away": "standard_here"}
    turned = pairs.rename(swaps | {b: a for a, b in swaps.items()})
    return turned.with_columns(side=1 - pl.col("side"), scale=1 / _scale).select(pairs.columns)


def on_the_rules_side(pairs: pl.DataFrame, ruled: pl.DataFrame) -> pl.DataFrame:
    """The pairs that lean away from a faint rule's side. It gave their variants uses even so."""
    faint = ruled.filter(_reach < STRONG_RULE).group_by(RULE).agg(pl.max("rate", "reach"))
    swaps = {"here": "away", "standard_here": "standard_away"}
    turned = pairs.rename(swaps | {b: a for a, b in swaps.items()})
    turned = turned.with_columns(side=1 - pl.col("side"), scale=1 / _scale).join(faint, on=RULE)
    return turned.join(ruled.drop_nulls("rate"), on=["variant", "standard"], how="anti")


def collisions_among(pairs: pl.DataFrame, variants: pl.DataFrame) -> pl.DataFrame:
    """Words that stay apart, although a rule writes one as the other, if only `seldom`."""
    merged = pl.col("variant", "standard").is_in(variants["variant"].implode())
    pairs = pairs.join(variants, on=["variant", "standard"], how="anti")
    pairs = pairs.with_columns(merged.name.suffix("_merged"))
    expected = _standard_away * _scale
    run = (SPACING & _word.str.contains(" ")).fill_null(False)
    pairs = pairs.filter(_rate.is_not_null(), ~pl.col("standard_merged"), ~run)
    # A strong rule may spare a word, as long s does the end of "is". Its count then shows that.
    strong, lost = _reach >= STRONG_RULE, _rate * expected
    both = strong & (lost >= _FEWEST_LOST) & (expected - _standard_here >= 0.6 * lost)
    # A variant that is read as one word may also stand for another, which then seems to be gone.
    pairs = pairs.filter((~strong & _blind & ~pl.col("variant_merged")) | both)
    pairs = pairs.with_columns(both=both, leak=lost)
    # A faint rule is believed unless the word has clearly not gained the uses that it would give.
    # A scanner's is believed even then, since a name or a topic's word may fall for its own sake.
    leaks, excess = pl.sum("leak").over("variant", "side"), _here - _away * _scale
    gained = excess + _VARIATION * _here >= pl.min_horizontal(leaks, _here) / 2
    noisy = pl.struct(RULE).n_unique().over("side") >= NOISY
    gained |= (noisy | (_reach >= _rate / 4) & (_reach >= _SURE_RULE)) & (leaks <= 2 * _here)
    tainted = (leaks >= _TINGED * _here) & (leaks >= 2) & (_here >= LISTED / 2) & gained
    main = pl.col("leak") == pl.max("leak").over("variant", "side")
    pairs = pairs.with_columns(
        seldom=~pl.col("both") & (leaks < _TAINTED * _here),
        misleading=pl.col("both") & (_SWAMPED * lost >= _here),
    )
    found = pairs.filter(pl.col("both") | (tainted & main))
    found = found.sort("leak", _word, _standard, descending=True)
    return found.select("word", "standard_word", "side", "both", "seldom", "misleading")
