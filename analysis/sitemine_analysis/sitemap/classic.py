"""The leader and hierarchy rules of Dmitriev and Lagoze, "Automatically Constructing
Descriptive Site Maps".
"""

from collections import Counter

import networkx as nx

from sitemine_analysis.addresses import folders, index_folder
from sitemine_analysis.sitemap.compound import find_sections
from sitemine_analysis.sitemap.model import DEEPEST, Node, PlacedBy
from sitemine_analysis.sitemap.parents.survey import Survey
from sitemine_analysis.sitemap.profile import Profile
from sitemine_analysis.sitemap.site import Site


def classic_hierarchy(site: Site, profile: Profile) -> Node:
    return arrange(site, find_sections(Survey(site), profile.together))


def arrange(site: Site, sections: list[list[int]]) -> Node:
    """Give each section its leader, and take the breadth-first tree of the section graph."""
    section_of = {page: number for number, pages in enumerate(sections) for page in pages}
    inlinks = Counter(
        target
        for page, targets in enumerate(map(site.targets, range(len(site))))
        for target in targets
        if section_of[target] != section_of[page]
    )
    leaders = [
        min(
            pages,
            key=lambda p: (p != site.home, not index_folder(site.pages[p].url), -inlinks[p], p),
        )
        for pages in sections
    ]
    graph = _section_graph(site, section_of, set(leaders))
    root = -1 if site.home is None else section_of[site.home]
    graph.add_node(root)
    # The paper is silent on sections that the search never reaches. They go under the root.
    reached = {root, *nx.descendants(graph, root)}
    for section in sorted(graph, key=lambda s: (graph.in_degree(s) > 0, s)):
        if section not in reached:
            graph.add_edge(root, section)
            reached |= {section, *nx.descendants(graph, section)}
    tree = nx.bfs_tree(graph, root, depth_limit=DEEPEST)
    tree.add_edges_from((root, section) for section in graph if section not in tree)

    def node(section: int) -> Node:
        children = tuple(map(node, tree.successors(section)))
        if section < 0:
            return Node(leader=None, pages=(), children=children)
        leader = leaders[section]
        others = (page for page in sections[section] if page != leader)
        return Node(
            leader=leader, pages=(leader, *others), children=children, placed_by=PlacedBy.LINK
        )

    return node(root)


def _section_graph(site: Site, section_of: dict[int, int], leaders: set[int]) -> "nx.DiGraph[int]":
    """An edge for each downward or same-level link to another section's leader."""
    depths = [len(folders(page.url)) for page in site.pages]
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(sorted(set(section_of.values())))
    graph.add_edges_from(
        (section_of[page], section_of[target])
        for page, targets in enumerate(map(site.targets, range(len(site))))
        for target in sorted(targets & leaders)
        if depths[target] >= depths[page] and section_of[target] != section_of[page]
    )
    return graph
