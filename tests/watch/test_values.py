"""Changes that people watch for, and those that they do not."""

import json

import pytest

from tests.support.nights import crawl_nights, framed, jug, shop
from tests.support.server import Reply


@pytest.fixture
def changes(work, serve):
    def between(first, second):
        crawl_nights(work, serve(shop() | first), second)
        found = work.json("changes")
        found["values"] = [(v["field"], v["before"], v["after"]) for v in found["values"]]
        kinds = ("added", "removed", "edited", "moved", "signals", "values")
        return {kind: len(found[kind]) for kind in kinds if found[kind]}, found["values"]

    return between


def offered(availability):
    offer = {"@type": "Offer", "price": "24", "availability": f"https://schema.org/{availability}"}
    data = json.dumps({"@type": "Product", "name": "Tall jug", "offers": offer})
    return {"/jug": jug(head=f'<script type="application/ld+json">{data}</script>')}


def with_button(label):
    return {"/jug": jug(more=f'<form method="POST"><button>{label}</button></form>')}


def fees(text):
    home = framed("Welcome", '<p>See <a href="/fees.csv">our fees</a>.</p>')
    return {"/": home, "/fees.csv": Reply(text, type="text/csv")}


@pytest.mark.parametrize(
    ("first", "second", "values"),
    [
        (offered("InStock"), offered("OutOfStock"), [("availability", "InStock", "OutOfStock")]),
        (with_button("Add"), with_button("Sold out"), [("button", ["Add"], ["Sold out"])]),
        (fees("wheel,90"), fees("wheel,120"), [("size", 8, 9)]),
        (
            offered("InStock"),
            {"/jug": jug()},
            [("availability", "InStock", None), ("structured_data", ["Product"], [])],
        ),
    ],
)
def test_a_value_that_no_text_shows_is_a_change(changes, first, second, values):
    assert changes(first, second) == ({"edited": 1, "values": len(values)}, values)


def test_a_link_that_is_signed_anew_is_no_change(changes):
    def signed(n):
        link = f'<a href="https://files.test/a.xlsx?Expires={n}&X-Amz-Signature={n}">this sheet</a>'
        return {"/jug": jug(more=f"<p>All the sizes and their prices are given in {link}.</p>")}

    assert changes(signed(11), signed(72)) == ({}, [])


def test_a_new_post_does_not_edit_the_home_page(changes):
    def with_posts(*names):
        welcome = "<p>We are a small pottery by the river, with a school and a shop.</p>" * 3
        latest = "".join(f'<h2><a href="/{n}">On {n}</a></h2><p>News of {n}.</p>' for n in names)
        posts = {f"/{n}": framed(f"On {n}", f"<p>All about {n}, at length.</p>") for n in names}
        return posts | {"/": framed("Welcome", welcome + latest)}

    assert changes(with_posts("slip", "ash"), with_posts("salt", "slip")) == ({"added": 1}, [])


def test_a_difference_marks_the_words_that_changed(work, serve):
    crawl_nights(
        work, serve(shop()), {"/firing": shop()["/firing"].replace("takes", "never takes")}
    )
    shown = work.sitemine("changes").stdout
    assert "~ Firing{+ never+} takes a whole day" in shown
    assert shown.count("whole day") == 1
