"""PageRank, over arrays that take four bytes for each link."""

import numpy as np
from numpy.typing import NDArray

_DAMPING = 0.85
_MOST_ROUNDS = 100
_SETTLED = 1e-6
_PAGES_AT_ONCE = 10_000


def page_rank(degrees: NDArray[np.int32], targets: NDArray[np.int32]) -> NDArray[np.float64]:
    """The scores sum to 1. `targets` has the `degrees[0]` links of node 0, then those of 1…"""
    count = len(degrees)
    starts = np.concatenate([[0], np.cumsum(degrees)])
    scores = np.full(count, 1 / count)
    for _ in range(_MOST_ROUNDS):
        shares, passed = _DAMPING * scores / np.maximum(degrees, 1), np.zeros(count)
        for first in range(0, count, _PAGES_AT_ONCE):
            last = min(count, first + _PAGES_AT_ONCE)
            weights = np.repeat(shares[first:last], degrees[first:last])
            passed += np.bincount(targets[starts[first] : starts[last]], weights, count)
        # What was damped, and what reached a node with no links, is shared by all.
        scores, before = passed + (1 - passed.sum()) / count, scores
        if np.abs(scores - before).sum() < _SETTLED:
            break
    return scores
