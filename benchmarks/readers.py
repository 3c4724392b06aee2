"""Each reader on a small and a large input: words a second, from the file to token ids."""

import json
import re
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from xml.sax.saxutils import escape

import polars as pl
import xlsxwriter

from benchmarks.common import Data, encoded, heading, main, row

SIZES = (2_000_000, 20_000_000)  # words


def table(texts: list[str]) -> pl.DataFrame:
    return pl.DataFrame({"year": range(len(texts)), "text": texts})


def excel(texts: list[str], path: Path) -> None:
    with xlsxwriter.Workbook(path, {"constant_memory": True, "strings_to_formulas": False}) as book:
        sheet = book.add_worksheet()
        for number, text in enumerate(["text", *texts]):
            sheet.write_string(number, 0, text)


def word_a_line(opening: str, layout: str, between: str) -> Callable:
    def write(texts: list[str], path: Path) -> None:
        sentences = pl.col("text").str.replace_all(r"(\w+)\W*?(\.)?\W*", layout + "$2")
        lines = table(texts).select(opening + sentences.str.replace_all("\n\\.", "\n" + between))
        path.write_text("\n".join(lines.to_series()), "utf-8")

    return write


def tei(texts: list[str], path: Path) -> None:
    bodies = (escape(text).replace(". ", ".</p><p>") for text in texts)
    documents = "".join(f"<TEI><text><p>{body}</p></text></TEI>" for body in bodies)
    path.write_text(f"<teiCorpus>{documents}</teiCorpus>", "utf-8")


def files(texts: list[str], path: Path) -> None:
    path.mkdir()
    for number, text in enumerate(texts):
        (path / f"{number}.txt").write_text(text, "utf-8")


WRITERS: dict[str, Callable] = {
    "txt": lambda texts, path: path.write_text("\n\n".join(texts), "utf-8"),
    "folder": files,
    "csv": lambda texts, path: table(texts).write_csv(path),
    "tsv": lambda texts, path: table(texts).write_csv(path, separator="\t"),
    "jsonl": lambda texts, path: table(texts).write_ndjson(path),
    "json": lambda texts, path: path.write_text(json.dumps(table(texts).to_dicts())),
    "parquet": lambda texts, path: table(texts).write_parquet(path, row_group_size=500),
    "conllu": word_a_line("# newdoc\n", "1\t$1\t$1\tX\t_\t_\t0\tdep\t_\t_\n", "\n"),
    "vrt": word_a_line("<text>\n", "$1\tNN\t$1\n", "</s>\n<s>\n"),
    "xml": tei,
    "xlsx": excel,
}


def measure(paths: list[Path]) -> list[str]:
    """Run in a fresh process. Memory is its peak less mapped files, and needs Linux."""
    peak, cells = [0], []

    def watch() -> None:
        while sys.platform == "linux":
            status = Path("/proc/self/status").read_text()
            peak[0] = max(peak[0], int(re.search(r"RssAnon:\s*(\d+)", status)[1]))
            time.sleep(0.02)

    threading.Thread(target=watch, daemon=True).start()
    for path in (paths[0], *paths):  # The first time loads the kernels.
        start = time.perf_counter()
        with encoded(path) as text:
            cells += [f"{text.words / (time.perf_counter() - start) / 1e6:.1f}", peak[0] // 1000]
    return cells[2:]


def readers(data: Data) -> None:
    speeches = (file.read_text("utf-8") for period in data.un for file in sorted(period.iterdir()))
    words = " ".join(speeches).encode("ascii", "ignore").decode().split()[: SIZES[-1]]
    texts = [" ".join(words[start : start + 2000]) for start in range(0, len(words), 2000)]
    texts = [re.sub(r"^\W+|[\x00-\x1f]", "", text) for text in texts]
    columns = (f"{size // 10**6}M words: {what}" for size in SIZES for what in ("M/s", "MB"))
    heading("UN speeches in documents of 2,000 words, two cores", "format", *columns)
    for suffix, write in WRITERS.items():
        paths = [data.scratch / f"{size}.{suffix}" for size in SIZES]
        for size, path in zip(SIZES, paths, strict=True):
            write(texts[: size // 2000], path)
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            row(suffix, *fresh.submit(measure, paths).result())


if __name__ == "__main__":
    main(__doc__, {"readers": readers})
