from dataclasses import replace

import pytest

from sitemine_analysis.sitemap.build import build_site_map
from sitemine_analysis.sitemap.model import Ranking
from sitemine_analysis.text.sentences import split_sentences
from tests.support.corpus import SITE, pages_of
from tests.support.server import page

FIRST = "Green tea is a drink made from unoxidised leaves."
SECOND = "Brewers steep the leaves in water well short of boiling."


def described(body, **changes):
    pages = [replace(one, **changes) for one in pages_of({"/": page("Green tea", body=body)})]
    return build_site_map(pages, home=f"{SITE}/")


@pytest.mark.parametrize("ranking", Ranking)
def test_every_item_of_the_sample_site_is_described(sample_site, ranking):
    root = build_site_map(pages_of(sample_site), home=f"{SITE}/index.html", ranking=ranking)
    assert root.title == "Spoke and Spanner"
    assert root.summary.startswith("Spoke and Spanner is a handbook of bicycle repairs")
    for _, section in root.walk():
        assert "|" not in section.title
        assert len(section.keywords) == 5
        assert 40 <= len(section.summary) <= 800
        assert len(split_sentences(section.summary)) in (2, 3)
        assert "Saturdays" not in section.summary


def test_keywords_have_no_numbers_and_no_two_forms_of_a_word():
    text = (
        "prime primes Primes 69 69 69 2024 3.14 index indices sieve sieves factor factoring proof"
    )
    keywords = described(f"<p>{text}</p><p>{text}</p>", title="Primes").keywords
    assert sorted(word.lower()[:3] for word in keywords) == ["fac", "ind", "pri", "pro", "sie"]


def test_code_menus_scraps_and_repeats_stay_out_of_a_summary():
    body = f"""<nav><p>Green tea lovers can browse our green tea menu here.</p></nav>
    <pre>Green tea is printed by this green tea program.</pre><p>Brew green tea like this:</p>
    <p>{FIRST} {SECOND}</p><p>Green tea is a drink made from the unoxidised leaves.</p>
    <p>Copyright belongs to the green tea society of the world.</p>"""
    assert described(body).summary == f"{FIRST} {SECOND}"


def test_a_page_decides_what_may_be_quoted():
    body = f"<p>{FIRST}</p><div data-nosnippet><p>{SECOND}</p></div>"
    assert described(body).summary == FIRST
    assert described(f"<p>{FIRST} {SECOND}</p>", snippet_limit=0).summary == ""
    assert described(f"<p>{FIRST} {SECOND}</p>", snippet_limit=60).summary == FIRST


def test_a_section_does_not_borrow_a_sentence_about_one_chapter():
    opening = "Tea leaves are picked green and then steeped in water."
    site = {
        "/": page("Tea", "/a", "/b", body=f"<p>{opening}</p>"),
        "/a": page("A", body=f"<p>This chapter describes the green tea leaves.</p><p>{FIRST}</p>"),
        "/b": page("B", body=f"<p>This chapter covers steeping in hot water.</p><p>{SECOND}</p>"),
    }
    summary = build_site_map(pages_of(site), home=f"{SITE}/").summary
    assert summary == f"{opening} [A; B.]"


@pytest.mark.parametrize(
    "entry",
    [
        '<article><h2><a href="/{0}">{0}</a></h2><p>{1}</p></article>',
        '<dl><dt><a href="/{0}">{0}</a></dt><dd>{1}</dd></dl>',
        '<p><a href="/{0}">{0}</a>: {1}</p>',
    ],
)
def test_what_a_leader_says_of_one_page_does_not_speak_for_the_section(entry):
    body = entry.format("A", FIRST) + entry.format("B", SECOND)
    site = {"/": page("Tea", body=body), "/A": page("A"), "/B": page("B")}
    assert build_site_map(pages_of(site), home=f"{SITE}/").summary == "[A; B.]"


def test_a_notice_of_an_empty_list_is_no_summary():
    assert described("<p>No posts were found that match what you have chosen.</p>").summary == ""


def test_japanese_is_described():
    text = "緑茶は日本で最も飲まれているお茶です。茶葉を蒸してから乾燥させます。"
    root = described(f"<p>{text}</p>", title="緑茶", lang="ja")
    assert root.summary == text
    assert root.keywords[0] == "緑茶"
