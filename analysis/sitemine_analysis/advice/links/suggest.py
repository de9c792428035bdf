"""Score the mentions with trees that `training/fit_links.py` fitted on authors' own links."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sitemine_analysis.advice.links.candidates import Candidates, Mention
from sitemine_analysis.advice.links.phrases import read
from sitemine_analysis.advice.relations import is_discussion
from sitemine_analysis.pages import Page, Role
from sitemine_analysis.text.sentences import split_sentences
from sitemine_analysis.trees import Tree, chances

TREES_FILE = Path(__file__).with_name("trees.json")
SURE = 0.5
LIKELY = 0.02
"""Enough for the few best suggestions of one page."""

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_MOST_FROM_PAGE = 3
_MOST_TO_PAGE = 10
_FAVOUR_OF_NO_LINKS = 1.0
_MENTIONS_AT_ONCE = 20_000
_AROUND_ANCHOR = 200


class Suggestion(NamedTuple):
    source: str
    target: str
    anchor: str
    passage: str
    score: float
    target_title: str
    target_inlinks: int


def links_for_site(candidates: Candidates) -> list[Suggestion]:
    """The best first. No page is asked for many, and none gets many."""
    found = _sure_links(candidates, _sources(candidates))
    ranked = sorted((k for own in found for k in own[:_MOST_FROM_PAGE]), key=lambda k: -k.score)
    gained, kept = Counter[str](), []
    for link in ranked:
        gained[link.target] += 1
        if gained[link.target] <= _MOST_TO_PAGE:
            kept.append(link)
    return kept


def links_for_page(candidates: Candidates, url: str) -> list[Suggestion]:
    """Those from the page, and then those to it."""
    rows = [row for row, page in enumerate(candidates.vectors.pages) if page.url == url]
    outward = [
        link
        for own in suggest_links(candidates, rows, LIKELY)
        for at, link in enumerate(own)
        if at < _MOST_FROM_PAGE or link.score >= SURE
    ]
    sources = (s for s in _sources(candidates) if any(candidates.names(s, row) for row in rows))
    inward = (k for own in _sure_links(candidates, sources) for k in own if k.target == url)
    return [*outward, *sorted(inward, key=lambda link: -link.score)]


def _sure_links(candidates: Candidates, rows: Iterable[int]) -> Iterator[list[Suggestion]]:
    """Less those where a page speaks of itself, or of another edition than the target."""
    vectors = candidates.vectors
    places = {page.url: row for row, page in enumerate(vectors.pages)}

    def is_plain(link: Suggestion) -> bool:
        title, language = vectors.titles[row := places[link.source]], vectors.terms.languages[row]
        own, anchor = (set(read(text, language).stems) for text in (title, link.anchor))
        years, said = (set(_YEAR.findall(text)) for text in (link.target_title, link.passage))
        return not (anchor <= own or (years and said and years.isdisjoint(said)))

    return (list(filter(is_plain, links)) for links in suggest_links(candidates, rows, SURE))


def _sources(candidates: Candidates) -> list[int]:
    """A listing's text comes from its items, and nobody edits a PDF or a forum for a link."""
    pages = enumerate(candidates.vectors.pages)
    return [
        row
        for row, page in pages
        if page.role == Role.CONTENT and page.is_html and not is_discussion(page)
    ]


def suggest_links(
    candidates: Candidates, rows: Iterable[int], least: float, trees: Sequence[Tree] = ()
) -> Iterator[list[Suggestion]]:
    """For each of these pages that has any, the suggestions with the best first."""
    pages, titles = candidates.vectors.pages, candidates.vectors.titles
    for scored in _scored(candidates, rows, trees or _default_trees()):
        ranked = []
        for mention, chance in scored:
            inlinks = candidates.inlinks[pages[mention.target].url]
            odds = chance / (1 - chance) * (1 + _FAVOUR_OF_NO_LINKS / (1 + inlinks))
            if (score := round(odds / (1 + odds), 3)) >= least:
                ranked.append((score, mention, inlinks))
        chosen: list[Mention] = []
        found = []
        for score, mention, inlinks in sorted(ranked, key=lambda row: -row[0]):
            anchor = mention.text[mention.start : mention.end]
            if not any(_clash(mention, other) for other in chosen):
                chosen.append(mention)
                source, target = pages[mention.source], pages[mention.target]
                passage, title = _sentence(mention, source), titles[mention.target]
                found.append(
                    Suggestion(source.url, target.url, anchor, passage, score, title, inlinks)
                )
        if found:
            yield found


def as_columns(features: Sequence[dict[str, float]]) -> dict[str, np.ndarray]:
    matrix = np.array([tuple(row.values()) for row in features], np.float32)
    return dict(zip(features[0], np.ascontiguousarray(matrix.T), strict=True))


def _scored(
    candidates: Candidates, rows: Iterable[int], trees: Sequence[Tree]
) -> Iterator[list[tuple[Mention, float]]]:
    """Many pages at a time, since a call to NumPy costs more than a page's arithmetic."""
    waiting: list[list[Mention]] = []
    features: list[dict[str, float]] = []

    def flush() -> Iterator[list[tuple[Mention, float]]]:
        scores = iter(chances(as_columns(features), trees).tolist() if features else ())
        yield from ([(mention, next(scores)) for mention in of_page] for of_page in waiting)
        waiting.clear()
        features.clear()

    for row in rows:
        mentions, own = candidates.of(row)
        waiting.append(mentions)
        features += own
        if len(features) >= _MENTIONS_AT_ONCE:
            yield from flush()
    yield from flush()


def _clash(one: Mention, other: Mention) -> bool:
    """A page needs one link to a target, and the same words cannot lead to two."""
    if one.text is other.text and one.start < other.end and other.start < one.end:
        return True
    words, others = (m.text[m.start : m.end].casefold() for m in (one, other))
    return one.target == other.target or words == others


def _sentence(mention: Mention, page: Page) -> str:
    """The sentences that the anchor lies in, or in a very long one the words around it."""
    text, start, end, at = mention.text, 0, len(mention.text), 0
    for sentence in split_sentences(text, page.written_in):
        first = max(at, text.find(sentence, at))
        at = first + len(sentence)
        start = first if first <= mention.start else start
        if at >= mention.end:
            end = at
            break
    start, end = max(start, mention.start - _AROUND_ANCHOR), min(end, mention.end + _AROUND_ANCHOR)
    return text[start:end]


@cache
def _default_trees() -> list[Tree]:
    return list(json.loads(TREES_FILE.read_bytes()))
