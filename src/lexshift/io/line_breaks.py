"""Line breaks that only a page, a screen or an editor's margin has made."""

import re

HANGING = ("und", "oder", "and", "or", "och")  # A hyphen before these breaks no word: Ein- und Aus.
_IN_UNSPACED_TEXT = re.compile("\n(?<=[\u3040-\u9fff]\n)[ \t]*(?=[\u3040-\u9fff])")  # kana, Han
_BEFORE_A_SMALL_LETTER = re.compile(r"-(?<=[^\s\d-]-)[ \t]*\n\s*(?=[a-zß-öø-ÿ\u0100-\u024fά-ώа-џ])")
_KEPT = "\2"  # a control character, which no text has


def unbroken(text: str) -> str:
    """The text on one line, but for breaks inside a word, whose halves the segmenter joins."""
    if "\n" not in text:
        return text
    text = text if text.isascii() else _IN_UNSPACED_TEXT.sub("", text)
    return _BEFORE_A_SMALL_LETTER.sub(f"-{_KEPT}", text).replace("\n", " ").replace(_KEPT, "\n")


def unwrapped(text: str) -> str:
    """The same, unless the text has no punctuation, so that its lines are its only sentences."""
    return unbroken(text) if re.search(r"[.!?]\s|。", text[:10_000] + " ") else text
