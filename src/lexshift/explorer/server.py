"""Starting the explorer."""

import logging
import os
import secrets
import socket
import sys
import threading
import webbrowser
from contextlib import suppress

from werkzeug.serving import BaseWSGIServer, make_server

from lexshift.errors import LexshiftError
from lexshift.explorer.app import create_app
from lexshift.explorer.open_run import OpenRun

LOOPBACK = "127.0.0.1"


def listening(run: OpenRun, port: int = 0) -> tuple[BaseWSGIServer, str]:
    """A server that is not yet serving, and its link. Port 0 is any free one."""
    key = secrets.token_urlsafe(18)
    logging.getLogger("werkzeug").setLevel(logging.WARNING)  # Its log would show the key.
    try:
        with socket.create_server((LOOPBACK, port)) as bound:
            port = bound.getsockname()[1]
            server = make_server(LOOPBACK, port, create_app(run, key), True, fd=bound.fileno())
    except (OSError, OverflowError) as error:
        cause = os.strerror(number) if (number := getattr(error, "errno", None)) else error
        raise LexshiftError(
            f"Cannot listen on port {port}: {cause}. Choose another --port, or leave it out."
        ) from None
    return server, f"http://{LOOPBACK}:{port}/?key={key}"


def explore(folder: str | os.PathLike, port: int = 0, browser: bool = True) -> None:
    """Serve a saved run to this machine's browser, until Ctrl-C. Prints the link."""
    server, link = listening(run := OpenRun(folder), port)
    print(link, flush=True)
    print("Keep this running while you read. Ctrl-C ends it.", file=sys.stderr)
    threading.Thread(target=run.warm_up, daemon=True).start()
    if browser:  # A browser in the terminal would otherwise wait for a server that waits for it.
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
    with suppress(KeyboardInterrupt), server:
        server.serve_forever()
