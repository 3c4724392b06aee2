"""Subtitles: what is said, without times, numbers, styles and descriptions of sounds."""

import itertools
import re
from collections.abc import Iterator

from lexshift.errors import LexshiftError
from lexshift.io.files import File
from lexshift.io.line_breaks import unwrapped
from lexshift.io.readers.text import ProseReader, chunks
from lexshift.io.xml_parsing import root_of

LARGEST = 2**25  # bytes, of a format that pysubs2 reads whole; a film has a tenth of a megabyte
_TIMES = r"(?:\d+:)?\d+:\d+[.,]\d+(?: *--> *\d|,\d+:\d+:\d+\.)"  # SubRip, WebVTT; YouTube's SBV
_START = re.compile(rf"\s*(?:WEBVTT|(?:\d+[ \t]*\n)?{_TIMES})")
_STYLED = re.compile(r"\s*(?:\[Script Info\]|\{\d+\}\{\d+\}|\[\d+\]\[\d+\]|<SAMI>)", re.IGNORECASE)
# A cue's lines run to a blank line or, where that is missing, to the next cue.
_CUE = re.compile(rf"(?:-->|\d,\d+:\d\d:\d\d\.).*\n((?:(?!(?:\d+\n)?{_TIMES}).+\n)*)")
_NOT_SAID = re.compile(r"<[^<>\n]*>|\{[^{}\n]*\}|\[[^\[\]]*\]")
_FRAMES_A_SECOND = 25  # MicroDVD counts frames. Times are not used, so any rate will do.


class Subtitles(ProseReader):
    name = "subtitles"
    suffixes = ("srt", "vtt", "sbv", "ass", "ssa", "ttml", "dfxp", "smi")

    def recognises(self, file: File) -> bool:
        return bool(_START.match(file.head)) or _is_styled(file)

    def prose(self, file: File, metadata: dict[str, str]) -> Iterator[str]:
        plain = not _is_styled(file)
        # Automatic captions time each word, and show each line again above the next.
        rolling = "</c>" in file.head
        for text in map(_cues, chunks(file)) if plain else [_styled_cues(file)]:
            said = _NOT_SAID.sub("", text)
            if rolling:
                lines = filter(None, map(str.strip, said.split("\n")))
                said = "\n".join(line for line, _ in itertools.groupby(lines))
            yield unwrapped(said)


def _cues(text: str) -> str:
    return "".join(_CUE.findall(text + "\n"))


def _is_styled(file: File) -> bool:
    return bool(_STYLED.match(file.head)) or root_of(file) == "tt"


def _styled_cues(file: File) -> str:
    import pysubs2

    source = file.whole(LARGEST, "Save it as .srt.").decode(file.encoding).removeprefix("\ufeff")
    source = re.sub(r"\A\s*\{[01]\}\{[01]\}[\d.]+\s", "", source)  # MicroDVD's own rate
    try:
        cues = pysubs2.SSAFile.from_string(source, fps=_FRAMES_A_SECOND)
    except (pysubs2.Pysubs2Error, SyntaxError, ValueError, RecursionError) as error:
        raise LexshiftError(f"{file.label} cannot be opened ({error}). Save it as .srt.") from None
    return "".join(cue.plaintext + "\n" for cue in cues if cue.is_text)
