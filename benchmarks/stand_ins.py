"""Small corpora in the layouts of the public ones, cut from the State of the Union addresses.

They let every benchmark run in seconds, which shows that it still works. Its figures mean nothing.
"""

import io
import lzma
import re
import tarfile
from pathlib import Path

import numpy as np

_DOCUMENTS, _SENTENCES = 240, 60  # about 300,000 words
_TARGETS = "security freedom energy peace tax power union house work order".split()
_USES = 20  # of each target in each period of the usage files


def write_stand_ins(speeches: Path, folder: Path) -> Path:
    recent = " ".join(path.read_text("utf-8") for path in sorted(speeches.iterdir())[-100:])
    sentences = [" ".join(s.split()) for s in re.split(r"(?<=[a-z]\.)\s", recent)]
    starts = np.linspace(0, len(sentences) - _SENTENCES, _DOCUMENTS).astype(int)
    documents = [sentences[start : start + _SENTENCES] for start in starts]
    halves = documents[: _DOCUMENTS // 2], documents[_DOCUMENTS // 2 :]
    for name in ("latin", "english", "italian", "speeches"):
        (folder / name).mkdir(parents=True)
    un, rows = {}, ["date,type,file"]
    for number, document in enumerate(documents):
        year, country = 1946 + 77 * number // _DOCUMENTS, chr(ord("A") + number % 24) * 3
        un[f"TXT/Session {year - 1945} - {year}/{country}_{year - 1945}_{year}.txt"] = document
        name = f"{1800 + 200 * number // _DOCUMENTS}-{country.title()}{number // 80}-{number}.txt"
        (folder / "speeches" / name).write_text(" ".join(document), "utf-8")
    _pack(folder / "un-debates.tar.xz", un)
    for side, (half, era, years) in enumerate(
        zip(halves, ("bc", "ad"), ("1810-1860", "1960-2010"), strict=True)
    ):
        texts = {f"{era}/{era}{n}.txt": [s.lower() for s in text] for n, text in enumerate(half)}
        _pack(folder / f"latin/{era}.tar.xz", texts)
        kinds = ("prose", "poetry") * len(texts)
        rows += [f"{200 * side - 100},{kinds[n]},{Path(name).name}" for n, name in enumerate(texts)]
        lines = [sentence for document in half for sentence in document]
        tagged = ("".join(f"{w}\tX\t{w.lower()}\n" for w in re.findall(r"\w+", s)) for s in lines)
        for name, text in (
            (f"english/{years}.txt.xz", lines),
            (f"english/{years}.lemma.txt.xz", lines),
            (f"italian/corpus_{side}.txt.xz", tagged),
        ):
            (folder / name).write_bytes(lzma.compress("\n".join(text).encode(), preset=0))
    (folder / "latin/metadata.csv").write_text("\n".join(rows), "utf-8")
    for name in ("latin", "english", "italian"):
        for kind, line in (("targets", "{0}"), ("binary", "{0}\t{2}"), ("graded", "{0}\t0.{1}")):
            lines = [line.format(word, n, n % 2) for n, word in enumerate(_TARGETS)]
            (folder / name / f"{kind}.txt").write_text("\n".join(lines), "utf-8")
    # Other sentences than the English corpus has, or they would count as its reprints.
    used = {sentence for document in documents for sentence in document}
    rest = [sentence for sentence in sentences if sentence not in used]
    _pack(folder / "dwug-en.tar.xz", _usage_files((rest[: len(rest) // 2], rest[len(rest) // 2 :])))
    return folder


def _usage_files(halves: tuple) -> dict[str, list[str]]:
    files = {"dwug_en/stats/opt/stats_groupings.csv": (stats := ["lemma\tchange_graded"])}
    for number, word in enumerate(_TARGETS[:4]):
        stats.append(f"{word}_nn\t0.{number}")
        uses = ["lemma\tgrouping\tidentifier\tcontext\tindexes_target_token"]
        clusters = ["identifier\tcluster"]
        for grouping, half in enumerate(halves, 1):
            found = (re.search(rf"\b{word}\b", s) for s in half)
            for use in list(filter(None, found))[:_USES]:
                name, span = f"{word}-{len(uses)}", f"{use.start()}:{use.end()}"
                uses.append(f"{word}_nn\t{grouping}\t{name}\t{use.string}\t{span}")
                clusters.append(f"{name}\t{len(uses) % 2}")
        files[f"dwug_en/data/{word}_nn/uses.csv"] = uses
        files[f"dwug_en/clusters/opt/{word}_nn.csv"] = clusters
    return files


def _pack(path: Path, files: dict[str, list[str]]) -> None:
    with tarfile.open(path, "w:xz", preset=0) as archive:
        for name, lines in files.items():
            member, content = tarfile.TarInfo(name), "\n".join(lines).encode()
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
