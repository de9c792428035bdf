"""Floors for sites that are no manuals, a little under the figures in docs/quality.md."""

import pytest

from tests.support import cms


@pytest.mark.parametrize("name", ["wordpress", "mediawiki"])
def test_a_cms_is_mapped_without_what_it_generates(evaluate, name):
    cms.require(name)
    found = evaluate("map", name, tool="cms/check.py")
    assert found["right_parent"] >= 0.95
    assert max(found["junk_in_map"], found["junk_in_topics"]) <= 0.03
    assert found["topics_f"] >= 0.85


def test_real_websites_get_their_owners_hierarchy(evaluate):
    found = evaluate(tool="websites.py")
    assert found["ancestor_f1"] >= 0.94
    assert found["coverage"] >= 0.97


def test_a_wordpress_that_has_moved_is_redirected(evaluate):
    cms.require("wordpress")
    found = evaluate("redirects", "wordpress", tool="cms/check.py")
    assert found["right"] >= 0.98
    assert found["dropped_named"] >= 0.9


def test_ten_edits_of_a_wordpress_are_ten_changes(evaluate):
    cms.require("wordpress")
    found = evaluate("changes", "wordpress", tool="cms/check.py")
    assert found["found"] == 1
    assert found["noise"] <= 3
