"""Tell a page's main text from the site's template.

Two things are learned from the site: texts that many pages repeat, and places (chains of
containers) that many pages fill with little but links and repeated text. The second catches
a "Next: ..." bar or a side menu, whose words differ on every page.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import TypeVar

from sitemine_analysis.content.facts import may_be_fact
from sitemine_analysis.pages import Block, Kind, Zone

_T = TypeVar("_T")

_SAMPLE_SIZE = 1000
_COMMON_SHARE = 0.3
_UNIVERSAL_SHARE = 0.9
_FIGURE = re.compile(r"\D{0,8}\d[\d.,\s]*\D{0,8}")
_STOCK_PAGES = 3
_MOST_ORIGINAL_IN_TEMPLATE = 0.2
_MOST_OF_SITE_IN_TEMPLATE = 0.1
_SHORTEST_ARTICLE = 150
_LONGEST_VALUE = 40
_MOST_ALTERNATIVES = 6
_PAGES_FOR_ALTERNATIVES = 60


@dataclass(frozen=True, slots=True)
class Template:
    texts: frozenset[str] = frozenset()
    universal: frozenset[str] = frozenset()
    """The texts that nearly every page has."""
    places: frozenset[str] = frozenset()
    headlines: frozenset[str] = frozenset()
    """The `<h1>`s that many pages have."""
    facts: frozenset[str] = frozenset()
    """The places of each page's own facts. Nothing there is template, unless it is universal."""

    def find(self, blocks: Sequence[Block]) -> frozenset[int]:
        """Indexes of the blocks that are template, or furniture by their markup."""
        return frozenset(range(len(blocks))).difference(self.own_and_content(blocks)[1])

    def main_text(self, blocks: Sequence[Block]) -> str:
        return as_text(blocks[at] for at in self.own_and_content(blocks)[1])

    def own_and_content(self, blocks: Sequence[Block]) -> tuple[list[int], list[int]]:
        """Indexes of the blocks that are no template, and of those that are no furniture either."""
        texts = self.texts
        places = {
            place
            for place in ({block.place for block in blocks} if self.places else ())
            if not self.places.isdisjoint(_containers(place))
        }
        kept = [
            at
            for at, block in enumerate(blocks)
            if block.text and block.place not in places and block.text not in texts
        ]
        if texts and not any(
            _in_article(blocks[at]) and blocks[at].kind not in Kind.HEADINGS for at in kept
        ):
            # A small blog repeats each post on its home page and in all of its archives.
            articles = (
                at
                for at, block in enumerate(blocks)
                if _in_article(block)
                and block.text
                and block.place not in places
                and block.text not in self.universal
            )
            kept = sorted({*kept, *articles})
        if self.facts:
            kept = sorted({*kept, *self.facts_in(blocks)})
        zones = _content_zones([blocks[at] for at in kept])
        return kept, [
            at
            for at in kept
            if (zone := blocks[at].zone) in zones
            or (zone == Zone.HEADER and _is_headline(blocks[at]))
        ]

    def facts_in(self, blocks: Sequence[Block]) -> Iterator[int]:
        for at, block in enumerate(blocks):
            if (
                block.place in self.facts
                and may_be_fact(block)
                and block.text not in self.universal
            ):
                yield at


def _in_article(block: Block) -> bool:
    return block.zone == Zone.MAIN or (block.zone == Zone.BODY and "/article" in block.place)


def _is_headline(block: Block) -> bool:
    """A site's name in its banner is a link to the home page."""
    return block.kind == "h1" and not block.link_chars


def sample(pages: Sequence[_T]) -> Sequence[_T]:
    """Enough evenly spaced pages to learn from, so that memory does not grow with the site."""
    return pages[:: len(pages) // _SAMPLE_SIZE + 1]


def learn_template(pages: Sequence[tuple[str, Sequence[Block]]]) -> Template:
    """Learn from the title and blocks of each page. Leave duplicate pages out."""
    if len(pages) < 2:
        return Template()
    common = min(len(pages), 2 + _COMMON_SHARE * len(pages))
    pages_with = Counter(
        chain.from_iterable({block.text for block in blocks} for _, blocks in pages)
    )
    stock = {text for text, count in pages_with.items() if count >= min(common, _STOCK_PAGES)}
    universal = frozenset(
        text for text in stock if pages_with[text] >= _UNIVERSAL_SHARE * len(pages)
    )
    # Many products have the same price.
    repeated = {
        text for text in stock if pages_with[text] >= common and not _FIGURE.fullmatch(text)
    }
    if any(len(text) <= _LONGEST_VALUE for text in repeated - universal):
        repeated -= _alternatives(pages[:: len(pages) // _PAGES_FOR_ALTERNATIVES + 1], stock)
    headlines = Counter(
        h for _, blocks in pages for h in {b.text for b in blocks if b.kind == "h1"}
    )
    return Template(
        headlines=frozenset(text for text, count in headlines.items() if count >= common),
        texts=universal | repeated,
        universal=universal,
        places=_template_places(pages, stock, common),
    )


def _alternatives(pages: Sequence[tuple[str, Sequence[Block]]], stock: set[str]) -> set[str]:
    """Short lines of which each article has one or the other: "In stock" or "Sold out"."""
    by_slot: defaultdict[tuple[str, str, int], set[str]] = defaultdict(set)
    pages_with: defaultdict[str, set[int]] = defaultdict(set)
    for number, (_, blocks) in enumerate(pages):
        article = [block for block in blocks if _in_article(block)]
        for at, block in enumerate(article):
            if block.text in stock and _is_value(block):
                pages_with[block.text].add(number)
                for position in (at, at - len(article)):
                    by_slot[block.place, block.kind, position].add(block.text)
    return {
        text
        for texts in by_slot.values()
        if 1 < len(texts) <= _MOST_ALTERNATIVES
        for text in texts
        if all(pages_with[text].isdisjoint(pages_with[other]) for other in texts - {text})
    }


def _is_value(block: Block) -> bool:
    is_plain = not block.link_chars and block.kind not in Kind.HEADINGS
    return is_plain and len(block.text) <= _LONGEST_VALUE


def as_text(blocks: Iterable[Block]) -> str:
    """One line for each block, with nested lists indented and code left as it is."""
    return "\n".join(
        [b.text if b.level < 2 or b.kind == Kind.CODE else _indented(b) for b in blocks]
    )


def _indented(block: Block) -> str:
    return "  " * (block.level - 1) + block.text


def _template_places(
    pages: Sequence[tuple[str, Sequence[Block]]], stock: set[str], common: float
) -> frozenset[str]:
    pages_with: Counter[str] = Counter()
    original: Counter[str] = Counter()
    borrowed: Counter[str] = Counter()
    pages_with_nav: Counter[str] = Counter()
    for title, blocks in pages:
        places = {block.place for block in blocks}
        pages_with.update({container for place in places for container in _containers(place)})
        pages_with_nav.update({block.place for block in blocks if block.zone == Zone.NAV})
        for text, kind, _, place, _, link_chars, _ in blocks:
            if kind in Kind.HEADINGS and text in title:
                # A page's own headline is content, even as a link.
                original[place] += len(text)
            elif text in stock:
                borrowed[place] += len(text)
            elif text not in title:
                borrowed[place] += link_chars
                original[place] += len(text) - link_chars

    # A container that holds much of the site's own text is content, however many links it has.
    most = _MOST_OF_SITE_IN_TEMPLATE * original.total()
    original, borrowed = _by_container(original), _by_container(borrowed)

    def is_template(container: str) -> bool:
        if container.rpartition("/")[2].partition(".")[0] in ("main", "article"):
            return False
        own = original[container]
        mostly_borrowed = own < _MOST_ORIGINAL_IN_TEMPLATE * (own + borrowed[container])
        # A bar with Next and Previous links may name those pages in plain text beside them.
        return own < most and (mostly_borrowed or pages_with_nav[container] >= common)

    return frozenset(
        place for place, count in pages_with.items() if count >= common and is_template(place)
    )


def _by_container(by_place: Counter[str]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for place, size in by_place.items():
        for container in _containers(place):
            totals[container] += size
    return totals


@lru_cache(maxsize=8192)
def _containers(place: str) -> tuple[str, ...]:
    """`/a/b` lies in `/a` and in `/a/b`."""
    steps = place.split("/")
    return tuple("/".join(steps[:end]) for end in range(2, len(steps) + 1))


def _content_zones(blocks: Sequence[Block]) -> set[str]:
    """The zones that hold the main text: the declared one, and any that has far more prose."""
    zones = {block.zone for block in blocks}
    declared = Zone.MAIN if Zone.MAIN in zones else Zone.BODY
    prose = dict.fromkeys((*zones, declared), 0)
    for block in blocks:
        prose[block.zone] += len(block.text) - block.link_chars
        if prose[declared] >= 2 * _SHORTEST_ARTICLE:
            return {declared}
    enough = max(_SHORTEST_ARTICLE, 2 * prose[declared])
    return {declared, *(zone for zone, size in prose.items() if size >= enough)}
