"""The names of months in 200 languages, from dateparser's tables, which follow Unicode's CLDR."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

_MONTHS = (
    "january february march april may june july august september october november december"
).split()
_DAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_NO_MONTH = 0  # the meaning of a weekday, or of a word such as `de`
_WORD = re.compile(r"[^\W\d_]+")
# Most dates are in English, and need not wait for the tables.
_ENGLISH = {
    **dict.fromkeys("st nd rd th of the at on am pm utc gmt z t".split(), _NO_MONTH),
    **{form: _NO_MONTH for name in _DAYS for form in (name, name[:3])},
    **{form: n for n, name in enumerate(_MONTHS, 1) for form in (name, name[:3])},
    "sept": 9,
}


def words_of(text: str) -> tuple[str, ...]:
    """In small letters and without accents, which people often leave out."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    if not letters.isascii():
        letters = "".join(c for c in letters if not unicodedata.category(c).startswith("M"))
    return tuple(_WORD.findall(letters))


class Months:
    """Reads the months of one column, whose other words tell Polish `listopad` from Croatian."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._texts = texts
        self._known_words: Counter[str] | None = None  # how many of the column's, by language
        self._found: dict[tuple[str, ...], int] = {}

    def named_in(self, text: str) -> int:
        """The one month that a text names, from 1 to 12, or else 0."""
        if (words := words_of(text)) not in self._found:
            english = all(word in _ENGLISH for word in words)
            meanings = _ENGLISH if english else self._meanings(words)
            months = {meanings[word] for word in words if meanings.get(word)}
            self._found[words] = months.pop() if len(months) == 1 else 0
        return self._found[words]

    def _meanings(self, words: tuple[str, ...]) -> dict[str, int]:
        """What the words mean in the language that knows most of them."""
        if self._known_words is None:
            self._known_words = _by_language({w for text in self._texts for w in words_of(text)})
        known, column = _by_language(words), self._known_words
        best = max(known, key=lambda language: (known[language], column[language]), default="")
        senses = {word: _tables().get(word, {}).get(best, set()) for word in words}
        # `mar` is March and Tuesday in Spanish. It is the month unless another word is.
        sure = {word: max(its) for word, its in senses.items() if len(its) == 1 and max(its)}
        found = sure or {word: max(its) for word, its in senses.items() if its}
        # In some language, a short word such as `ian` or `set` is a month. Among unknown words,
        # as in an imprint, it is likelier to be something else.
        alone = known[best] == len(words)
        return {word: n for word, n in found.items() if alone or len(word) > 3 or word in _ENGLISH}


def _by_language(words: Iterable[str]) -> Counter[str]:
    return Counter(language for word in words for language in _tables().get(word, ()))


@cache
def _tables() -> dict[str, dict[str, set[int]]]:
    """Word -> language -> the months that it may mean. The commonest languages come first."""
    from dateparser.languages.loader import default_loader

    tables: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    meanings = dict.fromkeys([*_DAYS, "skip"], _NO_MONTH) | {m: n for n, m in enumerate(_MONTHS, 1)}
    for language in default_loader.get_locales():
        for key, month in meanings.items():
            for name in language.info.get(key, ()):
                if len(words := words_of(name)) == 1 and not re.search(r"\d", name):
                    tables[words[0]][language.shortname].add(month)
    return dict(tables)
