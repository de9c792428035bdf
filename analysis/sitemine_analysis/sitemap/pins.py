"""A user's corrections to a map, which hold whatever the method finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from sitemine_analysis.sitemap.model import Node, PlacedBy, Section

if TYPE_CHECKING:
    from sitemine_analysis.sitemap.site import Site  # Slow to import.


@dataclass(frozen=True, slots=True, kw_only=True)
class Pins:
    """A section goes by its leader's URL, or else by its title."""

    parents: Mapping[str, str] = field(default_factory=dict)
    titles: Mapping[str, str] = field(default_factory=dict)
    summaries: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for start in self.parents:
            page, seen = start, set()
            while page in self.parents and page not in seen:
                seen.add(page)
                page = self.parents[page]
            if page in seen:
                raise ValueError(f"the pinned parents of {page} lead back to it")


def with_pinned_parents(site: "Site", root: Node, pins: Pins) -> Node:
    """Move each pinned page, with all that is below it."""
    numbers = {page.url: number for number, page in enumerate(site.pages)}
    pinned = {
        numbers[child]: numbers[parent]
        for child, parent in pins.parents.items()
        if child in numbers and parent in numbers and numbers[child] != root.leader
    }
    if not pinned:
        return root
    # Each node and each pinned page gets a key: its leader, or a negative number.
    nodes: dict[int, Node] = {}
    above: dict[int, int] = {}

    def note(node: Node) -> int:
        key = -1 - len(nodes) if node.leader is None else node.leader
        freed = [p for p in node.pages if p != key and (p in pinned or p in pinned.values())]
        nodes[key] = replace(node, pages=tuple(p for p in node.pages if p not in freed))
        for part in (*node.children, *(Node(leader=page, pages=(page,)) for page in freed)):
            above[note(part)] = key
        return key

    top = note(root)
    for child, parent in pinned.items():
        path = [parent]
        while path[-1] not in (top, child):
            path.append(above[path[-1]])
        if path[-1] == child:
            # The new parent lies below the page, so its branch takes the page's old place.
            lifted = next(page for page in path[:-1] if pinned.get(page) != above[page])
            above[lifted] = above[child]
            nodes[lifted] = replace(nodes[lifted], placed_by=PlacedBy.GUESS, confidence=None)
        del above[child]
        above[child] = parent
    for child in pinned:
        nodes[child] = replace(nodes[child], placed_by=PlacedBy.PIN, confidence=1.0)

    below: dict[int, list[int]] = {key: [] for key in nodes}
    for key, parent in above.items():
        below[parent].append(key)

    def rebuilt(key: int) -> Node:
        children = (rebuilt(child) for child in below[key])
        return replace(nodes[key], children=tuple(c for c in children if c.pages or c.children))

    return rebuilt(top)


def with_pinned_texts(section: Section, pins: Pins) -> Section:
    key = section.url or section.title
    return replace(
        section,
        title=pins.titles.get(key, section.title),
        summary=pins.summaries.get(key, section.summary),
        children=tuple(with_pinned_texts(child, pins) for child in section.children),
    )
