"""Read contents lists and menus: which pages they name, and under which other entry."""

import marshal
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sitemine_analysis.pages import Block, Kind, Link, Zone
from sitemine_analysis.progress import tracked
from sitemine_analysis.shelves import Packing, Shelf
from sitemine_analysis.sitemap.site import STEPS, Site

_LISTED_KINDS = frozenset({Kind.ITEM, Kind.TERM, Kind.ROW}) | Kind.HEADINGS
_INTRODUCTIONS = ("overview", "index", "intro", "view all", "see all")
_LONGEST_LABEL = 60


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
    template = frozenset(page.template)
    leading: dict[int, list[Link]] = {}
    for link in page.links:
        if link.leads and link.block is not None and link.target in site.numbers:
            leading.setdefault(link.block, []).append(link)

    above: list[_Open] = []
    heading = ""
    for index, block in enumerate(page.blocks[: max(leading, default=-1) + 1]):
        links = [link for link in leading.get(index, ()) if _is_entry(link, block)]
        while above and not _holds(above[-1].block, block, is_entry=bool(links)):
            above.pop()
        in_template = index in template
        if links:
            context = _context(above, block)
            for link in links:
                if (target := site.numbers[link.target]) not in (source, context[0]):
                    yield Listing(target, link, in_template, *context, heading)
            named = _page_named(site, source, links[0])
            if context[2] and above[-1].at == index - 1 and _introduces(links[0], context[2][-1]):
                above[-1] = above[-1]._replace(page=named, lent=True)
            above.append(_Open(index, block, named))
        elif len(block.text) <= _LONGEST_LABEL and (in_template or block.kind in _LISTED_KINDS):
            # A menu may show the page that it is on as plain text.
            is_here = bool(block.level) and block.text.lower() in site.names[source]
            repeats = bool(above) and above[-1].block.text == block.text
            if block.text and not repeats and (block.level or in_template):
                above.append(_Open(index, block, source if is_here else None))
        if block.kind in Kind.HEADINGS:
            heading = block.text


def _holds(outer: Block, block: Block, *, is_entry: bool) -> bool:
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
            return entry.page, not (entry.lent or 0 < entry.block.level < block.level), labels
        if entry.block.level < block.level:
            labels = (entry.block.text, *labels)
    return None, False, labels


def _introduces(link: Link, label: str) -> bool:
    """Whether the first entry under a heading is that heading's own page."""
    anchor = link.anchor.lower()
    return anchor.startswith(label.lower()) or anchor in _INTRODUCTIONS


def _page_named(site: Site, source: int, link: Link) -> int | None:
    """None for a menu heading whose link is `#`, and leads nowhere."""
    target = site.numbers[link.target]
    is_dummy = target == source and not link.fragment
    return None if is_dummy and link.anchor.lower() not in site.names[source] else target


def _is_entry(link: Link, block: Block) -> bool:
    if block.zone == Zone.BREADCRUMB or (link.rel and not STEPS.isdisjoint(link.rel.split())):
        return False
    return (
        bool(block.level)
        or block.kind in _LISTED_KINDS
        or 2 * block.link_chars >= len(block.text)
        or (block.place.rpartition("/")[2].startswith("table") and not block.text.endswith("."))
    )
