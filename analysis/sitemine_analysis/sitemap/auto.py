"""The default hierarchy: weigh the evidence for each page's parent, and take the best tree."""

from collections import defaultdict

from networkx.utils import UnionFind

from sitemine_analysis.addresses import readable
from sitemine_analysis.sitemap.evidence import gather_evidence
from sitemine_analysis.sitemap.lists import listings
from sitemine_analysis.sitemap.model import DEEPEST, Node
from sitemine_analysis.sitemap.order import AuthorsOrder
from sitemine_analysis.sitemap.site import Site

_WEIGHTS = {
    "up": 12.0,
    "trail": 9.0,
    "numbered": 4.0,
    "folder": 3.0,
    "nested": 2.5,
    "listed": 2.0,
    "main_menu": 2.0,
    "links_back": 0.5,
}
_ENOUGH = 1.0


def auto_hierarchy(site: Site) -> Node:
    listed = [list(listings(site, page)) for page in range(len(site))]
    scores = {
        pair: sum(_WEIGHTS[signal] * strength for signal, strength in signals.items())
        for pair, signals in gather_evidence(site, listed).items()
    }
    children = _children(site, _best_parents(scores))
    order = AuthorsOrder(site, listed)

    def node(page: int | None) -> Node:
        below = [node(child) for child in order.sorted(children[page], parent=page)]
        pages = () if page is None else (page,)
        return Node(leader=page, pages=pages, children=_grouped_by_folder(site, page, below))

    return node(site.home)


def _best_parents(scores: dict[tuple[int, int], float]) -> dict[int, int]:
    """Take the strongest pairs first, passing over any that would close a loop."""
    parents: dict[int, int] = {}
    trees: UnionFind[int] = UnionFind()
    for (child, parent), score in sorted(scores.items(), key=lambda item: (-item[1], item[0])):
        if score >= _ENOUGH and child not in parents and trees[child] != trees[parent]:
            parents[child] = parent
            trees.union(child, parent)
    return parents


def _children(site: Site, parents: dict[int, int]) -> defaultdict[int | None, list[int]]:
    """A page with no parent goes under the home page. A chain is cut where it gets absurd."""
    children: defaultdict[int | None, list[int]] = defaultdict(list)
    for page in range(len(site)):
        if page != site.home:
            children[parents.get(page, site.home)].append(page)
    level = children[site.home]
    for _ in range(DEEPEST - 2):
        level = [child for page in level for child in children[page]]
    for page in level:
        for descendant in children[page]:
            children[page] += children.pop(descendant, ())
    return children


def _grouped_by_folder(site: Site, parent: int | None, nodes: list[Node]) -> tuple[Node, ...]:
    """Pages that share a folder with no index page become a section with no leader."""
    own = () if parent is None else site.routes[parent]
    groups: defaultdict[object, list[Node]] = defaultdict(list)
    for node in nodes:
        assert node.leader is not None
        path = site.routes[node.leader][:-1]
        unled = len(path) > len(own) and path[: len(own)] == own
        unled = unled and path[: len(own) + 1] not in site.at_route and not node.children
        groups[path[len(own)] if unled else node.leader].append(node)
    if len(groups) == 1:
        return tuple(nodes)
    return tuple(
        Node(leader=None, pages=(), children=tuple(group), name=readable(str(key)))
        if len(group) > 1
        else group[0]
        for key, group in groups.items()
    )
