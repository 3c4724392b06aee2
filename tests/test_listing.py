import glob
import json
import os
from pathlib import Path

import pytest

from lexshift import LexshiftError
from lexshift.io.listing import Listing

TREE = "a.txt b.csv .c.txt x/d.txt x/y/e.txt x/y/f.csv x/.z/g.txt w/y/h.txt w/x/y/i.txt"


def make(folder, names):
    for name in names.split():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    return folder


def listed(source):
    listing = Listing(source)
    return sorted(Path(path).relative_to(listing.root).as_posix() for path in listing.paths)


PATTERNS = "* *.txt .*.txt */* **/*.txt **/y ** */y/*.txt x/** **/x/**/*.txt [ab].* **/.z/* ?"


@pytest.mark.parametrize("pattern", PATTERNS.split())
def test_a_glob_matches_as_the_standard_library_does(tmp_path, pattern):
    make(tmp_path, TREE)
    matches = glob.glob(str(tmp_path / pattern), recursive=True)  # noqa: PTH207
    below = [p for m in matches for p in glob.glob(f"{m}/**", recursive=True)]  # noqa: PTH207
    expected = {Path(path) for path in matches + below if Path(path).is_file()}
    listing = Listing(tmp_path / pattern)
    assert listing.paths == sorted(map(str, expected))
    for name in TREE.split():
        assert listing.would_take(tmp_path / name) == (tmp_path / name in expected), name


def test_names_with_brackets_relative_paths_and_missing_ones(tmp_path, monkeypatch):
    monkeypatch.chdir(make(tmp_path, "my[1]/a.txt b.txt"))
    assert listed("my[1]") == listed("my[1]/*.txt") == ["a.txt"]
    assert [file.name for file in Listing(".").files(lambda share: None)] == [
        "b.txt",
        "my[1]/a.txt",
    ]
    for missing in ("none", "*.csv", "b.txt/*", "none/*"):
        with pytest.raises(LexshiftError, match="does not exist"):
            Listing(missing)


@pytest.mark.parametrize("pattern", ["", "*", "**/*.txt"])
def test_links_add_no_text_twice_and_lead_in_no_circle(tmp_path, link, pattern):
    corpus = make(tmp_path, "in/1850/a.txt in/1950/b.txt out/c.txt other/d.txt") / "in"
    links = {
        "0-latest": "1950",
        "0.txt": "1850/a.txt",
        "1850/up": "..",
        "1850/next": "../1950",
        "1950/last": "../1850",
        "above": "..",
        "itself": "itself",
        "more": "../out",
        "more-again": "../out",
    }
    for name, target in links.items():
        link(corpus / name, target)
    assert listed(corpus / pattern) == ["1850/a.txt", "1950/b.txt", "more/c.txt"]
    listing = Listing(corpus / pattern)
    assert {reason.split()[0] for reason in listing.skipped} == set(links) - {"more"}
    assert listing.would_take(tmp_path / "out/new.txt")
    assert not listing.would_take(tmp_path / "other/new.txt")


def test_hard_links_are_copies_and_a_broken_link_is_an_error(tmp_path, link):
    os.link(make(tmp_path, "a.txt") / "a.txt", tmp_path / "b.txt")
    assert listed(tmp_path) == ["a.txt", "b.txt"]
    link(tmp_path / "c.txt", "gone.txt")
    with pytest.raises(LexshiftError, match=r"Cannot read .*c\.txt"):
        list(Listing(tmp_path).files(lambda share: None))


@pytest.mark.parametrize("pattern", ["", "*", "**/*.*"])
def test_only_a_runs_own_files_are_left_out(tmp_path, pattern):
    own = "answers/mine.txt data/a.txt timeline.csv vectors/b.txt"
    make(tmp_path, own + " changes.csv report.html answers/binary.txt data/table.parquet")
    record = {"format": 1, "command": "compare", "versions": {"lexshift": "0.1.0"}}
    (tmp_path / "run.json").write_text(json.dumps(record | {"files": ["data/table.parquet"]}))
    assert listed(tmp_path / pattern) == own.split()
    assert listed(tmp_path / "data" / pattern) == ["a.txt"]
    assert listed(tmp_path / "data/table.parquet") == ["table.parquet"]


def test_another_programs_record_hides_nothing(tmp_path):
    make(tmp_path, "changes.csv data/a.txt")
    (tmp_path / "run.json").write_text('{"files": ["data/a.txt"]}')
    assert listed(tmp_path) == ["changes.csv", "data/a.txt", "run.json"]


def test_a_marked_folder_is_left_out_unless_it_is_the_corpus(tmp_path):
    make(tmp_path, "a.txt notes/b.txt notes/.not-corpus")
    assert listed(tmp_path) == ["a.txt"]
    assert listed(tmp_path / "notes") == ["b.txt"]
    assert not Listing(tmp_path).would_take(tmp_path / "notes/new/c.txt")
