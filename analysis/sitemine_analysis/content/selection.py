"""Choose a page's main text from the model's scores and from what its site shows.

The model sees one page at a time. The site adds three things: what it repeats is never main text,
what is left of a page without that is likelier to be, and its pages agree on each place.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple, Protocol

from sitemine_analysis.content.facts import (
    find_fact_places,
    is_in_tab,
    is_incidental,
    may_be_fact,
    own_headline,
)
from sitemine_analysis.content.template import Template, learn_template
from sitemine_analysis.pages import Block, Kind, Zone
from sitemine_analysis.text.times import is_time_stamp

_CERTAIN = 243
_LISTS_AND_TABLES = re.compile(r"(?:/(?:ul|ol|dl))*(?:/table\b.*)?$")
_EVEN = 128
_FEWEST_PAGES = 5
_PAGES_FOR_PLACES = 200
# What the template leaves of a page is main text, unless its score is under one of these.
_LEAST_ON_SITE = 80
_LEAST_ON_PLAIN_SITE = 12
_LEAST_ON_SMALL_PAGE = 25
_SHARE_ON_PLAIN_SITE = 0.9
_SMALL_PAGE_BLOCKS = 25
_SHORTEST_MAIN_TEXT = 300
_ENTRIES = (Kind.ITEM, Kind.ROW)
_LONGEST_GAP = 8
_LEAST_IN_GAP = 32
_LONGEST_STAMP = 50


class ScoredPage(Protocol):
    @property
    def title(self) -> str: ...

    @property
    def lang(self) -> str | None: ...

    @property
    def blocks(self) -> Sequence[Block]: ...

    @property
    def is_html(self) -> bool:
        """Any other file is all main text."""

    @property
    def scores(self) -> bytes | None:
        """For each block, the chance that it is main text, from 0 to 255. None if none is known."""


class Split(NamedTuple):
    """Indexes of a page's blocks, in order."""

    left: list[int]
    """What the template and the markup leave of the page."""
    main: list[int]


@dataclass(frozen=True, slots=True, kw_only=True)
class Selector:
    """With no arguments, it is for a page on its own."""

    template: Template = field(default_factory=Template)
    place_scores: Mapping[str, float] = field(default_factory=dict)
    """The mean score in each place that several pages have."""
    least: int = _EVEN

    def main(self, page: ScoredPage) -> list[int]:
        """Indexes of the blocks that are main text."""
        return self.split(page).main

    def split(self, page: ScoredPage) -> Split:
        blocks, scores = page.blocks, page.scores
        if not page.is_html:
            whole = [at for at, block in enumerate(blocks) if block.text]
            return Split(whole, whole)
        own, left = self.template.own_and_content(blocks)
        if scores is None:
            return Split(left, left)
        is_small = len(blocks) <= _SMALL_PAGE_BLOCKS
        least = min(self.least, _LEAST_ON_SMALL_PAGE if is_small else _EVEN)
        is_left, usual = set(left), self.place_scores.get
        main = [
            at
            for at in own
            if (score := scores[at]) >= _CERTAIN
            or (2 * score + usual(blocks[at].place, score)) / 3
            >= (least if at in is_left else _EVEN)
            if blocks[at].zone != Zone.HIDDEN or at in is_left
        ]
        # A page that is all links, such as an index, has those for its text.
        if len(main) < len(left) and all(blocks[at].kind in Kind.HEADINGS for at in main):
            return Split(left, left)
        chosen = set(main)
        chosen.update(at for at in is_left - chosen if _is_always_main(blocks[at]))
        if self.place_scores:
            chosen.update(self._among_paragraphs(blocks, scores, main, is_left))
            if sum(len(blocks[at].text) for at in main) < _SHORTEST_MAIN_TEXT:
                # The model has missed it, as it may a product's description in a tab.
                chosen.update(at for at in left if scores[at] and not blocks[at].link_chars)
            chosen.update(_in_gaps(blocks, scores, main, is_left))
            chosen.update(list(_rest_of_lists(blocks, chosen)))
            chosen.update(at for at in left if self._is_fact(blocks[at]))
        chosen.update(own_headline(page.title, blocks, self.template.headlines))
        lang = page.lang or ""
        return Split(left, [at for at in sorted(chosen) if not _is_passing(blocks[at], lang)])

    def _is_fact(self, block: Block) -> bool:
        return (block.place in self.template.facts and may_be_fact(block)) or is_in_tab(block)

    def _among_paragraphs(
        self, blocks: Sequence[Block], scores: bytes, main: list[int], left: set[int]
    ) -> Iterator[int]:
        """The lists and tables that stand in the main text's own container, with no box around."""
        with_text = {blocks[at].place for at in main}
        places = {block.place for block in blocks}
        listed = {p for p in places if (holder := _holder(p)) != p and holder in with_text}
        for at, block in enumerate(blocks) if listed else ():
            if block.place in listed and block.text:
                # The template takes a place for a menu if every page has only links there.
                is_own = block.zone == Zone.MAIN and block.text not in self.template.texts
                if at in left or (is_own and scores[at] >= _LEAST_ON_PLAIN_SITE):
                    yield at


def _rest_of_lists(blocks: Sequence[Block], main: set[int]) -> Iterator[int]:
    """The rest of a list or table that is mostly main text, though the template has its words."""
    if any(blocks[at].kind in _ENTRIES for at in main):
        for (kind, *_), run in groupby(range(len(blocks)), lambda at: blocks[at][1:5]):
            entries = [at for at in run if blocks[at].text] if kind in _ENTRIES else []
            if 2 * len(main.intersection(entries)) > len(entries):
                yield from entries


def _in_gaps(
    blocks: Sequence[Block], scores: bytes, main: list[int], left: set[int]
) -> Iterator[int]:
    """The page's own doubtful lines that stand between two of its main text."""
    for before, after in pairwise(main):
        if 1 < after - before <= _LONGEST_GAP:
            for at in left.intersection(range(before + 1, after)):
                if scores[at] >= _LEAST_IN_GAP and not is_incidental(blocks[at]):
                    yield at


def _is_passing(block: Block, lang: str) -> bool:
    is_short = block.kind in (Kind.PARAGRAPH, Kind.ITEM) and len(block.text) <= _LONGEST_STAMP
    return is_short and is_time_stamp(block.text, lang)


def _is_always_main(block: Block) -> bool:
    return block.kind == Kind.CODE or (block.kind == "h1" and not block.link_chars)


@lru_cache(maxsize=4096)
def _holder(place: str) -> str:
    return _LISTS_AND_TABLES.sub("", place)


def learn_selector(pages: Sequence[ScoredPage]) -> Selector:
    """Leave duplicate pages out."""
    pages = [page for page in pages if page.is_html]
    template = learn_template([(page.title, page.blocks) for page in pages])
    scored = [page for page in pages if page.scores is not None]
    if len(scored) < _FEWEST_PAGES:
        return Selector(template=template)
    sums, sizes, pages_with = Counter[str](), Counter[str](), Counter[str]()
    shares = []
    sampled = scored[:: len(scored) // _PAGES_FOR_PLACES + 1]
    for page in sampled:
        blocks, scores = page.blocks, page.scores or b""
        left = template.own_and_content(blocks)[1]
        pages_with.update({blocks[at].place for at in left})
        for at in left:
            sums[blocks[at].place] += scores[at]
            sizes[blocks[at].place] += 1
        shares.append(sum(scores[at] >= _EVEN for at in left) / (len(left) or 1))
    # On a manual, the template leaves nothing but content on most pages.
    is_plain = sorted(shares)[len(shares) // 2] >= _SHARE_ON_PLAIN_SITE
    facts = find_fact_places((page.blocks, page.scores or b"") for page in sampled)
    return Selector(
        template=replace(template, facts=facts),
        place_scores={p: sums[p] / sizes[p] for p, n in pages_with.items() if n >= _FEWEST_PAGES},
        least=_LEAST_ON_PLAIN_SITE if is_plain else _LEAST_ON_SITE,
    )
