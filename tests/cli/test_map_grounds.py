"""A map says why it placed each page, how surely, and which groups are its own."""

import csv
import json
import re
import tomllib

import pytest

from tests.support.blog import blog_pages
from tests.support.corpus import SITE
from tests.support.report import unpacked
from tests.support.server import page

BLOG = blog_pages()
POST = "/2025/leeks-for-the-winter/"


def nodes(node):
    return [node, *(below for child in node["children"] for below in nodes(child))]


@pytest.fixture
def blog(work):
    work.store(BLOG)
    return work


def test_each_node_has_its_grounds_in_json_and_in_sql(blog):
    found = {node["url"]: node for node in nodes(blog.json("map")["root"])}
    assert (found[f"{SITE}/"]["placed_by"], found[f"{SITE}/"]["confidence"]) == ("root", 1)
    assert found[SITE + POST]["placed_by"] == "category"
    assert 0.9 <= found[SITE + POST]["confidence"] < 1
    assert blog.rows("SELECT url, placed_by, confidence FROM sections ORDER BY number") == [
        (url, node["placed_by"], node["confidence"]) for url, node in found.items()
    ]


def test_the_last_line_counts_what_was_declared_and_what_was_guessed(work):
    listed = {"/": page("Home", "/a/"), "/a/": page("A", "/a/b"), "/a/b": page("B")}
    work.store(listed | {"/c": page("C", head='<link rel="up" href="/a/">'), "/lost": page("Lost")})
    last = "Of 4 placements, 25% are declared, 50% inferred and 25% guessed."
    for format in ("text", "markdown"):
        assert work.sitemine("map", "--format", format).stdout.splitlines()[-1] == last


def test_the_line_that_explain_gives_moves_the_page(blog):
    said = blog.sitemine("map", "--explain", POST).stdout
    assert "Parent: Vegetables" in said
    assert "Placed by category, confidence 0.9" in said
    line = said.split("[parents] in a file for --pins:\n")[1].splitlines()[0]
    [parent] = tomllib.loads(line).values()
    before = blog.json("map", "--explain", POST)
    assert before["runners_up"][0]["url"] == SITE + parent != before["parent"]

    after = blog.json(
        "map", "--explain", POST, "--pins", blog.write("p.toml", f"[parents]\n{line}")
    )
    assert (after["parent"], after["placed_by"], after["confidence"]) == (SITE + parent, "pin", 1)
    assert after["runners_up"][0]["url"] == before["parent"]


def test_explain_on_the_root_and_on_pages_outside_the_map(blog):
    assert "This is the root" in blog.sitemine("map", "--explain", "/").stdout
    archive = blog.column("SELECT url FROM pages WHERE role = 'archive'")[0]
    assert "under [roles]" in blog.sitemine("map", "--explain", archive, status=1).stderr
    assert "not one of the stored" in blog.sitemine("map", "--explain", "/x", status=1).stderr


def test_a_group_that_sitemine_made_is_marked_in_every_format(work):
    pages = {re.sub(r"/\d{4}/", "/", p): html for p, html in BLOG.items() if "/category/" not in p}
    work.store({path: re.sub(r'href="/\d{4}/', 'href="/', html) for path, html in pages.items()})
    [made] = [node for node in nodes(work.json("map")["root"]) if node["made"]]
    assert made["title"] == "Posts"
    assert made["summary"]
    assert made["keywords"]
    assert work.column("SELECT title FROM sections WHERE made") == ["Posts"]
    for format in ("text", "markdown", "html", "llms"):
        assert work.sitemine("map", "--format", format).stdout.count("grouped by sitemine") == 1
    rows = csv.DictReader(work.sitemine("map", "--format", "csv").stdout.splitlines())
    assert [row["title"] for row in rows if row["made"].lower() == "true"] == ["Posts"]
    work.sitemine("report", "--out", "out")
    assert len(re.findall(r'"is_made": ?true', unpacked(work.folder / "out/index.html"))) == 1


def test_a_profile_of_the_first_format_keeps_what_it_was_taught(blog):
    taught = {"root.is": 30, "text.likeness": 1}
    old = {"first_guess": {}, "correction": taught, "together": {}, "trees": [["gone", 0, 1, 2]]}
    profile = blog.write("old.json", json.dumps({"sitemine_profile": 1} | old))
    assert blog.json("map", "--explain", POST, "--profile", profile)["parent"] == f"{SITE}/"
