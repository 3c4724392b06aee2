"""Downloads from Nexis, in any format of running text: many articles, each between field lines."""

import re
from collections.abc import Iterable, Iterator

from lexshift.io.files import File
from lexshift.io.passages import Passage
from lexshift.io.readers.table import LARGEST_RECORD, too_large

# The classic layout numbers its articles. Nexis Uni ends each with a line of its own.
_NUMBER = r"(?:\d+ (?:of|van|de) \d+ DOCUMENT(?:S|EN|OS)?|Do[kc]ument \d+ (?:von|of|de|sur) \d+)"
_BETWEEN = re.compile(rf"\n[ \t\ufeff]*(?:{_NUMBER}|End of Document)[ \t]*(?=\n)")
_BODY = re.compile(r"\n[ \t]*Body[ \t]*\n")
_AFTER_BODY = re.compile(r"\n[ \t]*(?:(?:Graphic|Classification)[ \t]*\n|Load-Date:)")
_LENGTH = re.compile(r"(?i)\n[ \t]*(?:length|länge|longueur|lengte):\s*\d")
# A transcript's speakers look like fields, so only these are. The first three become columns.
_KEPT = {"byline": "author", "section": "section", "dateline": "place"}
_FIELDS = (
    "BYLINE SECTION DATELINE LENGTH LOAD-DATE LANGUAGE PUBLICATION-TYPE DOCUMENT-TYPE JOURNAL-CODE "
    "GRAPHIC HIGHLIGHT SUBJECT GEOGRAPHIC PERSON COMPANY ORGANIZATION TICKER INDUSTRY COUNTRY "
    "STATE CITY TYPE URL SOURCE DISTRIBUTION EDITION SERIES NOTES CORRECTION CORRECTION-DATE "
    "PUB-TYPE ACC-NO GUESTS AUTOR RUBRIK LÄNGE UPDATE SPRACHE GRAFIK PUBLIKATIONSTYP "
    "ZEITUNGS-CODE AUTEUR RUBRIQUE LONGUEUR DATE-CHARGEMENT LANGUE TYPE-PUBLICATION LENGTE"
).split()
_FIELD = re.compile(rf"\s*({'|'.join(_FIELDS)}):\s*(.*)", re.DOTALL)
_COPYRIGHT = re.compile(r"\s*(?:Copyright\b|©|All Rights Reserved)")
_DATE = re.compile(r"(?=.*[^\W\d]{3}|\s*\d+[./]\d).{0,40}\b\d{4}\b.{0,60}")
_SIGNS = 2**16  # characters: a cover page may list 500 articles first


def is_download(text: str) -> bool:
    start = "\n" + text[:_SIGNS]
    if "Body" in start and _BODY.search(start):
        return bool(_LENGTH.search(start))
    numbered = ("DOCUMENT" in start or "ument " in start[:1000]) and _BETWEEN.search(start)
    return bool(numbered and "End" not in numbered[0] and re.search(r"\n[A-ZÄ-]{5,}: ", start))


def articles(file: File, chunks: Iterable[str]) -> Iterator[Passage]:
    for number, article in enumerate(_split(file, chunks)):
        if body := _BODY.search(article):
            text, metadata = _with_body(article[: body.start()], article[body.end() :])
        elif number and article.strip():  # What precedes the first number is a cover page.
            text, metadata = _classic(article)
        else:
            continue
        yield Passage(text, file.name, metadata=metadata)


def _split(file: File, chunks: Iterable[str]) -> Iterator[str]:
    rest = "\n"
    for chunk in chunks:
        *whole, rest = _BETWEEN.split(f"{rest}{chunk}\n".replace("\u00a0", " "))
        yield from whole
        if len(rest) > LARGEST_RECORD:
            raise too_large(file.label)
    yield rest


def _classic(article: str) -> tuple[str, dict[str, str]]:
    """The paper, the date, the headline, fields, the text, fields and the copyright."""
    paragraphs = [part for part in re.split(r"\n\s*\n", article) if part.strip()]
    last = len(paragraphs) - 1
    paragraphs = [
        part
        for number, part in enumerate(paragraphs)
        if not ((number < 2 or number > last - 2) and _COPYRIGHT.match(part))
    ]
    heads = [part.strip().partition("\n")[0].strip() for part in paragraphs[:4]]
    dated = next((n for n, line in enumerate(heads) if n and _DATE.fullmatch(line)), 0)
    metadata = {"publication": heads[0], "date": heads[dated] * bool(dated)} if heads else {}
    text = []
    for part in paragraphs[dated + 1 :]:
        if not (field := _FIELD.match(part)):
            text.append(part.removeprefix("HEADLINE:").removeprefix("BODY:"))
        elif field[1].lower() in _KEPT:
            metadata[_KEPT[field[1].lower()]] = " ".join(field[2].split())
    return "\n\n".join(text), metadata


def _with_body(head: str, body: str) -> tuple[str, dict[str, str]]:
    """The headline, the paper, the date, the copyright and fields; then the text and fields."""
    lines = [line.strip() for line in head.split("\n") if line.strip()]
    fields = [line.partition(":") for line in lines]
    metadata = {_KEPT[n.lower()]: value.strip() for n, _, value in fields if n.lower() in _KEPT}
    dates = [
        number
        for number, line in enumerate(lines)
        if _DATE.fullmatch(line) and not _COPYRIGHT.match(line) and not re.match(r"[\w-]+:", line)
    ]
    if dates:
        named = zip(("date", "publication", "title"), lines[dates[-1] :: -1], strict=False)
        metadata = dict(named) | metadata
    return f"{metadata.get('title', '')}\n\n{_AFTER_BODY.split(body, 1)[0]}", metadata
