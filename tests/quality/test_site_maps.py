"""Floors for `ancestor_f1` on real sites, a little under the figures in docs/quality.md."""

import pytest

from tests.support import needs

FLOORS = {
    "typer": 0.95,
    "handbook": 0.97,
    "octave": 0.97,
    "apache": 0.95,
    "django": 0.96,
    "commons-lang": 0.97,
}


@pytest.mark.parametrize("case", ["typer", "handbook", *(f"{site} --bare" for site in FLOORS)])
def test_the_map_matches_the_authors_hierarchy(evaluate, case):
    needs.program("apt-get")
    site, *options = case.split()
    scores = evaluate("sitemaps", site, *options)
    assert scores["coverage"] >= 0.98
    assert scores["ancestor_f1"] >= FLOORS[site]
