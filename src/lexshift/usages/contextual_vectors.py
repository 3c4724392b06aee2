"""Vectors for uses from a contextual model."""

import json
import os
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from importlib.util import find_spec
from operator import itemgetter
from pathlib import Path

import numpy as np

from lexshift.errors import LexshiftError
from lexshift.usages.backend import backend

Quote = tuple[str, str, str]  # the text before, the word, the text after
REACH = 16  # words on each side that a model is shown
_DEPTH = 2 / 3  # of a model's layers; the upper ones serve its training task more than meaning
_WINDOW = 128  # sub-words in a use
# Uses in a batch. A CPU pays for padding, and a GPU for each batch, however small.
_BATCH = {"cpu": 32, "mps": 64, "cuda": 256}
_MARKS = ("<t>", "</t>")
_ONE_AT_A_TIME = threading.Lock()


def identify(given: str | os.PathLike) -> tuple[str, str]:
    """Where a model is, and what changes when it does. Fails if the model cannot be had."""
    local = Path(given).expanduser()
    model = str(local.absolute() if local.is_dir() else given)
    if not find_spec("sentence_transformers"):
        raise LexshiftError(
            "--method contextual needs sentence-transformers. In lexshift's folder, run: "
            "pip install '.[contextual]'"
        )
    try:
        folder = _fetch(model, "config.json").parent
    except (OSError, ValueError) as error:
        raise LexshiftError(
            f"Cannot get the model {model} ({str(error).splitlines()[0]}). Give --model a folder, "
            "or another name on Hugging Face, such as google-bert/bert-base-uncased."
        ) from None
    with suppress(OSError):
        kinds = [part["type"] for part in json.loads(_fetch(model, "modules.json").read_bytes())]
        if not all(kind.startswith("sentence_transformers.") for kind in kinds):
            raise LexshiftError(
                f"{model} brings code of its own, which lexshift never runs. Choose another "
                f"--model."
            )
    if not Path(model).is_dir():
        return model, folder.name  # the commit
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return model, repr(
        [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    )


def _fetch(model: str, file: str) -> Path:
    from huggingface_hub import hf_hub_download

    if Path(model).is_dir():
        (path := Path(model, file)).stat()
        return path
    return Path(hf_hub_download(model, file))


def embed(
    model: str,
    identity: str,
    pooling: str | None,
    quotes: Sequence[Quote],
    tick: Callable[[float], None],
) -> np.ndarray:
    with _ONE_AT_A_TIME:
        return _loaded(model, identity, pooling).embed(quotes, tick)


@lru_cache(1)
def _loaded(model: str, identity: str, pooling: str | None) -> "Encoder":
    try:
        return Encoder(model, pooling)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise LexshiftError(
            f"Cannot load the model {model} ({cause}). Choose another --model."
        ) from None


class Encoder:
    """`marked` pools a sentence with the word between marks, and `target` the word's parts."""

    def __init__(self, model: str, pooling: str | None) -> None:
        import torch
        import transformers
        from sentence_transformers import SentenceTransformer

        safe = {"trust_remote_code": False}
        layers = transformers.AutoConfig.from_pretrained(model, **safe).num_hidden_layers
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(model, **safe)
        trained_with_marks = (
            _MARKS[0] in self._tokenizer.get_vocab() or "lexeme" in Path(model).name.lower()
        )
        self._marked = pooling == "marked" if pooling else trained_with_marks
        on = backend()
        level = transformers.logging.get_verbosity()
        transformers.logging.set_verbosity_error()  # It would list the layers that are left out.
        transformers.logging.disable_progress_bar()
        try:
            self._model = SentenceTransformer(
                model,
                config_kwargs={
                    "num_hidden_layers": layers if self._marked else max(round(layers * _DEPTH), 1)
                },
                device=on.device,
                model_kwargs={"dtype": getattr(torch, on.precision)},
                trust_remote_code=False,
            ).eval()
        finally:
            transformers.logging.set_verbosity(level)
        self._window = min(self._model.max_seq_length or _WINDOW, _WINDOW)
        self._batch, tokenizer = _BATCH[on.device], self._tokenizer
        self._ends = [
            [] if n is None else [n] for n in (tokenizer.cls_token_id, tokenizer.sep_token_id)
        ]

    def inputs(self, quotes: Sequence[Quote]) -> list[tuple[list[int], slice]]:
        """Each use's sub-words, cut to the window around the word, and where the word is."""
        split = partial(self._tokenizer, add_special_tokens=False, verbose=False)
        if self._marked:  # XL-LEXEME tokenises each part on its own.
            opening, closing = split(list(_MARKS))["input_ids"]
            parts = (split(list(texts))["input_ids"] for texts in zip(*quotes, strict=True))
            return [
                self._windowed(left, opening + word + closing, right)
                for left, word, right in zip(*parts, strict=True)
            ]
        found, inputs = split(["".join(each) for each in quotes], return_offsets_mapping=True), []
        for quote, ids, spans in zip(
            quotes, found["input_ids"], found["offset_mapping"], strict=True
        ):
            start = bisect_right(spans, len(quote[0]), key=itemgetter(1))
            stop = bisect_left(spans, len(quote[0]) + len(quote[1]), key=itemgetter(0))
            inputs.append(self._windowed(ids[:start], ids[start:stop], ids[stop:]))
        return inputs

    def _windowed(
        self, left: list[int], word: list[int], right: list[int]
    ) -> tuple[list[int], slice]:
        (before, after), word = self._ends, word[: self._window // 2]
        room = self._window - len(before + word + after)
        left = before + left[max(len(left) - max(room // 2, room - len(right)), 0) :]
        right = right[: room + len(before) - len(left)] + after
        return left + word + right, slice(len(left), len(left) + len(word))

    def embed(self, quotes: Sequence[Quote], tick: Callable[[float], None]) -> np.ndarray:
        inputs, rows = self.inputs(quotes), []
        order = np.argsort([len(ids) for ids, _ in inputs], kind="stable")
        for batch in np.array_split(order, -(-len(order) // self._batch)):
            rows.append(self._vectors([inputs[use] for use in batch]))
            tick(len(batch) / len(order))
        return np.concatenate(rows)[np.argsort(order)]

    def _vectors(self, batch: Sequence[tuple[list[int], slice]]) -> np.ndarray:
        """Pooled on the device, from which every sub-word's vector would be slow to fetch."""
        import torch

        shape = len(batch), max(len(ids) for ids, _ in batch)
        padded = np.full(shape, self._tokenizer.pad_token_id or 0, np.int64)
        filled, word = np.zeros(shape, np.int64), np.zeros(shape, np.float32)
        for row, (ids, place) in enumerate(batch):
            padded[row, : len(ids)], filled[row, : len(ids)], word[row, place] = ids, 1, 1
        word /= np.maximum(word.sum(axis=1, keepdims=True), 1)
        there = partial(torch.as_tensor, device=self._model.device)
        with torch.inference_mode():
            out = self._model({"input_ids": there(padded), "attention_mask": there(filled)})
            if self._marked:
                return out["sentence_embedding"].float().cpu().numpy()
            return (
                torch.einsum("ut,utk->uk", there(word), out["token_embeddings"].float())
                .cpu()
                .numpy()
            )
