"""The listing that each post or product is filed under, and the category above each category."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from sitemine_analysis.pages import Role, Zone
from sitemine_analysis.sitemap.lists import Listing
from sitemine_analysis.sitemap.parents.pointers import as_array
from sitemine_analysis.sitemap.site import Site

_MENUS = frozenset({Zone.NAV, Zone.ASIDE, Zone.HIDDEN})
_FEWEST_ITEMS = 2
_SHARE_THAT_LINKS_BACK = 0.6
_SITE_WIDE = 0.8
_MOST_LISTINGS = 8

_Backlink = tuple[str, int]
"""A place on a page, and the listing that a link there leads to."""


def by_filing(site: Site, listed: Sequence[Sequence[Listing]]) -> np.ndarray:
    """Of several listings, a page's is the first that it names, or a later one within that.

    A post that names none is filed under the shortest that has it.
    """
    items = _items(site, listed)
    backlinks = [dict(_backlinks(site, page, items)) for page in range(len(site))]
    habits = _habits(site, backlinks, items)
    named = [
        list(dict.fromkeys(key[1] for key, is_sure in own.items() if is_sure or key in habits))
        for own in backlinks
    ]
    above = _wider_listings(named, items)
    # A post that the authors put in their menu belongs where they put it.
    in_menu = {
        entry.page
        for entry in ([] if site.home is None else listed[site.home])
        if site.pages[site.home or 0].blocks[entry.link.block or 0].zone == Zone.NAV
        and site.pages[entry.page].published_at
    }

    shortest = {item: listing for listing in _longest_first(items) for item in items[listing]}

    def filed_under(page: int) -> int | None:
        if page in above or page in in_menu:
            return above.get(page)
        if not named[page]:
            return shortest.get(page) if site.pages[page].is_item else None
        first, *others = named[page]
        within = (other for other in others if _lies_below(site, other, first))
        return next(within, first)

    return as_array(map(filed_under, range(len(site))))


def _items(site: Site, listed: Sequence[Sequence[Listing]]) -> dict[int, set[int]]:
    """What each listing holds. The entries that most listings have are a menu."""
    entries = {
        number: {
            (page.blocks[entry.link.block or 0].place, entry.page, entry.in_template)
            for entry in listed[number]
            if site.pages[entry.page].role == Role.CONTENT
        }
        for number, page in enumerate(site.pages)
        if page.role == Role.LISTING or number == site.home
    }
    uses = Counter(entry for own in entries.values() for entry in own)
    menu = {e for e, count in uses.items() if e[2] and count >= max(2, _SITE_WIDE * len(entries))}
    return {n: {page for _, page, _ in own - menu} for n, own in entries.items() if n != site.home}


def _longest_first(items: Mapping[int, set[int]]) -> list[int]:
    return sorted(items, key=lambda listing: (-len(items[listing]), -listing))


def _backlinks(
    site: Site, number: int, items: Mapping[int, set[int]]
) -> Iterator[tuple[_Backlink, bool]]:
    """Each with whether it is declared as a category. On a listing, they are the teasers'."""
    page = site.pages[number]
    for link in page.links if page.role == Role.CONTENT and items else ():
        target = site.numbers.get(link.target, number)
        if target in items and link.block is not None and not link.fragment:
            block, relations = page.blocks[link.block], link.rel.split()
            # A post may name its category in a sidebar. A manual's sidebar names its neighbours.
            is_own = block.zone not in _MENUS or page.is_item
            if is_own and not {"next", "prev"}.intersection(relations):
                # A related story's category is declared too, but does not list this page.
                yield (block.place, target), "category" in relations and number in items[target]


def _habits(
    site: Site, backlinks: Sequence[Mapping[_Backlink, bool]], items: Mapping[int, set[int]]
) -> set[_Backlink]:
    """The links by which most of a listing's items lead back to it, as "All events" does."""
    pages_with: defaultdict[_Backlink, set[int]] = defaultdict(set)
    for page, own in enumerate(backlinks):
        for key in own:
            pages_with[key].add(page)
    # A place with the same several listings on every page is a menu, whatever its markup.
    sizes = Counter(place for place, _ in pages_with)
    uses = Counter(place for own in backlinks for place in {place for place, _ in own})
    content = sum(page.role == Role.CONTENT for page in site.pages)
    return {
        (place, listing)
        for (place, listing), pages in pages_with.items()
        if len(pages & items[listing])
        >= max(_FEWEST_ITEMS, _SHARE_THAT_LINKS_BACK * min(len(pages), len(items[listing])))
        and len(pages) < _SITE_WIDE * (content if sizes[place] == 1 else uses[place])
    }


def _wider_listings(
    named: Sequence[Sequence[int]], items: Mapping[int, set[int]]
) -> dict[int, int]:
    """A category lists the items of those within it, though these name only their own."""
    filed: defaultdict[int, set[int]] = defaultdict(set)
    for page, listings in enumerate(named):
        for listing in listings:
            filed[listing].add(page)
    holders: defaultdict[int, list[int]] = defaultdict(list)
    for listing in filed:
        for item in items[listing]:
            holders[item].append(listing)
    above = {}
    for listing, pages in filed.items():
        own = pages & items[listing]
        wider = [
            other
            for other in (holders[min(own)][:_MOST_LISTINGS] if own else ())
            if own < items[other] and len(items[other]) > len(items[listing])
            if len(own - filed[other]) >= max(_FEWEST_ITEMS, len(own) / 2)
        ]
        if wider:
            above[listing] = min(wider, key=lambda other: len(items[other]))
    return above


def _lies_below(site: Site, inner: int, outer: int) -> bool:
    steps = site.routes[outer]
    return len(site.routes[inner]) > len(steps) and site.routes[inner][: len(steps)] == steps
