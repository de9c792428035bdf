"""A page keeps its own facts, however short, and loses what only passes."""

import pytest

from sitemine_analysis.content.template import as_text
from sitemine_analysis.text.times import is_time_stamp
from tests.support.corpus import pages_of

WARES = "jug bowl plate mug vase cup dish jar pot urn".split()
MENU = "<nav><ul>" + "".join(f'<li><a href="/{w}">{w.title()}</a>' for w in WARES) + "</ul></nav>"


def about(ware):
    return "".join(
        f"<p>This {ware} is {how} by hand in our own workshop, and no two of them are quite alike. "
        f"Each {ware} goes through the kiln twice, so it is safe in any oven and dishwasher.</p>"
        for how in ("thrown", "trimmed", "glazed")
    )


def first_page(layout):
    def html(number, ware):
        body = layout.format(ware=ware, about=about(ware), price=10 + number // 4, n=number + 2)
        return f"<title>Blue {ware} | Shop</title>{MENU}{body}<footer>Kiln Lane</footer>"

    pages = pages_of({f"/{ware}": html(*pair) for pair in enumerate(WARES) for ware in pair[1:]})
    return as_text(pages[0].content).splitlines()


def test_a_price_that_other_products_share_and_no_price_of_a_related_one():
    card = '<div class="card"><a href="/mug">Mug</a><p class="price">£9{n}.00</p></div>'
    lines = first_page(
        '<h1>Blue {ware}</h1><div class="buy"><p class="price">£{price}.00</p></div>'
        f'<div class="about">{{about}}</div><div class="related">{card * 4}</div>'
    )
    assert [line for line in lines if "£" in line] == ["£10.00"]


def test_a_tab_is_content_and_its_reviews_are_not():
    lines = first_page(
        '<h1>Blue {ware}</h1><div>{about}</div><div class="tab-content"><p>Holds {n} {ware}s</p>'
        '<div class="reviews"><form><p>Be the first to review the {ware}</p></form></div></div>'
    )
    assert lines[-1] == "Holds 2 jugs"


def test_a_headline_that_is_a_link_and_an_entry_that_the_menu_has_too():
    lines = first_page(
        '<div class="top"><h1><a href="/{ware}">Blue {ware}</a></h1></div><div>{about}'
        "<ul><li>A lid for the {ware}<li>Bowl<li>A box for the {ware}</ul>{about}</div>"
    )
    assert (lines[0], "Bowl" in lines) == ("Blue jug", True)


def test_a_headline_that_the_menu_has_too():
    pages = pages_of(
        {f"/{w}": f"<title>{w.title()}</title>{MENU}<h1>{w.title()}</h1>{about(w)}" for w in WARES}
    )
    assert pages[0].content[0].text == "Jug"


def test_a_reading_time_is_dropped():
    lines = first_page("<article><h1>Blue {ware}</h1><p>{n} minute read</p>{about}</article>")
    assert (lines[0], len(lines)) == ("Blue jug", 4)


@pytest.mark.parametrize(
    ("line", "lang", "passes"),
    [
        ("Reading time: 4 mins", "en", True),
        ("Lesezeit: 3 Minuten", "de", True),
        ("Updated 2 months ago", "en", True),
        ("vor 3 Tagen", "de", True),
        ("Silent reading: 20 minutes", "en", False),
        ("Lecture 1 (45 min)", "en", False),
        ("Founded 25 years ago", "en", False),
        ("Bake for 30 minutes", "en", False),
        ("Read the gauge every 5 minutes or so", "en", False),
        ("We opened 2 years ago.", "en", False),
    ],
)
def test_time_stamps(line, lang, passes):
    assert is_time_stamp(line, lang) == passes
