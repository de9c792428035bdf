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
    found = evaluate("dabhobbies", "leahall", "pyconfr", tool="websites.py")
    assert found["ancestor_f1"] >= 0.94
    assert found["coverage"] >= 0.97


@pytest.fixture
def on_wordpress(evaluate, tmp_path):
    """Each check takes a minute or more, so each runs on only one of the two styles."""
    cms.require("wordpress")

    def check(task, *, restyled=False):
        site = cms.restyled_wordpress(tmp_path) if restyled else "wordpress"
        return evaluate(task, site, tool="cms/check.py")

    return check


def test_a_wordpress_that_has_moved_is_redirected(on_wordpress):
    found = on_wordpress("redirects")
    assert found["right"] >= 0.98
    assert found["dropped_named"] >= 0.9


def test_ten_edits_of_a_wordpress_are_ten_changes(on_wordpress):
    found = on_wordpress("changes")
    assert found["found"] == 1
    assert found["noise"] <= 3


def test_each_planted_defect_of_a_wordpress_is_found_and_no_false_error(on_wordpress):
    assert on_wordpress("audit", restyled=True) == {"found": 1, "false_errors": 0}
