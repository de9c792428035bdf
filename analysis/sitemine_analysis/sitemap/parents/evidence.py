"""What a site's links, lists, titles and addresses say, gathered once for all pages.

Each matrix has a row for the child and a column for the parent.
"""

from collections.abc import Hashable, Iterable
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from sitemine_analysis.addresses import folders, index_folder, is_archive
from sitemine_analysis.pages import Role
from sitemine_analysis.roles.paging import first_pages
from sitemine_analysis.sitemap.lists import listings
from sitemine_analysis.sitemap.parents import pointers
from sitemine_analysis.sitemap.parents.tables import (
    NONE,
    company,
    constancy,
    counts,
    entry_table,
    flags,
    greatest,
    groups,
    link_table,
)
from sitemine_analysis.sitemap.site import Site
from sitemine_analysis.sitemap.trails import chained_trails, declared_trails

_FEW_PAGES = 3
_FARTHEST = 8
_MENU_SHARE = 0.8
_CARD_SHARE = 0.4
_RARE_SHARE = 0.05


class Evidence:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.size = len(site)
        self.home = self.size if site.home is None else site.home
        """With no home page, a number past the last page stands for the root."""
        self.listed = listings(site)
        self.sequels = _sequels(site)
        # What the later pages of a listing hold counts for its first.
        first = np.array([self.sequels.get(page, page) for page in range(self.size)], np.intc)
        self.links, self.entries = link_table(site), entry_table(site, self.listed)
        for table in (self.links, self.entries):
            table.source[:] = first[table.source]
        self.folder = _numbered(folders(page.url) for page in site.pages)
        self.is_index = self.padded(bool(index_folder(page.url)) for page in site.pages) > 0
        self.is_listing = self.padded(page.role == Role.LISTING for page in site.pages) > 0
        self.is_item = self.padded(page.is_item for page in site.pages) > 0
        self._read_links()
        self._read_lists()
        self._read_pointers()

    def flags(self, children: np.ndarray, parents: np.ndarray, where: np.ndarray) -> csr_array:
        return flags(self.size + 1, children, parents, where)

    def padded(self, values: Iterable[float], filler: float = 0) -> np.ndarray:
        """A value for each page, and one for the stand-in root."""
        return np.array([*values, filler])

    def _read_pointers(self) -> None:
        site = self.site
        self.declared_trails, chained = declared_trails(site), chained_trails(site)
        self.trails = [own or chained.get(at, []) for at, own in enumerate(self.declared_trails)]
        self.numbers = pointers.section_numbers(site, self.listed)
        self.following = pointers.by_relation(site, "next")
        self.previous = pointers.by_relation(site, "prev")
        self.pointers = {
            "up": pointers.by_relation(site, "up"),
            "trail": pointers.as_array(own[0][-1] if own else None for own in self.trails),
            "folder": pointers.by_folder(site),
            "number": pointers.by_number(site, self.numbers),
            "name": pointers.by_stem(["" if is_archive(r) else "/".join(r) for r in site.routes]),
            "title": pointers.by_stem([title.lower() for title in site.titles.pages]),
        }

    def _read_links(self) -> None:
        links = self.links
        direct, template = links.sideways == 0, links.in_template > 0
        self.linked = self.flags(links.target, links.source, direct)
        """The parent links to the child."""
        self.cited = self.flags(links.target, links.source, direct & ~template)
        # What nearly every page links to in the same place is the menu, and says nothing.
        self.outside_menu = direct & (
            constancy(links.slot, links.source, links.target) < _MENU_SHARE
        )
        alone = company(links.slot, links.source) == 1
        at_top = (links.opening > 0) & ((links.in_list == 0) | alone)
        self.back = self.flags(links.source, links.target, self.outside_menu)
        """The child links to the parent."""
        self.back_in_template = self.flags(links.source, links.target, self.outside_menu & template)
        self.back_at_top = self.flags(links.source, links.target, self.outside_menu & at_top)
        self.back_alone = self.flags(links.source, links.target, self.outside_menu & at_top & alone)

    def _read_lists(self) -> None:
        entries, size = self.entries, self.size + 1
        page, source, under = entries.page, entries.source, entries.under
        # Cards and teasers count as template too, but they differ from page to page.
        is_list = company(entries.slot, source) > 1
        constant = constancy(entries.slot, source, page)
        on_listing = self.is_listing[source] & (constant < _MENU_SHARE) & ~entries.in_nav
        varies = entries.in_body & (on_listing | (is_list & (constant < _CARD_SHARE)))
        template, whole = (entries.in_template > 0) & ~varies, entries.whole > 0
        nested = (under != NONE) & (entries.loosely == 0)
        self.outermost = ~nested | (under == source)
        labelled = entries.first_of_label != NONE
        self.in_menu = self.flags(page, source, template & ~nested)
        self.atop_menu = self.flags(page, source, template & ~nested & ~labelled)
        # A menu that names a page on few other pages is this page's own table of contents.
        rare = self.flags(page, source, template).sum(axis=1)[page] <= _FEW_PAGES
        self.own = self.outermost & (~template | (rare & is_list))
        self.listed_by = self.flags(page, source, self.own)
        self.listed_whole = self.flags(page, source, self.own & whole)
        self.listed_by_title = self.flags(page, source, self.own & (entries.titled > 0))
        # A table of contents names page after page by title. A table of cross-references does not.
        runs = groups(entries.slot, source)[0]
        purity = (np.bincount(runs, entries.titled) / (1 + np.bincount(runs)))[runs]
        self.run_of_titles = greatest(size, page, source, purity * self.own * whole)
        self.listed_deeper = self.flags(page, source, ~self.outermost & ~template & whole)
        self.nested_in_text = counts(size, page, under, nested & ~template & whole)
        self.nested_loosely = counts(size, page, under, (entries.loosely > 0) & whole)
        # A widget of related pages is on page after page.
        with_slot = np.bincount(entries.slot, self.own / np.bincount(runs, self.own).clip(1)[runs])
        rarity = 1 / (1 + with_slot / (_RARE_SHARE * self.size))
        self.in_rare_place = greatest(size, page, source, rarity[entries.slot] * self.own)
        self._read_menus(template & whole & ~entries.in_footer, nested, labelled)

    def _read_menus(self, in_menu: np.ndarray, nested: np.ndarray, labelled: np.ndarray) -> None:
        entries, size = self.entries, self.size + 1
        page, source, under = entries.page, entries.source, entries.under
        self.menus_with = self.flags(page, source, in_menu).sum(axis=1)
        # A page often has its menu twice, for wide and narrow screens.
        rows = np.flatnonzero(in_menu & nested)
        rows = rows[np.unique(groups(groups(page[rows], under[rows])[0], source[rows])[0], True)[1]]
        self.nested_in_menu = counts(size, page[rows], under[rows], np.ones(len(rows)))
        self.under_label = counts(size, page, entries.first_of_label, in_menu)
        is_teaser = labelled & self.is_item[page]
        atop = in_menu & ~nested & entries.in_nav & entries.opening & ~is_teaser
        self.atop_main_menu = self.flags(page, source, atop).sum(axis=1)

    @cached_property
    def listed_of_folder(self) -> csr_array:
        """How many pages of each folder (a row) each page (a column) lists."""
        members = csr_array((np.ones(self.size + 1), (self.folder, np.arange(self.size + 1))))
        return members @ self.listed_whole

    @cached_property
    def clicks(self) -> np.ndarray:
        """How far each page is from the home page."""
        far: np.ndarray = dijkstra(
            self.linked.T, indices=self.home, unweighted=True, limit=_FARTHEST
        )
        return far.clip(max=_FARTHEST)


def _sequels(site: Site) -> dict[int, int]:
    found = first_pages(
        [page.url for page in site.pages],
        [page.title for page in site.pages],
        lambda first, later: first != site.home and first in site.targets(later),
    )
    return {later: first for later, first in found.items() if later != site.home}


def _numbered(keys: Iterable[Hashable]) -> np.ndarray:
    """Equal keys get one number, and the stand-in root gets the next."""
    numbers: dict[Hashable, int] = {}
    return np.array([*(numbers.setdefault(key, len(numbers)) for key in keys), len(numbers)])
