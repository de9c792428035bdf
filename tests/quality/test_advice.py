"""Floors for advice, a little under the figures in docs/quality.md."""

from statistics import mean

from benchmarks.gap_quality import POOLS, draw
from benchmarks.link_quality import recovered
from tests.support import needs
from training import real_sites


def test_authors_links_come_back_on_a_site_that_nothing_was_fitted_on(monkeypatch, tmp_path):
    needs.shared_data()
    needs.program("apt-get")
    monkeypatch.setattr(real_sites, "CRAWLS", tmp_path)
    links, found, _ = recovered("octave")
    assert found / links >= 0.8


def test_subjects_that_were_taken_out_are_the_first_gaps():
    needs.shared_data()
    pool = POOLS["newsmeta"]()
    assert mean(draw(pool, seed, None)[0] for seed in range(3)) >= 3.3
