"""Scientific articles: JATS, and PubMed's titles and abstracts."""

import re
from collections.abc import Iterator

from lexshift.io.files import File
from lexshift.io.passages import Passage
from lexshift.io.xml_parsing import Element, XmlReader, elements, root_of, text_of

_BLOCKS = ("p", "title", "list-item", "disp-quote", "verse-line", "AbstractText")
_NOT_TEXT = (
    "xref ref-list fn fn-group table-wrap fig label disp-formula inline-formula math tex-math "
    "supplementary-material code object-id CopyrightInformation"
).split()
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()


class Jats(XmlReader):
    """An article's title, abstract and body, less citations, tables, figures and formulas."""

    name = "jats"
    roots = ("article", "pmc-articleset", "articles", "OAI-PMH")
    suffixes = ("nxml",)

    def recognises(self, file: File) -> bool:
        return super().recognises(file) and bool(re.search("<(article|journal)-meta", file.head))

    def read(self, file: File) -> Iterator[Passage]:
        for article in elements(file, ["article"]):
            about = "{*}front/{*}article-meta/{*}"
            title = text_of(article.find(about + "title-group/{*}article-title"), (), _NOT_TEXT)
            dates = [
                _date(date, "year", "month", "day")
                for date in article.iterfind(about + "pub-date")
                if "release" not in f"{date.get('pub-type')} {date.get('date-type')}"
            ]
            metadata = {
                "id": article.findtext(about + "article-id", ""),
                "title": title,
                "journal": article.findtext("{*}front//{*}journal-title", ""),
                # The first publication, and of that year's dates the fullest.
                "date": min(filter(None, dates), key=lambda d: (d[:4], -len(d), d), default=""),
            }
            parts = [*article.findall(about + "abstract"), article.find("{*}body")]
            text = "\n\n".join([title, *(text_of(part, _BLOCKS, _NOT_TEXT) for part in parts)])
            # A citation leaves its brackets behind.
            yield Passage(re.sub(r" [(\[][\s,;–-]*[)\]]", "", text), file.name, metadata=metadata)


class PubMed(XmlReader):
    name = "pubmed"
    roots = ("PubmedArticleSet", "PubmedArticle", "MedlineCitationSet")

    def read(self, file: File) -> Iterator[Passage]:
        medline = root_of(file) == "MedlineCitationSet"
        records = ["MedlineCitation"] if medline else ["PubmedArticle", "PubmedBookArticle"]
        for record in elements(file, records):
            first: dict[str, Element] = {}
            for field in record.iter("PMID", "Title", "PubDate", "ArticleTitle", "Abstract"):
                first.setdefault(field.tag, field)
            metadata = {
                "id": text_of(first.get("PMID")),
                "journal": text_of(first.get("Title")),
                "date": _date(first.get("PubDate"), "Year", "Month", "Day"),
            }
            title, abstract = (
                text_of(first.get(name), _BLOCKS, _NOT_TEXT)
                for name in ("ArticleTitle", "Abstract")
            )
            yield Passage(f"{title}\n\n{abstract}", file.name, metadata=metadata)


def _date(date: Element, *names: str) -> str:
    """Year-month-day, as far as they are given. Of `1998 Dec-1999 Jan`, the first year."""
    if date is None:
        return ""
    given = {part.tag.rpartition("}")[2]: (part.text or "").strip() for part in date}
    year, month, day = (given.get(name, "") for name in names)
    if not year:
        return next(iter(re.findall(r"\d{4}", " ".join(given.values()))), "")
    if month[:3].lower() in _MONTHS:
        month = str(_MONTHS.index(month[:3].lower()) + 1)
    if not month.isdecimal():
        return year
    return "-".join(part.zfill(2) for part in (year, month, day) if part.isdecimal())
