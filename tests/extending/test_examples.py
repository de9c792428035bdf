"""Each example of docs/extending.md runs twice, so that the second run meets unchanged pages."""

import json

import pytest

from tests.support.manual import Example

LINKED = ["/", "/cups", "/gone", "/moved", "/old", "/tea", "/tea/reviews"]
PRICES = {"/": "1", "/tea": "4", "/old": "90", "/cups": "7"}


@pytest.fixture
def twice(work, shop):
    def run(heading):
        example = Example("extending.md", heading, {"https://shop.example": shop.url})
        for _ in range(2):
            shop.seen.clear()
            yield example.run(work)

    return run


def feed(work, name):
    return [json.loads(line) for line in (work.folder / name).read_text().splitlines()]


def asked_if_changed(shop):
    return {seen.path for seen in shop.seen if seen.headers["If-None-Match"]}


def test_extracting_fields(work, shop, twice):
    for result in twice("Extracting fields"):
        assert work.mapping("SELECT url, value FROM extracted WHERE name = 'price'") == PRICES
        assert "tea-1" in result.stdout
    assert {"/tea", "/cups"} <= asked_if_changed(shop)


def test_the_add_on(work, shop, twice):
    for result in twice("The add-on"):
        items = sorted(feed(work, "products.jsonl"), key=str)
        expected = [{"url": shop.url + path, "price": price} for path, price in PRICES.items()]
        assert items == sorted(expected, key=str)
        assert work.pages == LINKED
        assert "tea" in result.stdout
    assert work.rows("SELECT source, state FROM crawls") == [("addon", "finished")] * 2
    rows = work.rows("SELECT url, status, depth, redirect_to FROM pages")
    assert {("/moved", 301, 1, "/tea"), ("/gone", 404, 1, None), ("/cups", 200, 2, None)} < {*rows}


def test_a_subclass_of_the_spider(work, shop, twice):
    for _ in twice("A subclass of the spider"):
        expected = [
            {"url": shop.url + path, "price": price, "currency": "GBP"}
            for path, price in (PRICES | {"/more": "2"}).items()
        ]
        assert sorted(feed(work, "prices.jsonl"), key=str) == sorted(expected, key=str)
        assert work.pages == sorted([*LINKED, "/more"])
    assert {"/tea", "/more"} <= asked_if_changed(shop)


def test_a_pipeline(work, shop, twice):
    for _ in twice("A pipeline"):
        assert work.rows("SELECT url, name, value FROM extracted") == [("/tea", "stock", "12")]
        assert work.pages == [path for path in LINKED if path != "/old"]
        dropped = ("/old", "dropped", "it is no longer sold")
        assert work.rows("SELECT url, reason, detail FROM skipped") == [dropped]
    assert "/tea" in asked_if_changed(shop)


def test_a_middleware(work, shop, twice):
    for _ in twice("A middleware"):
        assert work.skipped == {"/old": "dropped", "/tea/reviews": "filtered"}
        assert work.pages == ["/", "/cups", "/gone", "/moved", "/tea"]
        assert "/tea/reviews" not in shop.paths
    assert "/tea" in asked_if_changed(shop)


def test_scrapys_own_parts(work, shop, twice):
    for _ in twice("Scrapy's own parts"):
        urls = sorted(item["url"].removeprefix(shop.url) for item in feed(work, "pages.jsonl"))
        assert urls == work.pages == LINKED
    assert shop.paths == []
