"""Floors for the F measure, a little under the figures in docs/quality.md."""

import json
import random
import subprocess
from dataclasses import replace

import numpy as np
import pytest

import sitemine
from benchmarks.cluster_quality import topics_of
from sitemine_analysis.clusters.partitions import f_measure, renumbered
from tests.support import cms, needs
from training.topic_mixes import as_posts, shared_corpus

CATEGORIES = ("Business", "Entertainment", "Politics", "Sport", "Tech")


@pytest.mark.parametrize(("corpus", "floor"), [("bbc", 0.90), ("newsmeta", 0.90), ("webkb", 0.62)])
def test_clusters_match_the_labels(evaluate, corpus, floor):
    assert evaluate("clusters", corpus)["f"] >= floor


def test_most_random_starts_find_the_five_desks_of_a_newspaper():
    """About one start in twenty divides a desk. Other paths give other starts."""
    needs.shared_data()
    news = shared_corpus("bbc")
    truth = renumbered(np.array([label for _, label in news]))
    copies = ([replace(page, url=f"{page.url}/{copy}") for page, _ in news] for copy in range(3))
    assert np.median([f_measure(truth, topics_of(pages)) for pages in copies]) >= 0.95


def test_noise_does_not_melt_many_topics_into_a_few():
    needs.shared_data()
    news = as_posts(shared_corpus("newsmeta") * 2, seed=5)
    pages = [replace(page, url=f"{page.url}/{at}") for at, (page, _) in enumerate(news)]
    found = topics_of(pages)
    assert (np.bincount(found) > 2).sum() >= 15
    assert f_measure(renumbered(np.array([label for _, label in news])), found) >= 0.4


def test_one_page_more_in_a_hundred_leaves_the_topics():
    needs.shared_data()
    pages = random.Random(0).sample([page for page, _ in shared_corpus("bbc")], 606)
    assert f_measure(topics_of(pages[:600]), topics_of(pages)[:600]) >= 0.9


def test_posts_that_are_moved_to_another_category_are_found(work):
    with cms.running("wordpress") as site:
        nodes = json.loads((site.folder / "truth.json").read_text())["nodes"]
        posts = [node for node in nodes if node["kind"] == "post"]
        # The posts take the categories in turn, so a step of 11 takes from each.
        moved = {}
        for at in range(0, len(posts), 11):
            home, wrong = CATEGORIES[at % 5], CATEGORIES[(at + 1 + at % 4) % 5]
            moved[posts[at]["url"]] = home
            post = f"url_to_postid('{posts[at]['url']}')"
            move = f"wp_set_post_categories({post}, [get_cat_ID('{wrong}')]);"
            subprocess.run(
                ["php", "-d", "error_reporting=E_ERROR", site.folder / "wp.php", move], check=True
            )
        work.sitemine("crawl", site.url, "--delay", 0)
    found = {page.url: page.suggested for page in sitemine.open(work.db).clusters().misfiled}
    assert len(found.items() & moved.items()) >= 0.7 * len(moved)
    assert len(found.keys() - moved.keys()) <= 3
