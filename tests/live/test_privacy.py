"""What a login showed stays behind it, and so do the credentials."""

import psutil
import pytest

from tests.support.lists import TREE_PAGE
from tests.support.report import unpacked
from tests.support.server import Reply, page, redirect

TOKEN = "K9f2Lm8Qw7Zx3Vb6Nc1D"
COOKIE = f"sid={TOKEN}"
DATE = "Mon, 01 Jun 2026 00:00:00 GMT"
OPEN = "<p>Our jugs are thrown by hand and fired twice in the wood kiln.</p>"


def is_member(handler):
    return COOKIE in (handler.headers["Cookie"] or "")


def jugs(handler):
    if handler.headers["If-Modified-Since"] == DATE:
        return Reply(status=304)
    body = OPEN + "<p>The door code is quokka.</p>" * is_member(handler)
    return Reply(page("Jugs", body=body), headers={"Last-Modified": DATE})


@pytest.fixture
def club(serve):
    def pay(handler):
        return page("Salaries") if is_member(handler) else Reply(status=403)

    return serve({"/": page("Club", "/jugs", "/pay"), "/jugs": jugs, "/pay": pay})


def stored(work):
    """All that the database holds, with its bodies unpacked."""
    from sitemine.store.pages.blobs import unpack

    bodies = b"".join(unpack(html) for (html,) in work.rows("SELECT html FROM bodies"))
    return (work.db.read_bytes() + bodies).decode("latin-1")


@pytest.mark.parametrize("options", [[], ["-s", "HTTPCACHE_ENABLED=1"]])
def test_a_public_crawl_takes_nothing_from_a_private_one(work, club, options):
    work.sitemine("crawl", club.url, "--cookie", COOKIE, *options)
    assert "quokka" in work.sitemine("export").stdout
    work.sitemine("run", club.url, *options)
    assert work.column("SELECT is_private FROM crawls") == [0, 1]
    shown = work.sitemine("export").stdout + unpacked(work.folder / "sitemine-report/index.html")
    assert "thrown by hand" in shown
    assert "quokka" not in shown
    assert "Salaries" not in shown
    assert "without a login" in work.sitemine("changes", "--since", 1, status=2).stderr


def test_each_kind_is_compared_with_its_own_and_outlives_the_others_pruning(work, club):
    for _ in range(2):
        for login in (["--cookie", COOKIE], []):
            work.sitemine("crawl", club.url, *login)
            work.sitemine("changes", "--fail-on", "any")
    work.sitemine("prune", "--keep", 1)
    assert work.rows("SELECT id, is_private FROM crawls ORDER BY id") == [(3, 1), (4, 0)]


def test_a_logged_in_crawl_is_not_resumed_without_the_login(work, club):
    stop = ["-s", "CLOSESPIDER_ITEMCOUNT=2", "--concurrency", 1, "--delay", 0.3]
    work.sitemine("crawl", club.url, "--cookie", COOKIE, *stop)
    assert "Resuming" not in work.sitemine("crawl", club.url).stderr
    assert work.column("SELECT state FROM crawls") == ["finished", "unfinished"]
    assert "quokka" not in work.sitemine("export").stdout


@pytest.mark.parametrize("format", ["llms", "xml"])
def test_only_on_request_is_a_private_snapshot_published(work, club, format):
    work.sitemine("crawl", club.url, "--cookie", COOKIE)
    assert "--publish-private" in work.sitemine("map", "--format", format, status=2).stderr
    work.sitemine("crawl", club.url)
    work.sitemine("crawl", club.url, "--cookie", COOKIE)
    public = work.sitemine("map", "--format", format).stdout
    assert ("/jugs" in public, "/pay" in public) == (True, False)
    assert "/pay" in work.sitemine("map", "--format", format, "--publish-private").stdout


def test_a_public_report_has_no_list_from_behind_a_login(work, club):
    club.routes["/pay"] = lambda handler: TREE_PAGE if is_member(handler) else Reply(status=403)
    work.sitemine("crawl", club.url, "--cookie", COOKIE)
    first = work.json("top", "3 best trees for small gardens", "--offline")["items"][0]["name"]
    work.sitemine("run", club.url)
    assert first not in unpacked(work.folder / "sitemine-report/index.html")


def test_an_add_on_that_sends_a_cookie_makes_a_private_snapshot(work, club):
    spider = f"""
import scrapy
class Member(scrapy.Spider):
    name = "member"
    custom_settings = {{"ADDONS": {{"sitemine.addon.Addon": 0}}, "COOKIES_ENABLED": False}}
    async def start(self):
        yield scrapy.Request("{club.url}/jugs", headers={{"Cookie": "{COOKIE}"}})
    def parse(self, response):
        pass
"""
    work.run(
        "scrapy", "runspider", work.write("a.py", spider), env={"SCRAPY_SETTINGS_MODULE": None}
    )
    assert work.column("SELECT is_private FROM crawls") == [1]


def test_a_token_in_a_seed_is_sent_and_never_stored(work, serve):
    query = f"?access_token={TOKEN}"
    site = serve(
        {f"/{query}": page("Home", f"/jugs{query}"), f"/jugs{query}": page("Jugs", body=OPEN)}
    )
    refused = work.sitemine("crawl", f"{site.url}/{query}", status=2).stderr
    assert "access_token=${VARIABLE}" in refused
    work.write("seeds.txt", f"{site.url}/{query}")
    for seed in ([f"{site.url}/?access_token=${{T}}"], ["--urls", "seeds.txt"]):
        said = work.sitemine("crawl", *seed, "-s", "LOG_LEVEL=DEBUG", env={"T": TOKEN}).stderr
        assert work.column("SELECT title FROM pages") == ["Home", "Jugs"]
        assert TOKEN not in said + refused + stored(work)
    published = work.sitemine("map", "--format", "xml", "--publish-private").stdout
    assert f"<loc>{site.url}/jugs</loc>" in published


@pytest.mark.parametrize(("name", "value"), [("password", "hunter22"), ("token", TOKEN)])
def test_links_that_repeat_a_seeds_token_are_followed_and_redacted(work, serve, name, value):
    query = f"?{name}={value}"
    site = serve({f"/{query}": page("Home", f"/a{query}"), f"/a{query}": page("A")})
    work.sitemine("crawl", f"{site.url}/?{name}=${{T}}", env={"T": value})
    assert work.column("SELECT title FROM pages") == ["A", "Home"]
    assert value not in stored(work)


def test_a_cookie_that_notes_the_last_page_is_no_secret(work, serve):
    slugs = [f"mug-a{n}b7c9d2" for n in range(6)]
    routes = {f"/{slug}/specs": page(slug) for slug in slugs} | {
        f"/{slug}": Reply(page("Mug", f"/{slug}/specs"), headers={"Set-Cookie": f"last={slug}"})
        for slug in slugs
    }
    site = serve({"/": page("Home", *(f"/{slug}" for slug in slugs)), **routes})
    work.sitemine("crawl", site.url, "--cookie", f"{COOKIE}; last=none")
    assert work.pages == sorted(["/", *routes])


def test_the_cookie_that_a_token_buys_is_kept(work, club):
    trade = Reply(status=302, headers={"Location": "/", "Set-Cookie": f"{COOKIE}; Path=/"})
    club.routes["/?t=Zz81Yy72Xx63"] = trade
    work.sitemine("crawl", f"{club.url}/?t=${{T}}", env={"T": "Zz81Yy72Xx63"})
    assert "Salaries" in work.column("SELECT title FROM pages WHERE status = 200")


@pytest.mark.parametrize(
    ("cookie", "markup", "secret"),
    [
        ("sid=AbcdefGhijkl", '<meta name="user" content="AbcdefGhijkl">', "AbcdefGhijkl"),
        ("a=k3J9x/Qw7Zp4%3D", '<meta name="a" content="k3J9x&#x2F;Qw7Zp4&#61;">', "Qw7Zp4"),
        ("a=1", '<meta http-equiv="Set-Cookie" content="b=plainword">', "plainword"),
        ("a=1", '<meta name="app" content="Fresh0token0value">', "Fresh0token0value"),
    ],
    ids=["letters", "escaped", "http-equiv", "set by the site"],
)
def test_a_cookie_in_a_meta_tag_is_not_stored(work, serve, cookie, markup, secret):
    headers = {"Set-Cookie": "csrftoken=Fresh0token0value"}
    site = serve({"/": Reply(page("Home", head=markup), headers=headers)})
    work.sitemine("crawl", site.url, "--cookie", cookie)
    assert work.column("SELECT content FROM meta_tags") == ["0000redacted0000"]
    assert secret not in stored(work)


def test_redaction_never_changes_what_is_requested(work, serve):
    other = serve()
    paths = ["/spring2026/notes", f"/files/{TOKEN}/a", f"/b?key={TOKEN}", "/c?p=tr1cky%20pass"]
    routes = {path: page(f"Page {n}") for n, path in enumerate(paths)}
    routes["/d"] = redirect(paths[2] + "&more=1")
    routes[paths[2] + "&more=1"] = page("More")
    site = serve({"/": page("Home", *paths, "/d", f"{other.url}/?key={TOKEN}"), **routes})
    login = ["--header", "X-Branch: spring2026", "--cookie", COOKIE, "--auth", "me:tr1cky pass"]
    work.sitemine("crawl", site.url, *login)
    assert set(routes) <= set(site.paths)
    assert work.column("SELECT DISTINCT status FROM pages") == [200, 301]
    assert "/spring2026/notes" in work.pages
    assert TOKEN not in stored(work)
    assert "tr1cky" not in stored(work)
    work.sitemine("audit", "--external", "--fail-on", "broken-link", *login)
    assert other.paths == []


def test_a_jobs_settings_are_not_among_its_arguments(work, serve):
    seen = []

    def home(handler):
        seen.extend(child.cmdline() for child in psutil.Process(runner.pid).children())
        return page("Home") if handler.headers["Authorization"] else Reply(status=401)

    settings = 'settings = {HTTPAUTH_USER = "ed", HTTPAUTH_PASS = "Hunter2024pw"}'
    work.write("jobs.toml", f'[jobs.a]\nurl = "{serve({"/": home}).url}"\n{settings}\n')
    with work.start("sitemine", "schedule", "jobs.toml", "--once") as runner:
        runner.communicate()
    assert work.pages == ["/"]
    assert {tuple(arguments[-3:]) for arguments in seen} == {("-m", "sitemine", "run")}


@pytest.mark.parametrize(
    "trap",
    [
        '<input name="site" style="display: none">',
        '<input name="site" tabindex="-1">',
        '<p style="position:absolute;left:-5000px"><input name="site"></p>',
        '<div class="honeypot"><input name="site"></div>',
    ],
)
def test_the_users_name_does_not_go_into_a_trap(work, serve, trap):
    posts = []

    def sign_in(handler):
        if handler.command == "GET":
            return f'<form method="post"><input name="who">{trap}<input type="password" name="pw">'
        posts.append(handler.body)
        return redirect("/", 302)

    site = serve({"/": page("Home"), "/signin": sign_in})
    work.sitemine("crawl", site.url, "--login", "mara:slipware", "--login-url", "/signin")
    assert sorted(posts[0].split(b"&")) == [b"pw=slipware", b"site=", b"who=mara"]
