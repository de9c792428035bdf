"""Find the hierarchy of a part of a site, as if that part were all of it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sitemine_analysis.sitemap.model import Node
from sitemine_analysis.sitemap.site import Site

FindHierarchy = Callable[[Site], Node]


def hierarchy_of(site: Site, pages: Sequence[int], home: int | None, find: FindHierarchy) -> Node:
    url = None if home is None else site.pages[home].url
    part = Site([site.vectors.pages[page] for page in pages], url, site.hidden)
    return _renumbered(find(part), [site.numbers[page.url] for page in part.pages])


def _renumbered(node: Node, numbers: list[int]) -> Node:
    return replace(
        node,
        leader=None if node.leader is None else numbers[node.leader],
        pages=tuple(numbers[page] for page in node.pages),
        children=tuple(_renumbered(child, numbers) for child in node.children),
    )
