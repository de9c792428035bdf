"""Turn texts into vectors, on the CPU."""

import json
import multiprocessing
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np

from sitemine.errors import SitemineError
from sitemine.meaning.files import POOLING, TOKENIZER, folder_of, weights_in

_MOST_TOKENS = 128
_MOST_THREADS = 4

Network = Callable[[np.ndarray], np.ndarray]
"""Takes a text's tokens, and gives a row for each."""


def encode(model: str, texts: Sequence[str]) -> np.ndarray:
    """A row of bytes for each text, of which only the direction counts.

    It takes the model by name, so that a worker on another machine can fetch its own copy.
    """
    one = _load(model)
    # A worker has one core's worth of the work.
    threads = 1 if multiprocessing.parent_process() else min(_MOST_THREADS, os.cpu_count() or 1)
    with ThreadPoolExecutor(threads) as pool:
        vectors = np.array(list(pool.map(one, texts)))
    scales = 127 / np.abs(vectors).max(axis=1, keepdims=True).clip(min=1e-12)
    return np.asarray((vectors * scales).round(), np.int8)


@cache
def _load(model: str) -> Callable[[str], np.ndarray]:
    from tokenizers import Tokenizer

    folder = folder_of(model)
    if folder is None or (weights := weights_in(folder)) is None:
        raise SitemineError(f"A worker cannot download {model}. Name a folder that all can read.")
    try:
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER)).compile()
        network = _onnx(weights) if weights.suffix == ".onnx" else _bert(weights)
        pooling = json.loads((folder / POOLING).read_bytes()) if (folder / POOLING).exists() else {}
    # Neither library has a class for its errors.
    except Exception as error:
        raise SitemineError(
            f"Cannot load the model in {folder}: {str(error)[:200]}. Delete it to download it "
            "again, or set SITEMINE_MODEL to another."
        ) from None

    # One at a time: a quantised network scales a batch as a whole, so texts would sway each other.
    def one(text: str) -> np.ndarray:
        *tokens, last = tokenizer.encode(text, padding=None, truncation=None).ids or [0]
        rows = network(np.array([*tokens[: _MOST_TOKENS - 1], last], np.int64))
        return np.asarray(rows[0] if pooling.get("pooling_mode_cls_token") else rows.mean(axis=0))

    return one


def _onnx(weights: Path) -> Network:
    # Its builds report to their maker unless they are told not to.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    options.enable_cpu_mem_arena = False
    session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
    names = [each.name for each in session.get_inputs()]

    def network(tokens: np.ndarray) -> np.ndarray:
        row = tokens[None]
        inputs = {"input_ids": row, "attention_mask": row * 0 + 1, "token_type_ids": row * 0}
        return np.atleast_2d(session.run(None, {name: inputs[name] for name in names})[0][0])

    return network


def _bert(weights: Path) -> Network:
    from sitemine.meaning.bert import Bert

    return Bert(weights)
