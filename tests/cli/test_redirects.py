import random
from urllib.parse import unquote

import pytest
from openpyxl import load_workbook

from sitemine.features.redirects import server_rules
from sitemine.features.redirects.server_rules import Rule
from tests.support.corpus import SITE, made_up_words
from tests.support.server import page
from tests.support.web_servers import serving

NEW = "https://new.test"


def post(title, seed=None, more=""):
    words = made_up_words(random.Random(seed or title), 80)
    return page(title, body=f"<h1>{title}</h1><p>{' '.join(words)}. {more}</p>")


def moved(work, old, new, *options):
    work.store({"/": page("Home"), **old})
    work.store({"/": page("Welcome"), **new}, NEW)
    found = work.json("redirects", "--from", "site.test", "--to", "new.test", *options)
    pairs = {r["from"].removeprefix(SITE): r["to"].removeprefix(NEW) for r in found["redirects"]}
    return pairs, [url.removeprefix(SITE) for url in found["unmatched"]], found


def test_pages_are_found_by_text_and_then_by_name(work):
    old = {"/1": post("Tea"), "/about": post("About us"), "/gone": post("Coffee")}
    new = {"/leaves": post("All about leaves", "Tea"), "/us/about": post("About us", "rewritten")}
    pairs, unmatched, found = moved(work, old, new)
    assert (pairs, unmatched) == ({"/": "/", "/1": "/leaves", "/about": "/us/about"}, ["/gone"])
    _, by_text, by_name = found["redirects"]
    assert by_text["evidence"].startswith("text ")
    assert by_name["evidence"] == "same title, same slug"


def test_a_dropped_page_is_not_sent_to_a_lookalike(work):
    def shirts(folder, *colours):
        return {f"/{folder}/{c}": post(f"Linen shirt {c}", "shirt", f"In {c}.") for c in colours}

    old = shirts("p", "red", "blue") | {"/v1": post("Release 1", "notes")}
    new = shirts("shop", "blue", "green") | {"/v2": post("Release 2", "notes", "And more.")}
    pairs, unmatched, _ = moved(work, old, new)
    assert (pairs, unmatched) == ({"/": "/", "/p/blue": "/shop/blue"}, ["/p/red", "/v1"])


def test_pages_with_one_name_follow_their_neighbours(work):
    def part(folder, name, edition):
        pages = {f"/{folder}/{name}{n}": post(f"{name} {n}") for n in range(3)}
        return pages | {f"/{folder}/faq": post("Questions", f"{name}{edition}")}

    pairs, *_ = moved(
        work, part("a", "tea", 1) | part("b", "oak", 1), part("y", "tea", 2) | part("x", "oak", 2)
    )
    assert (pairs["/a/faq"], pairs["/b/faq"]) == ("/y/faq", "/x/faq")


def test_on_one_host_no_rule_is_for_an_address_that_stays_or_is_used_again(work):
    work.store({"/": page("Home"), "/a": post("Tea"), "/b": post("Oak"), "/c": post("Fir")})
    assert (
        "only one snapshot"
        in work.sitemine("redirects", "--from", SITE, "--to", SITE, status=2).stderr
    )
    work.store({"/": page("Home"), "/b": post("Tea"), "/d": post("Oak"), "/c": post("Fir")})
    for old in (SITE, "@1"):
        found = work.json("redirects", "--from", old, "--to", SITE)
        assert [(r["from"], r["to"]) for r in found["redirects"]] == [(f"{SITE}/a", f"{SITE}/b")]
        assert (found["unmatched"], found["reused"]) == ([], [f"{SITE}/b"])
    work.sitemine("redirects", "--from", SITE, "--to", SITE, "-o", "_redirects")
    assert (work.folder / "_redirects").read_text().splitlines()[1:] == ["/a /b 301"]
    work.sitemine("redirects", "--from", SITE, "--to", SITE, "-o", "map.xlsx")
    rows = list(load_workbook(work.folder / "map.xlsx").active.values)
    assert rows[2] == (f"{SITE}/b", None, None, "reused")
    assert (
        "no crawl @9" in work.sitemine("redirects", "--from", "@9", "--to", SITE, status=2).stderr
    )


AWKWARD = {
    "/two%20words": "/new/two%20words",
    "/say%22hi%22'": "/new/%22hi%22'",
    "/price$1": "/new/$1${host}",
    "/100%25": "/new/%251",
    "/caf%C3%A9;(a)+b.html": "/new/th%C3%A9?cup=1&size=%20",
    "/back%5Cslash": "/new/slash",
    "/item?id=7&x=$a%22": "/new/seven",
    "/item": "/new/items",
    "/%7B%23%7D": "/new/braces",
    "/view?name=%D1%87": "/new/che",
}


def rules_of(work, server, *options):
    format = "apache" if server == "htaccess" else server
    return work.sitemine(
        "redirects", "--from", SITE, "--to", NEW, "--format", format, *options
    ).stdout


@pytest.mark.parametrize("same_host", [False, True])
@pytest.mark.parametrize("server", ["nginx", "apache"])
def test_a_real_server_sends_every_old_address_to_its_new_one(work, server, same_host):
    old, new = (
        {path: post(f"Page {n}") for n, path in enumerate(paths)}
        for paths in (AWKWARD, AWKWARD.values())
    )
    options = ["--same-host"] * same_host
    pairs, *_ = moved(work, old, new, *options)
    assert len(pairs) == len(AWKWARD) + (not same_host)
    with serving(server, rules_of(work, server, *options), ["index.html"]) as answer:
        prefix = "" if same_host else NEW
        for path, target in AWKWARD.items():
            assert unquote(answer(path)) == unquote(prefix + target)
            assert answer(target) == 404
        assert answer("/") == (200 if same_host else f"{NEW}/")
        assert answer("/price") == answer("/caf%C3%A9;(a)+bxhtml") == 404
        assert answer("/caf%c3%a9%3b%28a%29%2bb.html") == answer("/caf%C3%A9;(a)+b.html")
        assert answer("/view?name=%d1%87") == f"{prefix}/new/che"
        assert answer("/two%20words?ref=mail") == f"{prefix}/new/two%20words"
        assert answer("/item?utm_source=mail&fbclid=1") == f"{prefix}/new/items"
        assert answer("/item?id=8") == 404


@pytest.mark.parametrize("index", ["index.html", "index.php"])
@pytest.mark.parametrize("server", ["nginx", "apache", "htaccess"])
def test_rules_leave_the_new_site_working(work, server, index):
    """With index.php it has a front controller, as WordPress does."""
    moves = {
        f"/{index}": "/",
        f"/tea/{index}": "/tea/",
        "/news.php": "/news/",
        "/news.php?id=1": "/news/first/",
    }
    old = {path: post(to) for path, to in moves.items()} | {"/news.php?id=2": post("Dropped")}
    work.store(old | {"/": post("/")})
    work.store({to: post(to) for to in moves.values()}, NEW)
    files = [index] if index == "index.php" else [f"{to[1:]}{index}" for to in moves.values()]
    with serving(server, rules_of(work, server, "--same-host"), files) as answer:
        assert {path: answer(path) for path in moves} == moves
        assert {answer(to) for to in moves.values()} == {200}
        untouched = 200 if index == "index.php" else 404
        assert answer("/news.php?id=2") == answer("/index.php?rest_route=/") == untouched


def test_netlify_gets_no_wildcard_no_loop_and_no_rule_for_a_dropped_query():
    rules = [("/a*/:b", "", "/c"), ("/d", "", "/d/"), ("/e", "", "/f"), ("/e", "id=1&f=:g", "/h")]
    lines = server_rules.netlify(
        [Rule(*rule, is_exact=True) for rule in rules], ["/e?id=2", "/x?id=3"], is_forced=False
    )
    assert list(lines)[1:] == [
        "/e id=1 f=%3Ag /h 301\n",
        "/e id=2 /404.html 404\n",
        "/a%2A/%3Ab /c 301\n",
        "/e /f 301\n",
    ]


def test_on_a_move_to_another_host_netlify_s_rules_win_over_the_old_files(work):
    moved(work, {"/a": post("Tea")}, {"/b": post("Tea")})
    assert f"/a {NEW}/b 301!" in rules_of(work, "netlify").splitlines()


def test_an_imported_index_file_is_redirected_by_its_folder_too(work):
    for folder, names in (("old", ("tea", "cups")), ("new", ("leaves", "cups"))):
        work.write(f"{folder}/index.html", page("Home", f"/{names[0]}/"))
        for name, text in zip(names, ("Tea", "Cups"), strict=True):
            work.write(f"{folder}/{name}/index.html", post(text))
        said = work.sitemine("import", folder, "--base-url", SITE).stderr
        assert "not-imported" not in said
    found = work.json("redirects", "--from", "site.test", "--to", "site.test")
    assert {(rule["from"], rule["to"]) for rule in found["redirects"]} == {
        (f"{SITE}/tea/", f"{SITE}/leaves/"),
        (f"{SITE}/tea/index.html", f"{SITE}/leaves/"),
    }
