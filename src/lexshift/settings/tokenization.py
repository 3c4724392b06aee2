"""What counts as a word."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict, get_args

from lexshift.settings.fields import Settings, setting

Unit = Literal["token", "lemma", "token+pos", "lemma+pos"]
UNITS = get_args(Unit)


@dataclass(frozen=True)
class Tokenization(Settings):
    """What counts as a word"""

    unit: str | None = setting(
        None, "Default: lemma where the corpus has lemmas, else token.", choices=UNITS
    )
    tokenizer: str = setting(
        "words",
        "words drops punctuation; whitespace takes the text as already tokenised.",
        choices=("words", "whitespace"),
    )
    keep_case: bool = setting(False, "Tell capitals from small letters.")
    keep_hashtags: bool = setting(False, "Read #hashtags and @mentions as words.")
    phrases: str | os.PathLike | Sequence[str] | None = setting(
        None, "File of phrases, one a line, that each count as one word."
    )
    normalize: str | os.PathLike | Mapping[str, str] | None = setting(
        None, "File with a spelling, and the form to read it as, on each line."
    )
    keep_spelling: bool = setting(False, "Do not read the periods' other spellings as one word.")
    lemmatize: str | None = setting(None, "Lemmatise in this language, such as en or de.")


class TokenizationKeywords(TypedDict, total=False):
    unit: Unit | None
    tokenizer: Literal["words", "whitespace"]
    keep_case: bool
    keep_hashtags: bool
    keep_spelling: bool
    phrases: str | os.PathLike | Sequence[str] | None
    normalize: str | os.PathLike | Mapping[str, str] | None
    lemmatize: str | None
