"""A page's own name, where its title has more or less than that."""

from dataclasses import replace

from sitemine_analysis.text.titles import short_titles
from tests.support.corpus import item_of, pages_of

NAMES = ["Glazes", "Kilns and fuel", "Clay", "Wheels", "For sale", "Events"]


def titles(layout):
    pages = {
        f"/{at}": layout.format(name) + f"<p>All about {name}.</p>" for at, name in enumerate(NAMES)
    }
    return short_titles(pages_of(pages))


def test_one_title_everywhere_and_a_trail_in_the_second_heading():
    found = titles("<title>Potters</title><h1>Potters</h1><h1>Boards » Craft » {}</h1>")
    assert (list(found.pages), found.site_name) == (NAMES, "Potters")


def test_one_title_everywhere_and_a_name_for_sharing():
    pages = pages_of({f"/{at}": f"<title>Potters</title><p>{n}" for at, n in enumerate(NAMES)})
    named = [replace(p, shared_title=f"{n} - Potters") for p, n in zip(pages, NAMES, strict=True)]
    assert list(short_titles(named).pages) == NAMES


def test_the_sites_name_on_both_sides_with_no_separator():
    assert list(titles("<title>Mill Pottery {} at the Old Mill</title>").pages) == NAMES


def test_words_that_titles_merely_start_with_stay():
    assert titles("<title>How to choose {}</title>").pages[0] == "How to choose Glazes"


def test_an_empty_title_before_the_real_one():
    assert item_of("<title> </title><title>Glazes</title>").title == "Glazes"


def test_a_title_that_only_mentions_the_sites_name_is_whole():
    whole = ["Tea", "News - Teachers on strike", "Guide: Tea on ice"]
    pages = pages_of({f"/{at or ''}": f"<title>{title}</title>" for at, title in enumerate(whole)})
    assert list(short_titles([replace(page, site_name="Tea") for page in pages]).pages) == whole
