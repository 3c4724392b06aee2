import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

import browsers
import pytest
from hypothesis import settings
from language import write_periods
from studies import bank_corpus

import lexshift
from lexshift.corpus.opening import Opened
from lexshift.execution.runner import Runner
from lexshift.settings import TRAIN, Machine, Options

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def session_cache(tmp_path_factory):
    os.environ["LEXSHIFT_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def periods(tmp_path_factory):
    """Two folders of an invented language, in which the words `language.CHANGED` changed."""
    return write_periods(tmp_path_factory.mktemp("periods"))


@pytest.fixture(scope="session")
def bank_index(tmp_path_factory):
    """A saved index of `bank_corpus`, which lies beside it as banks.csv. No test changes it."""
    folder = tmp_path_factory.mktemp("banks")
    bank_corpus().write_csv(folder / "banks.csv")
    lexshift.index(folder / "banks.csv", split=1900, dim=24, quiet=True).save(folder / "run")
    return folder / "run"


@pytest.fixture
def banks(bank_index, tmp_path):
    """A copy of it, to define and code senses in."""
    return shutil.copytree(bank_index, tmp_path / "run")


@pytest.fixture(scope="session")
def encode():
    """Encodes a corpus, and gives all its sentences in the order of reading."""
    with ExitStack() as stack:
        runner = stack.enter_context(Runner(Machine(quiet=True, no_cache=True)))

        def encode(corpus, **given):
            options = Options(given, *TRAIN)
            (text,) = Opened([corpus], None, options, runner).periods().texts
            return text[text.sentences.argsort()]

        yield encode


@pytest.fixture(scope="session")
def sentences(encode):
    """A corpus's sentences as lexshift sees them: words with spaces between."""

    def sentences(corpus, **given):
        text = encode(corpus, **given)
        words = text.store.vocabulary["word"].str.replace_all(" ", "_").to_numpy()
        return [" ".join(words[text.store.tokens[a:b]]) for a, b in zip(*text.spans(), strict=True)]

    return sentences


@pytest.fixture
def cli(tmp_path):
    def cli(*arguments, **environment):
        return subprocess.run(
            [sys.executable, "-m", "lexshift", *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=os.environ | environment,
        )

    return cli


@pytest.fixture(scope="module")
def chromium():
    with browsers.chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with browsers.firefox(tmp_path_factory.mktemp("profile")) as session:
        yield session


@pytest.fixture(params=["chromium", "firefox"])
def open_tab(request):
    """Opens an address in each browser in turn. The page must log nothing."""
    kind = {"chromium": browsers.ChromiumTab, "firefox": browsers.FirefoxTab}[request.param]
    browser, tabs = request.getfixturevalue(request.param), []

    def open_tab(address, width=1100):
        tabs.append(tab := kind(browser, width))
        tab.goto(address)
        return tab

    yield open_tab
    trouble = [message for tab in tabs for message in tab.trouble]
    for tab in tabs:
        tab.close()
        tab.trouble.clear()
    assert not trouble


@pytest.fixture
def link():
    """Makes a symbolic link, or skips the test where, as on most of Windows, a user may not."""

    def link(path, target):
        try:
            path.symlink_to(target, (path.parent / target).is_dir())
        except OSError as error:
            pytest.skip(f"cannot make links: {error}")
        if not path.is_symlink():  # Wine reports success.
            pytest.skip("cannot make links")

    return link
