"""A shard: one batch of text on disk, in its original spelling, cut into pieces and sentences."""

from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from lexshift.io.frames import read_frame
from lexshift.io.passages import TAGGED, TEXT
from lexshift.text import segmenting
from lexshift.text.markup import without_markup
from lexshift.text.unspaced import with_spaces

_STOP = r"""[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\p{Pi}"'\s]*$"""
_ABBREVIATION = r"^\W*(\p{Lu}\p{Ll}?|Mrs|(\p{L}\.)+\p{L})\.$"
_CONTINUATION = r"^[\p{Ll},;:]"


def write_shard(batch: pl.DataFrame, folder: Path) -> None:
    texts = batch[TEXT].str.replace_all("\r\n?", "\n")
    if len(prose := (~batch[TAGGED]).arg_true()):
        texts = texts.scatter(prose, with_spaces(without_markup(texts.gather(prose))))
    texts += "\n"
    text = np.frombuffer(texts.str.join("").cast(pl.Binary).item(), np.uint8)
    ends = texts.str.len_bytes().cast(pl.Int64).cum_sum().to_numpy(writable=True)
    tagged = batch[TAGGED].to_numpy(writable=True)
    slots, fits = 2**17, False
    while not fits:
        slots *= 4
        fits, pieces, gaps, firsts, lines = segmenting.cut_pieces(text, ends, tagged, slots)

    distinct = pl.Series([lines.tobytes().decode()]).str.split("\n")[0][:-1]
    stops = distinct.str.contains(_STOP) & ~distinct.str.contains(_ABBREVIATION)
    opens = ~distinct.str.contains(_CONTINUATION)
    flags = stops.to_numpy(writable=True), opens.to_numpy(writable=True)
    sentences = segmenting.cut_sentences(pieces, gaps, firsts, tagged, *flags)
    initial, count = segmenting.count_pieces(pieces, sentences, len(distinct))

    np.save(folder / "pieces.npy", pieces)
    np.save(folder / "sentences.npy", sentences)
    fields = distinct.str.split_exact("\t", 2).struct.rename_fields(["form", "pos", "lemma"])
    fields.struct.unnest().with_columns(count=count, inner=count - initial).write_ipc(
        folder / "distinct.arrow"
    )
    batch.drop(TEXT).with_columns(
        pl.Series("@sentences", np.diff(np.searchsorted(sentences, firsts)))
    ).write_ipc(folder / "passages.arrow")


class Shard:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def pieces(self) -> np.ndarray:
        """The text, as rows of `distinct`."""
        return np.asarray(np.load(self.folder / "pieces.npy", mmap_mode="r"))

    @cached_property
    def sentences(self) -> np.ndarray:
        """Each sentence's first piece, then the number of pieces."""
        return np.asarray(np.load(self.folder / "sentences.npy", mmap_mode="r"))

    def distinct(self) -> pl.DataFrame:
        """Each distinct piece: form, pos, lemma, count, and its count inside sentences."""
        return read_frame(self.folder / "distinct.arrow")

    def has(self, column: str) -> bool:
        """Whether the text is annotated with `pos` or `lemma`, apart from stray gaps."""
        distinct = self.distinct()
        blank = distinct.filter(pl.col(column).fill_null("").is_in(["", "_"]))
        return 2 * blank["count"].sum() <= distinct["count"].sum()

    def passages(self) -> pl.DataFrame:
        """The batch without its text, and each passage's number of sentences."""
        return read_frame(self.folder / "passages.arrow")
