"""Files that hold no running text, or hold it in a format that has no reader."""

import re

from lexshift.errors import NotText
from lexshift.io.files import File
from lexshift.io.meta_tables import META_TABLE

OTHER_KINDS = frozenset(
    "pptx css js png jpg jpeg gif tif tiff svg jp2 mp3 mp4 wav py pyc ipynb r rmd rds rdata rproj "
    "sh bat exe db sql ini yml yaml toml log bak bib dtd xsd xsl rng npy npz pkl bin vec model 7z "
    "rar regi".split()
)
_ABOUT_THE_CORPUS = re.compile(
    r"(?i)(^|/)((0*read_?me|licen[cs]e|copying|citation|changelog)([-_.][^/]*)?"
    r"|(meta_?data|manifest)(\.\w+)*|~\$[^/]*|[^/]*~)$"
)
# How each starts, and what to do about it.
_SIGNATURES = {
    rb"PK\x03\x04": "is a zip archive. Give it a name that ends in .zip.",
    rb"(?s:.{257})ustar": "is a tar archive. Give it a name that ends in .tar.",
    rb"7z\xbc\xaf|Rar!\x1a": "is compressed with 7-Zip or RAR. Unpack it first.",
    rb"\xd0\xcf\x11\xe0": "is an old or locked Office file. Save it as .docx or .xlsx.",
    rb"\x89PNG|\xff\xd8\xff|II\*\x00|MM\x00\*|AT&TFORM": "is an image. Run OCR on it first.",
    rb"(?s:.{60})BOOKMOBI": "is a Kindle book. Convert it to EPUB.",
    rb"%!PS": "is PostScript. Convert it to PDF.",
    rb"SQLite format|\x80[\x02-\x05]|X\n\x00\x00|RDX[23]\n|<stata_dta>|[r-s][\x01\x02]\x01\x00"
    rb"|\$FL[23]@": "is a program's data. Save it as CSV.",
    rb"\s*\[?\{'\w+': ": "has records as Python prints them. Write them with json.dumps.",
    rb"(?:\s*%.*\n)*+\s*\\(?:documentclass|PassOptionsToPackage)": "is LaTeX. Give its PDF.",
    rb"\s*\(\s*\([A-Z][^\s()]*\s+[(<]|\s*\((?:ROOT|TOP|S)\s+\(": (
        "has parse trees in brackets. Convert it to CoNLL-U or to plain text."
    ),
    rb"@UTF8\s|@Begin\s": "is a CHAT transcript. Save its utterances as text, or as a table.",
    rb"\s*(?:TY  - |PMID- |FN (?:Clarivate|Thomson))": (
        "has bibliographic records with field tags. Export them as CSV or XML."
    ),
    rb"\s*_{40,}\s(?s:.*?)\n(?:Full text|Publication info): ": (
        "is a download from ProQuest, with field lines. Export it as a spreadsheet."
    ),
    rb"\s*(?:SE|HD)\s(?s:.{0,999}?)\n\s*WC\s+[\d,]+ words": (
        "is a download from Factiva, with field lines. Save its articles as a table."
    ),
}
_SIGNED = re.compile(b"(?:\xef\xbb\xbf)?(?:%s)" % b"|".join(b"(%s)" % s for s in _SIGNATURES))


def refuse_by_name(file: File) -> None:
    """What lies among a corpus's texts and is not one of them."""
    if _ABOUT_THE_CORPUS.search(file.name):
        raise NotText(f"{file.label} describes the corpus. Rename it if it is part of it.")
    if re.search(META_TABLE, file.name, re.IGNORECASE):
        raise NotText(f"{file.label} has no text. It gives the speeches their columns.")


def refuse_by_start(file: File) -> None:
    if signed := _SIGNED.match(file.start):
        raise NotText(f"{file.label} {list(_SIGNATURES.values())[(signed.lastindex or 1) - 1]}")
