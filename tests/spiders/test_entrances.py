"""What stands between a seed and its site."""

import pytest

from tests.support.server import Reply, page, redirect

NOINDEX = '<meta name="robots" content="noindex">'
PROSE = f"<p>{'We throw pots, and teach others to throw them too. ' * 30}</p>"
BANNER = (
    "<p>We and our partners use cookies to show you advertising and to measure our audience.</p>"
    '<form method="post"><button name="choice">Accept all</button></form>'
)


@pytest.mark.parametrize("target", ["/docs", "/en/docs"])
def test_a_folder_that_loses_its_slash_is_still_the_scope(work, serve, target):
    routes = {"/docs/": redirect(target, 308), target: page("Docs", f"{target}/a", "/", "/en/x")}
    server = serve(routes | {f"{target}/a": page("A"), "/": page("Home"), "/en/x": page("X")})
    work.sitemine("crawl", f"{server.url}/docs/")
    assert work.column("SELECT site FROM crawls") == [f"{target}/"]
    assert work.pages == sorted({"/docs/", target, f"{target}/a"})
    assert work.json("map")["root"]["url"] == server.url + target


@pytest.mark.parametrize("seed", ["/docs/", "/docs/latest/"])
def test_a_folder_that_redirects_to_a_page_has_that_pages_scope(work, serve, seed):
    routes = {seed: redirect("/docs/intro"), "/docs/intro": page("Intro", "/docs/b")}
    work.sitemine("crawl", serve(routes | {"/docs/b": page("B")}).url + seed)
    assert work.pages == sorted([seed, "/docs/b", "/docs/intro"])


@pytest.mark.parametrize(
    "routes",
    [
        {"/": page("Post", body=f"<h1>Your privacy</h1>{BANNER}")},
        {
            "/": redirect("/consent?to=/", 302),
            "/consent?to=/": page("ようこそ", body="<button>はい"),
        },
    ],
    ids=["in place", "by a redirect"],
)
def test_a_consent_wall_is_a_lockout(work, serve, routes):
    server = serve(routes)
    assert "--cookie" in work.sitemine("crawl", server.url, status=1).stderr
    assert list(work.skipped.values()) == ["locked-out"]
    work.sitemine("crawl", server.url, "--accept")


@pytest.mark.parametrize(
    "body",
    [
        f"<main><p>{'We throw pots and teach others to throw them. ' * 5}</p></main>{BANNER}",
        "<p>We bake cookies every morning, and sell them until noon.</p><button>Order</button>",
        f'<h1>Mara Holt</h1><p>Pots, soon.</p><div id="cookie-bar">{BANNER}</div>',
        f'<nav><a href="/#work">Work</a></nav><h1>Mara Holt</h1>{BANNER}',
    ],
    ids=["banner", "bakery", "little but a banner", "menu"],
)
def test_a_small_page_that_speaks_of_cookies_is_no_wall(work, serve, body):
    work.sitemine("crawl", serve({"/": page("Home", body=body)}).url)
    assert work.pages == ["/"]


def test_a_shop_for_cookies_is_no_wall(work, serve):
    routes = {"/cookies/": redirect("/cookies/?lang=en"), "/cookies/?lang=en": page("Oat")}
    work.sitemine("crawl", f"{serve(routes).url}/cookies/")
    assert work.pages == list(routes)


def test_routes_that_need_scripts_are_named_at_each_crawl(work, serve):
    server = serve({"/": page("Home", "/app"), "/app": page("App", "#/a", "#!/b", "#/", "#top")})
    for _ in range(2):
        assert 'Left out 2 routes after "#/"' in work.sitemine("crawl", server.url).stderr
        assert work.skipped == {"/app#/a": "needs-render", "/app#!/b": "needs-render"}


@pytest.mark.parametrize("open_pages", [0, 1])
def test_a_site_that_is_all_noindex_gets_its_map_and_one_error(work, serve, open_pages):
    paths = [f"/{letter}" for letter in "abcdefghijk"]
    routes = {
        path: page(f"Pot {path}", head=NOINDEX * (n >= open_pages), body=f"<p>About {path}.</p>")
        for n, path in enumerate(paths)
    }
    server = serve({"/": page("Home", *paths, head=NOINDEX), **routes})
    assert "is marked noindex" in work.sitemine("run", server.url).stderr
    assert work.json("map")["root"]["page_count"] == 12
    errors = work.rows("SELECT kind, url, cause FROM findings WHERE severity = 'error'")
    assert errors == [("site-noindex", "/", f"noindex on {12 - open_pages} of 12 pages")]
    assert "nothing to publish" in work.sitemine("map", "-o", "sitemap.xml", status=1).stderr


def test_a_noindex_header_that_is_taken_away_is_noticed(work, serve):
    headers = {"ETag": '"1"', "X-Robots-Tag": "noindex"}

    def answer(handler):
        is_same = handler.headers["If-None-Match"]
        return Reply(
            "" if is_same else page("Jugs", body=PROSE), 304 if is_same else 200, headers=headers
        )

    server = serve({"/": page("Home", "/a"), "/a": answer})
    work.sitemine("crawl", server.url)
    del headers["X-Robots-Tag"]
    work.sitemine("crawl", server.url)
    assert work.mapping("SELECT url, indexable FROM pages") == {"/": 1, "/a": 1}
    work.sitemine("changes", "--fail-on", "any", status=4)
