"""E-mail, mailboxes, and web pages saved as one file (MHTML). Each message is a document."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header, make_header
from email.message import Message
from typing import Any

from lexshift.errors import LexshiftError
from lexshift.io.files import File
from lexshift.io.passages import Passage
from lexshift.io.reader import Reader
from lexshift.io.readers.html import Flow
from lexshift.io.readers.table import LARGEST_RECORD, too_large

# A typed letter may open with From and Date too, but has neither of these.
_HEADERS = re.compile(r"(?i)(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?(?:MIME-V|Message-ID:)")
_NEXT_MESSAGE = re.compile(rb"From \S.* \d\d:\d\d.*\d{4}")
_COLUMNS = {"date": "date", "from": "author", "subject": "title"}
# What a reply quotes, the line that introduces that, and the signature.
_NOT_THE_WRITERS = re.compile(r"(?m)^(?:>.*|.* (?:wrote|writes):$|-- $(?s:.*))\n?")


class Mail(Reader):
    name = "mail"
    suffixes = ("eml", "mbox", "mht", "mhtml")
    has_companions = False

    def recognises(self, file: File) -> bool:
        return bool(_HEADERS.match(file.head))

    def read(self, file: File) -> Iterator[Passage]:
        for source in _messages(file):
            try:
                message = message_from_bytes(source)
                parts = [part for part in message.walk() if not part.get_filename()]
            except RecursionError:
                raise LexshiftError(f"{file.label} nests its parts too deeply.") from None
            saved = "Snapshot-Content-Location" in message or "<Saved by" in str(message["from"])
            metadata = {} if saved else {new: _header(message, n) for n, new in _COLUMNS.items()}
            first = {part.get_content_type(): part for part in reversed(parts)}
            if not saved and "text/plain" in first:
                text = _NOT_THE_WRITERS.sub("", _decoded(first["text/plain"], file))
            elif "text/html" in first:
                page = iter([_decoded(first["text/html"], file)])
                text = "".join(Flow(file.label, metadata).chunks(page))
            else:
                continue
            yield Passage(text, file.name, metadata=metadata)


def _header(message: Message, name: str) -> str:
    with suppress(HeaderParseError, LookupError, UnicodeError):
        return str(make_header(decode_header(message.get(name, ""))))
    return ""


def _decoded(part: Any, file: File) -> str:
    """One message with a wrong or unknown character set should not stop a mailbox."""
    content = part.get_payload(decode=True).replace(b"\r\n", b"\n")
    with suppress(LookupError):
        return content.decode(part.get_content_charset(file.encoding), "replace")
    return content.decode(file.encoding, "replace")


def _messages(file: File) -> Iterator[bytes]:
    message = bytearray()
    for line in iter(lambda: file.stream.readline(LARGEST_RECORD), b""):
        if message and _NEXT_MESSAGE.match(line):
            yield bytes(message)
            message.clear()
        message += line
        if len(message) >= LARGEST_RECORD:
            raise too_large(file.label)
    yield bytes(message)
