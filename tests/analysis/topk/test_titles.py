from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemine import parse_title
from sitemine_analysis.topk.query import parse_query
from sitemine_analysis.topk.taxonomy import pairs_in_text


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        (
            "Top 10 dangerous animals in India",
            (10, "animals", "animals", "dangerous", None, "India"),
        ),
        (
            "The Twenty-Five Most Loved Sports Cars of 2019 | Garage 54",
            (25, "Sports Cars", "Cars", "Most Loved", "2019", None),
        ),
        ("One Hundred and One Best Books", (101, "Books", "Books", "Best", None, None)),
        ("A dozen soups you can freeze", (12, "soups", "soups", None, None, None)),
        (
            "Windows 11: seven of the world's best themes",
            (7, "themes", "themes", "best", None, None),
        ),
        ("9 Things Tidy People Do in 5 Minutes", (9, "Things", "Things", None, None, None)),
    ],
)
def test_the_five_fields(text, fields):
    assert astuple(parse_title(text)) == fields


@pytest.mark.parametrize(
    ("text", "k"),
    [
        ("Die 7 besten Zelte für den Winter", 7),
        ("10 советов для сада", 10),
        ("おすすめのお茶５選", 5),
        ("Топ-8 озёр", 8),
        ("Sieben Berufe, die es bald nicht mehr gibt", 7),
        ("Cinq astuces pour un balcon fleuri", 5),
        ("世界十大名茶", 10),
        ("十个泡茶的技巧", 10),
        ("A Four-Step Process for Pricing", 4),
        ("The mill stays open, and 4 more takeaways from the meeting", 5),
        ("Tired of weeds? Here are six ways to stop them", 6),
    ],
)
def test_counts_are_read_in_any_language_and_place(text, k):
    assert parse_title(text).k == k


@pytest.mark.parametrize(
    "text",
    [
        "Upgrading to Python 3 in 20 minutes",
        "Norland drops out of the top 10",
        "The 4 largest mills cut jobs",
        "Six hikers injured on the ridge",
        "40% of gardens have a pond",
        "30 years of allotments",
        "5 Star Hotels in Norland",
        "3 bedroom houses for sale",
        "12 Angry Men (1957) - Reviews",
        "List of rivers",
        "2. Defining New SQL Functions",
        "",
    ],
)
def test_other_numbers_are_not_list_sizes(text):
    assert parse_title(text) is None


@given(
    st.lists(
        st.sampled_from(
            [
                "top",
                "10",
                "of",
                "the",
                "best",
                "cats",
                "'s",
                ",",
                "in",
                "A",
                "dozen",
                "-",
                "²",
                "by",
            ]
        )
    ).map(" ".join)
)
def test_any_words_can_be_read(text):
    title = parse_title(text)
    assert title is None or title.k in (10, 12)
    assert parse_query(text).k in (10, 12, 2)


def test_a_query_names_its_measure_and_direction():
    query = parse_query("which 5 cities in New Zealand have the fewest parks")
    assert (query.k, query.head, query.measure, query.low_first) == (5, "cities", "parks", True)
    assert parse_query("tallest towers").k == 10
    assert parse_query("top 3 lakes in Norland by depth").location == "Norland"


def test_patterns_give_concepts_and_instances():
    text = (
        "We grow trees such as oaks, ash and the Scots Pine in rows. Cats, dogs and other pets "
        "hide."
    )
    assert set(pairs_in_text(text)) == {
        ("tree", "oak"),
        ("tree", "ash"),
        ("tree", "scots pine"),
        ("pet", "cat"),
        ("pet", "dog"),
    }
