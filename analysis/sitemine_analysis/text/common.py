"""Find the texts that many pages have, without holding every text."""

from array import array
from collections.abc import Iterable

import numpy as np


class Frequencies:
    """How many pages have each text. It keeps their hashes, so it holds only in one process."""

    def __init__(self, pages: Iterable[Iterable[str]], least: float) -> None:
        """A text that is on fewer than `least` pages counts as on none."""
        hashes, ends = array("q"), array("q")
        for texts in pages:
            hashes.extend(set(map(hash, texts)))
            ends.append(len(hashes))
        distinct, firsts, counts = np.unique(hashes, return_index=True, return_counts=True)
        common = counts >= least
        self._counts: dict[int, int] = dict(
            zip(distinct[common].tolist(), counts[common].tolist(), strict=True)
        )
        self.first_pages: set[int] = set(np.searchsorted(ends, firsts[common], "right").tolist())
        """Between them, these pages have every text that counts."""

    def __getitem__(self, text: str) -> int:
        return self._counts.get(hash(text), 0)
