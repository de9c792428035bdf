"""The things that a page describes in JSON-LD, microdata and Open Graph."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemine.page.html.parse import parse_document

INDONESIAN = "Tas ini dibuat dari bahan yang kuat dan tahan air, sehingga cocok untuk jalan."
MICRODATA = """
<div itemscope itemtype="https://schema.org/Product"><a itemprop="name" href="/jug">Tall jug</a>
<div itemprop="brand" itemscope itemtype="https://schema.org/Brand"><b itemprop="name">K</b></div>
<div itemprop="offers" itemscope itemtype="https://schema.org/Offer">
<span itemprop="price">£1,024.50</span>
<link itemprop="availability" href="http://schema.org/SoldOut">
</div></div>"""


def script(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


def tags(**values):
    return "".join(
        f'<meta property="{k.replace("_", ":")}" content="{v}">' for k, v in values.items()
    )


def facts(html, lang="en"):
    document = parse_document("https://site.test/", f'<html lang="{lang}">{html}'.encode())
    return [entity[:-1] for entity in document.entities]


def product(*offers):
    return script({"@type": "Product", "name": "Jug", "offers": list(offers)})


def test_a_product_has_its_lowest_price_and_is_in_stock_if_any_offer_is():
    struck = {"price": 5, "priceType": "https://schema.org/ListPrice"}
    by_weight = {"price": 4, "referenceQuantity": {"value": 100}}
    delivery = {"@type": "DeliveryChargeSpecification", "price": 3}
    offers = (
        {"price": "30", "priceCurrency": "eur", "availability": "https://schema.org/OutOfStock"},
        {
            "priceSpecification": [{"price": 24.5}, struck, by_weight, delivery],
            "availability": "in stock",
        },
        {"price": "19", "priceCurrency": "GBP"},
    )
    assert facts(product(*offers)) == [("Product", "Jug", 24.5, "EUR", "InStock", None)]


@pytest.mark.parametrize(
    ("written", "lang", "text", "price", "currency"),
    [
        ("1.299,00 €", "de", "", 1299, "EUR"),
        ("1,299", "en", "", 1299, None),
        ("1,799", "de", "", 1.799, None),
        ("1 299,50 zł", "pl", "", 1299.5, "PLN"),
        ("Rp 365.000", "en", INDONESIAN, 365000, "IDR"),
        ("150.000 VND", "en", "", 150000, "VND"),
        ("0.99 €, was 2", "en", "", 0.99, "EUR"),
        ("$12.5", "en", "", 12.5, None),
        ("On request", "en", "", None, None),
    ],
)
def test_a_price_is_read_as_the_pages_language_writes_it(written, lang, text, price, currency):
    [(_, _, *found, _, _)] = facts(product({"price": written}) + f"<p>{text}</p>", lang)
    assert found == [price, currency]


def test_microdata():
    assert facts(MICRODATA) == [("Product", "Tall jug", 1024.5, "GBP", "SoldOut", None)]


@pytest.mark.parametrize("shown", ["£18<sup>50</sup>", "<del>24</del><ins>18.50</ins>"])
def test_a_price_in_microdata_is_read_as_it_is_shown(shown):
    assert facts(MICRODATA.replace("£1,024.50", shown))[0][2] == 18.5


def test_things_with_like_names_stay_apart():
    assert [name for _, name, *_ in facts(product() + MICRODATA)] == ["Jug", "Tall jug"]


def test_open_graph_fills_the_gaps_of_a_thing_that_is_described_twice():
    head = tags(og_type="product", og_title="Shop", product_price_amount="9.5")
    assert facts(head) == [("Product", "Shop", 9.5, None, None, None)]
    assert facts(head + product()) == [("Product", "Jug", 9.5, None, None, None)]


def test_events_jobs_and_unknown_types():
    graph = [
        {"@type": "MusicEvent", "name": "Folk &amp; clay", "startDate": "2031-05-01T19:00+02:00"},
        {"@type": "Event", "name": "Fair", "startDate": "2031-05-02"},
        {"@type": ["schema:JobPosting"], "title": "Thrower"},
        {"@type": "Kiln", "volume": 3},
        {"@id": "#untyped"},
    ]
    assert [(kind, name, start) for kind, name, *_, start in facts(script({"@graph": graph}))] == [
        ("MusicEvent", "Folk & clay", "2031-05-01T17:00:00Z"),
        ("Event", "Fair", "2031-05-02"),
        ("JobPosting", "Thrower", None),
        ("Kiln", None, None),
    ]


KEYS = "@type @id @graph @value name offers price lowPrice priceCurrency availability startDate"
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text("019.,$ -TZ:e\0", max_size=12),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner)
    ),
    max_leaves=8,
)


@given(st.dictionaries(st.sampled_from(KEYS.split()[1:]), VALUES))
def test_any_json_gives_values_that_a_database_can_hold(entity):
    for kind, name, price, *texts in facts(script({"@type": "Product", **entity})):
        assert price is None or abs(price) < float("inf")
        assert all(text is None or "\0" not in text for text in (kind, name, *texts))
