"""Canonicals, sitemaps, languages, resources and contents, and what an auditor does with them."""

import csv
import json
import time

import pytest
from openpyxl import load_workbook

from sitemine_analysis.audit.checks.languages import is_language_code
from tests.support.server import Reply, Server, page, redirect
from tests.support.workspace import Workspace

PROSE = "<p>" + "The kiln is fired slowly so that no pot cracks in the heat. " * 6


def sound(title, *links, head="", body=""):
    head += f'<meta name="description" content="On {title}">'
    return page(title, *links, head=head, body=f"<h1>{title}</h1>{PROSE}{title}</p>{body}")


def canonical(href):
    return f'<link rel="canonical" href="{href}">'


def language(code, href):
    return f'<link rel="alternate" hreflang="{code}" href="{href}">'


def slowly(handler):
    time.sleep(1.1)
    return sound("Slow")


PAGES = {
    "/fine": sound("Fine", head=canonical("/fine"), body='<img src="/dot.png" alt="">'),
    "/lost": sound("Lost", head=canonical("/gone")),
    "/hop": sound("Hop", head=canonical("/old")),
    "/giver": sound("Giver", head=canonical("/fine")),
    "/twice": Reply(
        sound("Twice", head=canonical("/twice")), headers={"Link": '</fine>; rel="canonical"'}
    ),
    "/hidden": Reply(sound("Hidden"), headers={"X-Robots-Tag": "noindex"}),
    "/en": sound("English", head=language("de", "/de") + language("en-UK", "/fine")),
    "/de": sound("Deutsch", head=language("en", "/en") + language("fr", "/fr")),
    "/pictures": sound(
        "Pictures",
        head='<link rel="stylesheet" href="/no.css">',
        body='<img src="/dot.png" srcset="/dot.png 1x,/big.png 2x">',
    ),
    "/two": sound("Two", body="<h1>Another</h1>"),
    "/short": page("Short", body="<p>A few words.</p>", head="<meta name=description content=S>"),
    "/long": sound("Long " * 20),
    "/data": sound("Data", head='<script type="application/ld+json">{"a":,}</script>'),
    "/slow": slowly,
}
LISTED = ["/", *PAGES.keys() - {"/two"}, "/old", "/private"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    entries = "".join(f"<url><loc>{path}</loc></url>" for path in LISTED)
    home = Reply(
        sound("Home", *PAGES, "/old"), headers={"Set-Cookie": "id=hush", "X-Auth-Token": "hush"}
    )
    server = Server(
        PAGES
        | {"/": home, "/old": redirect("/fine")}
        | {"/robots.txt": Reply("User-agent: *\nDisallow: /private", type="text/plain")}
        | {"/sitemap.xml": Reply(f"<urlset>{entries}</urlset>", type="text/xml")}
        | {"/dot.png": Reply(b"x" * 70, type="image/png")}
        | {"/big.png": Reply(b"x" * 600_000, type="image/png")}
    )
    work = Workspace(tmp_path_factory.mktemp("kinds"))
    work.sitemine("run", server.url)
    work.server = server
    yield work
    server.stop()


def test_each_kind_is_found_once_and_errors_come_first(site):
    site.sitemine("audit", "--slow", 1000)
    query = "SELECT severity, kind, url, source_url FROM findings ORDER BY position"
    found = site.rows(query)
    # On a busy machine, other pages may be slow too.
    assert [row for row in found if row[1] != "slow-page" or row[2] == "/slow"] == [
        ("error", "broken-resource", "/no.css", "/pictures"),
        ("error", "canonical-broken", "/gone", "/lost"),
        ("error", "canonical-conflict", "/twice", None),
        ("error", "hreflang-broken", "/fr", "/de"),
        ("error", "invalid-json-ld", "/data", None),
        ("warning", "large-image", "/big.png", "/pictures"),
        ("warning", "missing-alt", "/dot.png", "/pictures"),
        ("warning", "canonical-redirects", "/old", "/hop"),
        ("warning", "canonical-elsewhere", "/giver", None),
        ("warning", "sitemap-unindexable", "/private", None),
        ("warning", "sitemap-unindexable", "/hidden", None),
        ("warning", "sitemap-unindexable", "/old", None),
        ("warning", "hreflang-invalid", "/en", None),
        ("warning", "hreflang-no-return", "/fine", "/en"),
        ("warning", "missing-h1", "/short", None),
        ("warning", "slow-page", "/slow", None),
        ("notice", "not-in-sitemap", "/two", None),
        ("notice", "link-to-redirect", "/old", "/"),
        ("notice", "long-title", "/long", None),
        ("notice", "several-h1", "/two", None),
        ("notice", "thin-page", "/short", None),
    ]


def test_run_asks_once_for_each_resource(site):
    assert site.rows(
        "SELECT page_url, url, kind, alt, status, size FROM resources ORDER BY 1, 2"
    ) == [
        ("/fine", "/dot.png", "image", "", 200, 70),
        ("/pictures", "/big.png", "image", None, 200, 600_000),
        ("/pictures", "/dot.png", "image", None, 200, 70),
        ("/pictures", "/no.css", "stylesheet", None, 404, None),
    ]
    assert [seen.path for seen in site.server.seen].count("/dot.png") == 1


def test_the_facts_of_each_url_are_kept_without_secrets(site):
    assert site.column("SELECT url FROM pages WHERE status = 200 AND NOT indexable") == [
        *("/giver", "/hidden", "/hop", "/lost")
    ]
    assert site.column("SELECT url FROM pages WHERE NOT in_sitemap") == ["/fr", "/gone", "/two"]
    assert site.mapping("SELECT url, size FROM pages")["/two"] == len(PAGES["/two"])
    assert site.mapping("SELECT url, response_ms FROM pages")["/slow"] >= 1100
    headers = json.loads(site.mapping("SELECT url, headers FROM pages")["/"])
    assert headers["content-type"] == "text/html; charset=utf-8"
    assert b"hush" not in site.db.read_bytes()


def test_a_redirect_passes_its_link_score_on(site):
    scores = site.mapping("SELECT url, link_score FROM pages")
    assert sum(scores.values()) == pytest.approx(1, abs=1e-3)
    assert scores["/fine"] == pytest.approx(scores["/two"] + 0.85 * scores["/old"], rel=1e-3)
    inlinks = site.mapping("SELECT url, inlinks FROM pages")
    assert (inlinks["/"], inlinks["/fine"], inlinks["/gone"]) == (0, 1, 0)


def test_the_workbook_opens_on_a_summary(site):
    site.sitemine("audit", "-o", "audit.xlsx")
    summary, rows = (list(sheet.values) for sheet in load_workbook(site.folder / "audit.xlsx"))
    assert [row[:2] for row in summary[1:3]] == [
        ("error", "broken-resource"),
        ("error", "canonical-broken"),
    ]
    assert summary[1][2:6] == ("Broken images, scripts and styles", 1, 1, 1)
    assert sum(row[5] for row in summary[1:]) == len(rows) - 1
    assert all(row[rows[0].index("advice")].endswith(".") for row in rows[1:])


def test_only_new_findings_stop_a_build(site):
    site.sitemine("audit", "--write-accepted", "known.csv")
    gate = ("audit", "--accepted", "known.csv", "--fail-on")
    assert "No findings" in site.sitemine(*gate, "notice").stdout
    with (site.folder / "known.csv").open(newline="", encoding="utf-8-sig") as file:
        rows = [row for row in csv.reader(file) if row[0] != "missing-alt"]
    # As Excel saves it in much of Europe.
    site.write("known.csv", "\r\n".join(map(";".join, rows)).encode("utf-16"))
    site.sitemine(*gate, "error")
    site.sitemine(*gate, "any", status=4)
    site.sitemine(*gate, "warning", status=4)
    site.write("known.csv", "kind,url\nbroken,https://site.test/\n")
    assert "line 2" in site.sitemine(*gate, "error", status=1).stderr


def test_a_fault_of_the_template_is_one_thing_to_mend_in_each_section(work):
    logo = '<img src="http://site.test/logo.png" alt="Kiln">'
    paths = [f"/glazes/{name}" for name in "abcdefghijkl"]
    pages = {path: sound(f"Glaze {path[-1]}", "/glazes/", body=logo) for path in paths}
    work.store(pages | {"/": sound("Home", "/glazes/"), "/glazes/": sound("Glazes", *paths)})
    shown = work.sitemine("audit").stdout
    assert "on 12 pages, so look in the template" in shown
    assert "To mend: 0 errors, 1 warning" in shown
    found = {(f["kind"], f["section"]) for f in work.json("audit")["findings"]}
    assert found == {("mixed-content", "Glazes")}


def test_fragments_on_other_sites_are_checked(work, serve):
    other = serve({"/": sound("Other", body='<p id="here"><p id="user-content-too">')})
    links = (f"{other.url}/#{name}" for name in ("here", "too", "nowhere"))
    work.sitemine("crawl", serve({"/": sound("Home", *links)}).url)
    work.sitemine("audit", "--external")
    assert work.column("SELECT url FROM findings WHERE kind = 'dead-fragment'") == ["/#nowhere"]


@pytest.mark.parametrize("code", ["en", "en-GB", "pt-br", "zh-Hant-TW", "x-default"])
def test_language_codes(code):
    assert is_language_code(code)


@pytest.mark.parametrize("code", ["", "en-UK", "en_GB", "jp", "english", "de-EU", "GB", "es-419"])
def test_what_is_no_language_code(code):
    assert not is_language_code(code)
