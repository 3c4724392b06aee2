"""Shards and their words -> a store."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from lexshift.corpus.counting import hash_sentences
from lexshift.corpus.documents import list_documents
from lexshift.corpus.shard import Shard
from lexshift.io.frames import read_frame
from lexshift.settings import Tokenization
from lexshift.text.phrases import phrase_table, with_phrases
from lexshift.text.spelling import Spelling
from lexshift.text.tokenizing import split_words
from lexshift.text.vocabulary import count_words, merge_counts, token_ids


def write_words(shard: Shard, settings: Tokenization, folder: Path) -> None:
    """Work out which words a shard's distinct pieces hold."""
    distinct = shard.distinct()
    count_words(split_words(distinct, settings), distinct).write_ipc(folder / "words.arrow")


def write_store(
    shards: Sequence[tuple[int, Path, Path]],
    settings: Tokenization,
    folder: Path,
    tick: Callable[[float], None],
) -> None:
    """Join shards, each given as its corpus's number, its folder and the folder of its words."""
    vocabulary = merge_counts((read_frame(w / "words.arrow") for *_, w in shards), settings)
    vocabulary = with_phrases(vocabulary, settings)
    np.save(folder / "phrases.npy", phrases := phrase_table(vocabulary, settings))
    passages: list[pl.DataFrame] = []
    written = 0
    with (
        (folder / "tokens.bin").open("wb") as tokens,
        (folder / "offsets.bin").open("wb") as offsets,
        (folder / "hashes.bin").open("wb") as hashes,
    ):
        offsets.write(np.zeros(1, np.int64).data)
        for corpus, scanned, worded in shards:
            shard, words = Shard(scanned), read_frame(worded / "words.arrow")
            words = words.with_columns(token_ids(vocabulary, words["word"], settings))
            spelling = Spelling.of(shard.distinct()["form"], words, phrases)
            spelling.pieces.write_ipc(folder / f"spelling-{len(passages)}.arrow")
            text, bounds = spelling.spell(shard.pieces, shard.sentences)
            tokens.write(text.data)
            offsets.write((bounds[1:] + written).data)
            hashes.write(hash_sentences(text, bounds).data)
            written += len(text)
            passages.append(shard.passages().with_columns(pl.lit(corpus).alias("@corpus")))
            tick(1 / len(shards))
    vocabulary.write_ipc(folder / "vocabulary.arrow")
    ends = np.memmap(folder / "offsets.bin", np.int64, "r")
    list_documents(pl.concat(passages, how="diagonal"), ends).write_ipc(folder / "documents.arrow")
    index = {
        "wording": vars(settings),
        "shards": [
            {"pieces": s.name, "words": w.name, "sentences": int(part["@sentences"].sum())}
            for (_, s, w), part in zip(shards, passages, strict=True)
        ],
    }
    (folder / "store.json").write_text(json.dumps(index), "utf-8")
