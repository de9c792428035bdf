"""The report's search reads words as `sitemine search` does."""

import re
from itertools import product

import pytest
from playwright.sync_api import expect

from sitemine.store.search.terms import Stemmer
from tests.support import scripts
from tests.support.server import page
from tests.support.workspace import ROOT, Workspace


@pytest.fixture(scope="module")
def tab(tmp_path_factory, browser):
    work = Workspace(tmp_path_factory.mktemp("scripts"))
    work.store(scripts.site())
    work.sitemine("report")
    opened = browser.new_page()
    opened.goto((work.folder / "sitemine-report" / "index.html").as_uri() + "#search")
    return opened


def found(tab, query):
    """The titles, the best first."""
    tab.get_by_role("searchbox").fill(query)
    expect(tab.get_by_role("status")).to_contain_text("page", timeout=30_000)
    return tab.locator(".results a").all_text_contents()


@pytest.mark.parametrize(("query", "names"), scripts.FOUND.items())
def test_a_query_finds_its_pages(tab, query, names):
    assert sorted(found(tab, query)) == names.split()


def test_words_are_found_by_their_beginnings_and_never_by_their_middles(tab):
    assert found(tab, "kiln stonew") == ["odd"]
    assert found(tab, "lazed") == []
    assert found(tab, 'kiln "stonew"') == []


def test_a_question_needs_only_its_telling_words(tab):
    assert found(tab, "how do I fire stoneware")[0] == "odd"


def test_the_passage_is_where_the_words_are(tab):
    assert found(tab, "turned") == ["long"]
    expect(tab.locator(".results .note")).to_have_text(re.compile("^… .{5,20} lastly turning$"))
    expect(tab.locator("mark")).to_have_text(["turning"])


def test_it_stems_as_sqlite_does(browser):
    manual = " ".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md"))
    roots = sorted(set(re.findall("[a-z]+", manual)))
    endings = ("", "s", "ed", "ing", "ly", "ies", "ational", "ization", "fulness", "ement", "ogy")
    words = list(map("".join, product(roots, endings)))
    source = (ROOT / "sitemine/report/assets/report/search/stem.js").read_text(encoding="utf-8")
    script = source.replace("export ", "") + "return words.split(' ').map(stem).join(' ')"
    stems = browser.new_page().evaluate(f"words => {{ {script} }}", " ".join(words)).split()
    (wanted,) = Stemmer().stem([words])
    assert dict(zip(words, stems, strict=True)) == dict(zip(words, wanted, strict=True))


def test_a_verb_and_its_adverb_find_the_one_word(work, visit):
    texts = {"Backup": "Copy it nightly.", "Setup": "Unpack it.", "Database": "It holds rows."}
    work.store({f"/{name}": page(name, body=f"<p>{text}</p>") for name, text in texts.items()})
    work.sitemine("report")
    tab = visit(work.folder / "sitemine-report" / "index.html")
    tab.evaluate("location.hash = 'search'")
    for question, title in {"how do I back up?": "Backup", "set up": "Setup"}.items():
        assert [row["title"] for row in work.json("search", question)["results"]] == [title]
        tab.get_by_role("searchbox").fill(question)
        expect(tab.locator(".results a")).to_have_text([title])
