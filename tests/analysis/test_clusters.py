import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from sitemine_analysis.clusters import auto, threshold
from sitemine_analysis.clusters.build import check_size, find_clusters
from sitemine_analysis.clusters.model import Method, Options, Similarity
from sitemine_analysis.pages import Block, Page
from sitemine_analysis.text.fields import Field, Weighting
from sitemine_analysis.text.vectors import PageVectors
from tests.support.corpus import RAFTING, made_up_words, pages_of


def planted(sizes, shared_by=1):
    """Pages on made-up topics. Each run of `shared_by` topics also has words in common."""
    chance = random.Random(7)
    noise, pages = made_up_words(chance, 400), []
    for topic, size in enumerate(sizes):
        if topic % shared_by == 0:
            broad = made_up_words(chance, 30)
        own = made_up_words(chance, 30) if shared_by > 1 else broad
        for number in range(size):
            words = chance.sample(broad, 12) + chance.sample(own, 6) + chance.sample(noise, 12)
            pages.append(
                Page(url=f"https://site.test/{topic}/{number}", blocks=(Block(" ".join(words)),))
            )
    return pages


def titled(*titles, lang=""):
    return [Page(url=f"https://site.test/{n}/", title=t, lang=lang) for n, t in enumerate(titles)]


def topics(clusters):
    return sorted(
        sorted({entry.url.split("/")[3] for entry in cluster.pages}) for cluster in clusters
    )


@pytest.mark.parametrize(
    "sizes",
    [[10] * 40, [900, 200, 30], [500, 500], [4, 4]],
    ids=["many-small", "few-unequal", "few-large", "tiny"],
)
def test_the_number_of_topics_is_found(sizes):
    found = find_clusters(planted(sizes))
    assert topics(found.clusters) == sorted([str(topic)] for topic in range(len(sizes)))
    assert found.unclustered == ()


def test_a_topic_with_nothing_finer_in_it_has_no_children():
    assert [cluster.children for cluster in find_clusters(planted([80] * 3)).clusters] == [()] * 3


def test_pages_with_no_topics_are_told_so():
    found = find_clusters(pages := planted([200]))
    assert (found.has_topics, found.clusters, len(found.unclustered)) == (False, (), 200)
    forced = find_clusters(pages, Options(k=3))
    assert (forced.has_topics, len(forced.clusters)) == (False, 3)


@pytest.mark.parametrize("address", ["http://site.test", "https://staging.site.test:8443"])
def test_a_site_has_the_same_topics_wherever_it_is_served(address):
    def paths(pages):
        clusters = find_clusters(pages, Options(k=3)).clusters
        return [[entry.url.split("/", 3)[3] for entry in cluster.pages] for cluster in clusters]

    # With no topics to find, only the random starts decide the groups.
    pages = planted([60])
    moved = [replace(page, url=page.url.replace("https://site.test", address)) for page in pages]
    assert paths(moved) == paths(pages)


def test_a_page_that_fits_no_topic_stays_unclustered():
    pages = planted([30] * 3)
    words = [*made_up_words(random.Random(1), 30), *pages[0].blocks[0].text.split()[-2:]]
    odd = Page(url="https://site.test/odd/", blocks=(Block(" ".join(words)),))
    assert [entry.url for entry in find_clusters([*pages, odd]).unclustered] == [odd.url]


def same_words_in_two_orders():
    """Two topics that the cosine cannot tell apart."""
    chance = random.Random(3)
    words, pages = made_up_words(chance, 24), []
    for topic in range(2):
        chance.shuffle(words)
        phrases = [" ".join(words[at : at + 4]) for at in range(0, 24, 4)]
        for number in range(6):
            text = ". ".join(chance.sample(phrases, 6))
            pages.append(Page(url=f"https://site.test/{topic}/{number}", blocks=(Block(text),)))
    return pages


@pytest.mark.parametrize(
    "options",
    [
        {"method": Method.AUTO},
        {"method": Method.THRESHOLD, "threshold": 0.35},
        {"method": Method.HIERARCHICAL, "k": 2},
    ],
)
def test_phrases_tell_apart_what_words_cannot(options):
    pages = same_words_in_two_orders()
    found = find_clusters(pages, Options(similarity=Similarity.PHRASES, **options))
    assert topics(found.clusters) == [["0"], ["1"]]


def test_finer_topics_nest_under_broad_ones():
    # With 25 pages each, the finer topics are on the edge of what counts as real.
    broad = find_clusters(planted([50] * 9, shared_by=3), Options(k=3)).clusters
    assert topics(broad) == [["0", "1", "2"], ["3", "4", "5"], ["6", "7", "8"]]
    assert topics(child for cluster in broad for child in cluster.children) == [
        [str(n)] for n in range(9)
    ]


def test_pages_beyond_the_sample_join_their_topics(monkeypatch):
    monkeypatch.setattr(auto, "SAMPLE", 100)
    assert topics(find_clusters(planted([100] * 4)).clusters) == [["0"], ["1"], ["2"], ["3"]]


@pytest.mark.parametrize("method", [Method.AUTO, Method.HIERARCHICAL])
@pytest.mark.parametrize("k", [1, 2, 17])
def test_k_overrides_it(method, k):
    assert len(find_clusters(planted([20] * 4), Options(method=method, k=k)).clusters) == k


def test_three_pages_with_only_titles():
    found = find_clusters(titled("Brewing green tea", "Storing green tea", "Bicycle brakes"))
    assert [(c.label, len(c.pages)) for c in found.clusters] == [("green tea", 2)]
    assert [entry.title for entry in found.unclustered] == ["Bicycle brakes"]


@pytest.mark.parametrize(
    ("lang", "titles", "labels"),
    [
        (
            "de",
            [
                "Die Pflege der Gärten",
                "Der Garten und die Rosen",
                "Die Wartung der Fahrräder",
                "Das Fahrrad und die Kette",
            ],
            None,
        ),
        (
            "zh",
            ["机器学习入门", "深入机器学习", "足球比赛结果", "今晚的足球比赛"],
            ["机器学习", "足球比赛"],
        ),
        (
            "",
            ["機械学習の基礎", "機械学習を使う", "サッカーの試合", "サッカーを見る"],
            ["サッカー", "機械学習"],
        ),
    ],
)
def test_stems_and_stop_words_follow_the_language(lang, titles, labels):
    clusters = find_clusters(titled(*titles, lang=lang)).clusters
    assert topics(clusters) == [["0", "1"], ["2", "3"]]
    assert labels in (None, sorted(cluster.label for cluster in clusters))


@pytest.mark.parametrize(
    ("least", "expected"), [(0.38, []), (0.37, [["1", "3"]]), (0.09, [["1", "2", "3"]])]
)
@pytest.mark.parametrize("method", [Method.THRESHOLD, Method.HIERARCHICAL])
def test_the_threshold_groups_pages_that_are_at_least_that_alike(method, least, expected):
    # The plain cosines are 0.374 for pages 1 and 3, 0.091 for 1 and 2, and 0.094 for 2 and 3.
    options = Options(
        method=method, threshold=least, fields=(Field.KEYWORDS,), weighting=Weighting.PLAIN
    )
    assert topics(find_clusters(pages_of(RAFTING), options).clusters) == expected


def test_comparing_in_bands_gives_what_the_whole_matrix_would(monkeypatch):
    monkeypatch.setattr(threshold, "_CELLS_AT_ONCE", 500)
    matrix = PageVectors(planted([20] * 5)).matrix
    whole = connected_components((matrix @ matrix.T).toarray() >= 0.35)[1]
    banded = threshold.threshold_groups(matrix, 0.35)
    assert 5 < whole.max() < 90
    assert np.array_equal(whole[:, None] == whole, banded[:, None] == banded)


def test_the_hierarchical_method_refuses_a_large_corpus():
    with pytest.raises(ValueError, match="at most 8,000"):
        check_size(20_000, Options(method=Method.HIERARCHICAL))


@pytest.mark.parametrize("method", Method)
class TestEveryMethod:
    def test_shuffling_changes_nothing(self, method):
        pages = planted([15] * 4)
        shuffled = random.Random(1).sample(pages, len(pages))
        assert find_clusters(shuffled, Options(method=method)) == find_clusters(
            pages, Options(method=method)
        )

    def test_no_pages_or_blank_pages(self, method):
        with pytest.raises(ValueError, match="no pages"):
            find_clusters([], Options(method=method))
        with pytest.raises(ValueError, match="no page has a word"):
            find_clusters(titled("", "the"), Options(method=method))

    @given(
        titles=st.lists(
            st.lists(st.sampled_from(["tea", "milk", "oak", "elm", "of"]), max_size=3), max_size=12
        )
    )
    def test_each_page_is_placed_once(self, method, titles):
        pages = titled("tea", *map(" ".join, titles))
        found = find_clusters(pages, Options(method=method))
        placed = [entry for cluster in found.clusters for entry in cluster.pages] + [
            *found.unclustered
        ]
        assert sorted(entry.url for entry in placed) == sorted(page.url for page in pages)
        assert all(cluster.label for cluster in found.clusters)
