import random
from urllib.parse import unquote

import pytest
from openpyxl import load_workbook

from sitemine.report import server_rules
from sitemine.report.server_rules import Rule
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
}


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
    arguments = ["--from", SITE, "--to", NEW, "--format", server, "-o", "rules", *options]
    work.sitemine("redirects", *arguments)
    with serving(server, work.folder / "rules") as target_of:
        for path, target in AWKWARD.items():
            assert unquote(target_of(path)) == unquote(target if same_host else NEW + target)
            assert target_of(target) is None
        assert target_of("/") == (None if same_host else f"{NEW}/")
        assert target_of("/price") is target_of("/caf%C3%A9;(a)+bxhtml") is None


def test_netlify_gets_no_wildcard_and_no_loop():
    rules = [Rule("/a*/:b", "", "/c"), Rule("/d", "", "/d/"), Rule("/e", "id=1&f=:g", "/h")]
    assert list(server_rules.netlify(rules))[1:] == [
        "/e id=1 f=%3Ag /h 301\n",
        "/a%2A/%3Ab /c 301\n",
    ]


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
