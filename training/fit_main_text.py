"""Fit the model of main text, or cross-validate it by host. It needs the `training` extra."""

import argparse
import json
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from statistics import mean
from typing import Any

import numpy as np
import torch

from sitemine_analysis.content.features import Batch, label_words, make_batch
from sitemine_analysis.content.model import WEIGHTS_FILE, Model
from sitemine_analysis.content.network import logits
from sitemine_analysis.content.selection import Selector
from training.labelled_manuals import FITTED, labelled_manuals
from training.labelled_text import LabelledPage, ScoredBlocks, labelled_web_pages

FOLDS = 5
EPOCHS = 16
PAGES_IN_BATCH = 8
FEWEST_HOSTS = 20
"""A word of a class name must be on so many hosts to get weights."""
WORD_SIZE, CONTAINER_SIZE, BLOCK_SIZE, SHOWN_SIZE = 12, 24, 32, 8
LEARNING_RATE = 6e-3
WEIGHT_DECAY = 0.1
WORD_DROPOUT = 0.6
INPUT_DROPOUT = 0.15
CROSS_ENTROPY_WEIGHT = 0.5


class Example:
    """A batch of pages as tensors."""

    def __init__(self, pages: Sequence[LabelledPage], vocabulary: Mapping[str, int]) -> None:
        batch = make_batch([page.page for page in pages])
        self.batch = Batch(**{f.name: _tensors(getattr(batch, f.name)) for f in fields(batch)})
        pairs = [
            (number, vocabulary[word])
            for number, label in enumerate(batch.labels)
            for word in label_words(label)
            if word in vocabulary
        ]
        self.labels, self.label_words = torch.tensor(pairs).T
        self.words = torch.tensor([float(n) for page in pages for n in page.words])
        self.true_words = torch.tensor([float(n) for page in pages for n in page.true_words])
        self.label_sizes = torch.tensor([page.label.total() + 1.0 for page in pages])

    def loss(self, weights: Mapping[str, Any]) -> Any:
        """One less the F1 to be expected of each page, and the cross-entropy of both rounds."""
        words = weights["words"] * _kept(len(weights["words"]), 1, dropout=WORD_DROPOUT)
        vectors = torch.zeros(len(self.batch.labels), WORD_SIZE)
        batch = replace(self.batch, blocks=_thinned(self.batch.blocks))
        batch = replace(batch, containers=_thinned(batch.containers))
        rounds = logits(
            torch, weights, batch, vectors.index_add(0, self.labels, words[self.label_words])
        )

        def by_page(values: Any) -> Any:
            return torch.zeros(len(self.label_sizes)).index_add(0, batch.pages, values)

        chance = rounds[1].sigmoid()
        f1 = (
            2
            * by_page(chance * self.true_words)
            / (by_page(chance * self.words) + self.label_sizes)
        )
        # A short block matters more to a reader than its few words would say.
        importance = (self.words + 3) ** 0.7
        importance = importance / by_page(importance)[batch.pages]
        truth = self.true_words / self.words.clamp(min=1)
        entropy = sum(
            torch.nn.functional.binary_cross_entropy_with_logits(
                logit, truth, importance * (self.words > 0), reduction="sum"
            )
            for logit in rounds
        )
        return ((1 - f1).sum() + CROSS_ENTROPY_WEIGHT * entropy) / PAGES_IN_BATCH


def fit(pages: Sequence[LabelledPage], seed: int = 0) -> dict[str, Any]:
    """The model, as its JSON."""
    torch.manual_seed(seed)
    shuffle = random.Random(seed).shuffle
    vocabulary = _vocabulary(pages)
    shuffle(pages := [page for page in pages if page.words])
    examples = [
        Example(pages[at : at + PAGES_IN_BATCH], vocabulary)
        for at in range(0, len(pages), PAGES_IN_BATCH)
    ]
    weights = _first_weights(examples[0].batch, len(vocabulary))
    optimizer = torch.optim.AdamW(weights.values(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, LEARNING_RATE, total_steps=EPOCHS * len(examples), pct_start=0.15
    )
    for _ in range(EPOCHS):
        shuffle(examples)
        for example in examples:
            optimizer.zero_grad()
            example.loss(weights).backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
            optimizer.step()
            schedule.step()
    plain = {name: np.round(w.detach().double().numpy(), 3).tolist() for name, w in weights.items()}
    return {"words": dict(zip(vocabulary, plain.pop("words"), strict=True)), "layers": plain}


def _vocabulary(pages: Sequence[LabelledPage]) -> dict[str, int]:
    by_host: defaultdict[str, set[str]] = defaultdict(set)
    for page in pages:
        by_host[page.host].update(*map(label_words, set(page.page.outline.labels)))
    hosts = Counter(word for words in by_host.values() for word in words)
    common = sorted(word for word, count in hosts.items() if count >= FEWEST_HOSTS)
    return {word: number for number, word in enumerate(common)}


def _first_weights(batch: Batch, words: int) -> dict[str, Any]:
    layers = {
        "containers": ([batch.containers.shape[1], WORD_SIZE], CONTAINER_SIZE),
        "blocks": ([batch.blocks.shape[1], CONTAINER_SIZE], BLOCK_SIZE),
        "first": ([BLOCK_SIZE], 1),
        "containers_again": ([CONTAINER_SIZE, 2], CONTAINER_SIZE),
        "shown": ([BLOCK_SIZE], SHOWN_SIZE),
        "blocks_again": (
            [BLOCK_SIZE, CONTAINER_SIZE, len(batch.windows) + 1, *[SHOWN_SIZE] * 3],
            BLOCK_SIZE,
        ),
        "second": ([BLOCK_SIZE], 1),
    }
    weights = {"words": torch.randn(words, WORD_SIZE) * 0.02}
    for name, (inputs, size) in layers.items():
        weights[f"{name}.bias"] = torch.zeros(size)
        for number, width in enumerate(inputs):
            weights[f"{name}.{number}"] = torch.randn(width, size) / sum(inputs) ** 0.5
    for name in ("first", "second"):
        weights[f"{name}.kept"] = torch.linspace(0, 5, CONTAINER_SIZE)
    return {name: values.requires_grad_() for name, values in weights.items()}


def _kept(*shape: int, dropout: float) -> Any:
    return (torch.rand(shape) > dropout) / (1 - dropout)


def _thinned(features: Any) -> Any:
    return features * _kept(1, features.shape[1], dropout=INPUT_DROPOUT)


def _tensors(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_tensors(part) for part in value]
    return torch.from_numpy(np.ascontiguousarray(value)) if isinstance(value, np.ndarray) else value


def fold_of(page: LabelledPage) -> int:
    return zlib.crc32(page.host.encode()) % FOLDS


def cross_validate(pages: Sequence[LabelledPage], folds: Sequence[int] = range(FOLDS)) -> None:
    """Print precision, recall and F1, each page scored by a model that never saw its host."""
    scores = defaultdict(list)
    for fold in folds:
        model = Model(fit([page for page in pages if fold_of(page) != fold]))
        tested = [page for page in pages if fold_of(page) == fold]
        for page, chances in zip(tested, model.score([p.page for p in tested]), strict=True):
            main = set(Selector().main(ScoredBlocks(page.page.title, page.page.blocks, chances)))
            row = page.scores([at in main for at in range(len(page.words))])
            for kind in {page.kind, "manual" if page.kind == "manual" else "all web pages"}:
                scores[kind].append(row)
    for kind, rows in sorted(scores.items()):
        print(
            f"{kind:14}{len(rows):6}",
            *(f"{mean(column):.3f}" for column in zip(*rows, strict=True)),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cross-validate", action="store_true")
    options = parser.parse_args()
    # The tensors are too small to gain from more.
    torch.set_num_threads(1)
    pages = [*labelled_web_pages(), *labelled_manuals(FITTED)]
    if options.cross_validate:
        cross_validate(pages)
    else:
        WEIGHTS_FILE.write_text(json.dumps(fit(pages), separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
