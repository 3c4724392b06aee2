"""What the formats with a word on each line share: documents, and three columns out of many."""

import re
from collections.abc import Callable, Iterable, Iterator

import numpy as np
from numpy import uint64

from lexshift.io.files import File
from lexshift.io.passages import Passage
from lexshift.jit import kernel

_TAB, _NEWLINE = 9, 10


def passages(
    file: File,
    chunks: Iterable[str],
    opening: re.Pattern,
    describe: Callable[[str], dict[str, str]],
    convert: Callable[[str], str],
) -> Iterator[Passage]:
    """Cut at each `opening` of a document, which starts with a newline and is its one group.

    Openings with no words between them, as of a collection and its first text, add up.
    """
    metadata: dict[str, str] | None = None
    started = False
    for chunk in chunks:
        for number, part in enumerate(opening.split("\n" + chunk)):
            if number % 2:
                metadata = (metadata or {}) | describe(part)
            elif (lines := convert(part)).strip():
                whole = file.alone and not started and metadata is None
                yield Passage(lines, file.name, started and metadata is None, True, whole, metadata)
                metadata, started = None, True


def three_columns(
    text: str, columns: tuple[int, int, int], conllu: bool = False, at_stops: bool = False
) -> str:
    """Lines of form, tag and lemma from these columns (-1 for none), blank after a sentence."""
    data = np.frombuffer((text + "\n").encode(), np.uint8)
    return _pick(data, np.array(columns), conllu, at_stops).tobytes().decode()


@kernel()
def _pick(text: np.ndarray, columns: np.ndarray, conllu: bool, at_stops: bool) -> np.ndarray:
    out, cuts = np.empty(3 * len(text), np.uint8), np.empty(columns.max() + 2, np.int64)
    size = end = 0
    while end < len(text):
        start, fields = end, 1
        cuts[0] = start
        while text[uint64(end)] != _NEWLINE:
            if text[uint64(end)] == _TAB and fields < len(cuts):
                cuts[fields] = end + 1
                fields += 1
            end += 1
        end += 1
        for field in range(fields, len(cuts)):
            cuts[field] = end
        first, last = cuts[columns[0]], cuts[columns[0] + 1] - 2
        word = ends_sentence = False
        if conllu:
            # Comments, ranges (3-4) and empty nodes (3.1) are not numbered with digits alone.
            word, ends_sentence = (
                fields > 1 and cuts[1] > start + 1,
                fields == 1 and text[start] != ord("#"),
            )
            for i in range(start, cuts[1] - 1):
                word &= ord("0") <= text[i] <= ord("9")
        elif fields == 1 and text[start] == ord("<") and end - start > 3:
            name = start + 1 + (text[start + 1] == ord("/"))
            short = (
                text[name + 1] == ord(">")
                or text[name + 1] <= ord(" ")
                or text[name + 1] == ord("/")
            )
            ends_sentence = short and (text[name] == ord("s") or text[name] == ord("p"))
            ends_sentence |= (
                text[name] == ord("s")
                and text[name + 1] == ord("e")
                and name + 2 < end
                and text[name + 2] == ord("n")
            )
        elif last < first or (last == first and text[first] == ord("@")):
            ends_sentence = True  # a blank line, or a word that was masked out
        elif last - first > 1 and text[first] == ord("<") and text[last] == ord(">"):
            ends_sentence = True  # a paragraph mark that was tagged like a word
        else:
            word, byte = True, text[first]
            stop = byte == ord(".") or byte == ord("!") or byte == ord("?")
            ends_sentence = at_stops and first == last and stop
        if word:
            for column in columns:
                for i in range(cuts[column], cuts[column + 1] - 1 if column >= 0 else 0):
                    out[uint64(size)] = text[uint64(i)]
                    size += 1
                out[uint64(size)] = _TAB
                size += 1
            out[uint64(size - 1)] = _NEWLINE
        if ends_sentence:
            out[size] = _NEWLINE
            size += 1
    return out[:size]
