"""Match a query's words to a header or a heading that does not have them."""

import re
from collections.abc import Sequence

import numpy as np

from sitemine_analysis.meaning import Meaning

_LONGEST_ABBREVIATION = 4
_MOST_TEXTS = 400


def abbreviated(header: str, words: Sequence[str]) -> list[str]:
    """The words that the header is short for: "PTS" for points, or "GD" for goal difference."""
    short = re.sub(r"[\W_]", "", re.sub(r"\(.*", "", header)).lower()
    if not (short.isalpha() and len(short) <= _LONGEST_ABBREVIATION):
        return []
    for start, word in enumerate(words):
        run = words[start : start + len(short)]
        if "".join(own[0] for own in run) == short:
            return list(run)
        # A real word, such as "Rate", is short for nothing.
        if not re.search("[aeiou]", short[1:]) and re.match(".*".join(short), word):
            return [word]
    return []


class Likeness:
    """Cosines by the model, which are all 0 without one."""

    def __init__(self, meaning: Meaning | None, language: str) -> None:
        self._meaning, self._language, self._known = meaning, language, dict[str, np.ndarray]()

    def __call__(self, one: str, other: str) -> float:
        if not (one and other and self._meaning and self._meaning.reads(self._language)):
            return 0
        for text in {one, other} - self._known.keys():
            if len(self._known) >= _MOST_TEXTS:
                return 0
            self._known[text] = self._meaning.encode([text])[0]
        return float(self._known[one] @ self._known[other])
