import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemine.urls.identity import folder, host_key, is_loopback, normalise, resolve

BASE = "https://site.test/a/p.html"


@pytest.mark.parametrize(
    ("reference", "url"),
    [
        ("q.html#part", "https://site.test/a/q.html"),
        ("files/Year Plan.pdf", "https://site.test/a/files/Year%20Plan.pdf"),
        ("/guide", "https://site.test/guide"),
        ("/guide/", "https://site.test/guide/"),
        ("HTTPS://Site.TEST:443/x/../%7euser/%c3%a9", "https://site.test/~user/%C3%A9"),
        ("/é?b=2&a=1", "https://site.test/%C3%A9?b=2&a=1"),
        ("/a%2Fb", "https://site.test/a%2Fb"),
        ("  \n/x?\t", "https://site.test/x"),
        ("..\\up.html", "https://site.test/up.html"),
        ("//bücher.test", "https://xn--bcher-kva.test/"),
        ("https://me:secret@site.test/@me", "https://site.test/@me"),
        ("http://[server-name/x", None),
    ],
)
def test_a_link_resolves_to_one_spelling(reference, url):
    assert resolve(BASE, reference) == url


@given(
    st.lists(st.sampled_from([*"/.?#%@:\\ aé2E5[", "%2e", "%25", "%41", "..", "//"])).map("".join)
)
def test_a_resolved_url_is_already_normal(reference):
    url = resolve(BASE, reference)
    if url and url.startswith("https://"):
        assert normalise(url) == url
        assert url.isascii()
        assert "#" not in url


def test_twins_share_a_host_key_and_ports_do_not():
    assert host_key("http://www.site.test/a") == host_key("https://site.test/") == "site.test"
    assert host_key("http://a/") == "a"
    assert host_key("http://site.test:81/") == "site.test:81"


def test_the_folder_ignores_slashes_in_the_query():
    assert folder("https://site.test/a/b?next=/c/d") == "https://site.test/a/"


def test_loopback_is_known_by_name_and_by_number():
    hosts = ["localhost:80", "docs.localhost", "127.0.0.2", "[::1]", "localhost.test", "128.0.0.1"]
    assert [is_loopback(f"http://{host}/") for host in hosts] == [True] * 4 + [False] * 2
