from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemine_analysis.sitemap.limits import apply_limits
from sitemine_analysis.sitemap.model import Limits, Node


def build(spec, numbers):
    held, below = spec
    pages = tuple(next(numbers) for _ in range(held))
    return Node(leader=pages[0], pages=pages, children=tuple(build(c, numbers) for c in below))


sizes = st.integers(1, 4)
trees = st.recursive(
    st.tuples(sizes, st.just([])),
    lambda below: st.tuples(sizes, st.lists(below, max_size=5)),
    max_leaves=40,
).map(lambda spec: build(spec, count()))
any_limits = st.builds(
    Limits,
    min_pages=st.integers(1, 8),
    max_depth=st.none() | st.integers(0, 4),
    max_leaves=st.none() | st.integers(1, 12),
)


def pages(node):
    return sorted(page for part in node.walk() for page in part.pages)


def depths(node, depth=0):
    yield node, depth
    for child in node.children:
        yield from depths(child, depth + 1)


def leaves(node):
    return sum(not part.children for part in node.walk())


@given(trees, any_limits)
def test_every_limit_is_met(tree, limits):
    result = apply_limits(tree, limits)
    assert limits.max_leaves is None or leaves(result) <= limits.max_leaves
    for node, depth in depths(result):
        assert limits.max_depth is None or depth <= limits.max_depth
        assert depth == 0 or len(pages(node)) >= limits.min_pages


@given(trees, any_limits)
def test_no_page_is_lost_or_moved_and_the_order_holds(tree, limits):
    before = {node.leader: pages(node) for node in tree.walk()}
    result = apply_limits(tree, limits)
    leaders = [node.leader for node in result.walk()]
    assert leaders == sorted(leaders)
    for node in result.walk():
        assert pages(node) == before[node.leader]
        assert node.pages[0] == node.leader


@given(trees, any_limits)
def test_as_much_is_kept_as_the_limits_allow(tree, limits):
    deepest = 99 if limits.max_depth is None else limits.max_depth
    allowed = {
        node.leader: node
        for node, depth in depths(tree)
        if depth == 0 or (depth <= deepest and len(pages(node)) >= limits.min_pages)
    }
    possible = sum(all(c.leader not in allowed for c in node.children) for node in allowed.values())
    result = apply_limits(tree, limits)
    assert leaves(result) == min(possible, limits.max_leaves or possible)
    if possible <= (limits.max_leaves or possible):
        assert {node.leader for node in result.walk()} == allowed.keys()


def test_the_leaves_go_to_the_largest_sections_wherever_they_stand():
    tree = build((1, [(1, []), (2, []), (9, []), (1, [(3, []), (3, [])])]), count())
    assert [len(pages(child)) for child in apply_limits(tree, Limits(max_leaves=2)).children] == [
        9,
        7,
    ]


def test_a_limit_out_of_range_is_refused():
    with pytest.raises(ValueError, match="max_leaves must be at least 1"):
        Limits(max_leaves=0)
