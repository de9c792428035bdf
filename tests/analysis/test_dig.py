import random
from math import sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemine_analysis.dig import similarity
from sitemine_analysis.dig.build import build_dig
from sitemine_analysis.dig.graph import DocumentIndexGraph
from sitemine_analysis.dig.similarity import Comparer, nearest_of_each
from sitemine_analysis.pages import Block, Page
from sitemine_analysis.text import neighbours
from sitemine_analysis.text.fields import Field, Weighting
from sitemine_analysis.text.phrases import Phrase
from sitemine_analysis.text.vectors import PageVectors
from tests.support.corpus import RAFTING, SITE, made_up_words, pages_of

KEYWORDS = [Field.KEYWORDS]


def edges(dig):
    return {f"{source}>{target}": len(found) for source, target, found in dig.edges}


def test_the_worked_example_from_html_to_graph():
    pages = pages_of(RAFTING)
    first = build_dig(pages, only={f"{SITE}/1"}, fields=KEYWORDS)
    assert edges(first) == {"river>rafting": 3, "mild>river": 1, "rafting>trips": 1}
    whole = build_dig(pages, fields=KEYWORDS)
    assert (len(whole.nodes), len(whole.counted_edges)) == (10, 11)
    assert whole.edge(0).occurrences == (
        (f"{SITE}/1", 0, 0),
        (f"{SITE}/1", 1, 1),
        (f"{SITE}/1", 2, 0),
        (f"{SITE}/3", 1, 0),
    )


def test_punctuation_ends_a_phrase_and_the_body_is_left_out_by_default():
    pages = pages_of({"/": "<title>Green Teas, v2.1</title><h2>Hot (not boiling)</h2><p>Body text"})
    assert [text for text, _ in build_dig(pages).phrases] == [
        "green teas",
        "hot",
        "not boiling",
        "v2 1",
    ]
    assert edges(build_dig(pages, fields=[Field.BODY])) == {"body>text": 1}


def test_chinese_phrases_come_back_as_they_were_written():
    assert build_dig(pages_of({"/": "<title>机器学习，数据库</title>"})).phrases == (
        ("数据库", 1),
        ("机器学习", 1),
    )


def compare(first, second, weighting=Weighting.PLAIN):
    vectors = PageVectors(pages_of(RAFTING), KEYWORDS, weighting)
    return Comparer(vectors, f"{SITE}/{first}").compare(f"{SITE}/{second}")


def test_plain_cosine_against_values_worked_by_hand():
    # IDF: river 3/3, rafting 3/2, trips 3/2, vacation 3/2, plan 3/2, and the rest 3/1.
    # Page 1, C × IDF: river 3, rafting 4.5, mild 3, trips 1.5.
    # Page 2: fishing 12, trips 3, vacation 1.5, plan 1.5, booking 3, river 1.
    # Page 3: wild 3, river 2, adventures 3, rafting 1.5, vacation 1.5, plan 1.5.
    assert compare(1, 3).cosine == pytest.approx((3 * 2 + 4.5 * 1.5) / sqrt(40.5 * 28.75))
    assert compare(1, 2).cosine == pytest.approx((3 * 1 + 1.5 * 3) / sqrt(40.5 * 167.5))


def test_phrase_similarity_against_a_value_worked_by_hand():
    # "river rafting": in phrases of 2, 3 and 3 words in page 1 (8 words), and of 4 in page 3 (7).
    found = compare(1, 3)
    uses = sum((2 / sentence) ** 1.2 for sentence in (2, 3, 3, 4))
    assert found.phrase_similarity == pytest.approx(uses / (8 + 7))
    assert found.similarity == pytest.approx(0.7 * found.phrase_similarity + 0.3 * found.cosine)
    assert compare(3, 1).similarity == pytest.approx(found.similarity)


def test_a_longer_match_counts_once_and_by_its_length():
    titles = ("mild river rafting trips now", "wild river rafting trips")
    vectors = PageVectors(Page(url=f"{SITE}/{at}", title=t) for at, t in enumerate(titles))
    found = Comparer(vectors, f"{SITE}/0").compare(f"{SITE}/1")
    assert found.phrase_similarity == pytest.approx(((3 / 5) ** 1.2 + (3 / 4) ** 1.2) / (5 + 4))


class Letters:
    """A model of English, to which a text means its first three letters."""

    def reads(self, language):
        return language == "en"

    def encode(self, texts, urls=()):
        points = np.array([[text[:3].count(c) + 0.1 for c in "aeiouklmnst"] for text in texts])
        return points / np.linalg.norm(points, axis=1, keepdims=True)


def prose_site():
    chance = random.Random(5)
    words = made_up_words(chance, 120)
    phrases = [" ".join(chance.sample(words, 4)) for _ in range(150)]
    return PageVectors(
        Page(
            url=f"{SITE}/{at}",
            lang="de" if at % 7 == 0 else "en",
            blocks=(Block(". ".join(chance.sample(phrases, 8))),),
        )
        for at in range(60)
    )


def test_a_site_compared_at_once_has_the_pages_and_figures_of_each_page_compared_alone():
    vectors = prose_site()
    pairs = list(nearest_of_each(vectors, 5, Letters()))
    assert {pair.meaning is None for pair in pairs} == {True, False}
    for row, page in enumerate(vectors.pages):
        alone = Comparer(vectors, page.url, Letters()).nearest(10)[:5]
        own = [pair for pair in pairs if pair.row == row]
        assert [vectors.pages[pair.other].url for pair in own] == [found.url for found in alone]
        for pair, found in zip(own, alone, strict=True):
            figures = found.similarity, found.cosine, found.phrase_similarity, found.meaning
            assert pair[2:] == pytest.approx(figures, abs=1e-5)


def test_a_large_site_has_the_highest_cosines_and_claims_no_similarity(monkeypatch):
    monkeypatch.setattr(similarity, "MOST_PAGES_ENCODED", 10)
    monkeypatch.setattr(neighbours, "_ROWS_AT_ONCE", 7)
    vectors = prose_site()
    pairs = list(nearest_of_each(vectors, 5, Letters()))
    highest = -np.sort(-(vectors.matrix @ vectors.matrix.T).toarray())[:, 1:6]
    assert [pair.cosine for pair in pairs] == pytest.approx(highest.ravel())
    assert {pair.similarity for pair in pairs} == {None}


def test_shared_phrases_are_the_evidence():
    assert [compare(*pair).shared_phrases for pair in ((1, 3), (2, 3), (1, 2))] == [
        ("river rafting",),
        ("vacation plan",),
        (),
    ]


phrase_lists = st.lists(
    st.lists(st.sampled_from("abc"), min_size=1, max_size=7).map(tuple), max_size=4, unique=True
)


@given(phrase_lists, phrase_lists)
def test_phrase_matching_against_brute_force(ours, theirs):
    index = DocumentIndexGraph()
    for url, phrases in (("ours", ours), ("bystander", [tuple("abcabc")]), ("theirs", theirs)):
        index.add(url, [Phrase(words, Field.BODY) for words in phrases])
    shared = {
        (p, i, q, j, length)
        for p, one in enumerate(ours)
        for q, other in enumerate(theirs)
        for length in range(2, 8)
        for i in range(len(one) - length + 1)
        for j in range(len(other) - length + 1)
        if one[i : i + length] == other[j : j + length]
    }
    longest = [
        (p, i, q, j, n)
        for p, i, q, j, n in shared
        if (p, i, q, j, n + 1) not in shared and (p, i - 1, q, j - 1, n + 1) not in shared
    ]
    found = [(*m.first[1:], *m.second[1:], len(m.words)) for m in index.matches("ours", "theirs")]
    assert sorted(found) == sorted(longest)
