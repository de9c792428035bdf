"""Fit a hierarchy to its three limits by merging sections into their parents.

No page is lost and none moves to another branch. The paper merges in one depth-first pass,
which lets the first branches use up the leaves; here they go to the largest sections.
"""

import heapq
from dataclasses import replace

from sitemine_analysis.sitemap.model import Limits, Node

# A subsection must be this many times larger than a section to be shown before it.
_DEPTH_PENALTY = 4


def apply_limits(root: Node, limits: Limits) -> Node:
    sizes = page_counts(root)
    allowed: dict[int, list[Node]] = {}
    stack = [(root, 0)]
    while stack:
        node, depth = stack.pop()
        children = () if depth == limits.max_depth else node.children
        allowed[id(node)] = [child for child in children if sizes[id(child)] >= limits.min_pages]
        stack += [(child, depth + 1) for child in allowed[id(node)]]
    kept = set(allowed)
    if limits.max_leaves is not None:
        kept = _largest(root, allowed, sizes, limits.max_leaves)
    return _merged(root, kept)


def page_counts(root: Node) -> dict[int, int]:
    """The pages in and below each node, by the node's id."""
    sizes: dict[int, int] = {}
    for node in reversed(list(root.walk())):
        sizes[id(node)] = len(node.pages) + sum(sizes[id(child)] for child in node.children)
    return sizes


def _largest(
    root: Node, allowed: dict[int, list[Node]], sizes: dict[int, int], leaves: int
) -> set[int]:
    """Grow the map from its root, one leaf a step, until it has `leaves` or is whole.

    A section opens with its two largest children, since showing one of many would mislead.
    """
    order = {id(node): position for position, node in enumerate(root.walk())}
    kept: set[int] = set()
    steps: list[tuple[float, int, int, list[Node]]] = []

    def keep(node: Node, depth: int) -> None:
        kept.add(id(node))
        children = sorted(allowed[id(node)], key=lambda child: -sizes[id(child)])
        if len(children) == 1:
            keep(children[0], depth + 1)
        for rank, child in enumerate(children[1:]):
            added = [children[0], child] if rank == 0 else [child]
            worth = sizes[id(child)] / _DEPTH_PENALTY**depth
            heapq.heappush(steps, (-worth, order[id(child)], depth + 1, added))

    keep(root, 0)
    for _ in range(leaves - 1):
        if not steps:
            break
        _, _, depth, added = heapq.heappop(steps)
        for node in added:
            keep(node, depth)
    return kept


def _merged(node: Node, kept: set[int]) -> Node:
    gone = (child for child in node.children if id(child) not in kept)
    return replace(
        node,
        pages=(
            *node.pages,
            *(page for child in gone for part in child.walk() for page in part.pages),
        ),
        children=tuple(_merged(child, kept) for child in node.children if id(child) in kept),
    )
