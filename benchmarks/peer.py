"""The usual way to do what `ort-bin` does: gensim in its fastest mode, then SciPy."""

import re
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors, Word2Vec
from scipy.linalg import orthogonal_procrustes


def two_processes() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(2, get_context("spawn"))


def tokenise(folder: Path) -> Path:
    lines = folder.with_suffix(".lines")
    with lines.open("w", encoding="utf-8") as out:
        for file in sorted(folder.iterdir()):
            for sentence in re.split(r"[.!?]\s", file.read_text("utf-8").lower()):
                out.write(" ".join(re.findall(r"\w+", sentence)) + "\n")
    return lines


def train(lines: Path, seed: int = 1, workers: int = 1) -> KeyedVectors:
    """gensim's defaults are the paper's settings."""
    return Word2Vec(corpus_file=str(lines), sg=1, seed=seed, workers=workers).wv


def distances(old: KeyedVectors, new: KeyedVectors) -> dict[str, float]:
    shared = [word for word in old.index_to_key if word in new]
    a, b = (np.array([space.get_vector(w, norm=True) for w in shared]) for space in (old, new))
    a, b = a - a.mean(axis=0), b - b.mean(axis=0)
    a = a @ orthogonal_procrustes(a, b)[0]
    cosines = np.sum(a * b, axis=1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)
    return dict(zip(shared, 1 - cosines, strict=True))


def compare(folders: list[Path], process_per_period: bool) -> dict[str, float]:
    with two_processes() as pool:
        files = list(pool.map(tokenise, folders))
        spaces = pool.map(train, files) if process_per_period else (train(f, 1, 2) for f in files)
        return distances(*spaces)
