"""The is-a check by meaning: do these names read as instances of the concept?

A cosine alone would favour "How to choose a tent" over any tent's name. So the concept's own words
are taken out of a name, and it is also compared with what pages have besides their items.
"""

from collections.abc import Sequence

import numpy as np

from sitemine_analysis.meaning import Meaning
from sitemine_analysis.topk import lexicon
from sitemine_analysis.topk.traits import words_of

_NAMES_READ = 8
_LONGEST_NAME = 80
_SAME_ROOT = 4


class IsA:
    def __init__(self, meaning: Meaning, concept: str) -> None:
        self._meaning, self._roots = meaning, {word[:_SAME_ROOT] for word in words_of(concept)}
        self._names_things = lexicon.ADVICE.isdisjoint(words_of(concept))
        self._known: dict[str, np.ndarray] = {}
        self._concept = self._encoded([concept])[0]

    def features(self, lists: Sequence[Sequence[str]]) -> np.ndarray:
        """A row for each list of names. Of a long one, the ends are read, where strays stand."""
        half, rows = _NAMES_READ // 2, []
        others = self._encoded(lexicon.NO_ITEMS)
        for names in lists:
            vectors = self._encoded([self._bare(n) for n in (*names[:half], *names[half:][-half:])])
            fits, generic = vectors @ self._concept, (vectors @ others.T).max(axis=1)
            alike = ((vectors @ vectors.T).sum(axis=1) - 1) / max(1, len(vectors) - 1)
            own = [fits.mean(), generic.mean(), alike.mean()]
            strays = [
                fits.min() - fits.mean(),
                generic.max() - generic.mean(),
                alike.min() - own[2],
            ]
            rows.append([*own, *strays, *(value * self._names_things for value in (*own, 0.3))])
        return 10 * np.array(rows, np.float32)

    def _bare(self, name: str) -> str:
        words = name[:_LONGEST_NAME].split()
        return " ".join(w for w in words if w.lower()[:_SAME_ROOT] not in self._roots) or "item"

    def _encoded(self, texts: Sequence[str]) -> np.ndarray:
        if new := sorted(set(texts) - self._known.keys()):
            self._known.update(zip(new, self._meaning.encode(new), strict=True))
        return np.array([self._known[text] for text in texts])
