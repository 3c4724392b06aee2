"""The error that lexshift raises for anything a user can put right."""

import re
from collections.abc import Sequence

# An option, and its value where that is one of its choices, a number or in quotation marks.
_OPTION = re.compile(r"(?<![\w/.'\"-])(--[a-z][a-z-]*[a-z]|-o)(?![\w/-])(?: ('[^']*'|[\w+-]+))?")
_ARGUMENTS = {"-o": "path", "--corpus": "corpora=", "--overwrite": "overwrite=True"}
_ARGUMENTS |= {"--full": "full=True"}


class LexshiftError(ValueError):
    """Bad input or a bad setting. The message names the cause and the remedy.

    It is written with the command line's options. In Python it names their keywords.
    """

    def __str__(self) -> str:
        return _OPTION.sub(_as_keyword, self.for_command_line())

    def for_command_line(self) -> str:
        return super().__str__()


class UnknownWord(LexshiftError):
    """A word that the run lacks. `close` are the words that the message suggests."""

    def __init__(self, message: str, close: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.close = close


class NotText(LexshiftError):
    """A file with no text for a corpus. Among other files it is skipped, and reported."""


class WorkFailed(LexshiftError):
    """The cache or the workers failed, through no fault of the text or the settings."""


def _as_keyword(found: re.Match) -> str:
    from lexshift.settings import ALL_FIELDS

    option, value, name = found[1], found[2], found[1][2:].replace("-", "_")
    rest, known = f" {value}" if value else "", ALL_FIELDS.get(name)
    if option in _ARGUMENTS:
        return _ARGUMENTS[option] + rest
    if known and known.default is False:
        return f"{name}=True{rest}"
    if value and (value[0] == "'" or value.isdigit()):
        return f"{name}={value}"
    if known and value in known.metadata["choices"]:
        return f"{name}={value!r}"
    return f"{name}={rest}"
