"""Score the blocks of pages, many pages at a time, with the weights in `weights.json`."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from sitemine_analysis.content.features import Array, label_words, make_batch
from sitemine_analysis.content.network import logits
from sitemine_analysis.pages import PageBlocks

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

# Its arrays then stay in the processor's cache.
_BLOCKS_IN_BATCH = 4000


class Model:
    def __init__(self, weights: Mapping[str, Any]) -> None:
        self._numbers = {word: number for number, word in enumerate(weights["words"], 1)}
        vectors = np.array(list(weights["words"].values()), np.float32)
        # The first row is for all unknown words.
        self._vectors = np.vstack([np.zeros_like(vectors[0]), vectors])
        self._layers = {name: np.array(w, np.float32) for name, w in weights["layers"].items()}
        self._threads = ThreadpoolController()

    def score(self, pages: Sequence[PageBlocks]) -> list[bytes]:
        """For each page, the chance that each block is main text, from 0 to 255."""
        with_blocks = [page for page in pages if page.blocks]
        # More threads would only spin, since the matrices are small.
        with self._threads.limit(limits=1):
            scores = b"".join(map(self._score_batch, _batches(with_blocks)))
        ends = np.cumsum([len(page.blocks) for page in pages]).tolist()
        return [scores[end - len(p.blocks) : end] for p, end in zip(pages, ends, strict=True)]

    def _score_batch(self, pages: Sequence[PageBlocks]) -> bytes:
        batch = make_batch(pages)
        _, logit = logits(np, self._layers, batch, self._label_vectors(batch.labels))
        return bytes(np.minimum(128 * (np.tanh(logit / 2) + 1), 255).astype(np.uint8))

    def _label_vectors(self, labels: Sequence[str]) -> Array:
        words = list(map(label_words, labels))
        numbers = [self._numbers.get(word, 0) for of_label in words for word in of_label]
        starts = np.cumsum([0, *map(len, words[:-1])])
        return np.add.reduceat(self._vectors[numbers], starts)


@cache
def default_model() -> Model:
    return Model(json.loads(WEIGHTS_FILE.read_bytes()))


def _batches(pages: Sequence[PageBlocks]) -> Iterator[Sequence[PageBlocks]]:
    start = size = 0
    for end, page in enumerate(pages, 1):
        size += len(page.blocks)
        if size >= _BLOCKS_IN_BATCH or end == len(pages):
            yield pages[start:end]
            start, size = end, 0
