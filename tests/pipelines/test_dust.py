import pytest

from sitemine.pipelines.dust import DustPipeline
from sitemine.urls.dust import DustRules
from tests.support.corpus import SITE, item_of


@pytest.mark.parametrize(
    ("dirty", "clean"),
    [
        ("/?utm_source=x&UTM_medium=y", "/"),
        ("/a?id=7&fbclid=x&page=2", "/a?id=7&page=2"),
        ("/a;jsessionid=AB12?q=1", "/a?q=1"),
        ("/a;v=2?sid=42", "/a;v=2?sid=42"),
        ("/a?sid=0a1b2c3d4e5f60718293a4b5c6d7e8f9", "/a"),
        ("/a?ref=main&source=x", "/a?ref=main&source=x"),
    ],
)
def test_only_tracking_and_session_parameters_go(dirty, clean):
    assert DustRules().clean(SITE + dirty) == SITE + clean


def test_hosts_match_by_domain_and_never_by_substring():
    is_dust = DustRules().is_dust_host
    assert is_dust("https://m.facebook.com/x")
    assert is_dust("https://x.com:8443/")
    assert not is_dust("https://netflix.com/")
    assert not is_dust("https://facebook.com.site.test/")
    assert not is_dust("https://site.test/facebook.com")


def test_media_is_known_by_the_extension_of_the_path():
    urls = ["/a.JPG?w=1", "/view?file=a.jpg", "/png", "/a.png/", "/wiki/File:A.png"]
    assert [DustRules().is_media(SITE + url) for url in urls] == [True, False, False, False, False]


def test_users_add_rules_and_lift_them():
    rules = DustRules(
        extensions=[".pdf", "!svg"],
        hosts=["ads.test", "!news.yahoo.com"],
        parameters=["sort*", "!utm_term"],
    )
    assert rules.is_media(f"{SITE}/a.pdf")
    assert not rules.is_media(f"{SITE}/a.svg")
    assert rules.is_dust_host("https://a.ads.test/")
    assert rules.is_dust_host("https://mail.yahoo.com/")
    assert not rules.is_dust_host("https://news.yahoo.com/")
    assert rules.clean(f"{SITE}/?sortby=a&utm_term=b&utm_id=c") == f"{SITE}/?utm_term=b"


def test_pages_that_read_the_same_are_duplicates_but_a_gallery_is_not():
    pipeline = DustPipeline(DustRules())

    def original_of(path, html):
        return pipeline.process_item(item_of(html, SITE + path)).duplicate_of

    assert original_of("/a", '<title>T</title><p>Tea<script>1</script><img src="1.jpg">') is None
    assert (
        original_of("/b", '<title>T</title><p>Tea<script>2</script><img src="../1.jpg">')
        == f"{SITE}/a"
    )
    assert original_of("/c", '<title>T</title><p>Tea<img src="2.jpg">') is None
