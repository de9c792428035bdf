"""Maps of blogs, shops, wikis and translated sites."""

import re

import pytest

import sitemine
from sitemine_analysis.pages import Page, Role
from sitemine_analysis.roles.paging import first_pages
from sitemine_analysis.sitemap.names import Names
from sitemine_analysis.sitemap.site import Site
from tests.support.blog import blog_pages
from tests.support.corpus import SITE, shape
from tests.support.server import page
from training.real_sites import corpus_in

BLOG = blog_pages()


@pytest.fixture
def mapped(work):
    def root(pages):
        work.store(pages)
        return sitemine.open(work.db).site_map().root

    return root


def changed(pattern, replacement, pages=BLOG):
    return {path: re.sub(pattern, replacement, html) for path, html in pages.items()}


def sizes(section):
    return {child.title: child.page_count for child in section.children}


def test_a_section_is_named_as_the_menu_names_it_and_the_root_as_the_site(mapped):
    root = mapped(changed("<h1>(Fruit|Vegetables)<", r"<h1>Rubrik: \1<"))
    assert root.title == "Mill Lane Allotments"
    assert sizes(root) == {"Vegetables": 7, "Fruit": 5, "Soil and water": 5, "About us": 3}


def test_a_listing_is_summed_up_by_its_authors_and_by_what_it_holds(mapped):
    vegetables, fruit, *_ = mapped(BLOG).children
    assert vegetables.summary.startswith("[2024-02 to 2025-10: Leeks for the winter; ")
    assert fruit.summary.startswith(
        "Our orchard and the soft fruit on the plots, through the year. [2024"
    )


def test_a_call_to_action_is_no_summary(mapped):
    pages = changed("Our orchard and", "Sign up today for news of our orchard and")
    assert mapped(pages).children[1].summary.startswith("[")


def test_posts_with_no_listing_are_gathered_under_one_heading(mapped):
    pages = {path: html for path, html in BLOG.items() if "/category/" not in path}
    pages = {re.sub(r"/\d{4}/", "/", path): html for path, html in pages.items()}
    assert sizes(mapped(changed(r'href="/\d{4}/', 'href="/', pages))) == {
        "About us": 3,
        "Posts": 14,
    }


FILED = {"Vegetables": 7, "Fruit": 5, "Soil and water": 5, "About us": 3}
CATEGORY_LINK = r'(<a href="[^"]*") rel="category tag"(>[^<]*</a>)'


@pytest.mark.parametrize("link", [r"<nav>\1\2</nav>", ""])
def test_a_post_may_name_its_category_in_a_sidebar_or_not_at_all(mapped, link):
    assert sizes(mapped(changed(CATEGORY_LINK, link))) == FILED


def test_the_words_that_all_categories_have_are_no_part_of_their_names(mapped):
    pages = changed(r'(<a href="/category/[^/]*/"[^>]*>)[^<]*', r"\1→")
    pages = changed(
        "<(title|h1)>(Fruit|Vegetables|Soil and water)( Archives)?", r"<\1>All on \2", pages
    )
    assert sizes(mapped(pages)) == FILED


def test_a_teaser_with_an_h1_is_no_text_of_the_home_page(work):
    home = re.sub("(?s)<h1>.*?(?=<article>)", "", BLOG["/"], count=1).replace("h2>", "h1>")
    work.store(BLOG | {"/": home})
    corpus = corpus_in(work.db)
    [shown] = [page for page in corpus.shown.pages if page.url == corpus.home]
    assert shown.content == []


def test_languages_stand_side_by_side(mapped):
    french = changed("(?<=[a-z])\\.(?=[ <])", " aussi.", changed('lang="en"', 'lang="fr"'))
    french = {f"/fr{path}": html for path, html in changed('href="/', 'href="/fr/', french).items()}
    english, other = mapped(BLOG | french).children
    assert (english.title, english.url) == ("English", None)
    assert (other.title, other.url) == ("Français", f"{SITE}/fr/")
    assert sizes(english)["Fruit"] == sizes(other)["Fruit"] == 5


def test_an_index_of_all_pages_adopts_none(mapped):
    names = [f"/{letter}{number}" for letter in "abc" for number in range(6)]
    pages = {name: page(name) for name in names}
    pages["/"] = page("Home", "/a0", "/b0", "/c0", "/every")
    pages["/every"] = page("Everything", *names)
    assert "Everything" in shape(mapped(pages))["Home"]


def test_a_page_that_sorts_top_sections_anew_adopts_none(mapped):
    names = [f"/class{number}" for number in range(30)]
    pages = {name: page(name) for name in names}
    pages["/"] = page("Home", "/classes", *names)
    pages["/classes"] = page("Classes", *names[:6])
    assert mapped(pages).page_count == len(mapped(pages).children) + 1 == 32


@pytest.mark.parametrize(
    ("later", "title", "carries_on"),
    [
        ("/news/page/2/", "News – Seite 2 von 9", True),
        ("/news/?paged=2", "News", True),
        ("/news/2/", "News (page 2)", True),
        ("/news/index-1.html", "News (older posts, page 1)", True),
        ("/news/2/", "News 2", False),
        ("/news/2/", "News: lesson 2", False),
        ("/news/?page=2", "Our history", False),
    ],
)
def test_a_later_page_is_known_by_its_address_and_its_title(later, title, carries_on):
    found = first_pages([f"{SITE}/news/", SITE + later], ["News", title], lambda *pair: False)
    assert found == ({1: 0} if carries_on else {})


@pytest.mark.parametrize(
    ("title", "headline"), [("Fruit from May 2024 to June 2025", ""), ("Produce Archive", "Fruit")]
)
def test_a_listing_that_no_link_names_is_called_as_its_address_says(title, headline):
    listing = Page(url=f"{SITE}/fruit/", title=title, h1=headline, role=Role.LISTING)
    site = Site([Page(url=f"{SITE}/", title="Home"), listing], f"{SITE}/")
    assert Names(site).pages[site.numbers[listing.url]] == "Fruit"
