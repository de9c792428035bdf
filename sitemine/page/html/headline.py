"""Find the heading that names a page."""

import re
from collections.abc import Iterator
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from sitemine.page.decoding import one_line
from sitemine.page.html.contexts import SHOWN
from sitemine.page.html.tree import ancestors
from sitemine.page.html.walk import Walk
from sitemine_analysis.content.zones import is_hidden
from sitemine_analysis.pages import Kind, Zone

_LOGO = re.compile(r"(?<![a-z])(?:logo|(?:navbar|site)[-_]?(?:brand|title|name))", re.I)
_FOR_SCREEN_READERS = re.compile(r"sr-only|visually-?hidden|screen-reader", re.I)
_HOME_PAGE = re.compile(r"https?://[^/]+/(?:index\.html)?")
_MOST_H1S = 20
_KIND = itemgetter(1)
_SHORTEST_TITLE = 8


class Headline(NamedTuple):
    text: str
    block: int
    is_logo: bool = False


def find_h1(walk: Walk, title: str) -> Headline | None:
    """The first visible h1. A logo, or one outside the content, counts if there is no other."""
    if "h1" not in map(_KIND, walk.blocks):
        return None
    best: tuple[tuple[bool, ...], Headline] | None = None
    for headline, container in islice(_visible_h1s(walk), _MOST_H1S):
        zone = walk.blocks[headline.block].zone
        # Many themes put the page's own heading in a header, and the title then opens with it.
        is_content = zone in SHOWN or (zone == Zone.HEADER and title.startswith(headline.text))
        is_unseen = bool(_FOR_SCREEN_READERS.search(walk.outline.labels[container]))
        faults = (headline.is_logo, is_unseen, not is_content)
        if not any(faults):
            return headline
        if best is None or faults < best[0]:
            best = faults, headline
    return best[1] if best else None


def find_headline(walk: Walk, title: str, h1: Headline | None) -> Headline | None:
    """The h1, or else the line that the title repeats, since some pages' h1 names their site."""
    if h1 and not h1.is_logo and (walk.blocks[h1.block].zone in SHOWN or title.startswith(h1.text)):
        return h1
    line = None
    for index, block in enumerate(walk.blocks):
        if block[0] not in title or len(block.text) < _SHORTEST_TITLE or block.zone not in SHOWN:
            continue
        if block.kind in Kind.HEADINGS and (h1 is None or block.text != h1.text):
            return Headline(block.text, index)
        if line is None and 2 * len(block.text) > len(title):
            line = Headline(block.text, index)
    return h1 if h1 and not h1.is_logo else line or h1


def _visible_h1s(walk: Walk) -> Iterator[tuple[Headline, int]]:
    labels, parents, starts, ends, holders = walk.outline
    end = 0
    for index in [index for index, block in enumerate(walk.blocks) if block[1] == "h1"]:
        zone = walk.blocks[index].zone
        if index < end or zone == Zone.HIDDEN:
            continue
        container = holders[index]
        while container and not labels[container].startswith("h1"):
            container = parents[container]
        end = ends[container]
        parts = walk.blocks[starts[container] : end]
        text = one_line(" ".join(part.text for part in parts if part.zone != Zone.HIDDEN))
        element = walk.containers[container]
        # Only the content's blocks are marked as hidden.
        around = () if zone in SHOWN else (element, *ancestors(element)[:-2])
        if text and not any(is_hidden(node.attributes) for node in around):
            yield Headline(text, index, _is_logo(walk, container, index)), container


def _is_logo(walk: Walk, container: int, index: int) -> bool:
    labels, parent = walk.outline.labels, walk.outline.parents[container]
    if _LOGO.search(labels[container]):
        return True
    if not labels[parent].startswith("body") and _LOGO.search(labels[parent]):
        return True
    if not walk.blocks[index].link_chars:
        return False
    link = next(
        (link for link in reversed(walk.links) if _is_at_or_before(link.block, index)), None
    )
    if link is None or link.fragment:
        return False
    return "home" in link.rel or bool(_HOME_PAGE.fullmatch(link.target))


def _is_at_or_before(block: int | None, index: int) -> bool:
    return block is not None and block <= index
