from urllib.parse import quote

import language
import polars as pl
import pytest
from language import CHANGED, STEADY
from lxml import html
from playwright.sync_api import expect
from studies import HOSTILE, SCRIPT

import lexshift

TAG, HEBREW = "x</script/x><b/x>x", "שלום"


@pytest.fixture(scope="module")
def result():
    """One changed word is in Hebrew, one is markup, and one has hostile text around it."""
    names = {CHANGED[1]: HEBREW, CHANGED[2]: TAG}
    rows = [
        (
            1880 + 20 * later + number % 20,
            "<i>Title</i>",
            "\n".join(
                f"{HOSTILE} " * (CHANGED[0] in words) + " ".join(names.get(w, w) for w in words)
                for words in document
            ),
        )
        for later in (0, 1)
        for number, document in enumerate(language.documents(later, later))
    ]
    corpus = pl.DataFrame(rows, ["year", "title", "text"], orient="row")
    return lexshift.compare(
        corpus, split=1900, tokenizer="whitespace", cite="title", dim=32, quiet=True
    )


@pytest.fixture(scope="module")
def run(result, tmp_path_factory):
    result.save(folder := tmp_path_factory.mktemp("run"))
    return folder


@pytest.fixture
def visit(chromium, run):
    """Opens the report. It must make no request and log nothing."""
    trouble, address = [], (run / "report.html").as_uri()

    def visit(fragment="", **context):
        page = chromium.new_page(offline=True, **context)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on(
            "request",
            lambda r: r.url.startswith((address, "blob:", "data:")) or trouble.append(r.url),
        )
        page.goto(address + fragment)
        return page

    yield visit
    assert not trouble


def test_it_opens_on_the_findings(visit, result):
    page, changed = visit(), result.table.filter(verdict="changed")["word"]
    expect(page.locator(".lead").first).to_contain_text(f"{len(changed)} changed in use")
    assert set(page.locator(".cards b").all_inner_texts()) >= {CHANGED[3], HEBREW, TAG}
    expect(page.locator("#findings .mark-symbol.role-mark path")).to_have_count(
        result.table["distance"].count()
    )
    expect(page.locator("#method")).to_contain_text("Benjamini-Hochberg")


def test_search_sort_and_open_by_keyboard(visit, result):
    page = visit("#words")
    first = page.locator("#words tbody a").first
    page.get_by_role("button", name="Uses, before 1900").press("Enter")
    expect(first).to_have_text(result.table.sort("count_old")["word"][-1])
    page.keyboard.press("Enter")
    column = page.locator("#words thead th").all_inner_texts().index("Uses, before 1900")
    expect(page.locator("#words tbody td").nth(column)).to_have_text("0")
    page.get_by_role("searchbox").press_sequentially(CHANGED[3].upper())
    expect(page.locator("#words tbody tr")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.locator("article h2")).to_be_focused()
    expect(page.locator("article mark").first).to_have_text(CHANGED[3])
    expect(page.locator("article .chart svg")).to_have_count(2)
    page.go_back()
    expect(page.get_by_role("searchbox")).to_be_focused()


def test_corpus_text_stays_text_in_the_page(visit):
    page = visit(f"#word={CHANGED[0]}")
    expect(page.locator("article blockquote").first).to_contain_text(SCRIPT)
    expect(page.locator("article cite").first).to_contain_text("<i>Title</i>")
    page.goto(page.url.split("#")[0] + "#word=" + quote(TAG))
    expect(page.locator("article h2 bdi")).to_have_text(TAG)
    expect(page.locator("article figcaption").first).to_contain_text(TAG)
    page.goto(page.url.split("#")[0] + "#word=" + quote("<img src=x>"))
    expect(page.locator("article")).to_contain_text("did not judge")
    assert page.locator("main img, main script").count() == 0
    assert page.evaluate("window.hacked") is None


def test_corpus_text_stays_text_in_the_terminal_and_the_spreadsheet(run, cli, tmp_path):
    shown = cli("explain", run, CHANGED[0], "--concordance", "uses.csv", COLUMNS="300").stdout
    assert "[bold]" in shown and "\x1b" not in shown
    assert pl.read_csv(tmp_path / "uses.csv")["left"].str.starts_with("'=SUM(A1)").all()


def test_figures_download(visit):
    page = visit(f"#word={CHANGED[3]}", color_scheme="dark")
    for kind, start in (("SVG", b"<svg"), ("PNG", b"\x89PNG")):
        with page.expect_download() as download:
            page.locator("article").get_by_role("button", name=kind).first.press("Enter")
        assert download.value.suggested_filename == f"{CHANGED[3]}-senses.{kind.lower()}"
        assert download.value.path().read_bytes().startswith(start)


@pytest.mark.parametrize("fragment", ["", f"#word={quote(HEBREW)}", f"#word={STEADY[0]}"])
def test_on_a_phone_in_the_dark(visit, fragment):
    page = visit(fragment, viewport={"width": 360, "height": 700}, color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(22, 25, 29)")
    if HEBREW in page.title():
        expect(page.locator("article h2 bdi")).to_have_css("direction", "rtl")
    if STEADY[0] not in fragment:
        expect(page.locator(".chart svg:visible").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_notebooks_show_tables_and_charts(result):
    for shown, charts in ((result, 1), (result.explain(TAG), 2)):
        tree = html.fromstring(shown._repr_html_())
        assert len(tree.xpath("//img[starts-with(@src, 'data:image/svg')]")) == charts
        assert tree.xpath("//table") and not tree.xpath("//script") and TAG in tree.text_content()


def test_any_word_can_have_a_page(chromium, run, result, cli, tmp_path):
    word = result.table.drop_nulls("score")["word"][-1]
    address = cli("explain", run, word, "--report", "page.html").stderr.split()[-1]
    page = chromium.new_page(offline=True)
    page.goto(address)
    expect(page.locator("article mark").first).to_have_text(word, ignore_case=True)
    expect(page.locator("article .senses")).to_be_visible()
