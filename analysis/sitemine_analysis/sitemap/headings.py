"""Sections that have no page of their own: headings in menus and contents, and bare folders."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from sitemine_analysis.addresses import names_a_subject, readable
from sitemine_analysis.pages import Role
from sitemine_analysis.sitemap.model import Node, PlacedBy, mean_confidence
from sitemine_analysis.sitemap.parents.survey import Survey
from sitemine_analysis.sitemap.site import Site
from sitemine_analysis.text.titles import headline

_Paths = Mapping[int, tuple[str, ...]]
"""The headings that each page stands under, from the top down."""

_NO_SUBJECT = re.compile(
    r"\b(?:recent|latest|newest|popular|related|featured|best ?sell\w+|see also|navigation|"
    r"menu|contents|quick links|previous|next|this page|version)\b|^\W*$|^(?:more|index)$",
    re.I,
)
_MANY_PAGES = 12
_MOST_LEVELS = 3
_POSTS = "Posts"
_FEWEST_POSTS = 5
_MENU_SHARE = 0.5


def under_headings(survey: Survey, parent: int | None, nodes: list[Node]) -> tuple[Node, ...]:
    """Group a page's children. `nodes` all have leaders."""
    if len(nodes) < 2:
        return tuple(nodes)
    paths = _by_folder(survey.site, parent, nodes)
    made = dict.fromkeys((path[0] for path in paths.values()), PlacedBy.FOLDER)
    # The parent's own word goes first, and then that of the menu on its first child.
    declared = next(filter(None, _by_lists(survey, parent, nodes)), {})
    paths |= declared
    if parent == survey.site.home:
        paths |= dict.fromkeys(_loose_posts(survey, nodes, paths), (_POSTS,))
    made[_POSTS] = PlacedBy.GUESS
    made |= {heading: PlacedBy.MENU for path in declared.values() for heading in path}
    return _nested([(paths.get(node.pages[0], ()), node) for node in nodes], made)


def _loose_posts(survey: Survey, nodes: Sequence[Node], paths: _Paths) -> list[int]:
    """Dated pages that no listing and no menu holds would drown the site's own sections."""
    pages, in_menus = survey.site.pages, survey.in_menu.sum(axis=1) / survey.size
    has_sections = any(not pages[node.pages[0]].published_at for node in nodes)
    posts = [
        page
        for page in (node.pages[0] for node in nodes if not node.children)
        if pages[page].published_at and pages[page].role == Role.CONTENT and page not in paths
        if in_menus[page] < _MENU_SHARE or (has_sections and _is_teased(survey, page))
    ]
    days = {pages[page].published_at[:10] for page in posts}
    return posts if len(days) >= max(_FEWEST_POSTS, len(posts) / 4) else []


def _is_teased(survey: Survey, page: int) -> bool:
    """A sidebar of recent posts is on every page too, but the home page has them in its text."""
    home = survey.site.home
    return home is not None and any(
        e.page == page and not e.in_template for e in survey.listed[home]
    )


def _by_lists(survey: Survey, parent: int | None, nodes: Sequence[Node]) -> Iterator[_Paths]:
    siblings = {node.pages[0] for node in nodes}
    below = {page for node in nodes for part in node.walk() for page in part.pages}
    is_long_run = sum(not node.children for node in nodes) > max(_MANY_PAGES, 0.8 * len(nodes))
    site = survey.site
    own_names = (
        set() if parent is None else site.names[parent] | {headline(site.pages[parent]).lower()}
    )
    for source in (*([] if parent is None else [parent]), nodes[0].pages[0]):
        paths: dict[int, tuple[str, ...]] = {}
        for entry in survey.listed[source]:
            if entry.under in (None, parent) or entry.loosely:
                in_text = source == parent and is_long_run and not entry.in_template
                labels = entry.labels or ((entry.heading,) if in_text and entry.heading else ())
                if source == parent or entry.in_template:
                    paths.setdefault(entry.page, labels[:_MOST_LEVELS])
        yield _own_headings(paths, siblings, below, own_names)


def _own_headings(
    paths: _Paths, siblings: set[int], below: set[int], own_names: set[str]
) -> _Paths:
    """Leave out headings such as "Recent posts", which gather pages from other sections."""
    pages_under: defaultdict[str, list[int]] = defaultdict(list)
    for page, path in paths.items():
        for heading in path:
            pages_under[heading].append(page)
    kept = {
        heading
        for heading, pages in pages_under.items()
        if len(pages) > 1
        and not _NO_SUBJECT.search(heading)
        and heading.lower() not in own_names
        and len(below.intersection(pages)) > 0.7 * len(pages)
    }
    own = {page: tuple(h for h in paths[page] if h in kept) for page in siblings & paths.keys()}
    return {page: path for page, path in own.items() if path}


def _by_folder(site: Site, parent: int | None, nodes: Sequence[Node]) -> dict[int, tuple[str, ...]]:
    own = () if parent is None else site.routes[parent]
    paths: dict[int, tuple[str, ...]] = {}
    for node in nodes:
        folder = site.routes[node.pages[0]][:-1]
        lies_below = len(folder) > len(own) and folder[: len(own)] == own
        is_leaf = not node.children and site.pages[node.pages[0]].role != Role.LISTING
        if lies_below and is_leaf and folder[: len(own) + 1] not in site.at_route:
            names = [readable(step) for step in folder[len(own) :] if names_a_subject(step)]
            if names:
                paths[node.pages[0]] = (names[0],)
    return paths


def _nested(
    placed: Sequence[tuple[tuple[str, ...], Node]], sources: Mapping[str, PlacedBy]
) -> tuple[Node, ...]:
    groups: defaultdict[str | int, list[tuple[tuple[str, ...], Node]]] = defaultdict(list)
    for path, node in placed:
        groups[path[0] if path else node.pages[0]].append((path[1:], node))
    nodes: list[Node] = []
    for name, group in groups.items():
        # A heading over one page, or over everything, divides nothing.
        if isinstance(name, int) or len(group) == 1:
            nodes.append(group[0][1])
        elif len(groups) == 1:
            nodes += _nested(group, sources)
        else:
            below = _nested(group, sources)
            heading = Node(leader=None, pages=(), children=below, name=name.rstrip(" :▾▼»›"))
            nodes.append(
                replace(heading, placed_by=sources[name], confidence=mean_confidence(below))
            )
    return tuple(nodes)
