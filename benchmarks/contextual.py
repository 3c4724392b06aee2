"""The contextual method on DWUG EN and the English gold, and beside a plain transformers loop.

The layer and the scales were chosen on every other word of DWUG EN, from the first, and the weights
of the score on the English gold.
"""

import tarfile
import time

import numpy as np
import polars as pl
from scipy.stats import rankdata, spearmanr, zscore

import lexshift
from benchmarks.accuracy import QUICK
from benchmarks.common import Data, heading, main, row, sized
from benchmarks.senses import dwug_uses, rand_indices
from lexshift.io.lists import read_gold
from lexshift.methods.contextual import measure
from lexshift.usages.contextual_vectors import REACH, Encoder
from lexshift.usages.sampling import USE

SMALL = "sentence-transformers/all-MiniLM-L6-v2"
BERT = sized("google-bert/bert-base-uncased", SMALL)
MODELS = sized(
    (BERT, "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", SMALL), [SMALL]
)
SETTINGS = {"method": "contextual", "quiet": True} | sized({}, {"uses": 5})


def graded(data: Data) -> dict[str, float]:
    with tarfile.open(data.folder / "dwug-en.tar.xz") as archive:
        table = archive.extractfile("dwug_en/stats/opt/stats_groupings.csv").read()
    return dict(
        pl.read_csv(table, separator="\t").select("lemma", "change_graded").sort("lemma").rows()
    )


def dwug(data: Data) -> None:
    heading("DWUG EN", "model", "Spearman", "chosen on", "held out", "APD alone", "prototype alone",
            "adjusted Rand", "held out", "one group", "changed")  # fmt: skip
    gold, clusters = graded(data), dict(dwug_uses(data).select("identifier", "cluster").rows())
    truth = np.array(list(gold.values()))
    for model in MODELS:
        result = lexshift.compare(
            data.folder / "dwug-en.tar.xz", by="grouping", model=model, **SETTINGS
        )
        table, rand = result.table.sort("word"), rand_indices(result, list(gold), clusters)
        assert table["word"].to_list() == list(gold)
        parts = [
            ("score", np.s_[:]),
            ("score", np.s_[::2]),
            ("score", np.s_[1::2]),
            ("apd", np.s_[:]),
            ("prototype_distance", np.s_[:]),
        ]
        row(
            model.split("/")[1],
            *(spearmanr(table[name][part], truth[part])[0] for name, part in parts),
            *(rand[:, 0].mean(), rand[1::2, 0].mean(), rand[:, 1].mean()),
            len(table.filter(verdict="changed")),
        )


def shuffled(data: Data) -> None:
    uses, tables = (
        dwug_uses(data).select("lemma", "grouping", "context", "indexes_target_token"),
        [],
    )
    for seed in data.seeds:
        dealt = uses.with_columns(pl.col("grouping").shuffle(seed))
        tables.append(
            lexshift.compare(dealt, by="grouping", model=SMALL, **{"uses": 40} | SETTINGS).table
        )
    table = pl.concat(tables)
    heading("DWUG EN, periods shuffled", "words", "p < 0.05", "changed")
    row(len(table), (table["p_value"] < 0.05).sum(), len(table.filter(verdict="changed")))


def combined(data: Data) -> None:
    gold = dict(read_gold(data.gold("english", "graded")))
    runs = {
        "calibrated, on lemmas": lexshift.compare(
            *data.english_lemmas, targets=gold, seed=1, quiet=True, **QUICK
        ),
        "contextual, BERT": lexshift.compare(*data.english, targets=gold, model=BERT, **SETTINGS),
    }
    ranks = {}
    for name, result in runs.items():
        scores = dict(result.table.select("target", pl.col("score").fill_null(-np.inf)).rows())
        ranks[name] = rankdata([scores[word] for word in gold])
    ranks["the mean of their ranks"] = sum(ranks.values())
    truth, draws = (
        np.array(list(gold.values())),
        np.random.default_rng(0).integers(len(gold), size=(sized(1000, 10), len(gold))),
    )
    heading("English gold", "system", "Spearman", "95% interval")
    for name, rank in ranks.items():
        low, high = np.percentile([spearmanr(rank[d], truth[d])[0] for d in draws], (2.5, 97.5))
        row(name, spearmanr(rank, truth)[0], f"{low:.2f} to {high:.2f}")


def plain_loop(model, tokenizer, quotes: list) -> np.ndarray:
    """Batches of 32 in the order given, whole contexts, all layers; the same layer is read."""
    import torch

    vectors, layer = [], round(model.config.num_hidden_layers * 2 / 3)
    for start in range(0, len(quotes), 32):
        some = quotes[start : start + 32]
        batch = tokenizer(
            ["".join(q) for q in some],
            padding=True,
            truncation=True,
            return_tensors="pt",
            return_offsets_mapping=True,
        )
        spans = batch.pop("offset_mapping")
        with torch.inference_mode():
            states = model(**batch, output_hidden_states=True).hidden_states[layer]
        for (left, word, _), state, span in zip(some, states, spans, strict=True):
            own = (span[:, 1] > len(left)) & (span[:, 0] < len(left + word))
            vectors.append(state[own].mean(0).nan_to_num().numpy())
    return np.array(vectors)


def speed(data: Data) -> None:
    from transformers import AutoModel, AutoTokenizer

    uses = (
        dwug_uses(data)
        .sort("lemma", "grouping")
        .filter(pl.int_range(pl.len()).shuffle(0).over("lemma", "grouping") < sized(25, 3))
    )
    words, samples = [], []
    for _, rows in uses.group_by("lemma", maintain_order=True):
        spans = (tuple(map(int, span.split(":"))) for span in rows["indexes_target_token"])
        words.append(
            [(t[:a], t[a:b], t[b:]) for t, (a, b) in zip(rows["context"], spans, strict=True)]
        )
        samples.append(np.zeros(len(rows), USE))
        samples[-1]["group"], samples[-1]["period"] = range(len(rows)), rows["grouping"] == "2"
    ours, plain = (
        Encoder(SMALL, None),
        (AutoModel.from_pretrained(SMALL), AutoTokenizer.from_pretrained(SMALL)),
    )

    def trimmed(quotes: list) -> np.ndarray:
        cut = [
            (" ".join(a.split(" ")[-REACH - 1 :]), b, " ".join(c.split(" ")[: REACH + 1]))
            for a, b, c in quotes
        ]
        return ours.embed(cut, lambda share: None)

    heading(f"{len(uses):,} uses of DWUG EN, {SMALL}", "system", "uses a second", "Spearman")
    for name, work in (
        ("plain loop", lambda quotes: plain_loop(*plain, quotes)),
        ("lexshift", trimmed),
    ):
        work(words[0])
        began, raw = time.perf_counter(), list(map(work, words))
        rate, found = (
            len(uses) / (time.perf_counter() - began),
            measure(raw, samples, np.ones(len(raw), bool))[0],
        )
        row(
            name,
            f"{rate:.0f}",
            spearmanr(
                zscore(found["apd"]) + zscore(found["distance"]), list(graded(data).values())
            )[0],
        )


if __name__ == "__main__":
    main(__doc__, {part.__name__: part for part in (dwug, shuffled, combined, speed)})
