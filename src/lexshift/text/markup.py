"""What stands in a text and is not its author's: tags, entities, licences and broken lines.

This runs before a text is cut into pieces, so quotations are clean too. Addresses, mentions and
hashtags stay in quotations, and `tokenizing` makes no words of them.
"""

import html
import re
from collections.abc import Callable
from html.entities import html5

import polars as pl

from lexshift.io.line_breaks import HANGING
from lexshift.io.passages import ILLEGIBLE

_BLOCKS = (
    "p|div|h[1-6]|li|ul|ol|dl|dt|dd|table|tr|td|th|thead|tbody|caption|blockquote|pre|hr|section"
    "|article|header|footer|aside|nav|main|figure|figcaption|title|html|head|body|center"
)
_INLINE = (
    "a|b|i|u|s|q|em|strong|span|font|small|big|sub|sup|mark|abbr|cite|code|tt|strike|ins|del|wbr"
)
_ATTRIBUTES = r"""(?:\s+[\w:.-]+(?:\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+))?)*\s*/?"""
_VALUE = r"""\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+)"""
# `a <b and c> d` is no tag: a tag's first attribute, if it has any, has a value.
_TAG_END = rf"(?:{_VALUE}{_ATTRIBUTES}|\s*/?)>"
_TAGS = {
    r"(?is)<!--.*?-->|<script\b.*?</script>|<style\b.*?</style>|<!doctype[^>]*>|<\?xml[^>]*>": " ",
    r"<!\[CDATA\[|\]\]>": "",
    rf"(?i)</?(?:{_BLOCKS}){_TAG_END}": "\n\n",
    rf"(?i)</?br{_TAG_END}\n?": "\n",
    rf"(?i)</?(?:{_INLINE}){_TAG_END}": "",
    rf"<[A-Za-z][\w:.-]*(?:{_VALUE}{_ATTRIBUTES}|\s*/)>": " ",
}
# Editors put what they supply in angle brackets. So a bare <name> is a tag only beside an end tag.
_END_TAG, _ANY_TAG = r"</[A-Za-z][\w:.-]*>", r"</?[A-Za-z][\w:.-]*>"
_BULLETIN_CODE = r"(?i)\[/?(?:b|i|u|quote|url|img|color|size|font|spoiler)(?:=[^\]\n]*)?\]"
_ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});"
_ESCAPINGS = 3  # Reddit's dumps have &amp;#x200B;, and each export may add a layer.
_RETWEET = r"RT @[A-Za-z0-9_]+:?"
_WITHDRAWN = r"(?i)\A\s*\[\s*(?:deleted|removed)(?: by \w+)?\s*\]\s*\z"
_BROKEN_WORD = {
    r"([\p{L}\p{M}])(?:\u00ad\s+|¬\s+)(\p{L})": "$1$2",
    r"([\p{L}\p{M}])[⸗‐][ \t]*\n\s*(\p{Ll})": "$1$2",
}
_HANGING_HYPHEN = rf"-\n[ \t]*({'|'.join(HANGING)}) "
# Between words it is a space. The Deutsches Textarchiv adds the page's number, as [4/0012].
_NEW_PAGE = {r"(\w)\f(\w)": "$1 $2", r"\s*\f(?:\[[^\]\n]*\d{4}\])?\s*": "\n"}
# EEBO-TCP's signs for a line-end hyphen, an illegible letter and a gap.
_EARLY_PRINT = {
    "∣": "",
    r"(\p{L})•+|•+(\p{Ll}+\b)": f"${{1}}{ILLEGIBLE}$2",
    r"〈(?:[◊…]+| in non-Latin alphabet |\d+ \w+ (?:missing|duplicate))〉": " ",
}
_AOZORA = r"《[\p{Hiragana}\p{Katakana}ー]+》|［＃[^］]*］|｜"  # readings, and the typist's notes
_AOZORA_SIGN = r"\p{Han}《\p{Hiragana}+》|［＃"

_GUTENBERG = re.compile(
    r"(?im)^[ \t]*(?:\*{3} ?(?:(START)|END) OF (?:THE |THIS )?PROJECT GUTENBERG"
    r"(?:[^*]{0,300}\*{3}|.*)"
    r"|(\*END\*? ?THE SMALL PRINT.*)|End of (?:the |this )?Project Gutenberg.*)"
)
# Every kind of markup has one of these. One search for all spares most short texts a dozen more.
_SIGNS = ["project gutenberg", "RT @", "-\n", *"&<[\f∣〈《［\u00ad¬⸗‐"]
_LONGEST_HEADER = 30_000  # characters; the "small print" of the 1990s takes half as many
_CREDIT = re.compile(r"\A\s*(?:Produced by|E-?text prepared by) (?:.+\n){1,6}\s*\n")


def without_markup(texts: pl.Series) -> pl.Series:
    """Texts with `\\n` for line ends -> their authors' words. A clean text stays as it is."""
    rows = texts.str.contains_any(_SIGNS, ascii_case_insensitive=True).arg_true()
    return texts.clone().scatter(rows, _cleaned(texts.gather(rows))) if len(rows) else texts


def _cleaned(texts: pl.Series) -> pl.Series:
    texts = _where(texts, "(?i-u)project gutenberg", _books_alone)
    for _ in range(_ESCAPINGS):
        texts = _where(texts, _ENTITY, _unescaped)
    texts = _where(texts, "<[A-Za-z/!?]", lambda some: _replaced(some, _TAGS))
    texts = _where(texts, _END_TAG, lambda some: some.str.replace_all(_ANY_TAG, " "))
    texts = _where(texts, r"\[/[A-Za-z]+\]", lambda some: some.str.replace_all(_BULLETIN_CODE, ""))
    texts = _where(texts, "RT @", lambda some: some.str.replace_all(rf"(?-u:\b){_RETWEET}", ""))
    texts = _where(texts, r"\f", lambda some: _replaced(some, _NEW_PAGE))
    texts = _where(texts, "∣|〈◊〉", lambda some: _replaced(some, _EARLY_PRINT))
    texts = _where(texts, _AOZORA_SIGN, lambda some: some.str.replace_all(_AOZORA, ""))
    texts = _where(texts, _HANGING_HYPHEN, lambda s: s.str.replace_all(_HANGING_HYPHEN, "- $1 "))
    texts = _where(texts, r"[\u00ad¬⸗‐]\s", lambda some: _replaced(some, _BROKEN_WORD))
    return _where(texts, _WITHDRAWN, lambda some: some.str.head(0))


def _where(texts: pl.Series, sign: str, change: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Change only the texts that show a sign, which is quick to look for."""
    rows = texts.str.contains(sign).arg_true()
    return texts.clone().scatter(rows, change(texts.gather(rows))) if len(rows) else texts


def _replaced(texts: pl.Series, replacements: dict[str, str]) -> pl.Series:
    for pattern, replacement in replacements.items():
        texts = texts.str.replace_all(pattern, replacement)
    return texts


def _unescaped(texts: pl.Series) -> pl.Series:
    found = texts.str.extract_all(_ENTITY).explode(empty_as_null=False).unique()
    known = [entity for entity in found if entity[1] == "#" or entity[1:] in html5]
    meanings = [html.unescape(entity).replace("\u00a0", " ") for entity in known]
    return texts.str.replace_many(known, meanings) if known else texts


def _books_alone(texts: pl.Series) -> pl.Series:
    return pl.Series([_between_the_marks(text) for text in texts], dtype=pl.String)


def _between_the_marks(text: str) -> str:
    """What stands between Project Gutenberg's START and END lines, for each book in a text."""
    books, start, inside = [], 0, True  # A chunk of a long file may begin inside a book.
    for mark in _GUTENBERG.finditer(text):
        opens = bool(mark[1] or mark[2])
        if inside and not (opens and mark.start() - start < _LONGEST_HEADER):
            books.append(text[start : mark.start()])
        start, inside = mark.end(), opens
    if not start:
        return text
    text = "\n\n".join(_CREDIT.sub("", book) for book in [*books, text[start:] * inside])
    return re.sub(r"\[Illustration(?::[^\[\]]{0,1000})?\]", "", text)
