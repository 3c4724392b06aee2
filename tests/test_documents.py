"""Web pages, office files, PDF, EPUB, Markdown, subtitles and downloads of news."""

import mailbox
import sys
from email.message import EmailMessage

import pysubs2
import pytest
from test_formats import save

import lexshift
from benchmarks import writers
from lexshift import LexshiftError
from lexshift.io.readers import rtf

TEXT = ["the café was shut", "a miller counted the boxes"]


def binary(path, content):
    path.write_bytes(content)
    return path


def columns(corpus, *names, **settings):
    return lexshift.inspect(corpus, **settings).documents.select(names).rows()


PAGE = """<!DOCTYPE html><html><head><meta charset="{}"><title>A page</title>
<meta property="article:published_time" content="1999-05-01T10:00:00Z"><style>p {{}}</style>
<body><header>Site</header><div class="navbar x">Menu</div><script>if (a<b) {{}}</script>
<p>The <b>caf</b>é was<span class="pagenum">[12]</span>
shut<p hidden>unseen<p>A miller<!-- x --> counted the&nbsp;boxes<footer>Contact</footer>"""


@pytest.mark.parametrize(
    ("name", "declared", "encoding"),
    [
        ("a.html", "utf-8", "utf-8-sig"),
        ("a.htm", "iso-8859-1", "cp1252"),
        ("a.txt", "iso-8859-1", "utf-8"),
        ("a.doc", "unicode", "utf-16"),
    ],
)
def test_html(tmp_path, sentences, name, declared, encoding):
    path = binary(tmp_path / name, PAGE.format(declared).encode(encoding))
    assert sentences(path) == TEXT
    assert columns(path, "title", "date") == [("A page", "1999-05-01T10:00:00Z")]


def test_only_the_main_part_of_a_page(tmp_path, sentences):
    page = "<html><p>Ads<main><header><h1>Head</h1></header>" + "<font>" * 500 + "Text</main><p>Ads"
    assert sentences(save(tmp_path / "a.html", page)) == ["head", "text"]


def test_markdown(tmp_path, sentences):
    text = (
        '---\ntitle: "A post"\ndate: 2020-03-01\ntags:\n  - a\n---\n\n'
        "## The *café* was shut[^1]\n\n"
        "```python\nx = 1\n```\n\n> A [miller][m] counted\n> ![a box](b.png)the __boxes__\n\n"
        "[m]: /people/miller\n[^1]: A note.\n"
    )
    path = save(tmp_path / "a.md", text.replace("\n", "\r\n"))
    assert sentences(path) == TEXT
    assert columns(path, "title", "date") == [("A post", "2020-03-01")]


@pytest.mark.parametrize("name", ["a.docx", "a.txt"])
def test_word(tmp_path, sentences, name):
    body = """<w:p><w:r><w:t>The caf</w:t></w:r>
    <w:ins><w:r><w:t>é</w:t><w:tab/></w:r></w:ins>
    <w:del><w:r><w:delText>is</w:delText></w:r></w:del><w:r><w:instrText>PAGE</w:instrText></w:r>
    <w:moveFrom><w:r><w:t>shut</w:t></w:r></w:moveFrom><w:r><w:t>was shut</w:t></w:r></w:p>
    <w:tbl><w:tr><w:tc><w:p><w:hyperlink><w:r><w:t>A miller counted the boxes</w:t></w:r>
    </w:hyperlink></w:p></w:tc></w:tr></w:tbl>"""
    assert sentences(binary(tmp_path / name, writers.word(body))) == TEXT


def test_opendocument(tmp_path, sentences):
    body = (
        "<text:h>The<text:s/>café<text:note><text:p>A note</text:p></text:note> was shut</text:h>"
        "<text:p>A <text:span>mill</text:span>er counted<text:line-break/>the boxes</text:p>"
    )
    assert sentences(binary(tmp_path / "a.odt", writers.odt(body))) == TEXT


def test_rtf(tmp_path, sentences, monkeypatch):
    text = (
        r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}{\header A head}The caf\'e9 was {\b shut}\par "
        r"A miller counted the boxes \u-10179?\u-8704?}"
    )
    assert sentences(save(tmp_path / "a.doc", text)) == TEXT
    monkeypatch.setattr(rtf, "LARGEST", 10)
    with pytest.raises(LexshiftError, match=r"a\.doc is over"):
        sentences(tmp_path / "a.doc")


def test_epub_is_read_in_order_and_dated_by_its_name(tmp_path, sentences):
    pages = [f"<html><head><title/></head><body><p>{text}</p></body></html>" for text in TEXT]
    path = binary(tmp_path / "1850.epub", writers.epub(pages))
    assert sentences(path) == TEXT
    assert lexshift.inspect(path).record["dates"]["first"] == 1850


def test_pdf_without_heads_and_page_numbers(tmp_path, sentences):
    pytest.importorskip("pypdfium2")
    pages = [
        ["The Mill 11", "The café was", "iv"],
        ["12 A History of Flour", "shut. A miller coun-", "ted the", "Page 2 of 4"],
        ["The Mill 13", "boxes.", "Thank you."],
        ["14 A History of Flour", "Thank you."],
    ]
    assert sentences(binary(tmp_path / "a.txt", writers.pdf(pages))) == [*TEXT, *["thank you"] * 2]
    with pytest.raises(LexshiftError, match=r"a\.pdf is a scan with no text layer"):
        sentences(binary(tmp_path / "a.pdf", writers.pdf([[], ["2"]])))
    with pytest.raises(LexshiftError, match=r"a\.pdf is damaged"):
        sentences(binary(tmp_path / "a.pdf", writers.pdf(pages)[:200]))
    partly = binary(tmp_path / "a.pdf", writers.pdf([[], [], ["Some words."]]))
    assert "2 of the 3 pages" in " ".join(lexshift.inspect(partly).record["notes"])


def test_pdf_without_the_extra(tmp_path, sentences, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(LexshiftError, match=r"\[pdf\]"):
        sentences(binary(tmp_path / "a.pdf", writers.pdf([["Words."]])))


@pytest.mark.parametrize("layout", ["srt", "vtt", "ass", "microdvd", "ttml"])
def test_subtitles_as_a_library_writes_them(tmp_path, sentences, layout):
    cues = pysubs2.SSAFile()
    said = [r"{\i1}The café{\i0}\Nwas shut.", "[door slams]", "A miller counted", "the boxes."]
    for number, text in enumerate(said, 1):
        cues.append(pysubs2.SSAEvent(1000 * number, 1000 * number + 900, text))
    assert sentences(save(tmp_path / "a.txt", cues.to_string(layout, fps=25))) == TEXT


def test_automatic_captions_count_each_line_once(tmp_path, sentences):
    text = (
        "WEBVTT\nKind: captions\n\nNOTE a comment\n\n00:01.000 --> 00:02.000 align:start\n \n"
        "the<00:01.500><c> café</c><c> was shut</c>\n\ncue-2\n00:02.000 --> 00:03.000\n"
        "the café was shut\n<v Ann>a miller counted the boxes\n"
    )
    assert sentences(save(tmp_path / "a.vtt", text)) == TEXT


def test_nexis_classic(tmp_path, sentences):
    article = (
        "\n   Dokument {0} von 2\n\n  Der Bote\n\n  Montag {0}. März 199{0}\n\n"
        "The café was shut\n\n"
        "BYLINE: Ann\nWriter\n\nLÄNGE: 5 Wörter\n\nBLITZER: A miller counted the boxes\n\n"
        "UPDATE: 1. Mai 2016\n\n   Copyright 2016 Der Bote\n  Alle Rechte vorbehalten\n"
    )
    path = save(tmp_path / "2016.txt", "Download Request\n" + article.format(1) + article.format(2))
    assert sentences(path) == [TEXT[0], f"blitzer {TEXT[1]}"] * 2
    assert columns(path, "publication", "author", "@period", split="1992-03-02") == [
        ("Der Bote", "Ann Writer", "before 1992-03-02"),
        ("Der Bote", "Ann Writer", "from 1992-03-02"),
    ]


def test_nexis_uni_in_a_word_file(tmp_path, sentences):
    lines = ["Date and Time: May 5, 2024", "Job Number: 1", "Documents (2)"]
    for year in (1995, 2006):
        lines += ["The café was shut", "The Courier", f"March 1, {year} Monday", "Late Edition"]
        lines += [f"Copyright {year} Press", "Length:\u00a05 words", "Byline:\u00a0Ann", "Body"]
        lines += ["A miller counted the boxes", "Load-Date: May 1, 2020", "End of Document"]
    body = writers.each("<w:p><w:r><w:t>{}</w:t></w:r></w:p>", lines)
    path = binary(tmp_path / "Files (2).DOCX", writers.word(body))
    assert sentences(path) == TEXT * 2
    assert columns(path, "date", "author")[1] == ("March 1, 2006 Monday", "Ann")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(600), r"Save it as \.docx"),
        ("a.docx", b"PK\x03\x04 cut short", "damaged"),
        ("a.docx", writers.zipped({"other.xml": ""}), "word/document.xml is missing"),
        ("a.docx", writers.word("<w:p>" * 999), "nests over"),
        ("a.epub", writers.epub(["<div>" * 9999]), "nests over"),
        ("a.html", b"<div>" * 9999, "nests over"),
        ("a.md", b"> " * 9999 + b"deep", "nests over"),
        ("a.txt", b"\x89PNG\r\n\x1a\n", "is an image"),
        ("a.txt", writers.zipped({"b.txt": "text"}), "is a zip archive"),
    ],
    ids=range(9),
)
def test_refusals_name_the_file_and_the_cause(tmp_path, encode, name, content, message):
    with pytest.raises(LexshiftError, match=f"{name}.*{message}"):
        encode(binary(tmp_path / name, content))


def test_a_legal_notice_and_a_head_with_a_full_stop(tmp_path, sentences):
    pytest.importorskip("pypdfium2")
    notice = "Downloaded for personal use only, and for no other use of any kind at all, by a user."
    pages = [["The Annual Message.", text, notice] for text in ("The café", "was", "shut.")]
    assert sentences(binary(tmp_path / "a.pdf", writers.pdf(pages))) == TEXT[:1]


def test_lines_of_a_page_are_joined_inside_words(tmp_path, sentences):
    page = "<html><p><span>A mil-</span>\n <span>ler</span> met the\nmiller\nin Nord-\nAmerika"
    assert sentences(save(tmp_path / "a.hocr", page)) == ["a miller met the miller in nord amerika"]


def test_a_mailbox_and_a_page_saved_as_one_file(tmp_path, sentences):
    box = mailbox.mbox(tmp_path / "a.txt")
    for year, text in zip((1995, 2006), TEXT, strict=True):
        message = EmailMessage()
        message["From"], message["Date"] = "Zoë <z@a.example>", f"1 May {year} 10:00 +0000"
        message.set_content(f"Ann wrote:\n> No.\n{text}\n-- \nZoë", charset="latin-1", cte="base64")
        message.add_alternative(f"<p>{text}", subtype="html")
        message.add_attachment("A list", filename="list.txt")
        box.add(message)
    box.close()
    assert sentences(tmp_path / "a.txt") == TEXT
    assert columns(tmp_path / "a.txt", "author", "@period", split=2000)[1] == (
        "Zoë <z@a.example>",
        "from 2000",
    )
    page = EmailMessage()
    page["Snapshot-Content-Location"], page["Date"] = "page", "1 May 2024 10:00 +0000"
    page.set_content(PAGE.format("utf-8"), subtype="html", cte="quoted-printable")
    path = binary(tmp_path / "a.mhtml", page.as_bytes())
    assert sentences(path) == TEXT
    assert columns(path, "date") == [("1999-05-01T10:00:00Z",)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("% A note\n\\documentclass{article}", "is LaTeX"),
        ("( (IP-MAT (NP-SBJ (D The) (N miller))\n (VBD came)))", "parse trees"),
        ("\ufeffTY  - JOUR\nAB  - The miller came.\nER  - ", "bibliographic records"),
        ("{'text': 'The miller came.', 'year': 1850}", "as Python prints"),
        ("<table><tr><th>text</th><tr><td>The miller came.</td></table>", "table in HTML"),
        ("_" * 60 + "\n\nMills\n\nFull text: The miller came.", "ProQuest"),
        ("HD Mills\nWC 300 words\nLP\nThe miller came.", "Factiva"),
    ],
)
def test_what_is_not_prose_is_refused_with_the_cause(tmp_path, encode, content, message):
    with pytest.raises(LexshiftError, match=message):
        encode(save(tmp_path / ("a.html" if "HTML" in message else "a.txt"), content))
