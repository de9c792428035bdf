"""Topics and similar pages, where pages share a meaning and few words."""

import pytest

import sitemine
from tests.support.corpus import SITE

SUBJECTS = {
    "dogs": "terrier spaniel poodle beagle greyhound labrador dachshund bulldog collie husky",
    "music": "violin trumpet clarinet cello oboe trombone flute saxophone harp piano",
    "fruit": "apricot mango cherry plum banana peach grapefruit raspberry pineapple melon",
}
PAGES = {
    f"/{word}": f'<html lang="en"><title>{word.title()}</title><p>The {word}.'
    for words in SUBJECTS.values()
    for word in words.split()
}


@pytest.fixture
def mine(work):
    work.store(PAGES)
    return sitemine.open(work.db)


def groups(clusters):
    return sorted(sorted(title.lower() for _, title in cluster.pages) for cluster in clusters)


@pytest.mark.parametrize("similarity", [None, "meaning"])
def test_pages_with_no_word_in_common_are_grouped(mine, similarity):
    found = mine.clusters(similarity=similarity, k=3).clusters
    assert groups(found) == sorted(sorted(words.split()) for words in SUBJECTS.values())
    assert all(cluster.label.count(" · ") == 2 for cluster in found)


def test_a_pinned_name_follows_its_topic_through_a_recrawl(mine, work):
    pins = work.write("pins.toml", '[topics]\n"/poodle" = "Dogs"')
    assert "Dogs" in [cluster.label for cluster in mine.clusters(k=3, pins=pins).clusters]
    work.store(PAGES | {"/corgi": PAGES["/husky"].lower().replace("husky", "corgi")})
    [dogs] = [cluster for cluster in mine.clusters(k=3).clusters if cluster.label == "Dogs"]
    assert f"{SITE}/corgi" in dict(dogs.pages)


def test_similar_pages_need_share_no_word(mine):
    found = mine.similar("/violin", limit=3).pages
    assert {page.title.lower() for page in found} < set(SUBJECTS["music"].split())
    assert found[0].cosine == 0 < found[0].meaning
