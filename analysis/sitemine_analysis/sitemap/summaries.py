"""Choose two or three sentences for a section."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

from sitemine_analysis.pages import Role
from sitemine_analysis.progress import tracked
from sitemine_analysis.shards import for_each
from sitemine_analysis.shelves import Shelf, rows_of
from sitemine_analysis.sitemap.model import Node
from sitemine_analysis.sitemap.quotes import Quote, quotes
from sitemine_analysis.sitemap.site import Site
from sitemine_analysis.text.common import Frequencies
from sitemine_analysis.text.languages import Language
from sitemine_analysis.text.terms import Vocabulary
from sitemine_analysis.text.words import is_unspaced, split_words

_LONGEST_SUMMARY = 800
_COMFORTABLE = 420
_TOO_SIMILAR = 0.6
_STOCK_PAGES = 4
_MOST_PAGES = 60
_LEADS_PER_PAGE = 3
# A sentence from further down is about a part of the section, and seldom about the whole.
_WEIGHT_BELOW_LEADER = 0.17
_WEIGHT_BELOW_CHILDREN = 0.6
_WEIGHT_OF_OVERVIEW = 2.5
_OVERVIEW = re.compile(r"\b(?:introduction|overview|about|basics?|concepts|what is)\b", re.I)
_ABOUT = re.compile(r"about(?: us| me)?|über (?:uns|mich)|à propos|quiénes somos|chi siamo", re.I)


class _Candidate(NamedTuple):
    page_rank: int
    page: int
    quote: Quote


class Summariser:
    def __init__(self, site: Site, languages: Sequence[Language], vocabulary: Vocabulary) -> None:
        self._site, self._languages, self._vocabulary = site, languages, vocabulary
        name = site.titles.of_site(site.home)
        titles = (f"{title} {name}" for title in site.titles.pages)
        found = for_each(quotes, zip(site.pages, titles, strict=True))
        self._quotes = Shelf(rows_of(Quote), tracked("reading sentences", found, len(site)))
        self._stock = min(_STOCK_PAGES, max(2, len(site)))
        texts = ((quote.text for quote in of_page) for of_page in self._quotes)
        self._pages_with = Frequencies(texts, least=self._stock)

    def summary(self, node: Node, target: Mapping[int, float], title_terms: set[int]) -> str:
        """`target` weighs each term: it is the section's centroid, or its keywords."""
        candidates = list(self._candidates(node))
        if not any(self._speaks_for(candidate, node) for candidate in candidates):
            return ""
        terms = list(map(self._terms, candidates))
        likeness = [sum(map(target.get, own, repeat(0))) / max(len(own), 6) ** 0.5 for own in terms]
        most = max(*likeness, 1e-9)
        scores = [
            (0.35 + like / most) * one.quote.merit * self._standing(one, node, title_terms & own)
            for one, like, own in zip(candidates, likeness, terms, strict=True)
        ]
        chosen = self._choose(candidates, scores, terms)
        texts = [candidate.quote.text for candidate in sorted(chosen, key=_reading_order)]
        return "".join(text if is_unspaced(text[-2]) else f"{text} " for text in texts).strip()

    def _speaks_for(self, candidate: _Candidate, node: Node) -> bool:
        """One story must not be passed off as the whole."""
        is_own = candidate.page == node.leader or self._is_overview(candidate.page, node)
        return is_own and not candidate.quote.needs_previous

    def _is_overview(self, page: int, node: Node) -> bool:
        """A section's first or second page may be one, and so may a site's "About"."""
        title = self._site.titles.pages[page]
        if node.leader == self._site.home and _ABOUT.fullmatch(title):
            return True
        is_child = any(child.leader == page for child in node.children[:2])
        return is_child and not self._site.pages[page].is_item and bool(_OVERVIEW.search(title))

    def _standing(self, candidate: _Candidate, node: Node, title_terms: set[int]) -> float:
        """How well a sentence from this page can speak for the section."""
        if candidate.page == node.leader:
            return 1 + 0.15 * min(len(title_terms), 3)
        standing = _WEIGHT_BELOW_LEADER * (1 + 0.4 * min(len(title_terms), 3))
        if not any(child.leader == candidate.page for child in node.children):
            standing *= _WEIGHT_BELOW_CHILDREN if node.children else 1.0
        if self._is_overview(candidate.page, node):
            return standing * _WEIGHT_OF_OVERVIEW
        return standing * (0.05 if candidate.quote.about_itself else 1.0)

    def _terms(self, candidate: _Candidate) -> set[int]:
        language = self._languages[candidate.page]
        return self._vocabulary.terms_in(split_words(candidate.quote.text), language)

    def _own_quotes(self, page: int) -> list[Quote]:
        found, size = self._quotes[page], len(self._site)
        # Other pages may well repeat the words with which the home page opens.
        opening = found[:1] if page == self._site.home and size > 2 * self._stock else ()
        return [
            quote
            for quote in found
            if not (pages := self._pages_with[quote.text])
            or (quote in opening and 2 * pages < size)
        ]

    def _candidates(self, node: Node) -> Iterator[_Candidate]:
        """The leader's sentences, and the opening ones of the nearest pages below it."""
        rank, level = 0, [node]
        while level and rank < _MOST_PAGES:
            for page in (page for part in level for page in part.pages):
                is_story = page != node.leader and self._is_story(page, node)
                of_page = [] if is_story else self._own_quotes(page)
                for quote in of_page if rank == 0 else of_page[:_LEADS_PER_PAGE]:
                    yield _Candidate(rank, page, quote)
                rank += bool(of_page)
                if rank == _MOST_PAGES:
                    return
            level = [child for part in level for child in part.children]

    def _is_story(self, page: int, node: Node) -> bool:
        """A chapter's pages are parts of one subject. A listing's need not be."""
        pages = self._site.pages
        is_listed = node.leader is not None and pages[node.leader].role == Role.LISTING
        return (is_listed or pages[page].is_item) and not self._is_overview(page, node)

    def _choose(
        self, candidates: list[_Candidate], scores: list[float], terms: list[set[int]]
    ) -> list[_Candidate]:
        chosen: list[int] = []
        best = 0.0
        while len(chosen) < 3:
            taken = [candidates[at] for at in chosen]
            merits = [
                score * _flow(one, taken) for score, one in zip(scores, candidates, strict=True)
            ]
            fitting = (
                at
                for at in sorted(range(len(merits)), key=merits.__getitem__, reverse=True)
                if at not in chosen
                and _flow(candidates[at], taken)
                and self._fits(candidates[at], taken)
                and not any(_overlap(terms[at], terms[other]) > _TOO_SIMILAR for other in chosen)
            )
            if (at := next(fitting, None)) is None:
                break
            score = merits[at]
            length = sum(len(c.quote.text) for c in (*taken, candidates[at]))
            if len(chosen) == 2 and (length > _COMFORTABLE or score < 0.35 * best):
                break
            chosen.append(at)
            best = max(best, score)
        return [candidates[at] for at in chosen]

    def _fits(self, candidate: _Candidate, taken: list[_Candidate]) -> bool:
        together = (*taken, candidate)
        limit = self._site.pages[candidate.page].snippet_limit
        quoted = sum(len(c.quote.text) + 1 for c in together if c.page == candidate.page) - 1
        return sum(len(c.quote.text) + 1 for c in together) <= _LONGEST_SUMMARY and (
            limit is None or quoted <= limit
        )


def _flow(candidate: _Candidate, taken: list[_Candidate]) -> float:
    """A sentence reads best after the one that it followed, and "However, ..." only there."""
    for other in taken:
        if other.page == candidate.page and other.quote.position == candidate.quote.position - 1:
            return 1.3
    return 0.0 if candidate.quote.needs_previous else 1.0


def _overlap(first: set[int], second: set[int]) -> float:
    return len(first & second) / max(1.0, (len(first) * len(second)) ** 0.5)


def _reading_order(candidate: _Candidate) -> tuple[int, int]:
    return candidate.page_rank, candidate.quote.position
