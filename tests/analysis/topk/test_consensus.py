import pytest

from sitemine_analysis.topk.consensus import combine
from sitemine_analysis.topk.model import Item, TopList
from sitemine_analysis.topk.query import parse_query


def combined(query, *lists):
    pages = {
        f"https://{number}.test/": TopList(
            title="",
            columns=(),
            items=tuple(Item(rank=n, name=name, attributes={}) for n, name in enumerate(own, 1)),
        )
        for number, own in enumerate(lists)
    }
    return combine(pages, parse_query(query))


@pytest.mark.parametrize(
    ("one", "other", "are_one"),
    [
        ("Kilimanjaro", "Kilimandjaro", True),
        ("Mount Everest", "Everest", True),
        ("Mont-Blanc (France)", "Mont Blanc", True),
        ("Acme WH1000", "Acme WH-1000", True),
        ("Model 3", "Model Y", False),
        ("Acme XM4000", "Acme XM5000", False),
        ("Acme 15", "Acme 15 Pro", False),
        ("Iceland", "Ireland", False),
        ("Virginia", "West Virginia", False),
        ("C", "C++", False),
    ],
)
def test_names_that_differ_a_little(one, other, are_one):
    assert len(combined("top 5 mountains", [one], [other]).items) == (1 if are_one else 2)


def test_two_second_places_beat_one_first():
    found = combined("top 2 trees", ["Oak", "Ash"], ["Yew", "Ash"])
    assert [item.name for item in found.items] == ["Ash", "Oak"]
    assert found.items[0].attributes == {"pages": "2", "ranks": "#2 at 0.test; #2 at 1.test"}
    assert found.note is None


def test_it_says_when_there_is_no_consensus():
    assert "Only one page" in combined("top 2 trees", ["Oak", "Ash"]).note
    assert "no item in common" in combined("top 2 trees", ["Oak"], ["Ash"]).note
