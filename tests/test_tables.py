"""Tables and lists under any name, as pandas, R and the large archives write them."""

import csv
import gzip
import io
import json
import zipfile
from typing import get_args

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_documents import binary, columns
from test_formats import save

import lexshift
from lexshift import LexshiftError
from lexshift.io.files import File
from lexshift.io.formats import READERS, read_table
from lexshift.io.readers import delimited, records
from lexshift.settings.reading import Format

TEXTS = ['He said "good day" to all', "The miller, too, was there", "A third one is here"]
READ = ["he said good day to all", "the miller too was there", "a third one is here"]
FRAME = pd.DataFrame(
    {"date": pd.to_datetime(["1850-01-01", "1950-01-01", "1971-01-01"]), "rede": TEXTS}
)
PERIODS = [("before 1900",), ("from 1900",), ("from 1900",)]


def test_every_reader_can_be_chosen():
    assert {reader.name for reader in READERS} - {"counts"} == set(get_args(Format)) - {"vectors"}


def r_table(separator, header, quote):
    """As write.table and write.csv do, with the rows' names first."""
    rows = [
        separator.join([f'"{n}"', date, '"{}"'.format(text.replace('"', quote)), "NA"])
        for n, (date, text) in enumerate(zip(("1850", "1950", "1971"), TEXTS, strict=True), 1)
    ]
    return "\n".join([separator.join([*header, '"year"', '"rede"', '"party"']), *rows]) + "\n"


LAYOUTS = {
    "to_csv": FRAME.to_csv(),
    "to_csv with tabs": FRAME.to_csv(sep="\t"),
    "to_xml": FRAME.to_xml(),
    **{
        orient: FRAME.to_json(orient=orient, date_format="iso")
        for orient in ("columns", "index", "split", "records", "table")
    },
    "lines": FRAME.to_json(orient="records", lines=True, date_format="iso"),
    "lists": json.dumps(FRAME.astype(str).to_dict("list")),
    "write.csv": r_table(",", ['""'], '""'),
    "write.csv2": r_table(";", ['""'], '""'),
    "write.table": r_table(" ", [], '\\"'),
    "write.table with tabs": r_table("\t", [], '\\"'),
}


@pytest.mark.parametrize("name", ["a.txt", "RC.zst"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_tables_as_pandas_and_r_write_them(tmp_path, sentences, layout, name):
    path = save(tmp_path / name, LAYOUTS[layout])
    assert sentences(path) == READ
    found = lexshift.inspect(path, split=1900).documents
    assert found.select("@period").rows() == PERIODS
    assert "party" not in found


def test_binary_tables_under_any_name(tmp_path, sentences):
    for write in (pl.DataFrame.write_parquet, pl.DataFrame.write_ipc, pl.DataFrame.write_excel):
        write(pl.DataFrame({"text": TEXTS}), out := io.BytesIO())
        assert sentences(binary(tmp_path / "a.dat", out.getvalue())) == READ


CELLS = st.text('ab ,"\t\né', max_size=6).map(lambda cell: cell.lstrip(" "))


@given(st.lists(st.tuples(CELLS, CELLS), max_size=20), st.sampled_from(",\t"), st.integers(1, 40))
def test_blocks_give_the_rows_that_were_written(rows, separator, block):
    rows = [("text", "n", "more"), *[("a b", "1", "c")] * 250, *((a, "2", b) for a, b in rows)]
    csv.writer(out := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(rows)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_BLOCK", block)
        found = read_table(File("a.csv", "a.csv", io.BytesIO(out.getvalue().encode()), True))
    assert found.rows() == rows[1:]


@pytest.mark.parametrize("layout", [{}, {"indent": 1}])
def test_json_in_chunks(tmp_path, monkeypatch, layout):
    rows = [{"text": f"a }},{{ b {n}", "tags": [{"x": 1}, {"x": 2}], "n": n} for n in range(300)]
    monkeypatch.setattr(records, "_CHUNK", 200)
    for text in (json.dumps(rows, **layout), "\n".join(json.dumps(r, **layout) for r in rows)):
        assert columns(save(tmp_path / "a.json", text), "n") == [(str(n),) for n in range(300)]


@pytest.mark.parametrize("files", [1, 400])
def test_fields_keyed_by_ids_make_no_columns(tmp_path, files):
    for number in range(files):
        rows = (
            {"body": "a short post", "user": {"name": "a"}, "media": {f"x{number}y{n}": {"w": 1}}}
            | ({"flair": "rare"} if n == number == 0 else {})
            for n in range(4000 // files)
        )
        save(tmp_path / f"{number}.jsonl", "\n".join(map(json.dumps, rows)))
    found = lexshift.inspect(tmp_path)
    assert {"user.name", "flair"} <= set(found.documents.columns)
    assert found.documents.width < 30
    assert "under media" in " ".join(found.record["notes"])


WORDS = "the cat sat on the mat and the dog sat on the cat".split() * 4


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(WORDS),
        "\n".join(f"{word} NN B-NP" for word in WORDS),
        " ".join(f"{word}/nn" for word in WORDS),
        "\n".join(json.dumps(WORDS[n : n + 13]) for n in range(0, 52, 13)),
        json.dumps([WORDS[:13], WORDS[13:]]),
        "# global.columns = FORM UPOS\n# text = a\n" + "".join(f"{word}\tX\n" for word in WORDS),
        "# global.columns = ID UPOS FORM\n" + "".join(f"1\tX\t{word}\n" for word in WORDS),
        "token\tpos\tlemma\n" + "".join(f"{word}\tX\t{word}\n" for word in WORDS),
    ],
    ids=range(8),
)
def test_lists_of_tokens(tmp_path, sentences, content):
    found = sentences(save(tmp_path / "a.txt", content))
    assert " ".join(found).split() == WORDS
    assert len(found) <= 4


@pytest.mark.parametrize(
    "line",
    [
        "the old mill {0}a\t18{0:02}\t{0}\t4",
        "mill\t18{0:02}\t{0}\t4",
        "old mill{0}\t1800,{0},4\t1801,5,2",
        "word{0} 1{0}",
        "{0}\tword{0}\t17",
        "word{0}",
    ],
)
def test_counts_and_lists_of_words_are_refused(tmp_path, encode, line):
    with pytest.raises(LexshiftError, match="not running text"):
        encode(save(tmp_path / "a-20120701", "\n".join(map(line.format, range(40)))))


def test_leipzig(tmp_path, sentences):
    stem = tmp_path / "eng_news_2005_10K"
    save(
        stem.with_name(f"{stem.name}-sentences.txt"),
        "".join(map("{}\t{}\n".format, (1, 2, 3), TEXTS)),
    )
    save(stem.with_name(f"{stem.name}-sources.txt"), "1\thttp://a.example/b\t2005-02-03\n")
    save(stem.with_name(f"{stem.name}-words.txt"), "1\tthe\t14\n")
    assert sentences(tmp_path) == READ


def test_numbered_paragraphs_are_prose(tmp_path):
    save(tmp_path / "a.txt", "".join(f"{n}.\t{TEXTS[0]}\n" for n in range(1, 9)))
    assert lexshift.inspect(tmp_path).record["corpora"][0]["formats"] == {"text": 1}


def test_vertical_speeches_inherit_and_have_lemmas(tmp_path, sentences):
    words = "Cats\tCats\tcat\tNOUN\tA=1 B=2 C=3\tsit\nsat\tsat\tsit\tVERB\t-\t-\n"
    words += "della\tdi|la\tdi|il\tADP|DET\t-\tsit\ncat\tcat\tcat\tNOUN\t-\tsit\n"
    speech = f'<speech speaker_id="{{}}" party="{{}}">\n{words}</speech>\n'
    text = f'<doc year="1850">\n{speech.format("A", "R")}{speech.format("B", "-")}</doc>\n'
    path = save(tmp_path / "a.txt", text + speech.format("C", "R"))
    assert sentences(path) == ["cat sit di il cat"] * 3
    assert columns(path, "speaker", "party", "year") == [
        ("A", "R", "1850"),
        ("B", None, "1850"),
        ("C", "R", None),
    ]


@pytest.mark.parametrize("layout", ["##{0}\t\tfo\n{1}", "{0}\t@@{0}\t\tfo\n{0}\t{1}"])
def test_coha(tmp_path, layout):
    for year, ids in (1850, (1950, 1777)), (1950, (1210, 1404)):
        text = "".join(layout.format(id, "Cats\tcat\tnn2\n") for id in ids)
        save(tmp_path / f"fic_{year}_{ids[0]}.wlp", text)
    assert columns(tmp_path, "id", "@period", split=1900)[1:3] == [
        ("1777", "before 1900"),
        ("1210", "from 1900"),
    ]


def test_a_compressed_file_under_any_name(tmp_path, sentences):
    assert sentences(binary(tmp_path / "a.txt", gzip.compress(b"some words"))) == ["some words"]


def test_names_in_a_zip_from_a_mac(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("Mu__ller.txt", "some words")
    unflagged = (tmp_path / "a.zip").read_bytes().replace(b"Mu__", "Mu\u0308".encode())
    metadata = pl.DataFrame({"file": ["Müller.txt"], "genre": ["a"]})
    assert columns(binary(tmp_path / "a.zip", unflagged), "genre", metadata=metadata) == [("a",)]


@pytest.mark.parametrize(("others", "advised"), [("utf-8", False), ("cp1252", True)])
def test_encoding_is_advised_only_where_it_would_garble_nothing(tmp_path, encode, others, advised):
    binary(tmp_path / "a.txt", "café".encode("cp1252"))
    binary(tmp_path / "b.txt", ("plain " * 9000 + "città").encode(others))
    with pytest.raises(LexshiftError, match=r"a\.txt is not utf-8.*Save it as UTF-8") as error:
        encode(tmp_path)
    assert ("encoding=" in str(error.value)) == advised


@pytest.mark.parametrize("name", ["a.json", "a.xml", "a.xls", "a.md"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_table_under_another_formats_name(tmp_path, sentences, name, encoding):
    assert sentences(binary(tmp_path / name, FRAME.to_csv(sep="\t").encode(encoding))) == READ


def test_one_column_beside_an_index(tmp_path, sentences):
    assert sentences(save(tmp_path / "a.csv", pd.Series(TEXTS, name="text").to_csv())) == READ


@pytest.mark.parametrize(
    "value",
    [
        {"response": {"pages": 1, "results": [{"fields": {"bodyText": text}} for text in TEXTS]}},
        {"data": {"children": [{"data": {"body": text}} for text in TEXTS]}, "kind": "Listing"},
        {"errors": [{"title": "Not Found"}], "data": [{"text": text} for text in TEXTS]},
        {"authors": [{"name": "Ann"}], "body_text": [{"text": text} for text in TEXTS]},
        {"rede": "\n".join(TEXTS), "tags": [{"name": "a b"}, {"name": "c"}]},
        [{"text": "He said…", "extended_tweet": {"full_text": TEXTS[0]}}]
        + [{"text": text} for text in TEXTS[1:]],
    ],
    ids=range(6),
)
def test_json_as_web_services_give_it(tmp_path, sentences, value):
    assert sentences(save(tmp_path / "a.log", json.dumps(value))) == READ


@pytest.mark.parametrize("repeated", ["", TEXTS[2]])
def test_a_row_for_each_word_is_refused(tmp_path, encode, repeated):
    rows = pl.DataFrame({"doc_id": "a", "sentence": repeated, "token": WORDS, "lemma": WORDS})
    with pytest.raises(LexshiftError, match="a word on each row"):
        encode(save(tmp_path / "a.csv", rows.write_csv()))


@pytest.mark.parametrize("counts", ["\t1900\t3\t2", "\t1900,3,2" * 2000])
def test_a_few_n_grams_are_refused(tmp_path, encode, counts):
    with pytest.raises(LexshiftError, match="not running text"):
        encode(save(tmp_path / "a", f"the old mill was shut{counts}\n" * 2))


@pytest.mark.parametrize("sign", ["@@", "##"])
def test_the_running_text_of_coha(tmp_path, sentences, sign):
    path = save(tmp_path / "a.txt", f"{sign}1001 a b @ @ @ c <p> d\n{sign}1002\n\ne f\n")
    assert sentences(path) == ["a b", "c", "d", "e f"]
    assert columns(path, "id") == [("1001",), ("1002",)]
