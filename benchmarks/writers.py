"""One corpus in every format that can hold it, for the readers' benchmark and their tests.

A writer takes texts with their years, and the path of the file or the folder to write.
"""

import io
import json
import re
import textwrap
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import polars as pl
import xlsxwriter

Texts = list[tuple[int, str]]
Writer = Callable[[Texts, Path], object]
_SENTENCES = 4  # in a paragraph
_LINES = 45  # on a page


def paragraphs(text: str) -> list[str]:
    sentences = re.split(r"(?<=\.) ", text)
    return [" ".join(sentences[n : n + _SENTENCES]) for n in range(0, len(sentences), _SENTENCES)]


def lines(text: str, width: int = 70) -> list[str]:
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)


def each(layout: str, parts: Iterable[str]) -> str:
    return "".join(layout.format(escape(part)) for part in parts)


def zipped(parts: dict[str, str]) -> bytes:
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def table(texts: Texts) -> pl.DataFrame:
    return pl.DataFrame(texts, ["year", "text"], orient="row")


def files(suffix: str, write: Callable[[str], str | bytes]) -> Writer:
    """A file for each text."""

    def writer(texts: Texts, folder: Path) -> None:
        folder.mkdir()
        for number, (year, text) in enumerate(texts):
            content = write(text)
            path = folder / f"{year}-text{number}.{suffix}"
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    return writer


def records(layout: str, write: Callable[[int, str], str]) -> Writer:
    """One file, with a record for each text."""
    return lambda texts, path: path.write_text(
        layout.format("".join(write(*text) for text in texts)), "utf-8"
    )


def excel(texts: Texts, path: Path) -> None:
    with xlsxwriter.Workbook(path, {"constant_memory": True, "strings_to_formulas": False}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([("year", "text"), *texts]):
            sheet.write_row(number, 0, row)


def word_a_line(text: str, layout: str, between: str) -> str:
    return "".join(
        "".join(layout.format(word) for word in re.findall(r"\w+", sentence)) + between
        for sentence in text.split(". ")
    )


def tei(year: int, body: str) -> str:
    header = f"<teiHeader><creation><date when='{year}'/></creation></teiHeader>"
    return f"<TEI>{header}<text><body>{body}</body></text></TEI>"


def html(text: str) -> str:
    body = each("<p>{}</p>\n", paragraphs(text))
    return f"<!DOCTYPE html><title>T</title><nav>Home</nav><main>{body}</main><footer>Us</footer>"


def word(body: str) -> bytes:
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    document = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
    return zipped({"word/document.xml": document})


def odt(body: str) -> bytes:
    namespace = "urn:oasis:names:tc:opendocument:xmlns:text:1.0"
    content = f'<document-content xmlns:text="{namespace}">{body}</document-content>'
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def epub(pages: list[str]) -> bytes:
    """The pages are stored in the reverse of their reading order."""
    numbers = range(len(pages))
    items = "".join(f'<item id="p{n}" href="page%20{n}.xhtml"/>' for n in reversed(numbers))
    spine = "".join(f'<itemref idref="p{n}"/>' for n in numbers)
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="a/book.opf"/></container>',
        "a/book.opf": f"<package><date>2024</date><manifest>{items}</manifest>{spine}</package>",
    }
    return zipped(parts | {f"a/page {n}.xhtml": pages[n] for n in reversed(numbers)})


def pdf(pages: list[list[str]]) -> bytes:
    """Each page is its lines, in Helvetica."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for page in pages:
        shown = "".join("({})'".format(re.sub(r"[()\\]", r"\\\g<0>", line)) for line in page)
        stream = f"BT/F 10 Tf 14 TL 50 800 Td{shown} ET"
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    body, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF"
    return (body + index + trailer).encode("cp1252")


def paged(text: str) -> bytes:
    every = lines(text)
    pages = (every[n : n + _LINES] for n in range(0, len(every), _LINES))
    return pdf([["The Running Head", *page, f"- {n} -"] for n, page in enumerate(pages, 1)])


def alto(text: str) -> str:
    string = '<String HPOS="100" VPOS="200" WIDTH="80" HEIGHT="20" CONTENT={}/>'

    def block(paragraph: str) -> str:
        rows = (
            "<SP/>".join(map(string.format, map(quoteattr, r.split()))) for r in lines(paragraph)
        )
        return f"<TextBlock><TextLine>{'</TextLine><TextLine>'.join(rows)}</TextLine></TextBlock>"

    return f"<alto><Page>{''.join(map(block, paragraphs(text)))}</Page></alto>"


def page(text: str) -> str:
    line = "<TextLine><Coords/><TextEquiv><Unicode>{}</Unicode></TextEquiv></TextLine>"
    regions = "".join(f"<TextRegion>{each(line, lines(p))}</TextRegion>" for p in paragraphs(text))
    return f"<PcGts><Page>{regions}</Page></PcGts>"


def subtitles(text: str) -> str:
    cues = enumerate(lines(text, 45), 1)
    return "".join(f"{n}\n00:00:01,000 --> 00:00:03,500\n{line}\n\n" for n, line in cues)


def nexis(year: int, text: str) -> str:
    body = "\n\n".join(paragraphs(text))
    head = f"  1 of 9 DOCUMENTS\n\n  The Courier\n\n  May 1, {year} Monday\n\nLENGTH: 9 words"
    return f"{head}\n\n{body}\n\nLOAD-DATE: May 2, 2020\n\n  Copyright {year} The Courier\n\n"


def body(text: str) -> str:
    return each("<p>{}</p>", paragraphs(text))


WRITERS: dict[str, Writer] = {
    "text files": files("txt", str),
    "lines.txt": records("{}", lambda year, text: f"{year}\t{text}\n"),
    "a.csv": lambda texts, path: table(texts).write_csv(path),
    "a.tsv": lambda texts, path: table(texts).write_csv(path, separator="\t"),
    "a.xlsx": excel,
    "a.jsonl": lambda texts, path: table(texts).write_ndjson(path),
    "a.json": lambda texts, path: path.write_text(json.dumps(table(texts).to_dicts()), "utf-8"),
    "a.parquet": lambda texts, path: table(texts).write_parquet(path, row_group_size=500),
    "a.conllu": records(
        "{}",
        lambda year, text: (
            f"# newdoc\n# year = {year}\n"
            + word_a_line(text, "1\t{0}\t{0}\tX\t_\t_\t0\tdep\t_\t_\n", "\n")
        ),
    ),
    "a.vrt": records(
        "{}",
        lambda year, text: (
            f"<text year='{year}'>\n" + word_a_line(text, "{0}\tNN\t{0}\n", "</s>\n")
        ),
    ),
    "nexis.txt": records("{}", nexis),
    "a.mbox": records(
        "{}",
        lambda year, text: (
            f"From a Mon May 1 10:00:00 {year}\nMessage-ID: <a>\nDate: 1 May {year}\n\n"
            + "\n\n".join(paragraphs(text))
            + "\n\n"
        ),
    ),
    "tei.xml": records("<teiCorpus>{}</teiCorpus>", lambda year, text: tei(year, body(text))),
    "tei-speeches.xml": records(
        "<teiCorpus>{}</teiCorpus>",
        lambda year, text: tei(year, f"<u>{each('<seg>{}</seg>', paragraphs(text))}</u>"),
    ),
    "tei-lemmas.xml": records(
        "<teiCorpus>{}</teiCorpus>",
        lambda year, text: tei(
            year, f"<s>{word_a_line(text, '<w lemma={0!r}>{0}</w> ', '</s><s>')}</s>"
        ),
    ),
    "jats.xml": records(
        "<pmc-articleset>{}</pmc-articleset>",
        lambda year, text: (
            f"<article><front><article-meta><pub-date><year>{year}</year></pub-date>"
            f"</article-meta></front><body>{body(text)}</body></article>"
        ),
    ),
    "pubmed.xml": records(
        "<PubmedArticleSet>{}</PubmedArticleSet>",
        lambda year, text: (
            f"<PubmedArticle><PubDate><Year>{year}</Year></PubDate><Abstract>"
            f"<AbstractText>{escape(text)}</AbstractText></Abstract></PubmedArticle>"
        ),
    ),
    "other.xml": records(
        "<letters>{}</letters>", lambda year, text: f"<brief year='{year}'>{body(text)}</brief>"
    ),
    "text files of COHA": files("txt", lambda text: f"@@1001 {text}"),
    "ALTO": files("xml", alto),
    "PAGE": files("xml", page),
    "HTML": files("html", html),
    "Markdown": files("md", lambda text: "\n\n".join(paragraphs(text))),
    "Word": files(
        "docx", lambda t: word(each("<w:p><w:r><w:t>{}</w:t></w:r></w:p>", paragraphs(t)))
    ),
    "OpenDocument": files("odt", lambda text: odt(each("<text:p>{}</text:p>", paragraphs(text)))),
    "RTF": files("rtf", lambda text: r"{\rtf1\ansi " + "\\par\n".join(paragraphs(text)) + "}"),
    "EPUB": files("epub", lambda text: epub([html(text)])),
    "subtitles": files("srt", subtitles),
    "PDF": files("pdf", paged),
}
