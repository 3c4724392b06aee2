"""The explorer's views, asked without a browser."""

import io
import json
import shlex
import signal
import socket
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import polars as pl
import pytest
from language import CHANGED, TOPICS
from lxml import html
from studies import with_truth
from typer.testing import CliRunner

import lexshift
from lexshift.cli.main import app
from lexshift.explorer.app import create_app
from lexshift.explorer.open_run import OpenRun

NEAR = TOPICS[0][0]
VIEWS = {
    "/uses": {"near": NEAR, "where": "region=north", "sort": "right", "period": "1880-1909"},
    "/collocates": {"by": "region", "window": 3},
    "/axis": {"toward": ",".join(TOPICS[2][:3]), "away": NEAR, "every": 10},
    "/regress": {"on": ["year", "region"]},
    "/breadth": {"split": 1890},
    "/senses": {"by": "region", "every": 20},
}


class Visitor:
    def __init__(self, folder):
        self.client = create_app(OpenRun(folder), "k").test_client()

    def get(self, address, status=200, **arguments):
        asked = (
            {"query_string": {"key": "k", "word": "bank"} | arguments} if "?" not in address else {}
        )
        answer = self.client.get(address, follow_redirects=True, **asked)
        assert answer.status_code == status, answer.text[-2000:]
        return html.fromstring(answer.text) if answer.mimetype == "text/html" else answer.data

    def post(self, path, status=200, coder="", **form):
        address = f"{path}?key=k&word=bank&coder={coder}"
        answer = self.client.post(address, data=form, follow_redirects=True)
        assert answer.status_code == status, answer.text[-2000:]
        return html.fromstring(answer.text)


@pytest.fixture(scope="module")
def visitor(bank_index):
    return Visitor(bank_index)


def count(page):
    return int(page.xpath("string(//*[@id='count']/b)").replace(",", ""))


def marks(page):
    (figure,) = page.xpath("//figure")
    return figure.get("data-uses"), json.loads(figure.get("data-spec"))["data"]["values"]


@pytest.mark.parametrize("path", VIEWS)
def test_a_views_command_writes_its_table(visitor, path, tmp_path):
    page = visitor.get(path, **VIEWS[path])
    command = shlex.split(
        page.xpath("string(//p[@class='command']/code)"), posix=sys.platform != "win32"
    )
    asked = [part.strip('"') for part in command[1:]]
    CliRunner().invoke(app, [*asked, "-o", str(tmp_path / "t.csv")], catch_exceptions=False)
    link, table, *_ = page.xpath("//section[@class='keep']//a/@href")
    assert visitor.get(table) == (tmp_path / "t.csv").read_bytes()
    assert visitor.get(link).text_content() == page.text_content()


@pytest.mark.parametrize(
    ("path", "size"),
    [
        ("/uses", "count"),
        ("/collocates", "count"),
        ("/axis", "uses"),
        ("/breadth", "uses"),
        ("/senses", "uses"),
    ],
)
def test_each_mark_of_a_figure_leads_to_as_many_sentences(visitor, path, size):
    address, rows = marks(visitor.get(path, **VIEWS[path]))
    assert len(rows) > 1
    for row in rows:
        assert count(visitor.get(f"{address}&{row['filter']}")) == row[size]


def test_a_words_page_and_its_uses_agree_on_the_senses(visitor):
    page = visitor.get("/word", word="BANK")
    figure = page.xpath("//figure[@data-name='bank-senses']")[0]
    for row in json.loads(figure.get("data-spec"))["data"]["values"]:
        found = count(visitor.get(f"{figure.get('data-uses')}&{row['filter']}"))
        assert found / row["uses"] == pytest.approx(row["share"], abs=1e-3)


def test_pages_reach_every_use_and_its_text(visitor, bank_index):
    uses, lines = lexshift.load(bank_index).uses(f"bank {NEAR}"), []
    page = visitor.get("/uses", word=f"bank {NEAR}")
    assert count(page) == len(uses)
    text = visitor.get(page.xpath("//a[@class='line']/@href")[0])
    whole = visitor.get(text.xpath("//a[.='Read the whole document']/@href")[0])
    corpus = pl.read_csv(bank_index.with_name("banks.csv"))
    assert (
        whole.xpath("string(//div[@class='passage']/p)").strip()
        == corpus["text"][uses["document"][0] - 1]
    )
    page = visitor.get("/uses", **{"column:region": "south"})
    while True:
        lines += page.xpath("//input[@name='id']/@value")
        if not (following := page.xpath("//a[@rel='next']/@href")):
            break
        page = visitor.get(following[0].partition("#")[0])
    assert lines == lexshift.load(bank_index).uses("bank", where="region=south")["id"].to_list()


@pytest.mark.parametrize(
    ("path", "arguments", "message"),
    [
        ("/word", {"word": "bankk"}, "Did you mean bank"),
        ("/uses", {"word": " "}, "Type a word"),
        ("/uses", {"page": "x"}, "whole number"),
        ("/uses", {"where": "region=<b>"}, "no document has region '<b>'"),
        ("/uses", {"sense": "none"}, "has no sense"),
        ("/text", {"id": "d999s1w1"}, "has no use"),
        ("/axis", {"toward": "zzz"}, "zzz"),
        ("/collocates", {"split": "1700"}, "No text falls"),
        ("/codes.csv", {}, "is coded yet"),
    ],
)
def test_a_mistake_is_named_on_the_page(visitor, path, arguments, message):
    assert message in visitor.get(path, 400, **arguments).xpath("string(//*[@role='alert'])")


def test_it_answers_only_its_own_pages(banks):
    client = Visitor(banks).client
    form = {"do": "seed", "name": "x"}
    for address, headers in (
        ("/senses?word=bank", {}),
        ("/senses?word=bank&key=é", {}),
        ("/senses?word=bank&key=k", {"Host": "localhost.example"}),
        ("/senses?word=bank&key=k", {"Origin": "http://localhost:1"}),
        ("/senses?word=bank&key=k", {"Origin": "null"}),
    ):
        for answer in (
            client.get(address, headers=headers),
            client.post(address, headers=headers, data=form),
        ):
            assert answer.status_code == 403 and NEAR not in answer.text
    for path in ("/run.json", "/../banks.csv", "/static/../run.json", "/layout.html"):
        assert client.get(f"{path}?key=k").status_code == 404
    assert not (banks / "coding").exists()


def test_files_of_senses_and_codes_go_out_and_come_back(banks):
    visitor = Visitor(banks)
    page = visitor.post("/senses", do="rename", sense="1", name="=first")
    assert "Renamed" in page.xpath("string(//form[@class='step'])")
    stale = visitor.post("/senses", 400, do="split", sense="2", version="")
    assert "another tab" in stale.xpath("string(//*[@role='alert'])")
    definitions = visitor.get("/senses.toml")
    assert "=first" not in visitor.post("/senses", do="reset").xpath("//input/@value")
    page = visitor.post("/senses", do="define", file=(io.BytesIO(definitions), "mine.toml"))
    assert "=first" in page.xpath("//input/@value")
    assert b",'=first" in visitor.get("/uses.csv", senses=1)
    sample = with_truth(pl.read_csv(visitor.get("/uses.csv", sample=40))).with_columns(
        sense="truth"
    )
    for name in ("one.csv", "two.csv", "two.csv"):
        page = visitor.post(
            "/code", do="import", file=(io.BytesIO(sample.write_csv().encode()), name)
        )
    assert page.xpath("//tr[td='one and two']/td/text()")[:2] == ["40", "100%"]
    assert len(pl.read_csv(visitor.get("/codes.csv"))) == 80
    wrong = visitor.post("/code", 400, do="import", file=(io.BytesIO(b"a,b\n1,2"), "notes.csv"))
    assert "notes.csv needs a column id" in wrong.xpath("string(//*[@role='alert'])")


def test_a_run_without_its_whole_text_shows_what_it_has():
    visitor = Visitor(Path(__file__).parent / "format-1" / "timeline")
    assert "need the whole text" in visitor.get("/", word="").text_content()
    page = visitor.get("/word", word=CHANGED[0])
    assert page.xpath("//figure") and page.xpath("//nav[@class='tabs']/a/text()") == ["Overview"]
    for path in ("/uses", "/senses", "/code", "/collocates", "/axis"):
        assert "Make it again" in visitor.get(path, 400, word=CHANGED[0]).text_content()


def test_the_command_prints_its_link_and_listens_on_loopback(bank_index, cli):
    command = [sys.executable, "-m", "lexshift", "explore", bank_index, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            link = urlsplit(server.stdout.readline().strip())
            connection = HTTPConnection(link.hostname, link.port, timeout=60)
            connection.request("GET", f"/complete?{link.query}&start=BAN")
            assert link.hostname == "127.0.0.1" and json.load(connection.getresponse())[0] == "bank"
        finally:
            server.send_signal(signal.SIGINT if sys.platform != "win32" else signal.SIGTERM)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = cli("explore", bank_index, "--no-browser", "--port", taken.getsockname()[1])
    assert "Choose another --port" in refused.stderr
