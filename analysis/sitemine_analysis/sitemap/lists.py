"""Read menus and contents lists as trees: which pages they name, and under which other entry."""

import marshal
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sitemine_analysis.pages import Block, Kind, Link, Zone
from sitemine_analysis.progress import tracked
from sitemine_analysis.shelves import Packing, Shelf
from sitemine_analysis.sitemap.site import STEPS, Site
from sitemine_analysis.text.names import name_key

_LISTED_KINDS = frozenset({Kind.ITEM, Kind.TERM, Kind.ROW}) | Kind.HEADINGS
_INTRODUCTIONS = ("overview", "intro", "view all", "see all")
_LONGEST_LABEL = 60
_DROP_DOWN = re.compile(r"drop|sub[-_]?(?:menu|nav)|mega|fly-?out|children|\.absolute", re.I)
_FEWEST_IN_RUN = 3
_SHARE_OF_BAR = 0.7
_SHARE_OF_TITLE = 0.4


class Listing(NamedTuple):
    page: int
    link: Link
    in_template: bool
    under: int | None
    """The page of the entry that this one is nested in."""
    loosely: bool
    """True if that entry is a heading or a line above, and no item of an outer list."""
    labels: tuple[str, ...]
    """The entries without a page that stand between the two, from the top down."""
    heading: str
    """The last heading before it."""


class _Open(NamedTuple):
    """An entry that the following ones may be nested in."""

    at: int
    block: Block
    page: int | None
    container: str = ""
    """The place of the drop-down that it opens, if that is no nested list."""
    lent: bool = False
    """True of a heading that goes by the page of its first entry."""


def listings(site: Site) -> Sequence[list[Listing]]:
    """The entries on each page that name other pages, in order."""
    found = (list(_entries(site, page)) for page in range(len(site)))
    return Shelf(Packing(_pack, _unpack), tracked("reading lists", found, len(site)))


def _pack(entries: list[Listing]) -> bytes:
    return marshal.dumps([(entry[0], tuple(entry[1]), entry[2:]) for entry in entries])


def _unpack(data: bytes) -> list[Listing]:
    make = tuple.__new__
    return [
        make(Listing, (page, make(Link, link), *rest)) for page, link, rest in marshal.loads(data)
    ]


def _entries(site: Site, source: int) -> Iterator[Listing]:
    page = site.pages[source]
    blocks, template = page.blocks[:], frozenset(page.template)
    known = [
        (link.block, link)
        for link in page.links
        if link.block is not None and link.target in site.numbers
    ]
    # Where most paragraphs open with a link, each describes its page.
    opened = Counter(blocks[at].place for at in {at for at, link in known if link.leads})
    sizes = Counter(block.place for block in blocks)
    entries: dict[int, list[Link]] = {}
    for at, link in known:
        in_run = opened[blocks[at].place] >= max(_FEWEST_IN_RUN, sizes[blocks[at].place] / 2)
        if _is_entry(link, blocks[at], in_template=at in template, in_run=in_run):
            entries.setdefault(at, []).append(link)
    drop_downs = _drop_downs(blocks, template, entries)
    first_entry = next((at for at, link in known if link.target != page.url), 0)

    above: list[_Open] = []
    heading = ""
    for index, block in enumerate(blocks[: max(entries, default=-1) + 1]):
        links, in_template = entries.get(index, ()), index in template
        while above and not _holds(above[-1], block, is_entry=bool(links)):
            above.pop()
        entry = _Open(index, block, None, drop_downs.get(index, ""))
        following = entries.get(index + 1)
        is_over = bool(following) and _holds(entry, blocks[index + 1], is_entry=True)
        if links and following and is_over and _only_points(site, links[0], following[0]):
            above.append(entry)
        elif links:
            context = _context(above, block)
            for link in links:
                if (target := site.numbers[link.target]) not in (source, context[0]):
                    yield Listing(target, link, in_template, *context, heading)
            if (
                context[2]
                and above[-1].at == index - 1
                and _introduces(site, links[0], context[2][-1])
            ):
                above[-1] = above[-1]._replace(page=site.numbers[links[0].target], lent=True)
            # A link such as "Skip to content" heads nothing.
            skips = links[0].fragment and links[0].target == page.url
            skips = skips and (not entry.container or index < first_entry)
            if (block.text or not in_template) and not (skips and block.kind not in _LISTED_KINDS):
                above.append(entry._replace(page=_page_named(site, source, links[0], block)))
        elif len(block.text) <= _LONGEST_LABEL and (in_template or block.kind in _LISTED_KINDS):
            # A menu may show the page that it is on as plain text.
            is_here = bool(block.level) and block.text.lower() in site.names[source]
            repeats = bool(above) and above[-1].block.text == block.text
            if block.text and not repeats and (block.level or in_template):
                above.append(entry._replace(page=source if is_here else None))
        if block.kind in Kind.HEADINGS:
            heading = block.text


def _drop_downs(
    blocks: Sequence[Block], template: frozenset[int], entries: dict[int, list[Link]]
) -> dict[int, str]:
    """The template's blocks that open a drop-down or a column, each with the container of both."""
    found: dict[int, str] = {}
    for at, following in pairwise(sorted(template)):
        outer, block = blocks[at], blocks[following]
        if following != at + 1 or not outer.text or len(entries.get(at, ())) > 1:
            continue
        container, wrapper = outer.place, outer.place.rpartition("/")[0]
        if not block.place.startswith(container) and _DROP_DOWN.search(wrapper.rpartition("/")[2]):
            container = wrapper
        inner = block.place.removeprefix(f"{container}/")
        if inner != block.place != outer.place and block.level >= outer.level:
            # A list's next item may have a container too, around nothing but its own link.
            is_run = len(entries.get(following, ())) > 1 or block.kind in Kind.HEADINGS
            if not outer.level or is_run or _DROP_DOWN.search(inner):
                found[at] = container
    # Outside a list, a plain entry may just happen to stand before a container.
    uses = Counter(blocks[at][1:4] for at in template if blocks[at].text)
    opening = Counter(blocks[at][1:4] for at in found)
    return {
        at: container
        for at, container in found.items()
        if blocks[at].level
        or opening[blocks[at][1:4]] == uses[blocks[at][1:4]] > 1
        or (
            _DROP_DOWN.search(blocks[at + 1].place.removeprefix(container.rpartition("/")[0]))
            and opening[blocks[at][1:4]] == uses[blocks[at][1:4]]
        )
    }


def _introduces(site: Site, first: Link, heading: str) -> bool:
    """Whether the first entry under a heading is that heading's own page."""
    page, label = site.numbers[first.target], name_key(heading)
    names = [site.titles.pages[page], site.pages[page].h1, *site.routes[page][-1:]]
    return bool(label) and (
        name_key(first.anchor).startswith(label)
        or label in map(name_key, names)
        or first.anchor.lower() in _INTRODUCTIONS
    )


def _only_points(site: Site, heading: Link, first: Link) -> bool:
    """Whether a heading has no page of its own, and links to its first entry instead."""
    is_same = heading.target == first.target and not first.fragment
    return is_same and bool(heading.anchor) and not _introduces(site, first, heading.anchor)


def _holds(entry: _Open, block: Block, *, is_entry: bool) -> bool:
    outer = entry.block
    if entry.container and block.place != outer.place and block.level >= outer.level:
        return block.place.startswith(f"{entry.container}/") or block.level > outer.level > 0
    if outer.level or block.level:
        if block.level != outer.level:
            return block.level > outer.level and (outer.level > 0 or _lies_by(outer, block))
        # The paragraph that describes an entry does not end it.
        return not is_entry and block.kind not in _LISTED_KINDS
    if outer.kind in Kind.HEADINGS:
        outranks = block.kind not in Kind.HEADINGS or block.kind > outer.kind
        return outranks and _lies_by(outer, block)
    return is_entry and block.place.startswith(f"{outer.place}/")


def _lies_by(outer: Block, block: Block) -> bool:
    """Whether the block is in the container of `outer`, less any wrapper of a heading."""
    wrapped = outer.kind in Kind.HEADINGS or outer.place.rpartition("/")[2].startswith("p.")
    place = outer.place.rpartition("/")[0] if wrapped else outer.place
    return block.zone == outer.zone and block.place.startswith(place)


def _context(above: list[_Open], block: Block) -> tuple[int | None, bool, tuple[str, ...]]:
    labels: tuple[str, ...] = ()
    for entry in reversed(above):
        if entry.page is not None:
            is_sure = entry.lent or entry.container or 0 < entry.block.level < block.level
            return entry.page, not is_sure, labels
        if entry.container or entry.block.level < block.level:
            labels = (entry.block.text, *labels)
    return None, False, labels


def _page_named(site: Site, source: int, link: Link, block: Block) -> int | None:
    """None for a menu heading whose link is `#`."""
    target = site.numbers[link.target]
    is_dummy = target == source and not (link.fragment and block.level)
    return None if is_dummy and link.anchor.lower() not in site.names[source] else target


def _is_entry(link: Link, block: Block, *, in_template: bool, in_run: bool) -> bool:
    if block.zone == Zone.BREADCRUMB or (link.rel and not STEPS.isdisjoint(link.rel.split())):
        return False
    if not link.leads:
        # A date or an author may stand before a title, and a menu may have its entries in one line.
        if in_template and block.link_chars >= _SHARE_OF_BAR * len(block.text):
            return True
        is_line = block.kind in _LISTED_KINDS or not block.text.endswith(".")
        return is_line and len(link.anchor) >= _SHARE_OF_TITLE * len(block.text)
    return (
        bool(block.level)
        or in_run
        or block.kind in _LISTED_KINDS
        or 2 * block.link_chars >= len(block.text)
        or (block.place.rpartition("/")[2].startswith("table") and not block.text.endswith("."))
    )
