"""The sentence embeddings of a corpus's pages, each encoded when it is first needed."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from sitemine_analysis.meaning import Meaning, encode_pages
from sitemine_analysis.pages import Page

_PAGES_AT_ONCE = 1000
_PAGES_IN_CENTRE = 40


class PageMeanings:
    def __init__(self, pages: Sequence[Page], meaning: Meaning) -> None:
        self._pages, self._meaning = pages, meaning
        self._is_encoded = np.zeros(len(pages), bool)

    def reads(self, rows: np.ndarray) -> bool:
        """Whether the model knows the language of most of these pages."""
        languages = Counter(self._pages[row].written_in for row in rows)
        return any(self._meaning.reads(language) for language, _ in languages.most_common(1))

    def of_pages(self, rows: np.ndarray) -> np.ndarray:
        self._is_encoded[rows] = True
        # In the pages' order, since a large site's text is read from disk.
        order = np.argsort(rows)
        parts = np.array_split(rows[order], len(rows) // _PAGES_AT_ONCE + 1)
        found = [encode_pages(self._meaning, [self._pages[row] for row in part]) for part in parts]
        return np.vstack(found)[np.argsort(order)]

    def closeness(self, texts: Sequence[str], rows: np.ndarray) -> np.ndarray:
        """Each text's cosine with the centre of some pages from all over `rows`."""
        known = rows[self._is_encoded[rows]] if self._is_encoded[rows].any() else rows
        centre = self.of_pages(known[:: len(known) // _PAGES_IN_CENTRE + 1]).mean(axis=0)
        return np.asarray(self._meaning.encode(texts) @ centre / np.linalg.norm(centre))
