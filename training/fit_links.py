"""Refit the trees that suggest links, on links that authors made.

python -m training.fit_links                    writes the package's trees.json
python -m training.fit_links --cross-validate   scores each third of the sites without fitting on it
"""

import argparse
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import numpy as np

from benchmarks.link_quality import report
from sitemine_analysis.advice.links.suggest import TREES_FILE, as_columns
from sitemine_analysis.trees import Tree
from training import real_sites
from training.boosting import as_json, fit_classifier
from training.hidden_links import FITTED, puzzle

_FOLDS = 3
_ROUNDS = 150
_MOST_FALSE_OF_PAGE = 150
_BOOSTING = {"num_leaves": 16, "learning_rate": 0.1, "min_data_in_leaf": 40, "lambda_l2": 20}
# Features that can only speak for a link, or only against it.
_SIGNS = dict.fromkeys(
    """
    named.title named.part named.run named.address named.heading named.term named.anchor
    name.anchors name.anchor_share name.linked_share name.title_share name.words name.letters
    pair.cosine pair.names place.link_word
    """.split(),
    1,
) | dict.fromkeys(
    """
    name.bearers name.page_share pair.rank place.within_longer place.crosses_clause place.left
    place.right place.number
    """.split(),
    -1,
)


class _Examples(NamedTuple):
    features: dict[str, np.ndarray]
    is_true: np.ndarray
    weights: np.ndarray


def _examples(name: str) -> _Examples | None:
    """Sites weigh by the square root of their links, so that no manual decides alone."""
    corpus = real_sites.corpus(name)
    original = corpus.shown.vectors.pages
    rows, is_true, weights = [], [], []
    # With every link gone, the site is like one whose authors never link.
    for seed, every in ((1, False), (2, False), (3, True)):
        candidates, hidden = puzzle(corpus, seed, every=every)
        for row, targets in hidden.items():
            anchors = [(k.target, k.anchor) for k in original[row].links if k.target in targets]
            mentions, features = candidates.of(row)
            step = len(mentions) // _MOST_FALSE_OF_PAGE + 1
            for at, (mention, own) in enumerate(zip(mentions, features, strict=True)):
                url, words = original[mention.target].url, mention.text[mention.start : mention.end]
                is_right = any(
                    to == url
                    and words in text
                    and 2 * len(words) > len(text)
                    and text in mention.text
                    for to, text in anchors
                )
                # Other words for the right target are neither right nor wrong.
                if is_right or (url not in targets and at % step == 0):
                    rows.append(own)
                    is_true.append(is_right)
                    weights.append(len(targets) ** -0.5 * (1 if is_right else step))
    if not any(is_true):
        return None
    scale = 30 / max(sum(is_true), 200) ** 0.5
    return _Examples(as_columns(rows), np.array(is_true), np.array(weights) * scale)


def _fit(examples: Sequence[_Examples]) -> list[Tree]:
    names = list(examples[0].features)
    return fit_classifier(
        {name: np.concatenate([e.features[name] for e in examples]) for name in names},
        np.concatenate([e.is_true for e in examples]),
        np.concatenate([e.weights for e in examples]),
        _ROUNDS,
        monotone_constraints=[_SIGNS.get(name, 0) for name in names],
        **_BOOSTING,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cross-validate", action="store_true")
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        found = zip(FITTED, pool.map(_examples, FITTED), strict=True)
        examples = {name: own for name, own in found if own}
    TREES_FILE.write_text(as_json(_fit(list(examples.values()))))
    if options.cross_validate:
        folds = [FITTED[fold::_FOLDS] for fold in range(_FOLDS)]
        fitted = [_fit([e for name, e in examples.items() if name not in fold]) for fold in folds]
        report({name: trees for fold, trees in zip(folds, fitted, strict=True) for name in fold})


if __name__ == "__main__":
    main()
