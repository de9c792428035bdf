"""Score a page for a query, by its words and by its meaning.

    score = 0.18 × the page's BM25 / the best page's + 0.02 × log(1 + pages that link to it)
            + its opening's cosine + its best passage's merit
    merit = the passage's cosine + 0.12 × its BM25 + 0.6 × how nearly its heading is the query

Where no model reads the page, a cosine is half of the share of the query that the passage has.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from sitemine.features.search.candidates import Candidate, Rated
from sitemine_analysis.text.passages import Passage

_PAGE_WORDS, _LINKS, _PASSAGE_WORDS, _HEADING = 0.18, 0.02, 0.12, 0.6
_MOST_LINKS = 50
_COSINE_OF_WORDS = 0.5
_PAGES_READ_CLOSELY = 30
# These suit a model to which unrelated texts have a cosine near 0.
_LEAST_COSINE, _SHARE_OF_BEST_COSINE = 0.33, 0.8
_SIGNS_OF_ANSWER = ((0.37, 0), (0.28, 0.55), (-1, 0.9))
"""A site has an answer if its pages reach any of these pairs of cosine and share of words."""
_COVERAGE_BY_WORDS_ALONE = 0.25

Cosines = Callable[[Sequence[tuple[Candidate, str]]], Iterable[float | None]]
"""The query's cosine with each text of a page, or None if no model reads that page."""


class Answer(NamedTuple):
    page: Candidate
    passage: Passage
    score: float
    cosine: float | None
    """The greater of its opening's and its passage's."""


def ranked(pages: Sequence[Candidate], cosines: Cosines) -> list[Answer]:
    """The best first. There are none if no page is about the query."""
    openings = cosines([(page, page.opening) for page in pages])
    rough = (_answer(page, own, {}) for page, own in zip(pages, openings, strict=True))
    found = sorted(rough, key=_order)
    close = found[:_PAGES_READ_CLOSELY]
    texts = [(one.page, _text(rated)) for one in close for rated in one.page.passages]
    known = dict(zip((text for _, text in texts), cosines(texts), strict=True))
    found[: len(close)] = [_answer(one.page, one.cosine, known) for one in close]
    if not _has_answer(found):
        return []
    least = max(_LEAST_COSINE, _SHARE_OF_BEST_COSINE * max(one.cosine or 0 for one in found))
    kept = (one for one in found if one.page.coverage or (one.cosine or 0) >= least)
    return sorted(kept, key=_order)


def _answer(page: Candidate, opening: float | None, known: dict[str, float | None]) -> Answer:
    def cosine(rated: Rated) -> float:
        if opening is None:
            return _COSINE_OF_WORDS * rated.coverage
        own = known.get(_text(rated))
        return opening if own is None else own

    def merit(rated: Rated) -> float:
        return cosine(rated) + _PASSAGE_WORDS * rated.words + _HEADING * rated.named

    best = max(page.passages, key=merit)
    score = _PAGE_WORDS * page.words + _LINKS * math.log1p(min(_MOST_LINKS, page.inlinks))
    score += merit(best) + (cosine(best) if opening is None else opening)
    return Answer(page, best.passage, score, opening and max(opening, cosine(best)))


def _has_answer(found: Sequence[Answer]) -> bool:
    by_words = max((one.page.coverage for one in found if one.cosine is None), default=0)
    if by_words >= _COVERAGE_BY_WORDS_ALONE or any(one.page.has_quoted for one in found):
        return True
    cosine = max((one.cosine or 0 for one in found), default=0)
    coverage = max((one.page.coverage for one in found), default=0)
    return any(cosine >= alike and coverage >= share for alike, share in _SIGNS_OF_ANSWER)


def _text(rated: Rated) -> str:
    return "\n".join((*rated.passage.headings[-2:], rated.passage.text))


def _order(answer: Answer) -> tuple[float, str]:
    return -answer.score, answer.page.fetch.url
