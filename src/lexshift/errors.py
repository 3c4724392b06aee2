"""The error that lexshift raises for anything a user can put right."""


class LexshiftError(ValueError):
    """Bad input or a bad setting. The message names the cause and the remedy."""


class NotText(LexshiftError):
    """A file with no text for a corpus. Among other files it is skipped, and reported."""
