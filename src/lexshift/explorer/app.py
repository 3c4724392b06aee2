"""The application, and who may use it.

Any web page can have a browser ask a local port, and any user of the machine can ask it directly.
So each request must carry the key. There is no cookie, which a browser would add to a stranger's
request and also send to other ports.
"""

import hmac
from urllib.parse import urlsplit

from flask import Flask, Response, g, request
from werkzeug.exceptions import HTTPException

from lexshift.errors import LexshiftError, UnknownWord
from lexshift.explorer import coding, concordance, questions, reading, senses
from lexshift.explorer.open_run import OpenRun
from lexshift.explorer.pages import page, templates

_HOSTS = ("127.0.0.1", "localhost")
_LARGEST_UPLOAD = 50 * 2**20  # bytes; DURel's judgments of one word take under 1 MB
_HEADERS = {
    # Vega compiles its expressions, and sets styles.
    "Content-Security-Policy": "default-src 'none'; script-src 'self' 'unsafe-eval'; "
    "style-src 'self' 'unsafe-inline'; img-src data: blob:; connect-src 'self'; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def create_app(run: OpenRun, key: str) -> Flask:
    """No route reads a file by name, so none can be made to serve one."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_UPLOAD
    for module in (reading, concordance, questions, senses, coding):
        app.register_blueprint(module.views)

    @app.before_request
    def admit() -> Response | None:
        here = f"http://{request.host}"
        if urlsplit(here).hostname not in _HOSTS or request.headers.get("Origin", here) != here:
            return Response("The explorer answers only its own pages.", 403, mimetype="text/plain")
        if not hmac.compare_digest(request.args.get("key", "").encode(), key.encode()):
            asked = [pair for pair in request.args.items(multi=True) if pair[0] != "key"]
            return Response(templates.get_template("locked.html").render(asked=asked), 403)
        g.run, g.key = run, key
        return None

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    @app.errorhandler(LexshiftError)
    def refuse(error: LexshiftError) -> Response:
        return page("problem.html", error=error.for_command_line())

    @app.errorhandler(UnknownWord)
    def suggest(error: UnknownWord) -> Response:
        return page("problem.html", error.for_command_line(), word=None, close=error.close)

    @app.errorhandler(HTTPException)
    def fail(error: HTTPException) -> Response:
        said = f"{error.name}. {error.description}"
        if error.code == 500:
            said = "lexshift failed here. The terminal that runs the explorer has the details."
        response = page("problem.html", error=said) if "run" in g else Response(said)
        response.status_code = error.code or 500
        return response

    return app
