"""Quote the part of a passage that best matches a query, in the page's own spelling."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from sitemine.store.search.terms import Stemmer, TermPhrase
from sitemine_analysis.text.search_phrases import SearchPhrase
from sitemine_analysis.text.words import Located, locate_findable_words

# In characters.
_LENGTH = 200
_LEAD = 60
_LONGEST_WORD = 30


class _Hit(NamedTuple):
    start: int
    end: int
    phrase: int


class Snippets:
    def __init__(self, phrases: Sequence[SearchPhrase]) -> None:
        self._stemmer = Stemmer()
        self._phrases = [TermPhrase(p, self._stemmer) for p in phrases if p.words]
        self._signs = [phrase.typed for phrase in phrases if not phrase.words]

    def parts(self, text: str) -> tuple[str, ...]:
        """The snippet, in which every second part is a match."""
        words = locate_findable_words(text)
        hits = sorted(self._hits(text, words))
        start, end = _window(hits, words, len(text))
        cuts = [start]
        for hit in hits:
            if start <= hit.start < end:
                if len(cuts) > 1 and hit.start <= cuts[-1]:
                    cuts[-1] = max(cuts[-1], hit.end)
                else:
                    cuts += hit[:2]
        cuts.append(max(end, cuts[-1]))
        parts = [re.sub(r"\s+", " ", text[left:right]) for left, right in pairwise(cuts)]
        parts[0] = "…" * (start > 0) + parts[0].lstrip()
        parts[-1] = parts[-1].rstrip() + "…" * (cuts[-1] < len(text))
        return tuple(parts)

    def _hits(self, text: str, words: Sequence[Located]) -> Iterator[_Hit]:
        (terms,) = self._stemmer.stem([[word.word for word in words]])
        line = f" {' '.join(terms)} "
        spaces = [0, *accumulate(len(term) + 1 for term in terms)]
        for number, phrase in enumerate(self._phrases):
            for match in phrase.pattern.finditer(line):
                first = bisect_left(spaces, match.start())
                yield _Hit(words[first].start, words[first + len(phrase.choices) - 1].end, number)
        for number, sign in enumerate(self._signs, len(self._phrases)):
            yield from (_Hit(*at.span(), number) for at in re.finditer(re.escape(sign), text))


def _window(hits: Sequence[_Hit], words: Sequence[Located], length: int) -> tuple[int, int]:
    """Around the first place that has the most phrases close after it. It cuts no word."""

    def phrases_near(at: int) -> int:
        last = bisect_left(hits, (hits[at].start + _LENGTH - _LEAD,))
        return len({hit.phrase for hit in hits[at:last]})

    focus = hits[max(range(len(hits)), key=phrases_near)].start if hits else 0
    start = max(0, min(focus - _LEAD, length - _LENGTH))
    if start:
        start = min((word.start for word in words if start <= word.start <= focus), default=focus)
    if (end := start + _LENGTH) >= length:
        return start, length
    ends = (word.end for word in words if end <= word.end < end + _LONGEST_WORD)
    return start, min(ends, default=end)
