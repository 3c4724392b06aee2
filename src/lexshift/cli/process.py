"""Setting up the command's process: its output streams and its signals."""

import io
import os
import signal
import sys


def write_any_script() -> None:
    """Output to a file or a pipe is UTF-8. Windows would choose a code page of one script."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if chosen else "utf-8", errors="backslashreplace")


def clean_up_when_ended() -> None:
    """Have `kill`, a batch system and a closed terminal end a run as Ctrl-C does."""

    def stop(number: int, frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # A second signal does not wait.
        raise SystemExit(128 + number)

    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:  # `nohup` keeps its effect.
            signal.signal(number, stop)
