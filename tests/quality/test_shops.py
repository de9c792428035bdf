"""On real shops, the price that a product's page declares is in its text too."""

import re

import pytest

from tests.support import needs
from training.real_sites import served

PRODUCTS = """
SELECT p.text, e.price FROM pages p JOIN entities e USING (site, url)
WHERE e.type = 'Product' AND e.price IS NOT NULL AND p.duplicate_of IS NULL"""


@pytest.mark.parametrize(
    ("shop", "fewest"), [("dabhobbies", 100), ("ceramika", 100), ("level7", 305)]
)
def test_a_products_price_is_in_its_text_and_its_entity(work, shop, fewest):
    needs.shared_data()
    with served(shop) as url:
        work.sitemine("crawl", url, "--concurrency", 16)
    products = work.rows(PRODUCTS)
    shown = [
        f"{int(price)}" in re.sub(r"(?<=\d)[., ](?=\d{3})", "", text) for text, price in products
    ]
    assert len(products) >= fewest
    assert sum(shown) >= 0.95 * len(products)
