import base64
import json
import secrets
from urllib.parse import parse_qsl

import pytest

from tests.support import needs
from tests.support.server import Reply, page, redirect

PASSWORD = "tr1cky:päss word"
TOKEN = "4f7c1e9ab03d52c68e11"
PATHS = [f"/p{n}" for n in range(12)]
FORM = """<title>Anmelden</title><form action="/search"><input name="q"></form>
<form method="post" action="/register"><input name="mail"><input name="pw" type="password"></form>
<form method="post" action="/session"><input type="hidden" name="csrf" value="{}">
<input name="mail" type="email"><input name="pw" type="password"><button>Los</button></form>"""


class Members:
    """A site behind a form, whose sessions last for `lifetime` pages."""

    def __init__(self, server, *, lifetime=1000, refusal=None):
        self.server, self.url = server, server.url
        self.lifetime, self.sessions, self.logins = lifetime, {TOKEN: lifetime}, 0
        self.refusal = refusal or redirect("/login?next=/", 302)
        self.pages = {"/": page("Home", *PATHS), **{path: page(path) for path in PATHS}}
        server.routes = {"/login": self.form, "/login?next=/": self.form, "/session": self.log_in}
        server.routes["/robots.txt"] = Reply(status=404)
        server.fallback = self.page

    def form(self, handler):
        return Reply(FORM.format("n0nce"), headers={"Set-Cookie": "guard=n0nce; Path=/"})

    def log_in(self, handler):
        sent = dict(parse_qsl(handler.body.decode()))
        is_right = sent == {"csrf": "n0nce", "mail": "me@site.test", "pw": PASSWORD}
        if not is_right or "guard=n0nce" not in handler.headers["Cookie"]:
            return self.form(handler)
        self.logins += 1
        self.sessions[token := f"a1{secrets.token_hex(10)}"] = self.lifetime
        return Reply(
            status=303, headers={"Location": "/admin/", "Set-Cookie": f"sid={token}; Path=/"}
        )

    def page(self, handler):
        token = (handler.headers["Cookie"] or "").partition("sid=")[2].partition(";")[0]
        if self.sessions.get(token, 0) <= 0:
            return self.refusal
        self.sessions[token] -= 1
        if handler.path not in self.pages:
            return Reply(status=404)
        return f"{self.pages[handler.path]}<p>Your session is {token}.</p>"


def everything_written(work):
    files = (path for path in work.folder.rglob("*") if path.is_file())
    return b"".join(path.read_bytes() for path in files if path.suffix not in (".txt", ".toml"))


def basic(handler):
    expected = "Basic " + base64.b64encode(f"me:{PASSWORD}".encode()).decode()
    if handler.headers["Authorization"] != expected:
        return Reply(status=401, headers={"WWW-Authenticate": 'Basic realm="staging"'})
    return page(handler.path, "/a") if handler.path in ("/", "/a") else Reply(status=404)


WALLS = {
    "a redirect to a form": redirect("/login?next=/", 302),
    "a form at every address": Reply(FORM),
    "a notice with a link": Reply(page("Login required", "/login?next=/", body="Please log in.")),
    "an error page with a link": Reply(
        '<meta name=robots content=noindex><p>Please <a href="/login">log in</a> to see this page.'
    ),
    "a refresh": Reply('<meta http-equiv="refresh" content="0; url=/login">'),
    "401": Reply(status=401),
    "403": Reply(status=403),
}


@pytest.mark.parametrize("wall", WALLS)
def test_a_crawl_that_is_locked_out_fails_and_names_the_option(work, serve, wall):
    site = Members(serve(), refusal=WALLS[wall])
    (line,) = work.sitemine("crawl", site.url, status=1).stderr.splitlines()
    assert "--login" in line
    assert "--cookie" in line
    assert work.pages == []


def test_a_redirect_to_a_single_sign_on_is_a_lockout(work, serve):
    provider = serve({"/oauth/authorize?nonce=1": "<script src=app.js></script>"})
    site = serve({"/": redirect(f"{provider.url}/oauth/authorize?nonce=1", 302)})
    assert "--cookie" in work.sitemine("crawl", site.url, status=1).stderr
    assert "own origin" in work.sitemine("crawl", site.url, "--login", "a:b", status=1).stderr


@pytest.mark.parametrize("options", [[], ["--cookie", "sid=stale"]])
def test_a_site_whose_home_page_alone_is_open_is_a_lockout(work, serve, options):
    site = Members(serve())
    site.server.routes["/"] = site.pages["/"]
    result = work.sitemine("crawl", site.url, *options, status=1)
    assert "12 of 13 URLs ask for a login" in result.stderr
    assert "--login" in result.stderr


def test_a_page_or_a_sitemap_that_repeats_a_secret(work, serve):
    site = serve({"/": page("Home", "/pass&word-1/", body="You sent pass&amp;word-1.")})
    site.routes["/sitemap.xml"] = f"{site.url}/feed?key={TOKEN}"
    work.sitemine("crawl", site.url, "--auth", "me:pass&word-1", "--header", f"X-Key: {TOKEN}")
    assert (
        "You sent 0000redacted0000." in work.column("SELECT text FROM pages WHERE status = 200")[0]
    )
    assert [url[:26] for url in work.pages] == ["/", "/feed?key=0000redacted0000", "/pass&word-1/"]


def test_a_public_site_with_a_login_box_is_no_lockout(work, serve):
    box = '<header><form><input name="u"><input type="password" name="p"></form></header>'
    site = Members(serve())
    site.server.routes["/"] = page("Home", "/p1", "/login", "/about", body=f"{box}<p>Welcome.</p>")
    work.sitemine("crawl", site.url)
    assert {"/", "/login"} < set(work.pages)


@pytest.mark.parametrize("wall", ["a redirect to a form", "a notice with a link"])
def test_a_form_login_holds_its_session_and_stores_no_secret(work, serve, wall):
    site = Members(serve(), refusal=WALLS[wall])
    options = ("--login", "me@site.test:${PW}", "-s", "LOG_LEVEL=DEBUG", "-s", "LOG_FILE=log")
    result = work.sitemine("run", site.url, *options, env={"PW": PASSWORD})
    assert work.pages == sorted(site.pages)
    assert site.logins == 1
    assert "/admin/" not in site.server.paths
    written = everything_written(work) + (result.stdout + result.stderr).encode()
    assert not any(secret.encode() in written for secret in (PASSWORD, *site.sessions))


def test_a_wrong_password_is_tried_once(work, serve):
    site = Members(serve())
    result = work.sitemine("crawl", site.url, f"{site.url}/p1", "--login", "me:wr0ng", status=1)
    assert "the password was refused" in result.stderr
    assert "wr0ng" not in result.stderr
    assert site.server.paths.count("/session") == 1


@pytest.mark.parametrize("wall", WALLS)
def test_a_session_that_expires_is_renewed(work, serve, wall):
    site = Members(serve(), lifetime=7, refusal=WALLS[wall])
    work.sitemine("crawl", site.url, "--login", f"me@site.test:{PASSWORD}", "--login-url", "/login")
    assert work.mapping("SELECT url, title FROM pages") == {"/": "Home"} | {p: p for p in PATHS}
    assert 1 < site.logins < 5


def test_a_cookie_that_expires_stops_the_crawl_for_a_new_one_to_resume(either, serve):
    site = Members(serve(), lifetime=7)
    result = either.sitemine("crawl", site.url, "--cookie", f"sid={TOKEN}", status=1)
    assert "has ended" in result.stderr
    assert either.column("SELECT state FROM crawls") == ["unfinished"]
    assert either.column("SELECT DISTINCT status FROM pages") == [200]
    site.sessions["fresh"] = 1000
    assert "Resuming" in either.sitemine("crawl", site.url, "--cookie", "sid=fresh").stderr
    assert either.pages == sorted(site.pages)


def test_a_page_that_is_not_for_this_user_is_no_expiry(work, serve):
    site = Members(serve())
    site.server.routes |= {"/p1": Reply(status=403), "/p2": site.refusal}
    work.sitemine("crawl", site.url, "--login", f"me@site.test:{PASSWORD}")
    statuses = work.mapping("SELECT url, status FROM pages")
    assert (statuses["/p1"], statuses["/p2"], statuses["/p3"], site.logins) == (403, 302, 200, 1)


@pytest.mark.parametrize(
    "saved",
    [
        f"sid={TOKEN}\n".encode(),
        f"Cookie: a=b; sid={TOKEN};\r\n".encode("utf-16"),
        f"# Netscape HTTP Cookie File\n\n#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\t{TOKEN}\n"
        ".other.test\tTRUE\t/\tFALSE\t0\tforeign\tx\n".encode("utf-8-sig"),
    ],
    ids=["plain", "header", "export"],
)
def test_cookies_come_from_a_file(work, serve, saved):
    site = Members(serve())
    work.write("cookies.txt", saved)
    work.scrapy(site.url, "-s", "SITEMINE_COOKIE=@cookies.txt")
    assert work.pages == sorted(site.pages)
    assert not any("foreign" in seen.headers["Cookie"] for seen in site.server.seen)


@pytest.mark.parametrize(
    "options",
    [
        ["--auth", f"me:{PASSWORD}"],
        ["-s", "HTTPAUTH_USER=me", "-s", f"HTTPAUTH_PASS={PASSWORD}"],
        [
            "-s",
            "HTTPAUTH_USER=me",
            "-s",
            f"HTTPAUTH_PASS={PASSWORD}",
            "-s",
            "HTTPAUTH_DOMAIN=127.0.0.1",
        ],
    ],
    ids=["option", "settings", "settings with a domain"],
)
def test_basic_authentication_on_a_host_with_a_port(work, serve, options):
    site = serve()
    site.fallback = basic
    assert "Pass --auth" in work.sitemine("crawl", site.url, status=1).stderr
    result = work.sitemine("crawl", site.url, *options, "-s", "LOG_LEVEL=DEBUG")
    assert work.pages == ["/", "/a"]
    assert PASSWORD not in result.stderr


def test_a_secret_goes_only_to_the_seeds_origin(work, serve):
    other = serve({"/": page("Other", "/x"), "/x": page("X"), "/sitemap.xml": ""})
    site = serve(
        {
            "/docs/": page("Docs", f"{other.url}/x", "/docs/away", "/outside"),
            "/docs/away": redirect(f"{other.url}/x"),
            "/outside": redirect(f"{other.url}/"),
            "/moved": redirect(f"{other.url}/"),
            "/robots.txt": f"Sitemap: {other.url}/sitemap.xml",
        }
    )
    options = ("--cookie", f"sid={TOKEN}", "--header", f"X-Key: {TOKEN}", "--auth", "me:pw")
    work.sitemine("crawl", f"{site.url}/docs/", *options)
    work.sitemine("audit", "--external", *options)
    work.sitemine("crawl", f"{site.url}/moved", *options)
    work.sitemine("crawl", f"{site.url}/moved", "--list", *options)
    assert {"/", "/x"} < set(other.paths)
    names = ("Cookie", "X-Key", "Authorization")
    assert not any(seen.headers[name] for seen in other.seen for name in names)
    assert "/outside" in site.paths
    assert all(seen.headers[name] for seen in site.seen for name in names)


def test_a_redirect_that_scrapy_follows_for_a_users_request_takes_no_secret(work, serve):
    other = serve({"/": page("Other")})
    site = serve({"/": page("Home"), "/api": redirect(f"{other.url}/")})
    spider = """
from sitemine.spiders.site import SiteSpider

class Own(SiteSpider):
    def parse_page(self, response):
        yield response.follow("/api", self.ignore)

    def ignore(self, response):
        pass
"""
    arguments = ("runspider", work.write("own.py", spider), "-a", f"url={site.url}")
    work.run("scrapy", *arguments, env={"SITEMINE_HEADERS": f"X-Key: {TOKEN}"})
    assert [seen.headers["X-Key"] for seen in site.seen if seen.path == "/api"] == [TOKEN]
    assert [seen.headers["X-Key"] for seen in other.seen if seen.path == "/"] == [None]


def test_a_job_logs_in(work, serve):
    site = Members(serve())
    login = json.dumps(f"me@site.test:{PASSWORD}")
    job = f'[jobs.a]\nurl = "{site.url}"\nlogin = {login}\nheader = {{ X-Night = "${{NIGHT}}" }}'
    work.sitemine("schedule", work.write("jobs.toml", job), "--once", env={"NIGHT": "1"})
    assert work.pages == sorted(site.pages)
    assert {seen.headers["X-Night"] for seen in site.server.seen} == {"1"}
    assert PASSWORD.encode() not in everything_written(work)


def test_scripts_fetch_with_the_session(work, serve):
    needs.program("chromium", "chromium-browser", "google-chrome")
    site, other = Members(serve()), serve({"/lib.js": Reply(type="text/javascript")})
    script = "fetch('/data').then(r => r.text()).then(text => document.body.append(text))"
    body = f'<script src="{other.url}/lib.js"></script><script>{script}</script>'
    site.pages = {"/": page("App", body=body), "/data": "Members only. " * 10}
    work.sitemine("crawl", site.url, "--render", "--login", f"me@site.test:{PASSWORD}")
    assert "Members only." in work.column("SELECT text FROM pages")[0]
    assert [seen.headers["Cookie"] for seen in other.seen if seen.path == "/lib.js"] == [None]


@pytest.mark.parametrize(
    ("option", "value", "words"),
    [
        ("--header", "Bearer hunter2", "Name: value"),
        ("--cookie", "hunter2", "name=value"),
        ("--auth", "hunter2", "USER:PASSWORD"),
        ("--login", "hunter2", "USER:PASSWORD"),
        ("--cookie", "@hunter2", "cannot be read"),
        ("--cookie", "hunter2=${UNSET}", "UNSET"),
        ("--login-url", "/hunter2", "need --login"),
    ],
)
def test_a_bad_value_is_refused_and_not_repeated(work, serve, option, value, words):
    site = serve()
    (line,) = work.sitemine("crawl", site.url, option, value, status=2).stderr.splitlines()
    assert words in line
    assert "hunter2" not in line
    assert site.paths == []


def wants_cookie(html, via=None):
    def answer(handler):
        if "seen=1" in (handler.headers["Cookie"] or ""):
            return html
        return Reply(status=302, headers={"Location": via or handler.path, **({} if via else SEEN)})

    return answer


SEEN = {"Set-Cookie": "seen=1; Path=/"}


@pytest.mark.parametrize("checked", ["/", "/club"])
def test_a_site_that_sets_a_cookie_and_redirects_to_itself(work, serve, checked):
    routes = {"/": page("Home", "/club", "/loop"), "/club": page("Club")}
    loop = Reply(status=302, headers={"Location": "/loop", "Set-Cookie": "n=1"})
    site = serve(routes | {checked: wants_cookie(routes[checked]), "/loop": loop})
    work.sitemine("crawl", site.url)
    notes = work.mapping("SELECT url, coalesce(note, title) FROM pages")
    assert notes == {"/": "Home", "/club": "Club", "/loop": "redirect-loop"}
    assert b"seen=1" not in everything_written(work)


def test_a_seed_that_goes_round_by_a_page_that_sets_the_cookie(work, serve):
    check = Reply(status=302, headers={"Location": "/", **SEEN})
    site = serve({"/": wants_cookie(page("Home"), via="/check"), "/check": check})
    work.sitemine("crawl", site.url)
    assert work.pages == ["/"]


def test_other_cookies_are_not_kept(work, serve):
    switch = Reply(status=302, headers={"Location": "/a", "Set-Cookie": "lang=fr"})
    site = serve({"/": Reply(page("Home", "/fr"), headers=SEEN), "/fr": switch, "/a": page("A")})
    work.sitemine("crawl", site.url)
    assert not any(seen.headers["Cookie"] for seen in site.seen)
