"""A crawl fetches what authors wrote before what a CMS generates around it."""

from tests.support.server import page

ARTICLES = [f"/wiki?title=Topic_{letter}" for letter in "abcdefghijklmnopqrst"]
NOINDEX = '<meta name="robots" content="noindex">'


def wiki(view_head=NOINDEX):
    """Each article links to its history before it links to the next article."""
    routes = {"/": page("Home", "/2024/05/", "/tag/old/", ARTICLES[0])}
    routes |= {"/2024/05/": page("May"), "/tag/old/": page("Old")}
    for path, following in zip(ARTICLES, [*ARTICLES[1:], "/"], strict=True):
        routes[path] = page(path, f"{path}&view=history", following, body=f"<p>About {path}.</p>")
        routes[f"{path}&view=history"] = page(f"History of {path}", path, head=view_head)
    return routes


def test_the_budget_goes_on_articles(work, serve):
    work.sitemine("crawl", serve(wiki()).url, "--max-pages", 21, "--concurrency", 1)
    assert work.pages == sorted(["/", *ARTICLES])


def test_a_kind_of_view_that_the_site_disowns_is_only_sampled(work, serve):
    work.sitemine("crawl", serve(wiki()).url, "--concurrency", 1)
    sampled = [url for url, reason in work.skipped.items() if reason == "sampled"]
    assert len(sampled) >= 10
    assert all(url.endswith("view=history") for url in sampled)
    assert {*ARTICLES, "/2024/05/", "/tag/old/"} < set(work.pages)


def test_views_are_all_fetched_if_they_are_indexable_or_on_request(work, serve):
    work.sitemine("crawl", serve(wiki(view_head="")).url)
    work.sitemine("crawl", serve(wiki()).url, "-s", "SITEMINE_VIEW_SAMPLE=0")
    assert len(work.pages) == 2 * len(wiki())


def test_a_frameset_leads_to_its_frames(work, serve):
    frames = '<title>Frames</title><frameset><frame src="/left"><frame src="/right"></frameset>'
    work.sitemine("crawl", serve({"/": frames, "/left": page("Left"), "/right": page("Right")}).url)
    assert work.column("SELECT url FROM pages WHERE role IS NOT NULL") == ["/", "/left", "/right"]
