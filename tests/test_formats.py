import csv
import json
import tarfile
import zipfile

import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from language import documents, prose
from xopen import xopen

import lexshift
from benchmarks import writers
from lexshift import LexshiftError
from lexshift.corpus.opening import Opened
from lexshift.execution.runner import Runner
from lexshift.io.readers import delimited, records
from lexshift.settings import Machine, Options
from lexshift.settings.options import INSPECT

DATED = [
    (1850 + 100 * later + n, d)
    for later in (0, 1)
    for n, d in enumerate(documents(later, later, 12))
]
ROWS = [{"year": year, "text": prose(document)} for year, document in DATED]


def save(path, text):
    path.parent.mkdir(exist_ok=True)
    with xopen(path, "wt", encoding="utf-8", newline="") as out:
        out.write(text)
    return path


def folder(home):
    for row in ROWS:
        save(home / "texts" / f"doc_7_{row['year']}.TXT", row["text"])
    return home / "texts"


def archive(home, kind):
    files = sorted(folder(home).iterdir(), reverse=True)
    with (
        zipfile.ZipFile(home / "a.zip", "w") as zipped,
        tarfile.open(home / "a.tgz", "w:gz") as tar,
    ):
        for file in files:
            zipped.write(file, file.name)
            tar.add(file, file.name)
    return home / f"a.{kind}"


def excel(home):
    with xlsxwriter.Workbook(home / "a.xlsx") as book:
        book.add_worksheet("About").write(0, 0, "Notes on the corpus")
        sheet = book.add_worksheet()
        for number, row in enumerate(
            [["My corpus"], [], ["Year", "Text"], *(r.values() for r in ROWS)]
        ):
            sheet.write_row(number, 0, row)
    return home / "a.xlsx"


WRITERS = {
    "zip": lambda home: archive(home, "zip"),
    "tar": lambda home: archive(home, "tgz"),
    "csv": lambda home: save(home / "a.csv.gz", pl.DataFrame(ROWS).write_csv()),
    "excel": excel,
    "json": lambda home: save(home / "a.json.bz2", json.dumps(ROWS, indent=1)),
    "jsonl": lambda home: save(home / "a.jsonl.zst", "\n".join(map(json.dumps, ROWS))),
    "polars": lambda home: pl.DataFrame(ROWS).lazy(),
    "pandas": lambda home: pd.DataFrame(ROWS).set_index("year"),
    "generator": lambda home: (row for row in ROWS),
}


def periods_of(corpus):
    """All that a method is given: the vocabulary, and each period's sentences and witnesses."""
    with Runner(Machine(quiet=True, no_cache=True)) as runner:
        texts = Opened([corpus], None, Options({"split": 1900}, *INSPECT), runner).periods().texts
        return texts[0].store.vocabulary["word"].to_list(), [
            (group, text.store.tokens[start:end].tolist())
            for text in texts
            for group, start, end in zip(text.groups, *text.spans(), strict=True)
        ]


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return periods_of(folder(tmp_path_factory.mktemp("plain")))


@pytest.mark.parametrize("name", WRITERS)
def test_every_container_gives_the_same_periods(name, tmp_path, expected):
    assert periods_of(WRITERS[name](tmp_path)) == expected


def written(name, home):
    if name == "PDF":
        pytest.importorskip("pypdfium2")
    writers.WRITERS[name]([(row["year"], row["text"]) for row in ROWS], home / name)
    return home / name


@pytest.mark.parametrize("name", writers.WRITERS)
def test_every_format_gives_the_same_periods(name, tmp_path, expected):
    assert periods_of(written(name, tmp_path)) == expected


def test_the_same_periods_give_the_same_changes(tmp_path):
    """The benchmark `readers --only changes` does this for every format."""
    first, second = (
        lexshift.compare(written(name, tmp_path), split=1900, effort="low", epochs=2, dim=20).table
        for name in ("a.csv", "ALTO")
    )
    assert len(first) > 300 and first.equals(second)


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n1,"a b, c"\n2,"d ""e"" f"\n',
        '\ufeffID;TEXT\r\n1;a b, c\r\n;\r\n\r\n2;"d ""e"" f"\r\n',
        'My corpus,\n\nId, Text\n1, "a b, c"\n2,d e f',
        'id\tText\n1\t"a b, c\n2\td "e" f\n',
        "sep=;\nid;text\n1;a b c\n2;d e f\n",
    ],
)
def test_tables_as_people_save_them(tmp_path, sentences, content):
    assert sentences(save(tmp_path / "a.csv", content)) == ["a b c", "d e f"]


def test_a_huge_cell_with_line_breaks(tmp_path, encode):
    with (tmp_path / "a.csv").open("w", newline="") as out:
        csv.writer(out).writerows(
            [["text", "id"], ["a few more words\n" * 300_000, 1], ["the end", 2]]
        )
    text = encode(tmp_path / "a.csv")
    assert (text.words, text.group_count) == (1_200_002, 2)


def test_an_unclear_text_column_is_asked_for(tmp_path, sentences):
    path = save(
        tmp_path / "a.csv", "latin,english\nsum ergo cogito et volo,so i think and i want\n"
    )
    with pytest.raises(LexshiftError, match=r"english, latin.*text_column="):
        sentences(path)
    assert sentences(path, text_column="Latin") == ["sum ergo cogito et volo"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", 'id,text\n1,"open\n2,more\n', "unclosed quotation"),
        ("a.csv", "id,text\n1,a b c\n2,d, e\n", "more cells than its header"),
        ("a.csv", 'id,text\n1,"' + "long\n" * 900, "record of over|unclosed"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b', "cut short or not JSON at line 2"),
        ("a.json", '[{"text": "a"},', "cut short"),
        ("a.json", '{"a":' * 5000 + "1" + "}" * 5000, "nests more than"),
        ("a.xml", "<TEI><text><p>cut", "not well-formed"),
        ("a.xml", "<TEI>" + "<div>" * 999, "nests over"),
        ("a.xlsx", "no workbook", "cannot be opened"),
        ("a.parquet", "PAR1 no table", "damaged"),
    ],
)
def test_broken_files_are_refused_by_name(tmp_path, encode, name, content, message):
    with pytest.raises(LexshiftError, match=f"{name}.*({message})"):
        encode(save(tmp_path / name, content))


@pytest.mark.parametrize(("reader", "name"), [(delimited, "a.csv"), (records, "a.json")])
def test_a_record_past_the_limit_is_refused(tmp_path, encode, monkeypatch, reader, name):
    monkeypatch.setattr(reader, "LARGEST_RECORD", 1000)
    with pytest.raises(LexshiftError, match="record of over"):
        encode(save(tmp_path / name, '"' + "word " * 1000))


@pytest.mark.parametrize("kind", ["zip", "tgz", "tar"])
def test_a_truncated_archive_is_an_error(tmp_path, encode, kind):
    path = archive(tmp_path, kind)
    if kind == "tar":
        with tarfile.open(path, "w") as tar:
            for file in (tmp_path / "texts").iterdir():
                end = tar.offset  # of the last member but one, where nothing looks amiss
                tar.add(file, file.name)
    path.write_bytes(path.read_bytes()[: end if kind == "tar" else -30])
    with pytest.raises(LexshiftError, match="damaged or cut short"):
        encode(path)


def test_links_and_entities_reach_no_other_file(tmp_path, sentences):
    secret = save(tmp_path / "secret.txt", "secret")
    with tarfile.open(tmp_path / "a.tar", "w") as tar:
        link = tarfile.TarInfo("link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, str(secret)
        tar.addfile(link)
        tar.add(save(tmp_path / "b.txt", "public"), "../b.txt")
    assert sentences(tmp_path / "a.tar") == ["public"]
    tei = "<!DOCTYPE TEI [{}]><TEI><text><p>a &e; b</p></text></TEI>"
    assert sentences(save(tmp_path / "a.xml", tei.format('<!ENTITY e "own">'))) == ["a own b"]
    laughs = "".join(
        f'<!ENTITY {"e" * n} "{("&" + "e" * (n + 1) + ";") * 10}">' for n in range(1, 10)
    )
    for entities in (
        f'<!ENTITY e SYSTEM "{secret.as_uri()}">',
        f'{laughs}<!ENTITY {"e" * 10} "ha ">',
    ):
        with pytest.raises(LexshiftError, match="not well-formed"):
            sentences(save(tmp_path / "a.xml", tei.format(entities)))


def test_what_lies_among_the_texts_is_skipped_and_reported(tmp_path):
    for name in (
        "a_1850.txt",
        "b_1950.txt",
        "README.md",
        "scan.pdf",
        "._a.txt",
        ".DS_Store",
        "words.txt",
    ):
        save(tmp_path / name, "some words")
    save(tmp_path / "list.csv", "file,author\na_1850.txt,Jane Austen\n")
    save(tmp_path / "out/run.json", "{}")
    save(tmp_path / "out/changes.csv", "word,verdict\n")
    found = lexshift.inspect(tmp_path, targets=tmp_path / "words.txt")
    assert found.documents["file"].to_list() == ["a_1850.txt", "b_1950.txt"]
    skipped = found.record["corpora"][0]["skipped"]
    assert [reason.split()[0].rsplit("/")[-1] for reason in skipped] == [
        "README.md",
        "list.csv",
        "scan.pdf",
    ]


def test_conllu(tmp_path, sentences):
    words = [
        ("1-2", "della", "_"),
        ("1", "di", "di"),
        ("2", "la", "il"),
        ("2.1", "ghost", "ghost"),
        ("3", "New York", "_"),
        ("4", "#tag", "#tag"),
    ]
    text = "# text = unread\n" + "".join(
        "\t".join([*word, "X", *"______"]) + "\n" for word in words
    )
    assert sentences(save(tmp_path / "a.conllu", text)) == ["di il new_york tag"]
    assert sentences(save(tmp_path / "a.txt", text), unit="token") == ["di la new_york tag"]


@pytest.mark.parametrize(
    "content",
    [
        "<doc>\n<s>\nCats\tNNS\tcat\nslept\tVBD\tsleep\n<g/>\n.\tSENT\t.\n</s>\n<s>\ncaf&eacute;s\tNNS\tcaf&#233;\n</s>\n</doc>",
        "Cats\tcat-n\tNNS\nslept\tsleep-v\tVBD\n\ncafés\tcafé-n\tNNS\n",
        "@@7\t\t\nCats\tcat\tnn2\nslept\tsleep\tvvd\n@\t@\tii\n@\t@\tii\ncafés\tcafé\tnn2\n",
        "7\t1\tCats\tcat\tnn2\n7\t2\tslept\tsleep\tvvd\n7\t3\t.\t.\ty\n7\t4\tcafés\tcafé\tnn2\n",
    ],
)
def test_vertical_dialects(tmp_path, sentences, content):
    path = save(tmp_path / "a.txt", content)
    assert sentences(path) == ["cat sleep", "café"]
    assert sentences(path, unit="token") == ["cats slept", "cafés"]


def test_tei(tmp_path, sentences):
    path = save(
        tmp_path / "a.xml",
        """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
        <titleStmt><title>A Title</title><author>Someone (1801-1870)</author></titleStmt>
        <publicationStmt><date>2019</date></publicationStmt>
        <sourceDesc><bibl type="digitalSource"><date>2005</date></bibl>
        <bibl type="firstEdition"><date>1850</date></bibl></sourceDesc></fileDesc></teiHeader>
        <text><front><p>contents</p></front>
        <body><p>The <choice><sic>hose</sic><corr>house</corr></choice>
        was<note>editor's note</note> beau-
        <lb break="no"/>tiful<lb/>and <hi>o</hi>ld</p><p>Next</p></body></text></TEI>""",
    )
    assert sentences(path) == ["the house was beautiful and old", "next"]
    assert lexshift.inspect(path).documents["date"].to_list() == ["1850"]


def test_token_lists_are_sentences(sentences):
    assert sentences(iter([["New York", "is"], ("big",)])) == ["new_york is", "big"]
