"""`--site all` gives what each site would give alone."""

import csv
import io
import json

import pytest
from parsel import Selector

import sitemine
from sitemine.features.importing.run import import_pages
from tests.support.server import Reply, page

A, B = "https://a.test/", "https://b.test/"
NOINDEX = '<meta name="robots" content="noindex">'


def written(title, *links, head=""):
    words = " ".join(f"{title}{n}" for n in range(50))
    return page(title, *links, head=head, body=f"<h1>{title}</h1><p>{words}</p>")


def described(title, *links, head=""):
    return written(title, *links, head=f'{head}<meta name="description" content="On {title}">')


def rows(text):
    return list(csv.reader(io.StringIO(text)))


def store_sites(work, pages):
    lines = (json.dumps({"url": url, "html": html}) for url, html in pages.items())
    import_pages([work.write("all.jsonl", "\n".join(lines))], None, {"SITEMINE_DB": work.db})


@pytest.fixture
def two(work):
    """A has lost a page, to which it still links. B has one snapshot, and lacks a description."""
    home = {A: described("Alpha", "/tea.html", "/milk.html"), f"{A}milk.html": described("Milk")}
    store_sites(work, home | {f"{A}tea.html": described("Tea")})
    store_sites(work, home | {B: written("Beta")})
    return work


@pytest.mark.parametrize("command", ["audit", "changes", "map"])
def test_json_and_tables_hold_the_result_of_each_site(two, command):
    alone = [two.json(command, "--site", site) for site in (A, B)]
    assert two.json(command, "--site", "all") == {"sites": alone, "failed": []}
    table = {
        site: rows(two.sitemine(command, "--site", site, "--format", "csv").stdout)
        for site in (A, B, "all")
    }
    assert table["all"] == [
        ["site", *table[A][0]],
        *([site, *row] for site in (A, B) for row in table[site][1:]),
    ]
    assert len(table["all"]) > 1


def test_a_site_that_was_never_crawled_with_success_is_named(two, serve):
    down = serve({})
    two.sitemine("crawl", down.url, status=1)
    done = two.sitemine("changes", "--site", "all")
    assert f"{down.url}/ is left out, since no crawl of it has succeeded." in done.stderr


def test_each_result_is_saved_under_its_own_site(two):
    two.sitemine("audit", "--site", "all")
    two.sitemine("map", "--site", "all")
    assert two.rows("SELECT site, kind, url FROM findings ORDER BY site") == [
        (A, "broken-link", f"{A}tea.html"),
        (B, "missing-description", B),
    ]
    assert two.mapping("SELECT site, title FROM sections WHERE depth = 0") == {
        A: "Alpha",
        B: "Beta",
    }


def test_a_gate_names_the_sites_that_fail_it(two):
    done = two.sitemine("audit", "--site", "all", "--fail-on", "broken-link", status=4)
    assert done.stdout.startswith(f"{A}  1 broken-link\n  error  Broken links")
    assert f"\n\n{B}  1 missing-description\n" in done.stdout
    assert done.stderr == f"--fail-on matches in 1 site: {A}\n"
    two.sitemine("audit", "--site", "all", "--fail-on", "orphan")
    done = two.sitemine("changes", "--site", "all", "--fail-on", "removed", status=4)
    assert "1 of 1 site changed. Not compared: 1 site with only one snapshot." in done.stderr
    two.sitemine("changes", "--site", "all", "--fail-on", "added")


def test_the_python_api_takes_all_sites(two):
    mine = sitemine.open(two.db, site="all")
    alone = {site: sitemine.open(two.db, site=site) for site in (A, B)}
    assert mine.audit() == [{"site": s} | row for s in alone for row in alone[s].audit()]
    assert [(row["site"], row["kind"], row["url"]) for row in mine.changes()] == [
        (A, "removed", f"{A}tea.html")
    ]
    maps = mine.site_map()
    assert maps.sites == {site: alone[site].site_map() for site in alone}
    assert maps.to_markdown() == "\n".join(m.to_markdown() for m in maps.sites.values())


def test_the_maps_make_one_html_outline(two):
    two.sitemine("map", "--site", "all", "-o", "maps.html")
    html = Selector((two.folder / "maps.html").read_text(encoding="utf-8"))
    assert html.css("h1::text").get() == "2 sites"
    assert html.css("#outline .title::text").getall() == [f"Alpha · {A}", "Milk", f"Beta · {B}"]


def test_one_site_has_the_shape_of_several(work):
    store_sites(work, {A: page("Alpha")})
    assert [site["site"] for site in work.json("audit", "--site", "all")["sites"]] == [A]
    assert f"Alpha · {A}" in sitemine.open(work.db, site="all").site_map().to_html()


@pytest.mark.parametrize(
    "arguments",
    [
        ("map", "--format", "llms"),
        ("map", "-o", "sitemap.xml"),
        ("map", "--pins", "pins.toml"),
        ("changes", "--since", 1),
    ],
)
def test_what_belongs_to_one_site_is_refused_with_the_cure(two, arguments):
    two.write("pins.toml", "[titles]")
    assert "--site URL" in two.sitemine(*arguments, "--site", "all", status=2).stderr
    assert two.rows("SELECT * FROM analyses") == []


def test_each_site_keeps_its_pins(two):
    pins = two.write("pins.toml", f'[titles]\n"{B}" = "Pinned"')
    sitemine.open(two.db, site=B).site_map(pins=pins)
    maps = sitemine.open(two.db, site="all").site_map()
    assert [site_map.root.title for site_map in maps.sites.values()] == ["Alpha", "Pinned"]


def test_a_site_that_fails_does_not_stop_the_others(work):
    store_sites(work, {A: page("Alpha"), B: page("Beta")})
    work.write("pins.toml", '[roles]\n"/" = "utility"')
    work.sitemine("map", "--site", A, "--pins", "pins.toml", status=1)
    done = work.sitemine("map", "--site", "all", "--format", "json", status=1)
    result = json.loads(done.stdout)
    assert [site["site"] for site in result["sites"]] == [B]
    assert [failure["site"] for failure in result["failed"]] == [A]
    assert done.stderr.endswith(f"Error: {result['failed'][0]['error']}\n")
    assert "Pass --all-pages" in done.stderr


def test_many_sites_get_a_line_each_the_largest_first(work):
    pages = {}
    for number in range(45):
        site = f"https://s{number:02}.test/"
        pages[site] = described("Home", "/x", *(f"/{n}.html" for n in range(number)))
        pages[f"{site}x"] = described("Hidden", head=NOINDEX)
    store_sites(work, pages)
    lines = work.sitemine("audit", "--site", "all").stdout.splitlines()
    assert lines[:40] == [f"https://s{n:02}.test/  {n} broken-link" for n in range(44, 4, -1)]
    assert lines[40:42] == ["and 4 more sites", "Nothing to show for 1 site."]
    notes = work.sitemine("map", "--site", "all").stderr.splitlines()
    assert notes[0].startswith("https://s00.test/: Left out 1 page marked noindex")
    assert notes[10:] == ["And 35 more notes."]


def test_a_link_that_sites_share_is_checked_once_and_found_in_each(work, serve):
    other = serve({"/fine": page("Fine"), "/shy": Reply(status=403)})
    linked = {
        serve({"/": described("Home", *(other.url + path for path in paths))}).url + "/": paths
        for paths in (["/lost", "/fine"], ["/lost", "/gone", "/shy"])
    }
    work.sitemine("crawl", *linked)
    done = work.sitemine("audit", "--site", "all", "--external", "--format", "csv")
    assert sorted((site, url) for site, _, url, *_ in rows(done.stdout)[1:]) == sorted(
        (site, other.url + path)
        for site, paths in linked.items()
        for path in paths
        if path in ("/lost", "/gone")
    )
    assert sorted(other.paths) == ["/fine", "/gone", "/lost", "/robots.txt", "/shy"]
    assert "Not checked: 1 URL" in done.stderr
    assert work.column("SELECT count(*) FROM link_checks GROUP BY crawl_id") == [2, 2]
