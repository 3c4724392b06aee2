"""The contextual method on this machine's GPU, beside its CPU. Without a GPU, both are the CPU.

`LEXSHIFT_MODEL` names another model, or a folder.
"""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
import transformers
from scipy.stats import spearmanr

import lexshift
from benchmarks.common import Data, heading, main, row, seconds, sized
from lexshift.usages import contextual_vectors
from lexshift.usages.backend import backend
from lexshift.usages.contextual_vectors import REACH, Encoder

MODEL = os.environ.get("LEXSHIFT_MODEL", "sentence-transformers/all-MiniLM-L6-v2")
TARGETS = sized(200, 2)
# XLM-RoBERTa large, from which XL-LEXEME was trained
LARGE = sized(
    {
        "hidden_size": 1024,
        "num_hidden_layers": 24,
        "num_attention_heads": 16,
        "intermediate_size": 4096,
    },
    {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 16},
)


@contextmanager
def on(gpu: bool) -> Iterator[str]:
    """Hide the GPU or not, and name what is then used."""
    contextual_vectors._loaded.cache_clear()
    with ExitStack() as hidden:
        for kind in () if gpu else (torch.cuda, torch.backends.mps):
            hidden.enter_context(patch.object(kind, "is_available", lambda: False))
        yield f"{backend().hardware}, {backend().precision}"


def agreement(data: Data) -> None:
    """The words are spread evenly over the ranking of a first run."""
    design = {"split": 1900, "quiet": True}
    first = lexshift.compare(data.speeches, method="ort-bin", epochs=sized(5, 1), **design)
    words = first.table.drop_nulls("score")["word"]
    design |= {"method": "contextual", "model": MODEL, "uses": sized(100, 5), "no_cache": True}
    design |= {"targets": words.gather_every(len(words) // TARGETS).head(TARGETS).to_list()}
    heading(
        f"{TARGETS} words of the addresses, {Path(MODEL).name}",
        *(
            "device",
            "seconds",
            "changed",
            "verdicts as on the CPU",
            "Spearman",
            "distance, most off",
        ),
    )
    tables = []
    for gpu in sized(
        (False, True, True), (True,)
    ):  # The second run on the GPU shows if it repeats.
        with on(gpu) as device:
            start = time.perf_counter()
            tables.append(table := lexshift.compare(data.speeches, **design).table.sort("word"))
        row(
            device,
            time.perf_counter() - start,
            len(table.filter(verdict="changed")),
            f"{(table['verdict'] == tables[0]['verdict']).sum()} of {len(table)}",
            f"{spearmanr(table['score'], tables[0]['score'], nan_policy='omit')[0]:.4f}",
            f"{(table['distance'] - tables[0]['distance']).abs().max():.4f}",
        )
    print(f"\nTwo runs on the GPU give the same table: {tables[-1].equals(tables[-2:][0])}")


def speed(data: Data) -> None:
    """Speed does not depend on the weights, so random ones stand in for a large model's."""
    tokenizer, large = transformers.AutoTokenizer.from_pretrained(MODEL), data.scratch / "large"
    tokenizer.add_tokens(["<t>", "</t>"])
    tokenizer.save_pretrained(large)
    shape = transformers.XLMRobertaConfig(vocab_size=len(tokenizer), **LARGE)
    transformers.XLMRobertaModel(shape).save_pretrained(large)
    text = " ".join(path.read_text("utf-8") for path in sorted(data.speeches.iterdir())).split()
    words = [
        [
            (
                " ".join(text[n - REACH : n]) + " ",
                text[n],
                " " + " ".join(text[n + 1 : n + REACH + 1]),
            )
            for n in places
        ]
        for places in np.random.default_rng(0).integers(REACH, len(text), sized((100, 200), (2, 9)))
    ]
    heading("Embedding, 200 uses a word", "model", "device", "uses a second")
    for name, model in ((Path(MODEL).name, MODEL), ("XL-LEXEME's shape, random weights", large)):
        for gpu in (False, True):
            with on(gpu) as device:
                encoder, some = Encoder(str(model), None), words if gpu else words[:5]
            encoder.embed(some[0], lambda share: None)
            spent = sum(seconds(encoder.embed, quotes, lambda share: None) for quotes in some)
            row(name, device, f"{sum(map(len, some)) / spent:,.0f}")


if __name__ == "__main__":
    main(__doc__, {part.__name__: part for part in (agreement, speed)})
