import json

import pytest

from sitemine.user_files.map_files import read_examples
from tests.support.corpus import SITE
from tests.support.server import page

PAGES = {
    "/": page("Home", "/tea/", "/cups/"),
    "/tea/": page("Tea", "/tea/green", "/tea/white"),
    "/tea/green": page("Green"),
    "/tea/white": page("White"),
    "/cups/": page("Cups", "/cups/mug"),
    "/cups/mug": page("Mug"),
    "/news/a": page("A"),
    "/news/b": page("B"),
}
PINS = """
[parents]
"/tea/white" = "/cups/"
"/gone.html" = "/tea/"
[titles]
"/tea/" = "Teas"
News = "Latest"
[summaries]
"https://site.test/cups/" = "All that holds tea."
"""


def shape(node):
    return (
        {node["title"]: list(map(shape, node["children"]))} if node["children"] else node["title"]
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_pins_hold_for_a_later_snapshot(work, encoding):
    work.store(PAGES)
    work.write("pins.toml", PINS.replace("\n", "\r\n").encode(encoding))
    work.store(PAGES | {"/cups/": page("Cups", "/cups/mug", body="<p>New cups have come in.</p>")})
    done = work.sitemine("map", "--pins", "pins.toml", "--format", "json")
    root = json.loads(done.stdout)["root"]
    assert shape(root) == {
        "Home": [{"Teas": ["Green"]}, {"Cups": ["Mug", "White"]}, {"Latest": ["A", "B"]}]
    }
    assert root["children"][1]["summary"] == "All that holds tea."
    assert "/gone.html is not one of the stored pages" in done.stderr


@pytest.mark.parametrize("method", ["auto", "classic"])
def test_a_page_can_be_pinned_under_its_own_child(work, method):
    work.store(PAGES)
    work.write("pins.toml", '[parents]\n"/tea/" = "/tea/green"')
    root = work.json("map", "--pins", "pins.toml", "--method", method)["root"]
    assert root["page_count"] == len(PAGES)
    assert work.rows(
        "SELECT above.url FROM sections s JOIN sections above ON above.number = s.parent "
        "WHERE s.title = 'Tea'"
    ) == [(f"{SITE}/tea/green",)]


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("--pins", '[parent]\n"/a" = "/b"', "Did you mean 'parents'?"),
        ("--pins", '[parents]\ntea.html = "/b"', 'as "/page.html" = "text"'),
        ("--pins", '[parents]\n"/tea/" = "/cups/"\n"/cups/" = "/tea/"', "lead back to it"),
        ("--pins", "[parents", "not valid TOML"),
        ("--profile", "{}", "it is not a profile"),
        ("--profile", "hello", "it is not JSON"),
        ("--profile", '{"sitemine_profile": 99}', "a newer sitemine"),
        ("--profile", '{"sitemine_profile": 1, "trees": [[1]]}', "damaged"),
    ],
)
def test_a_bad_file_is_explained(work, option, text, message):
    work.store(PAGES)
    assert message in work.sitemine("map", option, work.write("file", text), status=2).stderr


@pytest.mark.parametrize("format", ["json", "markdown"])
def test_a_printed_map_reads_as_examples(work, format):
    work.store(PAGES)
    work.sitemine("map", "--format", format, "-o", "map")
    examples = {
        url.removeprefix(SITE): leader for url, leader in read_examples(work.folder / "map")
    }
    assert examples["/tea/green"] == f"{SITE}/tea/"
    assert {examples["/tea/"], examples["/news/a"]} <= {None, f"{SITE}/"}
    assert "Of 7 example pages" in work.sitemine("learn", "map", "-o", "profile.json").stderr
    as_markdown = ("map", "--format", "markdown")
    taught = work.sitemine(*as_markdown, "--profile", "profile.json")
    assert taught.stdout == work.sitemine(*as_markdown).stdout


def test_an_outline_nests_by_indentation_or_under_its_first_line(work):
    path = work.write("sections.txt", "# mine\n/a\n/b\n/c\n\n/d\n\t/e\n\t\t/f\n\t/g\n")
    assert dict(read_examples(path)) == {"/b": "/a", "/c": "/a", "/e": "/d", "/f": "/e", "/g": "/d"}


def test_examples_that_teach_nothing_are_refused(work):
    work.store(PAGES)
    work.write("sections.txt", "/cups/mug\n/news/a")
    assert "pin them" in work.sitemine("learn", "sections.txt", "-o", "p.json", status=1).stderr
    assert not (work.folder / "p.json").exists()
