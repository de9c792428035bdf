import pytest

from sitemine import extract_list
from sitemine_analysis.topk.quantities import language, read_column
from tests.support.lists import LAKES, names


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


def column_values(texts, tag=""):
    return read_column(texts, language(tag)).values


def test_numbers_and_dates_as_tables_write_them():
    assert column_values(["$1.5 billion", "−3", "2 000 m", "n/a"]) == [1.5e9, -3, 2000, None]
    assert column_values(["1.234,5", "7,25", "2.000"]) == [1234.5, 7.25, 2000]
    earlier, later = column_values(["9 March 1950", "April 2, 1950"])
    assert earlier < later


@pytest.mark.parametrize(
    ("tag", "texts", "expected"),
    [
        ("de", ["905", "1.310"], [905, 1310]),
        ("de-AT", ["1,310", "2 Mio."], [1.31, 2e6]),
        ("en", ["53,2", "54.1", "120,7", "1.310"], [53.2, 54.1, 120.7, 1310]),
        ("fr", ["1 234,5", "3 milliards"], [1234.5, 3e9]),
        ("../nonsense", ["1,200", "2.5 × 10^3"], [1200, 2500]),
    ],
)
def test_numbers_are_read_by_column_and_language(tag, texts, expected):
    assert column_values(texts, tag) == expected


def test_dates_are_read_in_the_language_of_the_page():
    march, may, june = column_values(["9. März 1950", "2. Mai 1950", "1.6.1950"], "de")
    assert march < may < june


@pytest.mark.parametrize(
    ("lang", "first", "note"),
    [
        ("de", "B", None),
        ("", "A", "The column 'Depth' is ambiguous: 1.310 was read as a decimal number."),
    ],
)
def test_an_ambiguous_column_is_noted(lang, first, note):
    html = f"<html lang='{lang}'>" + table("Lakes", "Lake|Depth", "A|905", "B|1.310", "C|450")
    found = extract_list(html, query="2 deepest lakes")
    assert (names(found)[0], found.note) == (first, note)


def test_cells_keep_their_words_and_icons_and_lose_their_footnotes():
    rows = (
        "Pool|<img alt=Yes>|31<sup>2</sup>",
        "Upper<br>Mere<br>(Haut)|<img alt=No>|90<sup>a</sup>",
    )
    html = table("Lakes", "Lake|Swimming|Area (km<sup>2</sup>)", *rows)
    first, _ = extract_list(html, query="2 largest lakes").items
    assert (first.name, first.attributes) == ("Upper Mere", {"Swimming": "No", "Area (km2)": "90"})


COUNTRIES = table(
    "Countries",
    "Country|Population|Population density|Growth (%)",
    *("World|900|9|1", "Asia|500|9|1", "India|300|40|2", "European Union|200|9|1"),
    *("France|60|12|1", "Malta|1|150|3", "Chad|17|1|4", "Peru|33|3|0"),
)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("2 countries where the most people live", ["India", "France"]),
        ("2 most densely populated countries", ["Malta", "India"]),
        ("2 most sparsely populated countries", ["Chad", "Peru"]),
        ("2 least populous countries", ["Malta", "Chad"]),
        ("2 fastest growing countries", ["Chad", "Malta"]),
        ("top 2 countries by area", None),
    ],
)
def test_the_column_and_its_direction_follow_the_query(query, expected):
    assert names(extract_list(COUNTRIES, query=query)) == expected


def test_a_row_that_adds_up_the_others_is_no_item():
    rows = ("A|100", "B|300", "C|200", "D|50", "Yhteensä|650")
    assert names(extract_list(table("Lakes", "Lake|Area", *rows), query="2 largest lakes")) == [
        "B",
        "C",
    ]


def test_rows_may_follow_the_head_without_a_body():
    html = "<title>Lakes</title><table><thead><tr><th>Lake<th>Depth</thead>"
    html += "<tr><td>Mere<td>90<tr><td>Pool<td>8<tr><td>Tarn<td>20</table>"
    assert names(extract_list(html, query="2 deepest lakes")) == ["Mere", "Tarn"]


def test_tables_side_by_side_are_told_apart_by_the_cells_above_them():
    summer, winter = (
        table("", "Lake|Depth", *rows).partition("</title>")[2]
        for rows in (("Mere|9", "Tarn|8"), ("Mere|7", "Tarn|8"))
    )
    html = (
        f"<title>Lakes</title><table><tr><td>Summer<td>Winter<tr><td>{summer}<td>{winter}</table>"
    )
    assert names(extract_list(html, query="2 deepest winter lakes")) == ["Tarn", "Mere"]


def ranked(query, title, *tables):
    """Each table is a heading, and then rows whose cells are parted by bars."""
    html = f"<title>{title}</title><h1>{title}</h1>"
    for heading, header, *rows in tables:
        html += f"<h2>{heading}</h2><table><tr><th>{header.replace('|', '<th>')}"
        html += "".join(f"<tr><td>{row.replace('|', '<td>')}" for row in rows) + "</table>"
    return names(extract_list(html, query=query))


LEAGUE = ("", "Pos|Club|GD|PTS", "1|Arv|+4|30", "2|Bel|+9|28", "3|Cor|-13|11")


@pytest.mark.parametrize(
    ("query", "title", "table", "wanted"),
    [
        ("top 2 teams by points", "League", LEAGUE, "Arv Bel"),
        ("top 2 teams by goal difference", "League", LEAGUE, "Bel Arv"),
        ("2 worst teams", "League", LEAGUE, "Cor Bel"),
        (
            "2 cheapest plans",
            "Plans",
            ("", "Plan|Seats|Price", "Arv|1|$9", "Bel|2|$4", "Cor|3|$7"),
            "Bel Cor",
        ),
        (
            "top 2 firms by profit",
            "Firms",
            ("", "Firm|Profit", "Arv|$90", "Bel|($310)", "Cor|$45"),
            "Arv Cor",
        ),
        (
            "top 2 channels by fans",
            "Channels",
            ("", "Channel|Fans", "Arv|950", "Bel|310k", "Cor|2"),
            "Bel Arv",
        ),
        (
            "die 2 kleinsten Seen nach Fläche",
            "Liste der Seen",
            ("", "See|Fläche|Tiefe", "Arv|90|1", "Bel|20|9", "Cor|45|5"),
            "Bel Cor",
        ),
        (
            "top 2 law schools by salary",
            "Business schools",
            ("", "School|Salary", "Arv|9", "Bel|4"),
            "",
        ),
    ],
)
def test_a_query_is_matched_to_what_the_columns_mean(query, title, table, wanted):
    assert (ranked(query, title, table) or []) == wanted.split()


def test_a_heading_chooses_among_tables():
    tables = [
        (side, "Player|Goals", f"{side[0]}arv|9", f"{side[0]}el|4") for side in ("Men", "Women")
    ]
    assert ranked("top 2 women players by goals", "Scorers", *tables) == ["Warv", "Wel"]
