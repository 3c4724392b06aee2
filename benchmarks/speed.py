"""lexshift beside gensim and fastText, on two cores."""

import os
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from statistics import median

import numpy as np
from gensim.models import Word2Vec

from benchmarks import arithmetic, peer
from benchmarks.common import Data, encoded, heading, main, row, seconds, sized, write_lines
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.embeddings.trainer import train
from lexshift.settings import Training


def command(*arguments: object) -> float:
    """The seconds that a command takes, with no finished jobs to reuse."""
    line = [Path(sys.executable).with_name("lexshift"), *map(str, arguments)]
    with tempfile.TemporaryDirectory() as cache:
        empty = os.environ | {"LEXSHIFT_CACHE": cache}
        return seconds(subprocess.run, line, check=True, capture_output=True, env=empty)


def zipf_corpus(data: Data) -> Path:
    """Random text in which every type is common enough to be trained."""
    path, (types, words) = data.scratch / "zipf.txt", sized((600_000, 15_000_000), (2000, 50_000))
    if not path.exists():
        random, chances = np.random.default_rng(0), 1 / np.arange(1, types + 1)
        drawn = random.choice(types, words - 5 * types, p=chances / chances.sum())
        ids = random.permutation(np.concatenate([drawn, np.repeat(np.arange(types), 5)]))
        np.savetxt(path, ids.reshape(-1, 25), fmt="w%d")
    return path


def our_rate(text: Subcorpus, **settings: int) -> float:
    """Million raw tokens a second. One epoch, so setting the model up weighs fully."""
    train(text[:1000], Training(min_count=1))
    return (
        text.words
        / median(seconds(train, text, Training(epochs=1, **settings)) for _ in "123")
        / 1e6
    )


def gensim_rate(lines: Path, dim: int) -> float:
    model = Word2Vec(sg=1, vector_size=dim, workers=1)
    model.build_vocab(corpus_file=str(lines))
    words = model.corpus_total_words
    return words / seconds(model.train, corpus_file=str(lines), total_words=words, epochs=1) / 1e6


def fasttext_rate(lines: Path, words: int) -> float:
    """Without subwords. Its time to count the vocabulary is taken out by difference."""
    import fasttext

    settings = {"model": "skipgram", "maxn": 0, "t": 1e-3, "lr": 0.025, "thread": 1, "verbose": 0}
    one, two = (
        seconds(fasttext.train_unsupervised, str(lines), epoch=n, **settings) for n in (1, 2)
    )
    return words / (two - one) / 1e6


def training(data: Data) -> None:
    heading("Training, one core, M words/s", "text", "peer", "peer's rate", "lexshift", "ratio",
            "share of the arithmetic limit")  # fmt: skip
    for name, corpus, dims in (("UN", data.un[1], (100, 300)), ("Zipf", zipf_corpus(data), (100,))):
        with encoded(corpus) as text:
            lines = write_lines(text, data.scratch / "lines.txt")
            for dim in dims:
                ours, peers = our_rate(text, dim=dim), {"gensim": gensim_rate(lines, dim)}
                if (name, dim) == ("UN", 100) and find_spec("fasttext"):
                    peers["fastText"] = fasttext_rate(lines, text.words)
                label = f"{name}, {np.sum(text.counts >= 5):,} types, {dim} dimensions"
                limit = arithmetic.limit()
                share = (
                    f"{ours * 1e6 * arithmetic.needed(text, dim) / limit:.0%} of {limit / 1e9:.0f}G"
                )
                for who, rate in peers.items():
                    row(label, who, rate, ours, f"{ours / rate:.1f}x", share)


def threads(data: Data) -> None:
    heading("One model, M words/s", "text", "one thread", "two threads", "ratio")
    for name, corpora in (("UN", data.un), ("Zipf", [zipf_corpus(data)])):
        with encoded(*corpora) as text:
            train(text[:1000], Training(min_count=1, threads=2))
            one, two = (
                5 * text.words / seconds(train, text, Training(threads=n)) / 1e6 for n in (1, 2)
            )
            row(name, one, two, f"{two / one:.2f}x")


def whole(data: Data) -> None:
    heading("UN corpus, text files to verdicts", "system", "seconds", "gensim's best over this")
    run = ["compare", *data.un, "-o", data.scratch / "run", "--overwrite", "--method"]
    command("compare", *data.english, *run[3:], "calibrated", "--epochs", 1)  # compiles the kernels
    times = {
        "gensim, a process for each period": seconds(peer.compare, data.un, True),
        "gensim, two workers": seconds(peer.compare, data.un, False),
    }
    best = min(times.values())
    times |= {f"lexshift {m}": command(*run, m) for m in ("ort-bin", "calibrated")}
    for name, taken in times.items():
        row(name, f"{taken:.1f}", f"{best / taken:.1f}x")


def encoding(data: Data) -> None:
    def encode() -> int:
        with encoded(*data.un) as text:
            return text.words

    heading("Reading and encoding", "text", "M words/s")
    words = encode()
    row(f"UN, {words:,} words", words / median(seconds(encode) for _ in range(3)) / 1e6)


def startup(data: Data) -> None:
    tiny = data.scratch / "tiny.txt"
    tiny.write_text(next(data.un[0].iterdir()).read_text("utf-8"), "utf-8")
    run = ["compare", tiny, tiny, "-o", data.scratch / "run", "--overwrite", "--dim", 10]
    heading("Start-up", "command", "seconds")
    row("--help", median(command("--help") for _ in range(sized(9, 1))))
    row(
        "ort-bin on one speech",
        median(command(*run, "--method", "ort-bin") for _ in range(sized(5, 1))),
    )
    os.environ["NUMBA_CACHE_DIR"] = str(data.scratch / "no-kernels")
    row(
        "demo, with no kernels compiled",
        command("demo", "-o", data.scratch / "demo", *sized((), ("--method", "random"))),
    )
    del os.environ["NUMBA_CACHE_DIR"]


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    main(__doc__, {part.__name__: part for part in (training, threads, whole, encoding, startup)})
