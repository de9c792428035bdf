import pytest

from tests.support.server import page, redirect

NOFOLLOW = '<meta name="robots" content="noindex, nofollow">'


def test_a_list_fetches_its_urls_and_their_redirects_and_no_links(either, serve):
    new = serve({"/a": redirect("/b"), "/b": page("Moved", "/c")})
    old = serve({"/kept": page("Kept", "/linked"), "/moved": redirect(f"{new.url}/a")})
    urls = either.write("urls.txt", "\n".join(old.url + p for p in ("/gone", "/kept", "/moved")))
    either.sitemine("crawl", "--list", "--urls", urls)
    statuses = either.mapping("SELECT url, status FROM pages")
    assert statuses == {"/gone": 404, "/kept": 200, "/moved": 301, "/a": 301, "/b": 200}
    assert either.skipped == {"/linked": "not-listed", "/c": "not-listed"}
    assert set(old.paths) == {"/robots.txt", "/gone", "/kept", "/moved"}
    assert either.column("SELECT site FROM crawls") == ["/"]


def test_a_list_of_dead_urls_has_a_row_for_each(work, serve):
    site = serve()
    work.sitemine("crawl", "--list", f"{site.url}/a", f"{site.url}/b", status=1)
    assert work.mapping("SELECT url, status FROM pages") == {"/a": 404, "/b": 404}


def test_a_list_never_costs_the_whole_crawl_its_pages(work, serve):
    site = serve({"/": page("Home", "/a"), "/a": page("A")})
    work.sitemine("crawl", site.url)
    work.sitemine("run", site.url, "--list", "--keep", 1)
    assert work.pages == ["/"]
    site.routes["/a"] = page("A", body="Edited.")
    work.sitemine("crawl", site.url)
    assert work.json("changes")["edited"] == [f"{site.url}/a"]


def test_a_staging_site_that_marks_every_page_nofollow(work, serve):
    site = serve({"/": page("Home", "/a", head=NOFOLLOW), "/a": page("A", "/b", head=NOFOLLOW)})
    assert "--follow-nofollow" in work.sitemine("crawl", site.url).stderr
    assert work.pages == ["/"]
    assert "nofollow" not in work.sitemine("crawl", site.url, "--follow-nofollow").stderr
    assert work.pages == ["/", "/a", "/b"]


@pytest.mark.parametrize(("typed", "is_told"), [("/", True), ("/en/", False)])
def test_a_root_that_redirects_into_a_folder(work, serve, typed, is_told):
    english = {"/en/": page("Home", "/en/a", "/fr/"), "/en/a": page("A")}
    site = serve({"/": redirect("/en/", 302), "/fr/": page("Accueil"), **english})
    summary = work.sitemine("crawl", site.url + typed).stderr
    assert (f"{site.url}/fr/" in summary and "-s SITEMINE_SCOPE=/" in summary) is is_told
    work.sitemine("crawl", site.url + typed, "-s", "SITEMINE_SCOPE=/")
    assert "/fr/" in work.pages
