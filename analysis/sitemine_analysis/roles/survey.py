"""Gather, a page at a time, what a site shows of its pages' roles. Only arrays are kept."""

import zlib
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np

from sitemine_analysis.pages import Kind, Link, Page, Zone, declares_item
from sitemine_analysis.text.names import name_key
from sitemine_analysis.trails import declared_trail

_T = TypeVar("_T")

_PAGES_FOR_MENUS = 60
_MENU_SHARE = 0.8
_FEWEST_PAGES_WITH_MENU = 3
_PASSAGES_PER_PAGE = 24
_SHORTEST_PASSAGE = 25
_LONGEST_LABEL = 30
_BESIDE = (Zone.NAV, Zone.ASIDE, Zone.HIDDEN)
_LIST_TYPES = ("CollectionPage", "SearchResultsPage", "ProfilePage")


class Head(NamedTuple):
    """What must be known of every page before any is read."""

    url: str
    title: str
    h1: str


class Edge:
    """What is true of some link from one page to another, as bits."""

    NAMES = 1
    """Its text is the target's name, or the page has that name for a heading."""
    ENTRY = 2
    """It names the target in a line or a card of its own."""
    HEADING = 4
    IN_MAIN = 8
    TRAIL = 16
    CATEGORY = 32
    TAG = 64
    AUTHOR = 128
    NOFOLLOW = 256
    STEP = 512
    NUMBER = 1024
    BESIDE = 2048
    BEFORE_TEXT = 4096
    PICTURE = 8192


class Edges(NamedTuple):
    """The links outside the site's menus, one for each pair of pages."""

    source: np.ndarray
    target: np.ndarray
    flags: np.ndarray
    label: np.ndarray
    """A hash of its text, if that is short and does not name the target. Otherwise 0."""
    order: np.ndarray
    """Its place among the page's links."""

    def have(self, flags: int) -> np.ndarray:
        return np.asarray(self.flags & flags, bool)


MEASURES = """
    prose linked before_entries place canonical noindex nofollow is_item is_list is_described
    month author in_menu atop_menu in_sidebar
    """.split()


def menu_sample(pages: Sequence[_T]) -> Sequence[_T]:
    """Enough evenly spaced pages to learn the menus from."""
    return pages[:: len(pages) // _PAGES_FOR_MENUS + 1]


class Survey:
    def __init__(self, heads: Sequence[Head], sample: Iterable[Page]) -> None:
        """The menus are learned from `sample`. Then `add` each page."""
        self.heads = heads
        self.numbers = {head.url: number for number, head in enumerate(heads)}
        self.names = [name_key(head.h1 or head.title) for head in heads]
        self._titles = [name_key(head.title) for head in heads]
        self._table = np.zeros((len(heads), len(MEASURES)))
        self._edges = [array("i") for _ in Edges._fields]
        self._passages = [array("I") for _ in range(3)]
        self._menus = self._learn_menus(sample)

    def __len__(self) -> int:
        return len(self.heads)

    def __getitem__(self, measure: str) -> np.ndarray:
        return self._table[:, MEASURES.index(measure)]

    @property
    def edges(self) -> Edges:
        return Edges(*(np.frombuffer(column, np.intc) for column in self._edges))

    @property
    def passages(self) -> list[np.ndarray]:
        """The page, the hash of the opening words and the length of each page's first passages."""
        return [np.frombuffer(column, np.uintc) for column in self._passages]

    def _learn_menus(self, sample: Iterable[Page]) -> set[tuple[str, str]]:
        """A link is in a menu if nearly every page that has its place has it there."""
        pages_with, places, size = Counter[tuple[str, str]](), Counter[str](), 0
        levels: dict[tuple[str, str], tuple[str, int]] = {}
        for page in sample:
            own = {}
            for link in page.links:
                if link.block is not None and link.block in page.template and not link.rel:
                    block = page.blocks[link.block]
                    own[block.place, link.target] = block.zone, block.level
            pages_with.update(own.keys())
            places.update({place for place, _ in own})
            levels |= own
            size += 1
        menus = {
            (place, url)
            for (place, url), count in pages_with.items()
            if count >= max(_FEWEST_PAGES_WITH_MENU, _MENU_SHARE * places[place])
            and url in self.numbers
        }
        for place, url in menus:
            (zone, level), share = levels[place, url], pages_with[place, url] / size
            is_main = zone in (Zone.NAV, Zone.HEADER) or "menu" in place or "nav" in place
            names = [
                "in_menu" if is_main else "in_sidebar",
                *["atop_menu"] * (is_main and level < 2),
            ]
            for name in names:
                self[name][self.numbers[url]] = max(self[name][self.numbers[url]], share)
        return menus

    def add(self, page: Page) -> None:
        number, blocks = self.numbers[page.url], page.blocks
        main = page.main_indexes
        own = [at for at in range(len(blocks)) if at not in page.template]
        first_entry = self._add_edges(number, page, main, own)
        content = [blocks[at] for at in main]
        headline = next((blocks[at].place for at in own if blocks[at].kind in Kind.HEADINGS), "")
        year_and_month = page.published_at[:7].replace("-", "")
        self._table[number, :12] = (
            sum([len(block.text) - block.link_chars for block in content]),
            sum([block.link_chars for block in content]),
            sum([len(blocks[at].text) - blocks[at].link_chars for at in main if at < first_entry]),
            _hashed(headline),
            self.numbers.get(page.canonical, number),
            "noindex" in page.robots,
            "nofollow" in page.robots,
            declares_item(page.types),
            not page.types.isdisjoint(_LIST_TYPES),
            bool(page.description),
            int(year_and_month) if year_and_month.isdigit() else 0,
            _hashed(name_key(page.author)),
        )
        passages = [(page.description, 0)] * (len(page.description) >= _SHORTEST_PASSAGE)
        for block in content:
            if (size := len(block.text) - block.link_chars) >= _SHORTEST_PASSAGE:
                passages.append((block.text, size))
                if len(passages) == _PASSAGES_PER_PAGE:
                    break
        for text, size in passages:
            row = (number, _hashed(text[: 2 * _SHORTEST_PASSAGE]), size)
            for column, value in zip(self._passages, row, strict=True):
                column.append(value)

    def _add_edges(self, source: int, page: Page, main: Sequence[int], own: list[int]) -> int:
        """Returns the index of the first block that is an entry."""
        blocks, in_main, first_entry = page.blocks, set(main), len(page.blocks)
        headings = {name_key(blocks[at].text) for at in own if blocks[at].kind in Kind.HEADINGS}
        prose = (at for at in main if len(blocks[at].text) - blocks[at].link_chars > 100)
        opening = next(prose, len(blocks))
        found: dict[int, list[int]] = {}
        for url in declared_trail(page):
            if (target := self.numbers.get(url, source)) != source:
                found[target] = [Edge.TRAIL, 0, 0]
        for link in page.links:
            target, at = self.numbers.get(link.target, source), link.block
            if target == source or at is None or (blocks[at].place, link.target) in self._menus:
                continue
            flags = self._flags(link, target, page, headings)
            flags |= Edge.IN_MAIN * (at in in_main) | Edge.BEFORE_TEXT * (at < opening)
            if flags & Edge.ENTRY and at in in_main:
                first_entry = min(first_entry, at)
            is_label = not flags & Edge.NAMES and len(link.anchor) <= _LONGEST_LABEL
            edge = found.setdefault(target, [0, _hashed(link.anchor) * is_label, len(found)])
            edge[0] |= flags
        for target, edge in found.items():
            # A manual's side menu names hundreds of pages on each, and says nothing of roles.
            if edge[0] & ~Edge.BEFORE_TEXT != Edge.BESIDE | Edge.NAMES:
                for column, value in zip(self._edges, (source, target, *edge), strict=True):
                    column.append(value)
        return first_entry

    def _flags(self, link: Link, target: int, page: Page, headings: set[str]) -> int:
        text, kind, zone, *_ = page.blocks[link.block or 0]
        flags = _relations(link.rel) if link.rel else 0
        flags |= Edge.PICTURE * (not text)
        anchor, name = name_key(link.anchor), self.names[target]
        if anchor.isdigit() and len(anchor) < 4:
            return flags | Edge.NUMBER
        has_heading = bool(name) and name in headings
        if has_heading or (
            len(anchor) > 1
            and (anchor in self._titles[target] or (len(name) > 3 and name in anchor))
        ):
            flags |= Edge.NAMES
        if zone == Zone.BREADCRUMB:
            return flags | Edge.TRAIL
        if zone in _BESIDE and link.block in page.template:
            return flags | Edge.BESIDE
        if flags & ~(Edge.NOFOLLOW | Edge.PICTURE) == Edge.NAMES:
            fills_block = 2 * len(link.anchor) >= len(text)
            if has_heading or (kind in Kind.HEADINGS and (link.leads or fills_block)):
                return flags | Edge.ENTRY | Edge.HEADING
            if link.leads or fills_block:
                return flags | Edge.ENTRY
        return flags


@lru_cache(maxsize=256)
def _relations(rel: str) -> int:
    """WordPress marks a category as "category tag"."""
    words = set(rel.split())
    return (
        (Edge.CATEGORY if "category" in words else Edge.TAG * ("tag" in words))
        | Edge.AUTHOR * ("author" in words)
        | Edge.NOFOLLOW * ("nofollow" in words)
        | Edge.STEP * (not words.isdisjoint(("next", "prev")))
        | Edge.TRAIL * ("up" in words)
    )


def _hashed(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "replace")) >> 1
