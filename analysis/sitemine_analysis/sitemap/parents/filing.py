"""The category that each post or product names as its own, and the category above each."""

from collections import defaultdict

import numpy as np

from sitemine_analysis.sitemap.parents.evidence import Evidence
from sitemine_analysis.sitemap.parents.pointers import as_array
from sitemine_analysis.sitemap.parents.tables import groups, values_at

_FEWEST_ITEMS = 2
_SHARE_THAT_LINKS_BACK = 0.6
_SITE_WIDE = 0.8
_SHARE_IN_CATCH_ALL = 0.6
_MOST_LISTINGS = 8


def categories(evidence: Evidence) -> dict[int, list[int]]:
    """The listings that each page names as its own, in the order in which it shows them."""
    links = evidence.links
    is_listing = evidence.is_listing & (np.arange(evidence.size + 1) != evidence.home)
    # A post may name its category in a sidebar. A manual's sidebar names its neighbours.
    rows = is_listing[links.target] & ~evidence.is_listing[links.source]
    rows &= ~links.sideways & links.whole & (~links.beside | evidence.is_item[links.source])
    source, target, slot = links.source[rows], links.target[rows], links.slot[rows]
    if not len(source):
        return {}
    is_listed = values_at(evidence.listed_by, source, target) > 0
    habit, _ = groups(slot, target)
    once = 1 / _sizes(habit, source)
    pages, listed = np.bincount(habit, once)[habit], np.bincount(habit, once * is_listed)[habit]
    # A place with the same listings on every page is a menu, whatever its markup.
    with_slot = np.bincount(slot, 1 / _sizes(slot, source))[slot]
    is_alone = np.bincount(slot, once)[slot] < pages + 0.5
    varies = pages < _SITE_WIDE * np.where(is_alone, evidence.size - is_listing.sum(), with_slot)
    items = evidence.listed_by.sum(axis=0)[target]
    is_habit = listed + 0.01 >= np.maximum(
        _FEWEST_ITEMS, _SHARE_THAT_LINKS_BACK * np.minimum(pages, items)
    )
    # Where the other categories stand, so does one with a single post or a cut listing.
    in_habits = (np.bincount(slot, is_habit) / np.bincount(slot).clip(1))[slot] > 0.5
    is_unlisted = (evidence.listed_by @ is_listing)[source] == 0
    is_named = varies & (is_habit | in_habits) & (is_listed | is_unlisted)
    # A related story's category is marked too, but does not list this page.
    is_named |= links.files[rows] & is_listed
    named: defaultdict[int, dict[int, None]] = defaultdict(dict)
    for page, listing in zip(source[is_named].tolist(), target[is_named].tolist(), strict=True):
        named[page][listing] = None
    return {page: list(listings) for page, listings in named.items()}


def _sizes(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    same, sizes = groups(first, second)
    return np.asarray(sizes[same])


def by_filing(evidence: Evidence, named: dict[int, list[int]]) -> np.ndarray:
    """Of several categories, a page's is the one in its address, or else the first that it shows.

    That one yields to another that lies within it, and to any other if it holds most of the site.
    """
    routes, held = evidence.site.routes, evidence.listed_by.sum(axis=0)
    above = [evidence.pointers[signal] for signal in ("trail", "folder")]

    def lies_below(inner: int, outer: int) -> bool:
        return (
            any(parents[inner] == outer for parents in above)
            or evidence.nested_in_menu[inner, outer]
        )

    def primary(page: int) -> int | None:
        ranked = sorted(
            named.get(page, ())[:_MOST_LISTINGS],
            key=lambda listing: (
                not set(routes[listing][-1:]) & set(routes[page][:-1]),
                held[listing] > _SHARE_IN_CATCH_ALL * len(named),
            ),
        )
        for other in ranked[1:]:
            if lies_below(other, ranked[0]):
                ranked[0] = other
        return next(iter(ranked), None)

    return as_array(map(primary, range(evidence.size)))


def by_wider_listing(evidence: Evidence, named: dict[int, list[int]]) -> np.ndarray:
    """A category lists the items of those within it, though these name only their own."""
    pairs = np.array([(page, one) for page, own in named.items() for one in own], int).reshape(
        -1, 2
    )
    names = evidence.flags(pairs[:, 0], pairs[:, 1], np.ones(len(pairs)))
    own, held = names.multiply(evidence.listed_by), evidence.listed_by.sum(axis=0)
    unnamed = (evidence.listed_by - own).multiply(names.sum(axis=0) > 0)
    shared, sizes = (own.T @ unnamed).tocoo(), own.sum(axis=0)
    is_wider = (shared.data >= sizes[shared.row].clip(_FEWEST_ITEMS)) & (
        held[shared.col] > held[shared.row]
    )
    found = sorted(
        zip(-held[shared.col[is_wider]], shared.row[is_wider], shared.col[is_wider], strict=True)
    )
    above = {int(inner): int(outer) for _, inner, outer in found}
    return as_array(map(above.get, range(evidence.size)))
