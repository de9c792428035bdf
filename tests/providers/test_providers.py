"""Replies made up in the shape of the real ones, and the recordings themselves."""

import json

import pytest

from sitemine.errors import SitemineError, UsageError
from sitemine.items import Fetched
from sitemine.middlewares.private_addresses import is_private
from sitemine.providers.brave import Brave
from sitemine.providers.choice import choose_provider, provider_of
from sitemine.providers.duckduckgo import DuckDuckGo
from sitemine.providers.provider import SearchBrokenError, SearchRefusedError
from sitemine.providers.searxng import Searxng
from sitemine.providers.wikipedia import Wikipedia
from sitemine.spiders.process import project_settings
from tests.support import needs

HIT = {"url": "https://site.test/a?b=%20", "title": "Trees"}
DUCK = """<div class="result result--ad"><a class="result__a" href="//duckduckgo.com/y.js">Ad</a>
</div>
<div class="result web-result"><a class="result__a"
href="//duckduckgo.com/l/?uddg=https%3A%2F%2Fsite.test%2Fa%3Fb%3D%2520&rut=1"><b>Tre</b>es</a></div>"""


def outcome(provider, body, status=200):
    data = (
        body
        if isinstance(body, bytes)
        else (body if isinstance(body, str) else json.dumps(body)).encode()
    )
    try:
        return [hit._asdict() for hit in provider().read(Fetched(url="", status=status, body=data))]
    except (SearchRefusedError, SearchBrokenError) as error:
        return error.outcome


@pytest.mark.parametrize(
    ("provider", "body", "status", "expected"),
    [
        (
            Wikipedia,
            {"query": {"search": [{"title": "A & B?"}]}},
            200,
            [{"url": "https://en.wikipedia.org/wiki/A_%26_B%3F", "title": "A & B?"}],
        ),
        (Wikipedia, {"warnings": {}, "query": {"search": []}}, 200, []),
        (Wikipedia, "", 429, "refused"),
        (
            Wikipedia,
            {"error": {"code": "cirrussearch-too-busy-error", "info": "Busy"}},
            200,
            "broken",
        ),
        (
            Searxng,
            {"results": [HIT, {"url": None}], "unresponsive_engines": [["a", "timeout"]]},
            200,
            [HIT],
        ),
        (Searxng, {"results": [], "unresponsive_engines": []}, 200, []),
        (Searxng, "Forbidden", 403, "refused"),
        (Searxng, "", 302, "refused"),
        (Searxng, {"results": [], "unresponsive_engines": [["a", "timeout"]]}, 200, "broken"),
        (Searxng, "<html>", 200, "broken"),
        (Brave, {"type": "search", "web": {"results": [HIT]}}, 200, [HIT]),
        (Brave, {"type": "search"}, 200, []),
        (Brave, {"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, 422, "refused"),
        (Brave, {"errors": [{"code": "QUOTA_LIMITED"}]}, 429, "refused"),
        (Brave, "", 500, "broken"),
        (DuckDuckGo, DUCK, 200, [HIT]),
        (DuckDuckGo, '<div class="web-result result--no-result"><div class="no-results">', 200, []),
        (DuckDuckGo, '<form id="challenge-form">', 200, "refused"),
        (DuckDuckGo, "<p>Something new", 200, "broken"),
    ],
)
def test_the_four_outcomes_stay_apart(provider, body, status, expected):
    assert outcome(provider, body, status) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("duckduckgo/results-direct-links.html", 10),
        ("duckduckgo/results-with-ad.html", 10),
        ("duckduckgo/results-redirect-links.html", 10),
        ("duckduckgo/challenge.html", "refused"),
        ("mediawiki/results.json", 2),
        ("mediawiki/empty.json", 0),
        ("searxng/results.json", 6),
        ("searx-1.1/engine-failed.json", "broken"),
        ("brave/results.json", 1),
    ],
)
def test_recorded_replies_are_recognised_and_read(name, expected):
    body = (needs.shared_data() / "data" / "search" / name).read_bytes()
    found = outcome(type(provider_of(Fetched(url="", body=body), "")), body)
    assert (found if isinstance(found, str) else len(found)) == expected
    assert "duckduckgo.com" not in str(found)


def chosen(name=None, **settings):
    return choose_provider(name, project_settings({"USER_AGENT": "a (+me@site.test)"} | settings))


def test_the_default_is_whatever_is_set_up(monkeypatch):
    monkeypatch.delenv("BRAVE_API_KEY", raising=False)
    assert chosen().name == "wikipedia"
    assert (
        chosen(SITEMINE_SEARCH_URL="https://search.test/").url("!a b")
        == "https://search.test/search?q=a+b&format=json"
    )
    monkeypatch.setenv("BRAVE_API_KEY", "key")
    assert chosen().name == "brave"


def test_braves_key_does_not_go_to_another_providers_address():
    assert (
        chosen("brave", SITEMINE_SEARCH_URL="http://search.test/").address == Brave.default_address
    )


def test_only_wikipedia_itself_needs_to_know_who_calls():
    with pytest.raises(UsageError, match="SITEMINE_CONTACT"):
        chosen("wikipedia", USER_AGENT="sitemine/1 (site mapper)")
    own = chosen("wikipedia", USER_AGENT="sitemine/1", SITEMINE_SEARCH_URL="https://wiki.test/")
    assert own.address == "https://wiki.test/"


@pytest.mark.parametrize(
    ("address", "endpoint"),
    [("/websearch/", "/websearch/search"), ("/x/search", "/x/search"), ("/", "/search")],
)
def test_only_a_whole_last_step_is_the_endpoint(address, endpoint):
    assert Searxng(f"http://search{address}").url("a").startswith(f"http://search{endpoint}?")


@pytest.mark.parametrize(
    ("status", "location", "message"),
    [
        (301, "https://search.test/search?q=a", "redirects to https://search.test/search. "),
        (302, "/new/search?q=a", "redirects to http://search.test/new/search. "),
        (302, "/", "its limiter is on"),
    ],
)
def test_a_redirect_is_named(status, location, message):
    url = "http://search.test/search?q=a"
    with pytest.raises(SitemineError, match=message):
        Searxng().read(Fetched(url=url, status=status, headers={"location": [location]}))


def test_private_addresses_are_known_in_every_spelling():
    private = [
        "127.0.0.1",
        "10.1.2.3",
        "192.168.0.1",
        "169.254.0.1",
        "100.64.0.1",
        "0.0.0.0",
        "::1",
        "fe80::1%eth0",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
    ]
    assert all(map(is_private, private))
    assert not any(map(is_private, ["93.184.216.34", "2001:4860::1"]))


def test_a_demand_for_payment_names_the_plan_and_the_credit():
    with pytest.raises(SearchRefusedError, match=r"plan .* credit") as refusal:
        Brave().read(Fetched(url="", status=402, body=b"{}"))
    assert "later" not in str(refusal.value)


def test_wikipedia_is_asked_for_a_list():
    assert "srsearch=list+of+deepest+lakes&" in Wikipedia().url("5 deepest lakes")
