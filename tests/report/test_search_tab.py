"""The report's search finds what `sitemine search` does."""

import re
from itertools import product

import pytest
from playwright.sync_api import expect

from sitemine.store.terms import Stemmer
from tests.support import scripts
from tests.support.workspace import ROOT, Workspace


@pytest.fixture(scope="module")
def tab(tmp_path_factory, browser):
    work = Workspace(tmp_path_factory.mktemp("scripts"))
    work.store(scripts.site())
    work.sitemine("report")
    opened = browser.new_page()
    opened.clock.install()
    opened.goto((work.folder / "sitemine-report" / "index.html").as_uri() + "#search")
    return opened


def found(tab, query):
    tab.locator("#page-search").fill(query)
    tab.clock.run_for(1000)
    return sorted(tab.locator("#page-search-results a").all_text_contents())


@pytest.mark.parametrize(("query", "names"), scripts.FOUND.items())
def test_a_query_finds_its_pages(tab, query, names):
    assert found(tab, query) == names.split()


def test_a_word_that_no_page_has_is_completed(tab):
    assert found(tab, "kiln stonew") == ["odd"]
    expect(tab.locator("#page-search-status")).to_have_text(
        "1 page with a word that begins “stonew”"
    )


def test_it_stems_as_sqlite_does(tab):
    manual = " ".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md"))
    roots = sorted(set(re.findall("[a-z]+", manual)))
    endings = ("", "s", "ed", "ing", "ly", "ies", "ational", "ization", "fulness", "ement", "ogy")
    words = list(map("".join, product(roots, endings)))
    stems = tab.evaluate("words => words.split(' ').map(stem).join(' ')", " ".join(words)).split()
    (wanted,) = Stemmer().stem([words])
    assert dict(zip(words, stems, strict=True)) == dict(zip(words, wanted, strict=True))
