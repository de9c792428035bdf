"""Floors for the F measure, a little under the figures in docs/quality.md."""

import pytest


@pytest.mark.parametrize(("corpus", "floor"), [("bbc", 0.93), ("newsmeta", 0.90), ("webkb", 0.69)])
def test_clusters_match_the_labels(evaluate, corpus, floor):
    assert evaluate("clusters", corpus)["f"] >= floor
