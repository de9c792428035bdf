"""Floors for the audit, changes and redirects, on a real WordPress in two styles."""

import pytest

from tests.support import cms


@pytest.fixture(params=["usual", "restyled"])
def on_wordpress(evaluate, tmp_path, request):
    cms.require("wordpress")
    site = cms.restyled_wordpress(tmp_path) if request.param == "restyled" else "wordpress"
    return lambda task: evaluate(task, site, tool="cms/check.py")


def test_a_wordpress_that_has_moved_is_redirected(on_wordpress):
    found = on_wordpress("redirects")
    assert found["right"] >= 0.98
    assert found["dropped_named"] >= 0.9


def test_ten_edits_of_a_wordpress_are_ten_changes(on_wordpress):
    found = on_wordpress("changes")
    assert found["found"] == 1
    assert found["noise"] <= 3


def test_each_planted_defect_of_a_wordpress_is_found_and_no_false_error(on_wordpress):
    assert on_wordpress("audit") == {"found": 1, "false_errors": 0}
