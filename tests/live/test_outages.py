"""A bad night costs nothing."""

import itertools

import pytest

from tests.support.server import Reply, page, redirect

PATHS = [f"/p{n}" for n in range(8)]
NAMES = "kiln glaze wheel clay slip bisque raku salt".split()
NOTICE = "<title>メンテナンス中</title><p>まもなく戻ります。{}</p>"
CHALLENGE = '<title>Un instant</title><form id="challenge-form"><input type=hidden name=t></form>'
_ticks = itertools.count()


def article(title, text, *links):
    frame = '<nav><a href="/">The potter\'s yard</a></nav><footer>Open on Saturdays</footer>'
    return page(title, *links, body=f"{frame}<main><h1>{title}</h1><p>{text}</p></main>")


def good_routes():
    routes = {p: article(n, f"All about the {n}. " * 9) for p, n in zip(PATHS, NAMES, strict=True)}
    return {"/": article("Yard", "We make pots.", *PATHS), **routes}


def notice(handler):
    return NOTICE.format(f"{handler.path} #{next(_ticks)}")


def everywhere(answer, **routes):
    return dict.fromkeys(good_routes(), answer) | {f"/{name}": r for name, r in routes.items()}


OUTAGES = {
    "a notice at every address": everywhere(notice),
    "a notice in the site's template": everywhere(article("Soon", "Back in an hour.")),
    "each page with its title and no content": {
        path: article(name, f"Could not be loaded. Your reference is {name[::-1]}.")
        for path, name in zip(["/", *PATHS], ["Yard", *NAMES], strict=True)
    },
    "a redirect to another host": {path: redirect(f"//down.invalid{path}", 302) for path in PATHS}
    | {"/": good_routes()["/"]},
    "a redirect to a notice": everywhere(redirect("/pause", 302), pause=notice),
    "a redirect to a notice in a folder": everywhere(redirect("/pause/")) | {"/pause/": notice},
    "403 but for the home page": everywhere(Reply(status=403)) | {"/": good_routes()["/"]},
    "404 but for the home page": {"/": good_routes()["/"]},
    "a redirect to the home page": everywhere(redirect("/")) | {"/": good_routes()["/"]},
    "a notice on the home page alone": good_routes() | {"/": notice},
}


def no_changes(work):
    found = work.json("changes")
    return not any(found[kind] for kind in ("added", "removed", "edited", "moved"))


@pytest.mark.parametrize("outage", OUTAGES)
def test_an_outage_is_set_aside_however_long_it_lasts(work, serve, outage):
    site = serve(good_routes())
    work.sitemine("crawl", site.url)
    before = work.snapshot()
    site.routes = OUTAGES[outage]
    for _ in range(2):
        result = work.sitemine("run", site.url, "--keep", 1, status=1)
        assert "looks like an outage" in result.stderr
    work.sitemine("prune", "--keep", 1)
    assert work.snapshot() == before
    assert work.column("SELECT state FROM crawls") == ["finished", "unsound", "unsound"]
    site.routes = good_routes()
    work.sitemine("crawl", site.url)
    assert no_changes(work)


def test_an_outage_under_a_depth_limit(either, serve):
    site = serve(good_routes())
    either.sitemine("crawl", site.url, "--depth-limit", 1)
    site.routes = everywhere(notice)
    either.sitemine("crawl", site.url, "--depth-limit", 1, status=1)
    assert "looks like an outage" in either.sitemine("audit").stderr


@pytest.mark.parametrize("way", ["command", "option"])
def test_a_relaunch_can_be_accepted(either, serve, way):
    site = serve(good_routes())
    either.sitemine("crawl", site.url)
    site.routes = {"/": article("Yard", "We now sell tea.", "/tea"), "/tea": article("Tea", "Hot.")}
    assert "sitemine accept" in either.sitemine("crawl", site.url, status=1).stderr
    either.sitemine(*(["accept"] if way == "command" else ["crawl", site.url, "--accept"]))
    assert len(either.json("changes")["removed"]) == len(PATHS)
    assert "tea" in either.sitemine("search", "hot").stdout
    either.sitemine("crawl", site.url)
    assert "no unsound snapshot" in either.sitemine("accept", status=2).stderr


def moved():
    routes = {f"/new{path}": html for path, html in good_routes().items() if path != "/"}
    return {"/": good_routes()["/"], **routes, **{p: redirect(f"/new{p}") for p in PATHS}}


REAL_CHANGES = {
    "every page is rewritten": {
        path: article(f"New {name}", f"{name.title()} anew, {name} again.", *PATHS)
        for path, name in zip(["/", *PATHS], ["yard", *NAMES], strict=True)
    },
    "a new theme": {
        path: html.replace("potter's", "new").replace("Open on", "Shut on").replace("</ti", "!</ti")
        for path, html in good_routes().items()
    },
    "every page moves": moved(),
    "a few pages go": {p: html for p, html in good_routes().items() if p not in PATHS[:3]},
}


@pytest.mark.parametrize("change", REAL_CHANGES)
def test_a_real_change_is_sound(work, serve, change):
    site = serve(good_routes())
    work.sitemine("crawl", site.url)
    site.routes = REAL_CHANGES[change]
    work.sitemine("crawl", site.url)
    assert work.skipped == {}
    assert not no_changes(work)


@pytest.mark.parametrize("options", [["--max-pages", 2], ["--exclude", "/p"], ["--list"]])
def test_a_users_own_limit_is_no_outage(work, serve, options):
    site = serve(good_routes())
    work.sitemine("crawl", site.url)
    work.sitemine("crawl", site.url, *options)
    assert work.column("SELECT state FROM crawls") == ["finished"] * 2


SINGLE_PAGES = {
    "a notice": (notice, "stand-in"),
    "a redirect to a notice": (redirect("/pause", 302), "stand-in"),
    "a redirect to a login": (redirect("/login?next=/p3", 302), "stand-in"),
    "a challenge": (CHALLENGE, "challenge"),
    "a challenge by its header": (Reply(status=403, headers={"cf-mitigated": "x"}), "challenge"),
    "403": (Reply(status=403), None),
}


@pytest.mark.parametrize("case", SINGLE_PAGES)
def test_one_page_with_a_stand_in_was_not_reached(work, serve, case):
    answer, reason = SINGLE_PAGES[case]
    site = serve(good_routes())
    work.sitemine("crawl", site.url)
    site.routes |= {"/p3": answer, "/pause": notice, "/login?next=/p3": article("In", "Who?")}
    for _ in range(2):
        work.sitemine("crawl", site.url)
        assert work.skipped.get("/p3") == reason
        assert no_changes(work)
        work.sitemine("prune", "--keep", 1)
    site.routes["/p3"] = article("clay", "It has changed meanwhile.")
    work.sitemine("crawl", site.url)
    found = work.json("changes")
    assert (found["edited"], found["added"]) == ([f"{site.url}/p3"], [])


def test_what_may_be_an_edit_is_one_when_it_is_seen_again(work, serve):
    site = serve(good_routes())
    work.sitemine("crawl", site.url)
    site.routes |= {path: article(NAMES[n], "Sold out.") for n, path in enumerate(PATHS[:3])}
    work.sitemine("crawl", site.url)
    assert work.skipped == dict.fromkeys(PATHS[:3], "stand-in")
    work.sitemine("crawl", site.url)
    assert work.json("changes")["edited"] == [site.url + path for path in PATHS[:3]]


def test_a_challenge_at_the_seed_fails_a_first_crawl(work, serve):
    assert "challenge" in work.sitemine("crawl", serve({"/": CHALLENGE}).url, status=1).stderr


@pytest.mark.parametrize(
    "body",
    [
        '<form><textarea name="message"></textarea><div class="g-recaptcha"></div></form>',
        '<div id="app"></div><script src="/cdn-cgi/challenge-platform/main.js"></script>',
        '<div class="challenge"><p>Centre a kilo of clay.</p></div>',
    ],
)
def test_a_page_that_merely_has_a_captcha_is_a_page(work, body):
    work.store({"/": page("Contact", body=body)})
    assert work.pages == ["https://site.test/"]
