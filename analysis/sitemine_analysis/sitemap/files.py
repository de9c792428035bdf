"""Hang each file, such as a PDF, under the page that links to it.

Files take no part in finding the hierarchy. They have no menus or breadcrumbs to go by, and they
must not change where the pages go.
"""

from collections import defaultdict
from dataclasses import replace
from itertools import takewhile

from sitemine_analysis.sitemap.model import Node, PlacedBy
from sitemine_analysis.sitemap.parts import FindHierarchy, hierarchy_of
from sitemine_analysis.sitemap.site import Site


def with_files(site: Site, find_hierarchy: FindHierarchy) -> Node:
    """The hierarchy of the site's HTML pages, with its files as leaves."""
    pages = [number for number, page in enumerate(site.pages) if page.is_html]
    if len(pages) == len(site):
        return find_hierarchy(site)
    root = Node(leader=None, pages=())
    if pages:
        root = hierarchy_of(site, pages, site.home, find_hierarchy)
    below = _files_by_page(site, root)

    def extended(node: Node) -> Node:
        holders = (*node.pages, None) if node is root else node.pages
        leaves = (leaf for page in holders for leaf in below[page])
        return replace(node, children=(*map(extended, node.children), *leaves))

    return extended(root)


def _files_by_page(site: Site, root: Node) -> defaultdict[int | None, list[Node]]:
    """In the order of the page's links. None stands for the root."""
    files = [number for number, page in enumerate(site.pages) if not page.is_html]
    linked = {number: _linked_files(site, number) for number in range(len(site))}
    order = [page for node in root.walk() for page in node.pages]
    linkers: defaultdict[int, list[int]] = defaultdict(list)
    for page in order:
        for file in linked[page]:
            linkers[file].append(page)
    in_main_text = {page: sum(linked[page].values()) for page in order}

    def merit(page: int, file: int) -> tuple[bool, bool, int, int]:
        """A page that lists many files is their place, more than news or the home page is."""
        is_home = page == site.home
        if not linked[page][file]:
            # A link in every page's footer belongs to the whole site.
            return False, is_home, 0, 0
        steps = zip(site.routes[page], site.routes[file], strict=False)
        shared = len(list(takewhile(lambda pair: pair[0] == pair[1], steps)))
        return True, not is_home, shared, in_main_text[page]

    parents = {file: max(pages, key=lambda p: merit(p, file)) for file, pages in linkers.items()}
    # What only a file links to goes beside that file.
    placed = list(parents)
    for file in placed:
        for other in linked[file]:
            if other not in parents:
                parents[other] = parents[file]
                placed.append(other)
    listed = [file for page in order for file in linked[page] if parents[file] == page]
    below: defaultdict[int | None, list[Node]] = defaultdict(list)
    for file in dict.fromkeys([*listed, *files]):
        parent = parents[file] if file in parents else _page_of_folder(site, file)
        by = PlacedBy.LINK if linkers[file] else PlacedBy.GUESS
        below[parent].append(Node(leader=file, pages=(file,), placed_by=by))
    return below


def _linked_files(site: Site, number: int) -> dict[int, bool]:
    """The files that a page links to, each with whether its main text does."""
    page = site.pages[number]
    found: dict[int, bool] = {}
    for link in page.links:
        target = site.numbers.get(link.target, number)
        if target != number and not site.pages[target].is_html:
            is_in_text = link.block is not None and link.block not in page.template
            found[target] = found.get(target, False) or is_in_text
    return found


def _page_of_folder(site: Site, file: int) -> int | None:
    route = site.routes[file]
    above = (site.at_route.get(route[:end]) for end in reversed(range(len(route))))
    return next((page for page in above if page is not None and site.pages[page].is_html), None)
