import math

import pytest

from sitemine_analysis.pages import Block, Page
from sitemine_analysis.text.vectors import PageVectors


@pytest.mark.parametrize("uses", [7, 255, 256, 70_000])
def test_a_weight_is_exact_however_often_its_word_is_used(uses):
    page = Page(url="https://site.test/", blocks=(Block("glaze " + "kiln " * uses),))
    rare, common = sorted(PageVectors([page]).matrix.data)
    assert common / rare == pytest.approx(1 + math.log(uses), rel=1e-6)
