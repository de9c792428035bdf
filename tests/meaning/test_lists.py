"""Queries whose words the page does not have."""

import pytest

import sitemine
from tests.support.lists import names

TABLE = """<html lang="en"><title>Hospitals of Norland</title><h1>Hospitals of Norland</h1><table>
<tr><th>Hospital<th>Beds<th>Physicians<tr><td>Arv<td>900<td>40<tr><td>Bel<td>300<td>95
<tr><td>Cor<td>200<td>60</table>"""


@pytest.mark.parametrize(("measure", "wanted"), [("doctors", ["Bel", "Cor"]), ("rainfall", None)])
def test_a_column_is_found_by_its_meaning(measure, wanted):
    assert (
        names(sitemine.extract_list(TABLE, query=f"top 2 hospitals in Norland by {measure}"))
        == wanted
    )
