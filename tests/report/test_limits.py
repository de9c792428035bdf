"""What a report has no room for is left out in a known order, and is named."""

from sitemine.features.changes import forms
from sitemine.features.changes.forms import ChangeReport
from sitemine.output.packing import by_column
from sitemine.report import page_data, page_search, references
from sitemine.report.references import References
from sitemine.snapshot.comparison.model import Change


def test_a_cut_table_says_how_many_rows_it_lacks_and_where_they_are():
    table = by_column(["n"], ([n] for n in range(1_203)), "The source", most=3)
    assert table["columns"] == {"n": [0, 1, 2]}
    assert "1,200 of these rows. The source has them all." in table["leftOut"]
    assert by_column(["n"], [[1]], "The source", most=1)["leftOut"] == ""


def test_the_links_of_a_menu_are_the_first_to_go(monkeypatch):
    found = [("a", "menu"), ("a", "b"), ("b", "menu"), ("c", "menu"), ("c", "a"), ("other", "a")]
    links = References(["a", "b", "c"], found)
    assert links.data(["url"], "links", "links")["byPage"] == [[0, 1], [0], [0, 2]]
    monkeypatch.setattr(references, "_MOST_REFERENCES", 4)
    cut = links.data(["url"], "links", "links")
    assert (cut["columns"], cut["byPage"]) == ({"url": ["b", "a"]}, [[0], [], [1]])
    assert "leaves out 3 links" in cut["leftOut"]


def test_the_pages_nearest_to_the_seed_stay(monkeypatch):
    monkeypatch.setattr(page_data, "MOST_ROWS", 2)
    rows = [{"depth": depth} for depth in (None, 3, 0, None, 1)]
    assert page_data.rows_that_fit(rows) == [{"depth": 0}, {"depth": 1}]


def test_a_difference_is_whole_or_named_as_missing(monkeypatch):
    monkeypatch.setattr(forms, "_DIFF_CHARACTERS_IN_A_REPORT", 5)
    edits = (Change("edited", "a", "A", "+one"), Change("edited", "b", "B", "+two"))
    data = ChangeReport(site="s", before="1", after="2", changes=edits).report_data()["columns"]
    assert data["diff"] == ["+one", ""]
    assert ["no room" in note for note in data["note"]] == [False, True]


def test_long_pages_get_the_room_that_short_ones_leave(monkeypatch):
    monkeypatch.setattr(page_search, "_CHARACTERS_TO_SEARCH", 100)
    assert page_search.room_for_each([5, 80, 5]) == 80
    assert page_search.room_for_each([10, 500, 10, 90]) == 40
