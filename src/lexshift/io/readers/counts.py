"""Lists of words and their counts, which look like text and are none. They are refused."""

import itertools
import re

from lexshift.errors import NotText
from lexshift.io.files import File
from lexshift.io.reader import Passages, Reader

_LEIPZIG = re.compile(
    r"(?:_\d+[KM]-|^|/)(?:co_[ns]|inv_(?:so|w)|sources|words\w*|meta|sim_w_co|sentences_tagged)\.txt"
)
_GOOGLE = re.compile(r"(?:\S+ ){0,4}\S+\t\d{4}(?:,\d+,\d+(?:\t.*)?|(?:\t\d+){2,3})")  # year, counts
_NUMBERS = re.compile(r"[-\d.,eE+]*\d")
# Counts after an n-gram of up to five words, as Google's are. A rank may come first.
_COUNTED = re.compile(
    r"(?:\d+\t)?((?:\S+ ){0,4}\S+?)(?:\t[\d.,]+)+|(?:\d+\W)?(\S+?)(?:[ ,;][\d.]+)+"
)
_WORD = re.compile(r"[^\s\u0e00-\uffff]{1,30}")  # not a line of a script without spaces
_FEWEST_COUNTS, _FEWEST_WORDS = 5, 30  # lines; fewer may be a poem or an address
_DISTINCT = 0.95  # Running text repeats a third of its words within a hundred.


class Counts(Reader):
    name = "counts"
    has_companions = False

    def recognises(self, file: File) -> bool:
        lines = file.lines
        googles = bool(lines) and all(map(_GOOGLE.fullmatch, lines))
        return googles or _is_side_table(file) or _is_counted(lines[1:])

    def resembles(self, file: File) -> bool:
        words = file.lines
        return len(words) >= _FEWEST_WORDS and all(map(_WORD.fullmatch, words)) and _is_list(words)

    def read(self, file: File) -> Passages:
        if _is_side_table(file):
            raise NotText(f"{file.label} is a side table. The text is in the file -sentences.txt.")
        raise NotText(
            f"{file.label} is a list of words, n-grams or counts, not running text. Meaning shows "
            "in whole sentences, so give the texts themselves. If these are texts, give --format."
        )


def _is_side_table(file: File) -> bool:
    return bool(_LEIPZIG.search(file.name) and re.match(r"\d+\t|\Z", file.head))


def _is_counted(lines: list[str]) -> bool:
    rows = list(itertools.takewhile(bool, (_COUNTED.fullmatch(line[:2000]) for line in lines)))
    if len(lines) < _FEWEST_COUNTS or len(rows) < len(lines):
        return False
    grams = [row[1] or row[2] for row in rows if row]
    counts = {line[len(gram) :] for gram, line in zip(grams, lines, strict=True)}
    if any(" " in gram for gram in grams):
        # Short texts beside a year or a label have one number, and end as sentences do.
        several = all(re.search(r"\d[\t,]\d", count) for count in counts)
        return several or (
            len({g.count(" ") for g in grams}) == 1
            and 2 * len(counts) > len(lines)
            and not all(re.fullmatch(r"\t[12]\d{3}", c) for c in counts)
        )
    return all(map(_NUMBERS.fullmatch, grams)) or _is_list(grams)


def _is_list(words: list[str]) -> bool:
    """Whether each word stands once, or in one run of lines."""
    return len(set(words)) >= _DISTINCT * len(list(itertools.groupby(words)))
