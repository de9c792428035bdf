import json

import pytest

from tests.support.server import Reply, page, redirect, with_etag
from tests.support.workspace import Workspace


@pytest.fixture
def work(tmp_path, request):
    url = request.param == "postgres" and request.getfixturevalue("new_postgres")()
    return Workspace(tmp_path, url)


pytestmark = pytest.mark.parametrize("work", ["sqlite", "postgres"], indirect=True)

NOTHING = {"added": [], "removed": [], "edited": [], "moved": []}
TEXTS = {
    "/tea/": "Tea comes in many kinds.",
    "/tea/green": "Green tea is steamed soon after picking, and so it keeps its colour.",
    "/tea/black": "Black tea is left to oxidise until the leaves have turned quite dark.",
    "/tea/white": "White tea is only withered and dried, which makes it the mildest of all.",
    "/cups/": "Cups hold it.",
    "/cups/mug": "A mug is large, has a handle, and needs no saucer to stand on.",
}


def pages(texts, footer="Open on Mondays."):
    def one(path, text):
        below = [p for p in texts if p != path and p.rstrip("/").rpartition("/")[0] + "/" == path]
        return page(text[:9], *below, "/?utm_source=x", body=f"<p>{text}</p><div>{footer}</div>")

    return {path: one(path, text) for path, text in {"/": "Home page.", **texts}.items()}


def changes(work, *options, **more):
    found = json.loads(
        work.sitemine("changes", "--format", "json", *options, **more).stdout.replace(
            work.column("SELECT 'x' || site FROM crawls")[0][1:-1], ""
        )
    )
    return {kind: found[kind] for kind in NOTHING}, found


@pytest.mark.parametrize("route", [with_etag, str], ids=["etag", "no-validators"])
def test_an_unchanged_site_reports_and_stores_nothing(work, serve, route):
    server = serve({path: route(html) for path, html in pages(TEXTS).items()})
    work.sitemine("crawl", server.url)
    assert "only one snapshot" in work.sitemine("changes").stderr
    first = work.snapshot()
    server.seen.clear()
    work.sitemine("crawl", server.url)
    assert work.snapshot() == first
    assert sum("If-None-Match" in seen.headers for seen in server.seen) == 6 * (route is with_etag)
    assert work.column("SELECT count(*) FROM documents") == [7]
    assert changes(work, "--fail-on", "any")[0] == NOTHING

    work.scrapy(server.url, "-O", "items.jsonl")
    assert work.snapshot() == first
    assert "steamed" in (work.folder / "items.jsonl").read_text()


def test_a_changed_footer_is_no_change(work, serve):
    server = serve(pages(TEXTS))
    work.sitemine("crawl", server.url)
    server.routes = pages(TEXTS, "Closed for the winter.")
    work.sitemine("crawl", server.url)
    assert changes(work)[0] == NOTHING


def test_added_removed_edited_and_moved_by_section(work, serve):
    server = serve(pages(TEXTS))
    work.sitemine("crawl", server.url)
    texts = {
        path: text
        for path, text in TEXTS.items()
        if path not in ("/tea/black", "/tea/white", "/cups/mug")
    }
    texts |= {
        "/tea/green": "Green tea is pan-fired.",
        "/tea/pale": TEXTS["/tea/white"],
        "/cups/big": "Now a big cup.",
        "/cups/glass": "Glass.",
    }
    server.routes = pages(texts) | {"/cups/mug": redirect("/cups/big")}
    work.sitemine("crawl", server.url)
    kinds, found = changes(work, "--fail-on", "removed", status=4)
    assert kinds == {
        "added": ["/cups/glass"],
        "removed": ["/tea/black"],
        "edited": ["/tea/green"],
        "moved": [
            {"from": "/cups/mug", "to": "/cups/big"},
            {"from": "/tea/white", "to": "/tea/pale"},
        ],
    }
    assert "+Green tea is pan-fired." in found["diffs"]["/tea/green"]
    assert [(s["title"], s["removed"]) for s in found["sections"]] == [
        ("Tea comes", ["/tea/black"]),
        ("Cups hold", []),
    ]
    assert "-Green tea is steamed" in work.sitemine("changes").stdout


def test_a_page_that_was_not_reached_is_neither_removed_nor_added(work, serve):
    whole = pages(TEXTS)
    server = serve(whole)
    work.sitemine("crawl", server.url)
    for options, routes in [(["--max-pages", 2], {}), ([], {"/tea/": Reply(status=500)}), ([], {})]:
        server.routes = whole | routes
        work.sitemine("crawl", server.url, *options)
        assert changes(work)[0] == NOTHING
    assert len(work.pages) == 7


def test_a_known_page_is_rechecked_when_no_link_is_left(work, serve):
    server = serve({"/": page("Home", "/a", "/b"), "/a": page("A"), "/b": page("B")})
    work.sitemine("crawl", server.url)
    server.routes = {"/": page("Home"), "/a": page("A")}
    work.sitemine("crawl", server.url)
    assert changes(work)[0] == NOTHING | {"removed": ["/b"], "edited": ["/"]}
    assert work.mapping("SELECT url, depth FROM pages WHERE status = 200") == {"/": 0, "/a": None}


def test_pruning_keeps_what_the_kept_snapshots_need(work):
    for word in ("kettle", "saucer", "spoon"):
        work.store({"/": page("Home", "/a"), "/a": page("A", body=f"<p>A {word}.</p>")})
    assert "A [-kettle-]{+spoon+}." in work.sitemine("changes", "--since", 1).stdout
    before = work.snapshot()
    assert "Deleted 1 snapshot." in work.sitemine("prune", "--keep", 2).stderr
    assert work.snapshot() == before
    assert work.column("SELECT count(*) FROM bodies") == [3]
    assert [row["title"] for row in work.json("search", "spoons")["results"]] == ["A"]
    assert "A [-saucer-]{+spoon+}." in work.sitemine("changes").stdout
    assert "Those are: 2" in work.sitemine("changes", "--since", 1, status=2).stderr


def test_a_move_to_a_failing_address_and_a_page_that_became_a_copy(work, serve):
    whole = pages(TEXTS)
    server = serve(whole)
    work.sitemine("crawl", server.url)
    server.routes = whole | {
        "/cups/mug": redirect("/cups/big"),
        "/cups/big": Reply(status=503),
        "/tea/white": whole["/tea/black"],
    }
    work.sitemine("crawl", server.url)
    moved = [{"from": "/cups/mug", "to": "/cups/big"}]
    assert changes(work)[0] == NOTHING | {"moved": moved, "edited": ["/tea/white"]}


def test_pruning_keeps_the_last_copy_of_a_page_that_fails(work, serve):
    whole = pages(TEXTS)
    server = serve(whole)
    work.sitemine("crawl", server.url)
    server.routes = whole | {"/cups/mug": Reply(status=500)}
    work.sitemine("crawl", server.url)
    assert "Kept 1 older snapshot" in work.sitemine("prune", "--keep", 1).stderr
    del server.routes["/cups/mug"]
    work.sitemine("crawl", server.url)
    assert changes(work)[0] == NOTHING | {"removed": ["/cups/mug"]}
    assert "Deleted 2 snapshots" in work.sitemine("prune", "--keep", 1).stderr


def test_a_trial_crawl_does_not_supply_the_template_of_a_later_part(work, serve):
    def site(banner):
        notice = f"<p>Our {banner} sale is now on, so come and see us in the shop this week.</p>"
        pages = {
            f"/{n}": page(f"Tea {n}", body=f"<p>Blend {n} is picked on hill {n * 7}.</p>{notice}")
            for n in range(30)
        }
        return {"/": page("Home", *pages), **pages}

    server = serve(site("spring"))
    for limit in (2, 25):
        work.sitemine("crawl", server.url, "--max-pages", limit)
    server.routes = site("summer")
    work.sitemine("crawl", server.url)
    assert work.json("changes")["edited"] == []
