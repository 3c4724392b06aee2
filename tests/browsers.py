"""One small interface to a tab of Chromium or Firefox, so that a test can run in both.

Playwright drives only its own build of Firefox, so the system's is driven over WebDriver BiDi.
"""

import itertools
import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
_KEYS = {"Enter": "\ue007", "Tab": "\ue004"}
PATIENCE = 30  # seconds, for a busy machine


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if not found and not os.environ.get("CI"):
        pytest.skip(f"{names[0]} is not installed")
    return found


def eventually(read, holds=bool):
    """The first reading that `holds`."""
    end = time.monotonic() + PATIENCE
    while not holds(value := read()):
        assert time.monotonic() < end, f"still {value!r}"
        time.sleep(0.05)
    return value


class Tab:
    """`trouble` gathers the page's errors and its console's messages."""

    def each(self, selector, expression="e.innerText"):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.js(f"{found}.filter(e => e.checkVisibility()).map(e => {expression})")

    def shows(self, selector, text=""):
        """Waits for such an element, and gives the text of all that the selector finds."""
        return eventually(lambda: self.each(selector), lambda found: any(text in t for t in found))

    def counts(self, selector, count):
        eventually(lambda: len(self.each(selector, "1")), lambda found: found == count)

    def click(self, selector, text=""):
        """With the mouse, on the first such element."""
        spot = f"""(() => {{
            const e = [...document.querySelectorAll({json.dumps(selector)})]
                .find(e => e.checkVisibility() && e.textContent.includes({json.dumps(text)}));
            e?.scrollIntoView({{block: "center", inline: "center"}});
            const box = e?.getClientRects()[0];
            return box ? [box.x + box.width / 2, box.y + box.height / 2] : null;
        }})()"""
        self._click(*map(round, eventually(lambda: self.js(spot))))

    def type(self, selector, text):
        self.shows(selector)
        self.js(f"(e => (e.focus(), e.select?.()))(document.querySelector({json.dumps(selector)}))")
        self.press(*text)

    def choose(self, selector, value):
        self.js(f"""(e => {{
            e.value = {json.dumps(value)};
            for (const kind of ["input", "change"])
                e.dispatchEvent(new Event(kind, {{bubbles: true}}));
        }})(document.querySelector({json.dumps(selector)}))""")

    def overflow(self):
        return self.js("document.documentElement.scrollWidth - innerWidth")


class ChromiumTab(Tab):
    def __init__(self, browser, width):
        self.page, self.trouble = browser.new_page(viewport={"width": width, "height": 800}), []
        self.page.on("console", lambda message: self.trouble.append(message.text))
        self.page.on("pageerror", self.trouble.append)
        self.goto, self.reload, self.close = self.page.goto, self.page.reload, self.page.close
        self._click = self.page.mouse.click

    def js(self, expression):
        for _ in range(50):
            try:
                return self.page.evaluate(expression)
            except Exception as error:
                if "navigat" not in str(error):
                    raise
        raise AssertionError("The page keeps leaving.")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key) if key in _KEYS else self.page.keyboard.type(key)


class FirefoxTab(Tab):
    def __init__(self, session, width):
        self._session, self.trouble = session, session.trouble
        self._id = session.call("browsingContext.create", type="tab")["context"]
        self._call("browsingContext.setViewport", viewport={"width": width, "height": 800})

    def _call(self, method, **more):
        return self._session.call(method, context=self._id, **more)

    def goto(self, url):
        self._call("browsingContext.navigate", url=url, wait="complete")

    def reload(self):
        self._call("browsingContext.reload", wait="complete")

    def close(self):
        self._call("browsingContext.close")

    def js(self, expression):
        asked = {"expression": f"JSON.stringify(({expression}) ?? null)", "awaitPromise": False}
        for _ in range(50):
            try:
                answer = self._session.call(
                    "script.evaluate", target={"context": self._id}, **asked
                )
            except RuntimeError:  # The page was leaving.
                continue
            assert answer["type"] == "success", answer["exceptionDetails"]["text"]
            return json.loads(answer["result"]["value"])
        raise AssertionError("The page keeps leaving.")

    def _act(self, device, actions):
        self._call(
            "input.performActions", actions=[{"type": device, "id": device, "actions": actions}]
        )

    def _click(self, x, y):
        buttons = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *buttons])

    def press(self, *keys):
        strokes = itertools.product((_KEYS.get(key, key) for key in keys), ("keyDown", "keyUp"))
        self._act("key", [{"type": kind, "value": key} for key, kind in strokes])


class _Session:
    def __init__(self, socket):
        self._socket, self._numbers, self.trouble = socket, itertools.count(), []
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])

    def call(self, method, **params):
        self._socket.send(
            json.dumps({"id": next(self._numbers), "method": method, "params": params})
        )
        while (answer := json.loads(self._socket.recv(PATIENCE)))["type"] == "event":
            self.trouble.append(answer["params"]["text"])
        if answer["type"] == "error":
            raise RuntimeError(answer["message"])
        return answer["result"]


@contextmanager
def chromium():
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_QUIET)


@contextmanager
def firefox(profile):
    """`profile` is an empty folder."""
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);', "utf-8")
    command = [program("firefox-esr", "firefox"), "--headless", "--no-remote", "--profile", profile]
    silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, "--remote-debugging-port", "0"], **silent) as process:
        try:
            notice = profile / "WebDriverBiDiServer.json"
            eventually(lambda: notice.exists() and notice.stat().st_size)
            address = "ws://{ws_host}:{ws_port}/session".format(**json.loads(notice.read_bytes()))
            with connect(address, proxy=None, max_size=None) as socket:
                yield _Session(socket)
        finally:
            process.terminate()
