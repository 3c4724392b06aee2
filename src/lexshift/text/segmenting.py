"""Kernels that cut UTF-8 text into pieces and sentences.

A piece is what stands between two spaces, exactly as written, or one line of a tagged text. A text
has far fewer distinct pieces than pieces, so all that needs Unicode is done on those alone.
"""

from typing import Any

import numba
import numpy as np
from numpy import int64, uint64

from lexshift.jit import kernel

SPACE, LINE, PARAGRAPH = 0, 1, 2  # what comes before a piece
LONGEST_SENTENCE = 1000  # pieces; a longer sentence goes on as the next one
_NEWLINE, _HYPHEN, _BLANK = 10, 45, 32


@numba.njit(inline="always")
def _same(lines: np.ndarray, a: int, b: int, length: int) -> bool:
    difference = 0
    for i in range(length):
        difference |= lines[uint64(a + i)] ^ lines[uint64(b + i)]
    return difference == 0


@kernel()
def cut_pieces(text: np.ndarray, ends: np.ndarray, tagged: np.ndarray, slots: int) -> tuple:
    """Cut the passages that end at `ends`, each in a newline, and number their distinct pieces.

    Returns whether `slots` were enough, each piece's number, what comes before it, each passage's
    first piece, and the distinct pieces as lines.
    """
    pieces, gaps = np.empty(len(text) // 2, np.int32), np.empty(len(text) // 2, np.uint8)
    firsts = np.zeros(len(ends) + 1, np.int64)
    table = np.full(slots, -1, np.int32)
    lines, starts = np.empty(len(text), np.uint8), np.zeros(slots // 2 + 2, np.int64)
    count = distinct = at = 0
    for passage in range(len(ends)):
        end, newlines, by_line = ends[passage], PARAGRAPH, tagged[passage]
        while at < end:
            byte = text[uint64(at)]
            if byte <= _BLANK:
                newlines += byte == _NEWLINE
                at += 1
                continue
            # The piece is copied behind the known ones, where it stays if it is new.
            start = stop = starts[uint64(distinct)]
            key = uint64(0)
            while True:
                while byte > _BLANK or (by_line and byte != _NEWLINE):
                    lines[uint64(stop)] = byte
                    key = key * uint64(1000003) + uint64(byte)
                    stop += 1
                    at += 1
                    byte = text[uint64(at)]
                if by_line or stop - start < 2 or lines[uint64(stop - 1)] != _HYPHEN:
                    break
                # A word that was hyphenated at the end of a line is one piece.
                rest, breaks = at, 0
                while rest < end and text[rest] <= _BLANK:
                    breaks += text[rest] == _NEWLINE
                    rest += 1
                if (
                    breaks != 1
                    or rest == end
                    or lines[stop - 2] < ord("A")
                    or text[rest] < ord("a")
                ):
                    break
                at, byte = rest, text[rest]
            lines[uint64(stop)] = _NEWLINE
            slot = ((key * uint64(0x9E3779B97F4A7C15)) >> uint64(32)) & uint64(slots - 1)
            while True:
                number: Any = int64(table[slot])
                if number < 0 or _same(lines, starts[uint64(number)], start, stop + 1 - start):
                    break
                slot = (slot + uint64(1)) & uint64(slots - 1)
            if number < 0:
                if distinct == slots // 2:
                    return False, pieces, gaps, firsts, lines
                table[slot] = number = distinct
                distinct += 1
                starts[distinct] = stop + 1
            pieces[uint64(count)], gaps[uint64(count)] = number, min(newlines, PARAGRAPH)
            count += 1
            newlines = 0
        firsts[passage + 1] = count
    return True, pieces[:count], gaps[:count], firsts, lines[: starts[distinct]]


@kernel()
def cut_sentences(
    pieces: np.ndarray,
    gaps: np.ndarray,
    firsts: np.ndarray,
    tagged: np.ndarray,
    stops: np.ndarray,
    opens: np.ndarray,
) -> np.ndarray:
    """The first piece of each sentence, then the number of pieces.

    `stops` and `opens` say which distinct pieces can end and begin a sentence. A line break ends a
    sentence too, unless the passage is wrapped: its lines are short, it has punctuation, and most
    of its lines end without any.
    """
    starts, count = np.empty(len(pieces) + 1, np.int64), 0
    for passage in range(len(tagged)):
        first, end = firsts[passage], firsts[passage + 1]
        marks = open_lines = closed_lines = long_lines = 0
        line = first
        for i in range(first + 1, end):
            stopped = stops[uint64(pieces[uint64(i - 1)])]
            marks += stopped
            if gaps[uint64(i)] != SPACE:
                long_lines += i - line > 30
                closed_lines += gaps[i] == LINE and stopped
                open_lines += gaps[i] == LINE and not stopped
                line = i
        marks += end > first and stops[pieces[end - 1]]
        wrapped = closed_lines < open_lines <= 20 * marks and 20 * long_lines < open_lines
        breaking = PARAGRAPH if wrapped or tagged[passage] else LINE
        prose, stopped, last = not tagged[passage], False, first
        for i in range(first, end):
            piece = uint64(pieces[uint64(i)])
            ended = gaps[uint64(i)] >= breaking or i - last == LONGEST_SENTENCE
            if ended or (stopped and opens[piece]):
                starts[count] = last = i
                count += 1
            stopped = prose and stops[piece]
    starts[count] = len(pieces)
    return starts[: count + 1].copy()


@kernel()
def count_pieces(pieces: np.ndarray, sentences: np.ndarray, distinct: int) -> np.ndarray:
    """How often each distinct piece opens a sentence, and how often it occurs at all."""
    counts = np.zeros((2, distinct), np.int64)
    for start in sentences[:-1]:
        counts[0, pieces[start]] += 1
    for piece in pieces:
        counts[1, uint64(piece)] += 1
    return counts


@kernel()
def spell_out(
    pieces: np.ndarray, sentences: np.ndarray, firsts: np.ndarray, words: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Replace each piece p by `words[firsts[p]:firsts[p + 1]]`: tokens, and sentence offsets."""
    total = 0
    for piece in pieces:
        total += firsts[uint64(piece + 1)] - firsts[uint64(piece)]
    tokens, offsets = np.empty(total, np.int32), np.zeros(len(sentences), np.int64)
    count = 0
    for sentence in range(len(sentences) - 1):
        for i in range(sentences[sentence], sentences[sentence + 1]):
            row = uint64(pieces[uint64(i)])
            word, end = firsts[row], firsts[row + uint64(1)]
            while word < end:
                tokens[uint64(count)] = words[uint64(word)]
                count += 1
                word += 1
        offsets[sentence + 1] = count
    return tokens, offsets
