import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemine import extract_list
from sitemine_analysis.topk import extract
from sitemine_analysis.topk.quantities import column_values
from tests.support.lists import LAKES, TREE_PAGE, TREES, about, article, headed

TITLE = "The 6 best trees for small gardens"


def each(form):
    return "".join(
        form.format(n=n, name=name, about=about(name), text=about(name)[3:-4])
        for n, name in enumerate(TREES, 1)
    )


def names(found):
    return found and [item.name for item in found.items]


LAYOUTS = {
    "numbered headings": headed(TREES),
    "countdown": headed(TREES[::-1], 6, -1),
    "plain headings": each("<h2>{name}</h2>{about}") + "<h2>Conclusion</h2>" + about("rest"),
    "worded marks": each("<h3>Tree #{n}: {name}</h3>{about}"),
    "ordered list": f"<ol>{each('<li><b>{name}</b>: {text}</li>')}</ol>",
    "reversed list": "<ol reversed>" + "".join(f"<li><h3>{n}</h3>{about(n)}" for n in TREES[::-1]),
    "bullets": f"<ul>{each('<li>{name} – {text}</li>')}</ul>",
    "bold leads": each("<p><strong>{name}.</strong> {text}</p>").replace(".</strong>", "</strong>"),
    "line breaks": f"<p>{each('{n}) {name}<br>{text}<br><br>')}</p>",
    "cards": each(
        '<div class="card"><div class="rank">{n}</div><h3><a '
        'href="/t{n}">{name}</a></h3>{about}</div>'
    ),
    "badges": each("<h2><span>{n}</span>{name}</h2>{about}"),
    "table": "<table><tr><th>Rank<th>Tree<th>Height" + each("<tr><td>{n}<td>{name}<td>1{n} m"),
    "adverts": headed(TREES[:3])
    + "<h2>Try our seed club</h2>"
    + about("club")
    + headed(TREES[3:], 4),
    "bonus": headed([*TREES, "Bonus: Holly"]),
    "rival": headed(TREES)
    + f"<aside><h2>Popular</h2><ol>{each('<li><a href=/{n}>Story {n}</a>')}</ol></aside>",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_list(layout):
    found = extract_list(article(TITLE, LAYOUTS[layout]))
    assert names(found) == TREES
    assert [item.rank for item in found.items] == [1, 2, 3, 4, 5, 6]
    assert found.note is None


def test_a_bold_name_may_be_one_or_two_letters():
    tools = ["Rust", "Go", "R", "Julia", "C#"]
    entries = "".join(f"<li><b>{name}</b> is a language that we like.</li>" for name in tools)
    assert names(extract_list(article("The 5 best languages", f"<ol>{entries}</ol>"))) == tools


def test_a_list_that_only_json_ld_holds():
    items = [{"position": n, "item": {"name": name}} for n, name in enumerate(TREES, 1)][::-1]
    data = json.dumps({"@type": "ItemList", "itemListElement": items})
    assert (
        names(
            extract_list(article(TITLE, "", f'<script type="application/ld+json">{data}</script>'))
        )
        == TREES
    )


def test_a_page_with_another_count_gives_what_it_has_and_says_so():
    found = extract_list(article("The 7 best trees", headed(TREES)))
    assert (names(found), found.note) == (TREES, "The title says 7, and the page has 6.")


def test_no_promise_or_no_items_is_no_list():
    assert extract_list(article("Our trees", headed(TREES))) is None
    assert extract_list(article(TITLE, about("garden"))) is None
    assert extract_list(b"") is None


def test_attributes_get_their_columns():
    body = each(
        '<h2>{n}. <a href="t{n}">{name}</a> (190{n})</h2><img '
        'src="{n}.jpg">{about}<p><b>Price:</b> £{n} | Soil: clay</p>'
    )
    html = f'<meta charset="windows-1252">{article(TITLE, body)}'
    found = extract_list(html.encode("cp1252"), url="https://site.test/a/")
    assert found.columns == ("Year", "Price", "Soil", "description", "link", "image")
    assert (found.items[0].name, found.items[0].attributes) == (
        "Oak",
        {
            "Year": "1901",
            "Price": "£1",
            "Soil": "clay",
            "description": about("Oak")[3:-4],
            "link": "https://site.test/a/t1",
            "image": "https://site.test/a/1.jpg",
        },
    )


def test_a_taxonomy_decides_between_rivals_and_vetoes_nothing():
    tools = ["Spade", "Fork", "Rake", "Hoe", "Saw", "Shears"]
    html = article(
        "6 things for the garden",
        "".join(
            f"<h2>Part</h2>{''.join(f'<h3>{n}</h3>{about(n)}' for n in group)}"
            for group in (TREES, tools)
        ),
    )
    for group in (TREES, tools):
        known = {name.lower() for name in group}
        assert names(extract.extract_list(html, taxonomy=lambda concept: known)) == group  # noqa: B023
    assert names(extract.extract_list(TREE_PAGE, taxonomy=lambda concept: {"yew"})) == TREES


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("top 3 trees for small gardens", TREES[:3]),
        ("best trees", TREES),
        ("top 3 shrubs for small gardens", None),
        ("3 worst trees", None),
        ("top 3 trees in Norland", None),
    ],
)
def test_a_list_about_something_else_is_no_answer(query, expected):
    assert names(extract_list(TREE_PAGE, query=query)) == expected


def test_a_query_lends_its_k_to_a_title_without_one():
    assert (
        names(extract_list(article("The best trees", headed(TREES)), query="top 4 trees"))
        == TREES[:4]
    )


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("3 largest lakes in Norland", ["Long Water", "Mere", "Tarn"]),
        ("top 2 deepest lakes in Norland", ["Mere", "Tarn"]),
        ("2 smallest lakes of Norland by area", ["Pool", "Tarn"]),
        ("2 largest lakes in Westshire, Norland", ["Tarn", "Pool"]),
        ("3 largest lakes in Sudland", None),
        ("top 3 lakes in Norland by salinity", None),
        ("3 longest rivers in Norland", None),
    ],
)
def test_ranking_tables(query, expected):
    assert names(extract_list(LAKES, query=query)) == expected


def table(title, header, *rows):
    cells = "".join("<tr><td>" + "<td>".join(row.split("|")) for row in rows)
    return f"<title>{title}</title><table><tr><th>{'<th>'.join(header.split('|'))}{cells}</table>"


TOWERS = table(
    "List of towers",
    "Rank|Name|Height (m)|Floors|Year",
    *(f"{n}|T{n}|{900 - n}|{99 if n == 9 else 60 - n}|{2015 + n % 3}" for n in range(1, 13)),
)
TOWNS = table("List of towns", "Town|Population 2000|Population 2020", "A|9|5", "B|8|4", "C|7|6")


@pytest.mark.parametrize(
    ("html", "query", "expected"),
    [
        (TOWERS, "top 2 towers by floors", ["T9", "T1"]),
        (TOWERS, "2 tallest towers built in 2017", ["T2", "T5"]),
        (TOWERS, "2 tallest towers in 2016", ["T1", "T3"]),
        (TOWERS, "2 tallest towers of the 90s", None),
        (TOWNS, "2 largest towns", ["C", "A"]),
        (TOWNS, "2 largest towns in 2000", ["A", "B"]),
        (TOWNS, "2 largest towns in 1950", None),
        (LAKES, "3 deepest lakes in the world", None),
        (LAKES.replace(" of Norland", " in Norland"), "3 deepest lakes", None),
        (LAKES.replace("Norland", "Switzerland"), "2 deepest Swiss lakes", ["Mere", "Tarn"]),
        (LAKES.replace("Norland", "York"), "2 deepest lakes in New York", None),
        (LAKES.replace("Norland", "New York"), "2 deepest lakes in NYC", ["Mere", "Tarn"]),
        (
            table("Runners", "Runner|Time", "A|2:10:00", "B|2:03:59", "C|10:00:00"),
            "2 fastest runners",
            ["B", "A"],
        ),
        (
            table("Rivers", "River|Length", "A|900 m", "B|346 km", "C|300 mi"),
            "2 longest rivers",
            ["C", "B"],
        ),
        (
            table("Players", "Player|Height", "A|6 ft 2 in", "B|6 ft 11 in", "C|5 ft 9 in"),
            "2 tallest players",
            ["B", "A"],
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and "<" not in value else "",
)
def test_years_places_and_units(html, query, expected):
    assert names(extract_list(html, query=query)) == expected


def test_a_decade_and_a_genre_have_two_spellings():
    html = article("The 6 best sci-fi films of the 1990s", headed(TREES))
    assert names(extract_list(html, query="2 best science fiction movies of the 90s")) == TREES[:2]
    assert extract_list(html, query="2 best science fiction movies of the 80s") is None


@pytest.mark.parametrize(
    "form", ["<h2>{n}. {name}</h2>{about}", "<h2>{name}</h2>{about}", "<li>{name}"]
)
def test_names_that_are_numbers(form):
    films = ["Rope", "1917", "12 Angry Men", "300", "2001: A Space Odyssey", "Heat"]
    body = "".join(
        form.format(n=n, name=name, about=about(name)) for n, name in enumerate(films, 1)
    )
    body = f"<ol>{body}</ol>" if "<li>" in form else body
    assert names(extract_list(article("The 6 best films", body))) == films


def test_tied_ranks_lose_no_item():
    ranks = (1, 2, 2, 4, 5, 6)
    body = "".join(f"<h2>{n}. {t}</h2>{about(t)}" for n, t in zip(ranks, TREES, strict=True))
    assert names(extract_list(article(TITLE, body))) == TREES


def test_spans_stacked_headers_and_footnotes():
    found = extract_list(LAKES, url="https://site.test/", query="9 largest lakes in Norland")
    assert found.columns == ("Area km²", "Area sq mi", "Depth (m)", "County", "link")
    assert found.items[1].attributes == {
        "Area km²": "950",
        "Area sq mi": "367",
        "Depth (m)": "1,010",
        "County": "Eastshire",
    }
    assert found.note == "9 were asked for, and the table has 4."


def test_numbers_and_dates_as_tables_write_them():
    assert column_values(["$1.5 billion", "−3", "2 000 m", "n/a"]) == [1.5e9, -3, 2000, None]
    assert column_values(["1.234,5", "7,25", "2.000"]) == [1234.5, 7.25, 2000]
    earlier, later = column_values(["9 March 1950", "April 2, 1950"])
    assert earlier < later


PIECES = [
    "<h2>",
    "</h2>",
    "<li>",
    "<ol>",
    "<b>",
    "</b>",
    "<a href=x>",
    "<br>",
    "<table>",
    "<tr>",
    "<td>",
    "<th colspan=2>",
    "1. ",
    "2",
    "Oak",
    "trees ",
    "<span>",
    "</span>",
    "#",
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=50).map("".join),
    st.sampled_from([None, "2 largest trees"]),
)
def test_any_markup_gives_ranked_names_or_nothing(body, query):
    found = extract_list(
        f"<title>2 largest trees</title>{body}", url="https://site.test/", query=query
    )
    ranks = [item.rank for item in found.items if item.name] if found else [1]
    assert ranks
    assert ranks == sorted(set(ranks))
