import pytest

from sitemine.errors import UsageError
from sitemine.frontier.actions import ActionRules
from sitemine.frontier.scope import Scope, UrlRules
from sitemine.frontier.seeds import read_seed
from sitemine.urls.dust import DustRules
from sitemine.urls.patterns import Patterns


def scope(*seeds, include=(), exclude=()):
    rules = UrlRules(
        actions=ActionRules(allowed=Patterns()),
        dust=DustRules(),
        include=Patterns(include),
        exclude=Patterns(exclude),
        longest_url=80,
    )
    return Scope(seeds, rules)


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("https://site.test/docs/a/b", None),
        ("http://www.site.test/docs/a", None),
        ("https://site.test/docs", None),
        ("https://site.test/docs-old/a", "out-of-scope"),
        ("https://site.test:8443/docs/a", "out-of-scope"),
        ("https://sub.site.test/docs/a", "out-of-scope"),
        ("https://site.test/docs/a.png", "dust-media"),
        ("https://youtube.com/watch", "dust-host"),
        ("mailto:a@site.test", "not-http"),
        ("http://[server-name/x", "malformed"),
        ("https://site.test/docs/" + "a" * 80, "url-too-long"),
    ],
)
def test_the_default_scope(url, reason):
    assert scope("https://site.test/docs/index.html").refusal(url) == reason


def test_seeds_of_one_host_are_one_site_made_of_their_folders():
    both = scope("https://site.test/en/docs/", "https://site.test/en/download/a")
    assert both.site == "https://site.test/en/"
    assert both.holds("https://site.test/en/download/b")
    assert not both.holds("https://site.test/en/shop/")


def test_a_dust_host_that_the_user_named_is_crawled():
    assert scope("https://news.yahoo.com/").refusal("https://news.yahoo.com/a") is None


def test_include_narrows_and_exclude_wins():
    narrow = scope(
        "https://site.test/", include=["/blog/", "/café"], exclude=["/blog/*/draft$", "?print"]
    )
    paths = ["/blog/a", "/caf%C3%A9", "/blog/a/drafts", "/shop", "/blog/a/draft", "/blog/a?print=1"]
    assert [narrow.refusal(f"https://site.test{p}") for p in paths] == [None] * 3 + ["excluded"] * 3


@pytest.mark.parametrize(
    ("typed", "url", "fallback"),
    [
        ("  HTTP://Site.TEST:8080/Docs#a \n", "http://site.test:8080/Docs", None),
        ("site.test", "https://site.test/", "http://site.test/"),
        ("bücher.test:81/a", "https://xn--bcher-kva.test:81/a", "http://xn--bcher-kva.test:81/a"),
        ("localhost:8000", "http://localhost:8000/", "https://localhost:8000/"),
    ],
)
def test_seeds_are_read_as_people_type_them(typed, url, fallback):
    seed = read_seed(typed)
    assert (seed.url, seed.fallback) == (url, fallback)


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "not a url",
        "ftp://site.test/",
        "http://",
        "http://[x",
        "./site",
        "/srv/www",
        "https://me:pw@site.test/",
    ],
)
def test_a_bad_seed_is_refused(typed):
    with pytest.raises(UsageError):
        read_seed(typed)
