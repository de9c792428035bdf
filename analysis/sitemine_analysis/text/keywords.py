"""Choose a few keywords from weighted terms."""

import sys
from collections.abc import Sequence

import numpy as np

from sitemine_analysis.text.terms import Vocabulary
from sitemine_analysis.text.words import is_unspaced

KEYWORDS = 5
_CONSIDERED = 40
# Words about documents, which any page of any site may use.
ABOUT_DOCUMENTS = frozenset(
    """
    chapter chapters section sections page pages part appendix example examples table note notes
    description contents overview introduction previous read click
    """.split()
)


def top_keywords(
    terms: np.ndarray, weights: np.ndarray, vocabulary: Vocabulary, seen_in: Sequence[str] = ()
) -> tuple[str, ...]:
    """The heaviest terms as they are written, with no two forms of one word."""
    chosen: list[str] = []
    seen = set(map(str.lower, seen_in))
    for position in np.lexsort((terms, -weights))[:_CONSIDERED]:
        word = vocabulary.spelling(int(terms[position]), seen)
        if word.lower() not in ABOUT_DOCUMENTS and not any(
            _same_word(word, other) for other in chosen
        ):
            chosen.append(sys.intern(word))  # A map has five for every page.
            if len(chosen) == KEYWORDS:
                break
    return tuple(chosen)


def _same_word(first: str, second: str) -> bool:
    """Catches what stemmers miss, such as "index" and "indices", or "config" and "configure"."""
    short, long = sorted((first.lower(), second.lower()), key=len)
    if is_unspaced(short):
        return short in long
    if "_" in long or len(short) < 4:
        return long in (short, f"{short}s", f"{short}es")
    return (
        long.startswith(short)
        or (len(short) > 4 and long.startswith(short[:-2] + "ic"))
        or (len(short) > 5 and long.startswith(short[:-1]))
    )
