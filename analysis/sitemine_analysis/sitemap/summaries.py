"""Choose up to three sentences for a section, from its leader or from an overview page.

Any other page's sentence is about a part of the section, and would be passed off as the whole.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import repeat
from typing import NamedTuple

from sitemine_analysis.progress import tracked
from sitemine_analysis.shards import for_each
from sitemine_analysis.shelves import Shelf, rows_of
from sitemine_analysis.sitemap.model import Node
from sitemine_analysis.sitemap.quotes import Quote, quotes
from sitemine_analysis.sitemap.site import Site
from sitemine_analysis.text.common import Frequencies
from sitemine_analysis.text.words import is_unspaced, split_words

_LONGEST_SUMMARY = 800
_COMFORTABLE = 420
_TOO_SIMILAR = 0.6
_STOCK_PAGES = 4
_ITEMS_COMPARED = 60
_LEADS_OF_OVERVIEW = 3
_LEAST_SHARE_OF_BEST = (0, 0.15, 0.35)
"""What the first, the second and the third sentence must score."""
_WEIGHT_OF_OVERVIEW = 0.45
_OVERVIEW = re.compile(r"[\d. ]*(?:(?:introduction|overview|basics|concepts)$|what is )", re.I)
_ABOUT = re.compile(r"about(?: us| me)?|über (?:uns|mich)|à propos|quiénes somos|chi siamo", re.I)


class _Candidate(NamedTuple):
    page_rank: int
    page: int
    quote: Quote


class Summariser:
    def __init__(self, site: Site, root: Node) -> None:
        self._site, counted = site, site.vectors.terms
        self._languages, self._vocabulary = counted.languages, counted.vocabulary
        name = site.titles.of_site(site.home)
        leaders = {node.leader for node in root.walk() if node.children}
        titles = (f"{title} {name}" for title in site.titles.pages)
        calls = zip(site.pages, titles, map(leaders.__contains__, range(len(site))), strict=True)
        found = for_each(quotes, calls)
        self._quotes = Shelf(rows_of(Quote), tracked("reading sentences", found, len(site)))
        self._stock = min(_STOCK_PAGES, max(2, len(site)))
        texts = ((quote.text for quote in of_page) for of_page in self._quotes)
        self._pages_with = Frequencies(texts, least=self._stock)

    def summary(self, node: Node, target: Mapping[int, float], title_terms: set[int]) -> str:
        """`target` weighs each term: it is the section's centroid, or its keywords."""
        candidates = list(self._candidates(node))
        if not candidates:
            return ""
        terms = list(map(self._terms, candidates))
        likeness = [sum(map(target.get, own, repeat(0))) / max(len(own), 6) ** 0.5 for own in terms]
        most = max(*likeness, 1e-9)
        scores = [
            (0.35 + like / most)
            * (1 + 0.15 * min(len(title_terms & own), 3))
            * one.quote.merit
            * (1 if one.page == node.leader else _WEIGHT_OF_OVERVIEW)
            for one, like, own in zip(candidates, likeness, terms, strict=True)
        ]
        chosen = self._choose(candidates, scores, terms)
        texts = [candidate.quote.text for candidate in sorted(chosen, key=_reading_order)]
        return "".join(text if is_unspaced(text[-2]) else f"{text} " for text in texts).strip()

    def _candidates(self, node: Node) -> Iterator[_Candidate]:
        """A section's first or second page may be an overview, and so may a site's "About"."""
        site = self._site
        if node.leader is not None:
            # A listing's description is often cut from its newest item.
            below = (page for child in node.children[:_ITEMS_COMPARED] for page in child.pages[:1])
            taken = {q.text for at in below if site.pages[at].is_item for q in self._quotes[at]}
            own = (quote for quote in self._own_quotes(node.leader) if quote.text not in taken)
            yield from (_Candidate(0, node.leader, quote) for quote in own)
        for rank, child in enumerate(node.children, 1):
            if (page := child.leader) is not None and not site.pages[page].is_item:
                title = site.titles.pages[page]
                is_about = node.leader == site.home and _ABOUT.fullmatch(title)
                if is_about or (rank <= 2 and _OVERVIEW.match(title)):
                    leads = self._own_quotes(page)[:_LEADS_OF_OVERVIEW]
                    yield from (_Candidate(rank, page, quote) for quote in leads)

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
            is_long = len(chosen) == 2 and length > _COMFORTABLE
            if is_long or score < _LEAST_SHARE_OF_BEST[len(chosen)] * best:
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
