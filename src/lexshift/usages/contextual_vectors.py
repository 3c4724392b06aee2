"""Vectors for uses from a contextual model."""

import json
import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from lexshift.errors import LexshiftError
from lexshift.usages.backend import backend

Quote = tuple[str, str, str]  # the text before, the word, the text after
REACH = 16  # words on each side that a model is shown
_DEPTH = 2 / 3  # of a model's layers; the upper ones serve its training task more than meaning
_WINDOW, _BATCH = 128, 32  # sub-words in a use, and uses in a batch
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

    def inputs(self, quote: Quote) -> tuple[list[int], slice]:
        """A use's sub-words, cut to the window around the word, and where the word is."""
        tokenizer = self._tokenizer
        if self._marked:  # XL-LEXEME tokenises each part on its own.
            parts = quote[0], _MARKS[0], quote[1], _MARKS[1], quote[2]
            left, *middle, right = tokenizer(list(parts), add_special_tokens=False)["input_ids"]
            word = [piece for part in middle for piece in part]
        else:
            found = tokenizer(
                "".join(quote), add_special_tokens=False, return_offsets_mapping=True, verbose=False
            )
            ids, spans = found["input_ids"], found["offset_mapping"]
            start = sum(end <= len(quote[0]) for _, end in spans)
            stop = sum(begin < len(quote[0]) + len(quote[1]) for begin, _ in spans)
            left, word, right = ids[:start], ids[start:stop], ids[stop:]
        before, after = (
            [] if n is None else [n] for n in (tokenizer.cls_token_id, tokenizer.sep_token_id)
        )
        word = word[: self._window // 2]
        room = self._window - len(before + word + after)
        left = before + left[max(len(left) - max(room // 2, room - len(right)), 0) :]
        right = right[: room + len(before) - len(left)] + after
        return left + word + right, slice(len(left), len(left) + len(word))

    def embed(self, quotes: Sequence[Quote], tick: Callable[[float], None]) -> np.ndarray:
        import torch

        inputs, rows = [self.inputs(quote) for quote in quotes], []
        order = np.argsort([len(ids) for ids, _ in inputs], kind="stable")
        for batch in np.array_split(order, -(-len(order) // _BATCH)):
            ids = np.full(
                (len(batch), len(inputs[batch[-1]][0])), self._tokenizer.pad_token_id or 0
            )
            filled, word = np.zeros(ids.shape, np.int64), np.zeros(ids.shape, np.float32)
            for row, (its, place) in enumerate(inputs[use] for use in batch):
                ids[row, : len(its)], filled[row, : len(its)], word[row, place] = its, 1, 1
            given = {"input_ids": ids, "attention_mask": filled}
            with torch.inference_mode():
                out = self._model(
                    {k: torch.from_numpy(v).to(self._model.device) for k, v in given.items()}
                )
            vectors = (
                out["sentence_embedding" if self._marked else "token_embeddings"]
                .float()
                .cpu()
                .numpy()
            )
            if not self._marked:
                vectors = np.einsum(
                    "ut,utk->uk", word / np.maximum(word.sum(1, keepdims=True), 1), vectors
                )
            rows.append(vectors)
            tick(len(batch) / len(order))
        return np.concatenate(rows)[np.argsort(order)]
