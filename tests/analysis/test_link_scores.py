import networkx as nx
import numpy as np
import pytest

from sitemine_analysis import link_scores


@pytest.mark.parametrize("seed", range(3))
def test_page_rank_agrees_with_networkx(seed, monkeypatch):
    monkeypatch.setattr(link_scores, "_PAGES_AT_ONCE", 7)
    graph = nx.gnp_random_graph(30, 0.06, seed=seed, directed=True)
    degrees = np.array([graph.out_degree(node) for node in graph], np.int32)
    targets = np.array([target for node in graph for target in graph[node]], np.int32)
    expected = list(nx.pagerank(graph, tol=1e-9, max_iter=500).values())
    assert link_scores.page_rank(degrees, targets) == pytest.approx(expected, abs=1e-5)
