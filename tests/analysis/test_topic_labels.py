"""What topics are called, and how they compare with the sections."""

import random
from dataclasses import replace

import numpy as np
import pytest

from sitemine_analysis.clusters.build import find_clusters
from sitemine_analysis.clusters.labels import Labeller
from sitemine_analysis.pages import Block, Entry, Link, Page
from sitemine_analysis.sitemap.model import Section
from sitemine_analysis.text.vectors import PageVectors
from tests.analysis.test_clusters import planted
from tests.support.corpus import SITE, made_up_words


def section(title, pages=(), children=()):
    return Section(
        title=title,
        url=None,
        pages=tuple(Entry(page.url, page.title) for page in pages),
        page_count=len(pages) + sum(child.page_count for child in children),
        keywords=(),
        summary="",
        children=tuple(children),
    )


def label(title, text="", others="{} {}", **fields):
    """Of ten pages among thirty. Each {} is a word of the page's own."""
    words = iter(made_up_words(random.Random(0), 300))

    def filled(template):
        return template.format(*(next(words) for _ in range(template.count("{}"))))

    pages = [
        Page(url=f"{SITE}/{n}", title=filled(title), blocks=(Block(filled(text)),), **fields)
        for n in range(10)
    ]
    pages += [Page(url=f"{SITE}/{n}", title=filled(others)) for n in range(10, 30)]
    return Labeller(PageVectors(pages)).describe(np.arange(10)).label


def test_a_label_is_a_whole_phrase_as_the_site_writes_it():
    text = "They won the {} at the Six Nations Semi-Final, with {}."
    assert label("{} at the six nations semi-final", text) == "Six Nations Semi-Final"


def test_a_word_that_most_titles_have_is_no_part_of_a_label():
    assert label("Buy rain coats, {}", others="Buy {} {}") == "rain coats"


def test_a_stock_phrase_gives_way_to_what_the_titles_share():
    assert label("{} helmets", "For {}, ask about special orders. Special orders.") == "helmets"


def test_the_author_is_no_label():
    assert label("Ada Quill: {} on hedges", author="Ada Quill") == "hedges"


def test_a_weekday_is_no_label():
    assert label("Donnerstag: {} und {}", "Wir schneiden die Hecken.", lang="de") != "Donnerstag"


def test_a_word_about_documents_may_end_a_label():
    assert label("{}: release notes") == "release notes"


def test_a_topic_takes_the_name_of_its_section_or_its_tag():
    pages = planted([20] * 3)
    tag = Link(f"{SITE}/tag/pears", anchor="Pears", rel="tag")
    pages[20:40] = [replace(page, links=(tag,)) for page in pages[20:40]]
    root = section("Site", children=[section("Apples", pages[:20]), section("News", pages[20:])])
    first, second, third = (c.label for c in find_clusters(pages, maps=[root]).clusters)
    assert (first, second) == ("Apples", "Pears")
    assert third not in ("Site", "Apples", "Pears")


@pytest.mark.parametrize("is_wrapped", [False, True])
def test_a_misfiled_page_is_named_with_the_section_that_would_suit(is_wrapped):
    pages = planted([20] * 3)
    parts = [section("A", pages[:21]), section("B", pages[21:40]), section("C", pages[40:])]
    root = section("Site", children=[section("Blog", children=parts)] if is_wrapped else parts)
    found = find_clusters(pages, maps=[root])
    assert [(m.url, m.section, m.suggested) for m in found.misfiled] == [(pages[20].url, "A", "B")]
    assert found.clusters[1].sections == (("B", None, 19), ("A", None, 1))
    assert not any(cluster.scattered for cluster in found.clusters)


def test_sections_that_keep_to_no_subject_scatter_the_topics_and_misfile_nothing():
    pages = planted([20] * 3)
    root = section("Site", children=[section(f"Year {n}", pages[n::4]) for n in range(4)])
    found = find_clusters(pages, maps=[root])
    assert [cluster.scattered for cluster in found.clusters] == [True] * 3
    assert found.misfiled == ()
