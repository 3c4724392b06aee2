"""Each reader on a small and a large input: words a second, from the file to token ids."""

import re
import shutil
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.common import Data, encoded, heading, main, row, seconds, sized
from benchmarks.writers import WRITERS, Texts

SIZES = sized((1_000_000, 10_000_000), (4000, 8000))  # words
SLOW = ("tei-lemmas.xml", "ALTO", "RTF", "PDF")  # These get a fifth as many.
DOCUMENT = 2000  # words
POSTS, POST = sized(1_000_000, 1000), 15  # rows, and words in each on average
COLUMNS = "words", "M words/s", "M words/CPU s", "MB"


def measure(paths: list[Path]) -> list[str]:
    """Memory is the process's peak less mapped files, and needs Linux."""
    peak, cells = [0], []

    def watch() -> None:
        while sys.platform == "linux":
            status = Path("/proc/self/status").read_text("utf-8")
            peak[0] = max(peak[0], int(re.search(r"RssAnon:\s*(\d+)", status)[1]))
            time.sleep(0.02)

    threading.Thread(target=watch, daemon=True).start()
    with encoded(["A first text loads the kernels.", "A second."]):
        pass
    for path in paths:
        starts = time.perf_counter(), time.process_time()
        with encoded(path) as text:
            spent = time.perf_counter() - starts[0], time.process_time() - starts[1]
            rates = [f"{text.words / each / 1e6:.2f}" for each in spent]
            cells += [f"{text.words / 1e6:.1f}M", *rates, peak[0] // 1000]
    return cells


def measured(*paths: Path) -> list[str]:
    """In a fresh process, so that the peak is this format's."""
    if sized(False, True):
        return measure(list(paths))
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        return fresh.submit(measure, list(paths)).result()


@cache
def speeches(data: Data) -> Texts:
    words: list[str] = []
    for file in sorted(data.un[0].iterdir()):
        if len(words) < SIZES[-1]:
            words += re.sub(r"[^ -~\s]|[<>{}\\]", "", file.read_text("utf-8")).split()
    starts = range(0, min(len(words), SIZES[-1]), DOCUMENT)
    return [(1950, re.sub(r"^\W+", "", " ".join(words[n : n + DOCUMENT]))) for n in starts]


def formats(data: Data, title: str, names: list[str]) -> None:
    heading(f"{title}: UN speeches in documents of {DOCUMENT:,} words", "format", *COLUMNS * 2)
    for name in names:
        folder = data.scratch / "formats"
        paths = [folder / str(size) / name for size in SIZES]
        for size, path in zip(SIZES, paths, strict=True):
            path.parent.mkdir(parents=True)
            count = max(size // DOCUMENT // (5 if name in SLOW else 1), 1)
            WRITERS[name](speeches(data)[:count], path)
        row(name, *measured(*paths))
        shutil.rmtree(folder)


def tables(data: Data) -> None:
    formats(data, "Text and tables", [n for n in WRITERS if re.search(r"^text|\.(?!xml)", n)])


def xml(data: Data) -> None:
    formats(data, "XML", [name for name in WRITERS if re.search(r"\.xml|ALTO|PAGE", name)])


def documents(data: Data) -> None:
    formats(data, "Documents", list(WRITERS)[list(WRITERS).index("HTML") :])


def posts(data: Data) -> None:
    words = pl.Series([text for _, text in speeches(data)]).str.split(" ").explode().to_list()
    random = np.random.default_rng(0)
    starts, lengths = random.integers(0, len(words), POSTS), random.integers(5, 2 * POST - 4, POSTS)
    table = pl.DataFrame(
        {
            "id": range(POSTS),
            "created_utc": random.integers(1.2e9, 1.7e9, POSTS),
            "author": [f"user{n}" for n in random.integers(0, 50_000, POSTS)],
            "body": [" ".join(words[a : a + n]) for a, n in zip(starts, lengths, strict=True)],
        }
    )
    heading(f"{POSTS:,} posts of {POST} words, each with an id, a time and an author", "", *COLUMNS)
    writers = {"csv": table.write_csv, "jsonl": table.write_ndjson, "parquet": table.write_parquet}
    for suffix, write in writers.items():
        write(path := data.scratch / f"posts.{suffix}")
        row(suffix, *measured(path))
        path.unlink()


def libraries(data: Data) -> None:
    """PDF and segmenting, against the library's calls alone."""
    import pypdfium2
    from icu4py.breakers import WordBreaker

    def pages(folder: Path) -> None:
        for path in folder.iterdir():
            for page in pypdfium2.PdfDocument(path):
                page.get_textpage().get_text_range()

    def segments(folder: Path) -> None:
        for path in folder.iterdir():
            " ".join(WordBreaker(path.read_text("utf-8"), "en"))

    WRITERS["PDF"](speeches(data)[:1000], pdfs := data.scratch / "pdfs")
    sample = data.folder / "formats" / "UDHR_chinese.txt"
    chinese = sample.read_text("utf-8") if sample.exists() else "我们喜欢自由，他们研究历史。" * 200
    WRITERS["text files"]([(1950, chinese)] * sized(6000, 2), unspaced := data.scratch / "chinese")
    heading("Against the library alone", "", *COLUMNS, "library, M words/s", "share of its rate")
    for name, folder, alone in ("PDF", pdfs, pages), ("Chinese", unspaced, segments):
        cells = measured(folder)
        with encoded(folder) as text:
            own = text.words / seconds(alone, folder) / 1e6
        row(name, *cells, own, f"{float(cells[1]) / own:.0%}")


if __name__ == "__main__":
    parts = (tables, xml, documents, posts, libraries)
    main(__doc__, {part.__name__: part for part in parts})
