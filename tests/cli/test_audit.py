import pytest

from sitemine.page.html.parse import parse_document
from sitemine_analysis.audit.checks.dead_fragments import dead_fragments
from tests.support.server import Reply, Server, page, redirect
from tests.support.workspace import Workspace

KINDS = (
    *("broken-link", "redirect-loop", "soft-404", "dead-fragment", "redirect-chain", "orphan"),
    *(
        "deep-page",
        "missing-title",
        "repeated-title",
        "missing-description",
        "repeated-description",
    ),
)


def described(title, *links, body=""):
    return page(title, *links, body=body, head=f'<meta name="description" content="On {title}">')


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    other = Server({"/fine": page("Fine"), "/shy": Reply(status=403)})
    links = [
        "/gone",
        "/gone",
        "/boom",
        "/moved",
        "http://[x/",
        "/a#here",
        "/a#nowhere",
        "/old#away",
        "/one",
        "/loop",
        "/soft",
    ]
    server = Server(
        {
            "/": described(
                "Home",
                *links,
                "/twin",
                "/bare",
                *(f"{other.url}/{n}" for n in ("fine", "shy", "lost")),
            ),
            "/a": described("A", "/deep", body='<p id="here">Text</p>'),
            "/deep": described("Deep"),
            "/twin": described("A", body="<p>Other text</p>"),
            "/bare": "<p>No title</p>",
            "/boom": Reply(status=500),
            "/moved": redirect("/nothing"),
            "/old": redirect("/a"),
            "/one": redirect("/old"),
            "/loop": redirect("/loop"),
            "/soft": page("Page not found"),
            "/alone": described("Alone"),
            "/sitemap.xml": Reply("<urlset><url><loc>/alone</loc></url></urlset>", type="text/xml"),
        }
    )
    work = Workspace(tmp_path_factory.mktemp("audit"))
    work.sitemine("crawl", server.url)
    work.other = other
    yield work
    server.stop()
    other.stop()


def test_each_kind_of_finding(site):
    site.sitemine("audit", "--deep", 1)
    columns = "kind, url, iif(cause LIKE '→%', '', cause), source_url"
    query = f"SELECT {columns} FROM findings WHERE kind IN {KINDS} ORDER BY position"
    assert site.rows(query) == [
        ("broken-link", "/gone", "404 Not Found", "/"),
        ("broken-link", "/gone", "404 Not Found", "/"),
        ("broken-link", "/moved", "404 Not Found, after a redirect", "/"),
        ("broken-link", "/boom", "500 Internal Server Error", "/"),
        ("broken-link", "http://[x/", "the address is malformed", "/"),
        ("redirect-loop", "/loop", "", "/"),
        ("soft-404", "/soft", "", "/"),
        ("dead-fragment", "/a#nowhere", "", "/"),
        ("dead-fragment", "/old#away", "", "/"),
        ("redirect-chain", "/one", "", "/"),
        ("orphan", "/alone", "", None),
        ("missing-title", "/bare", "", None),
        ("repeated-title", "/a", "A", None),
        ("repeated-title", "/twin", "A", None),
        ("deep-page", "/deep", "2 clicks", None),
        ("missing-description", "/bare", "", None),
        ("repeated-description", "/a", "On A", None),
        ("repeated-description", "/twin", "On A", None),
    ]


def test_a_gate_prints_its_findings_and_fails(site):
    assert (
        "5 links to 4 URLs" in site.sitemine("audit", "--fail-on", "broken-links", status=4).stdout
    )
    site.sitemine("audit", "--fail-on", "deep-page")
    assert "not 'typo'" in site.sitemine("audit", "--fail-on", "typo", status=2).stderr


def test_other_sites_are_asked_only_on_request(site):
    assert "3 URLs of other sites" in site.sitemine("audit").stderr
    assert site.other.seen == []
    found = site.json("audit", "--external")["findings"]
    assert [(f["url"], f["cause"]) for f in found if f["url"].startswith(site.other.url)] == [
        (f"{site.other.url}/lost", "404 Not Found")
    ]
    assert "1 URL of other sites" in site.sitemine("audit").stderr


def test_an_imported_folder_has_broken_links_too(work):
    work.write("site/index.html", described("Home", "guide/", "lost.html", "a.zip", "b.zip"))
    work.write("site/a.zip", "PK")
    work.write("site/guide/index.html", described("Guide"))
    work.sitemine("import", "site", "--base-url", "https://site.test/")
    broken = [f["url"] for f in work.json("audit")["findings"] if f["severity"] == "error"]
    assert broken == ["https://site.test/b.zip", "https://site.test/lost.html"]


def names_in(html):
    return parse_document("https://site.test/", html.encode()).markup.element_names()


def test_fragments_are_found_as_a_browser_finds_them():
    html = """<h2 ID='a b'><A href=x NAME=old><p id="q&amp;a"><i id=café>
    <input name="field" data-id="no">"""
    alive = [
        "a%20b",
        "old",
        "q&a",
        "caf%C3%A9",
        "top",
        "/route",
        "!x",
        ":~:text=tea",
        "old:~:text=tea",
    ]
    assert dead_fragments(names_in(html), [*alive, "field", "no", "OLD"]) == {"field", "no", "OLD"}


def test_a_comment_a_script_or_a_code_sample_names_no_element():
    html = """<!-- <h2 id="old"> --><pre>&lt;p id="demo"&gt;</pre><script>'<p id="js">'</script>"""
    assert dead_fragments(names_in(html), ["old", "demo", "js"]) == {"old", "demo", "js"}


def test_a_protected_mail_address_is_no_broken_link(work, serve):
    work.sitemine("crawl", serve({"/": page("Home", "/cdn-cgi/l/email-protection#5a3b")}).url)
    assert work.json("audit")["counts"]["broken-link"] == 0


def test_an_imported_folder_is_linked_as_a_static_host_serves_it(work):
    (work.folder / "site" / "help").mkdir(parents=True)
    work.write("site/index.html", page("Home", "/about", "/help", "/a%2Bb.html"))
    for name in ("about.html", "help/index.html", "a+b.html"):
        work.write(f"site/{name}", page(name))
    work.sitemine("import", "site", "--base-url", "https://site.test/")
    counts = work.json("audit")["counts"]
    assert (counts["orphan"], counts["broken-link"]) == (0, 0)
    work.write("pins.toml", '[titles]\n"/help/" = "Help centre"\n')
    assert "Help centre" in work.sitemine("map", "--pins", "pins.toml").stdout


def test_it_is_said_when_canonicals_empty_the_sitemap(work):
    link = '<link rel="canonical" href="/">'
    work.store({path: page(path, "/a", "/b", head=link) for path in ("/", "/a", "/b")})
    assert "2 of 3 pages name another address" in work.sitemine("map", "--format", "xml").stderr
