import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemine import extract_list
from sitemine.page.lists.source import ListSource
from sitemine_analysis.topk import extract
from tests.support.lists import TREE_PAGE, TREES, about, article, headed, names

TITLE = "The 6 best trees for small gardens"


def each(form):
    return "".join(
        form.format(n=n, name=name, about=about(name), text=about(name)[3:-4])
        for n, name in enumerate(TREES, 1)
    )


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
        found = extract.extract_list(ListSource(html, None), taxonomy=lambda _, known=known: known)
        assert names(found) == group
    found = extract.extract_list(ListSource(TREE_PAGE, None), taxonomy=lambda concept: {"yew"})
    assert names(found) == TREES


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


@pytest.mark.parametrize(
    ("place", "query", "answers"),
    [
        ("Austria", "top 3 Austrian trees", True),
        ("Austria", "top 3 Australian trees", False),
        ("Australia", "top 3 small hardy Austrian trees", False),
        ("Niger", "top 3 Nigerian trees", False),
        ("the United Kingdom", "top 3 British trees", True),
    ],
)
def test_places_are_matched_by_name_and_adjective(place, query, answers):
    html = article(f"The 6 best small hardy trees in {place}", headed(TREES))
    assert bool(extract_list(html, query=query)) == answers


FRYERS = ["Ninex AF101", "Corra Pro 5", "Philo 3000", "Vortix Plus", "Brevo Smart"]
AWARDS = ["Best overall", "Best budget buy", "Best for families", "Best compact", "Best for toast"]


@pytest.mark.parametrize(
    "form",
    [
        "<h2>{award}: {name}</h2>{about}",
        "<h2>{name} – {award}</h2>{about}",
        "<h2>{award}</h2><h3><a href=/buy>{name}</a></h3>{about}",
    ],
)
def test_picks_are_named_by_product_and_not_by_award(form):
    picks = (
        form.format(award=a, name=n, about=about(n)) for a, n in zip(AWARDS, FRYERS, strict=True)
    )
    body = f"{''.join(picks)}<h2>How we test</h2>{about('oven')}"
    html = article("The best air fryers of 2025", body)
    assert names(extract_list(html, query="top 3 air fryers")) == FRYERS[:3]


def test_a_list_of_the_best_is_no_list_of_the_oldest():
    assert extract_list(TREE_PAGE, query="3 oldest trees for small gardens") is None


def test_an_attribute_may_have_a_full_width_colon():
    found = extract_list(article(TITLE, each("<h2>{n}. {name}</h2>{about}<p>Soil：clay</p>")))
    assert found.items[0].attributes["Soil"] == "clay"


@pytest.mark.parametrize(
    "title",
    ["PLAN 3 streetcar line work begins", "Trees - Page 2 of 3", "Chapter 3. Tips", "第3章"],
)
def test_a_name_with_a_number_promises_nothing(title):
    sections = "".join(f"<h2>{name}</h2>{about(name)}" for name in TREES[:3])
    assert extract_list(article(title, sections)) is None


def test_a_page_that_counts_on_past_its_title_gives_every_item():
    found = extract_list(article("The 4 best trees for small gardens", headed(TREES)))
    assert (names(found), found.note) == (TREES, "The title says 4, and the page has 6.")
