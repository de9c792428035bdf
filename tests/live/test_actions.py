"""No link that acts is requested, by a crawl, by the link checker or by a page's scripts."""

from tests.support import needs
from tests.support.server import page, redirect, with_etag

ACTIONS = ["/logout", "/?add-to-cart=7", "/posts/7/delete", "/vote?id=3&_wpnonce=1a2b3c"]
MARKED = (
    '<a href="/erase-it" data-method="post">Erase</a><a href="/post" data-method="delete">X</a>'
)


def shop(serve, *more):
    links = (*ACTIONS, "/help/delete-account", "/admin/", "/out", "/list", *more)
    routes = {
        "/": page("Home", *links, body=MARKED),
        "/list": page("List", "/post"),
        **{path: page(path) for path in ("/help/delete-account", "/admin/", "/post", "/erase-it")},
        **{path: page(path) for path in ACTIONS},
    }
    return serve(
        {path: with_etag(html) for path, html in routes.items()} | {"/out": redirect("/logout")}
    )


def test_actions_are_skipped_with_a_reason_on_each_crawl(either, serve):
    site = shop(serve)
    for _ in range(2):
        assert "SITEMINE_ALLOW_ACTIONS" in either.sitemine("crawl", site.url).stderr
        assert either.skipped == dict.fromkeys([*ACTIONS, "/erase-it"], "action")
        assert {"/help/delete-account", "/admin/", "/post"} < set(either.pages)
    assert not {*ACTIONS, "/erase-it"} & set(site.paths)
    assert all(either.column("SELECT detail FROM skipped"))


def test_a_setting_lets_some_in(work, serve):
    work.sitemine("crawl", shop(serve).url, "-s", "SITEMINE_ALLOW_ACTIONS=add-to-cart,/erase-")
    assert {"/?add-to-cart=7", "/erase-it"} < set(work.pages)
    assert work.skipped["/logout"] == "action"


def test_with_credentials_administration_is_left_alone_unless_the_seed_is_there(work, serve):
    site = shop(serve)
    site.routes |= {"/admin/": page("Admin", "/admin/users"), "/admin/users": page("Users")}
    work.sitemine("crawl", site.url, "--cookie", "a=b")
    assert work.skipped["/admin/"] == "admin-area"
    work.sitemine("crawl", f"{site.url}/admin/", "--cookie", "a=b")
    assert "/admin/users" in work.pages


def test_a_file_of_urls_is_held_to_the_rule_and_a_typed_seed_is_not(work, serve):
    site = shop(serve)
    urls = work.write("urls.txt", "\n".join(site.url + path for path in ("/logout", "/post")))
    work.sitemine("crawl", f"{site.url}/posts/7/delete", "--list", "--urls", urls)
    assert work.pages == ["/post", "/posts/7/delete"]
    assert "/logout" not in site.paths


def test_the_link_checker_obeys(work, serve):
    other = serve({"/fine": page("Fine"), "/hop": redirect("/newsletter/unsubscribe")})
    links = [other.url + path for path in ("/fine", "/hop", "/cart/add?id=1")]
    marked = f'<a href="{other.url}/x" data-confirm="Sure?">X</a>'
    site = serve({"/docs/": page("Docs", *links, "/admin/", "/logout", body=marked)})
    work.sitemine("crawl", f"{site.url}/docs/")
    work.sitemine("audit", "--external", "--cookie", "a=b")
    assert sorted(other.paths) == ["/fine", "/hop", "/robots.txt"]
    assert not {"/admin/", "/logout"} & set(site.paths)


def test_scripts_obey(work, serve):
    needs.program("chromium", "chromium-browser", "google-chrome")
    script = """<script>
    for (const url of ["/logout", "/hop", "/api?action=delete&id=3"]) fetch(url).catch(() => {});
    fetch("/data").then(r => r.text()).then(text => document.body.append(text));
    </script>"""
    routes = {"/data": "Filled in. " * 10, "/hop": redirect("/cart/clear")}
    site = serve({"/": page("App", body=script), **routes})
    work.sitemine("crawl", site.url, "--render")
    assert "Filled in." in work.column("SELECT text FROM pages")[0]
    assert not {"/logout", "/cart/clear", "/api?action=delete&id=3"} & set(site.paths)
