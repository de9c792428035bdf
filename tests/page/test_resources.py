import pytest

from sitemine.page.html.parse import parse_document


def resources(html):
    found = parse_document("https://site.test/a/", html.encode(), "text/html").resources
    return [(url.removeprefix("https://site.test"), *rest) for url, *rest in found]


def test_each_kind_of_resource():
    html = """<base href="/b/"><link rel="Stylesheet" href="s.css"><link rel="next" href="2">
    <script src="s.js"></script><video src="v.mp4" poster="p.jpg"><track src="v.vtt"></video>
    <picture><source srcset="w.webp"><img src="data:," data-src="i.png" alt=" A  jug"></picture>"""
    assert resources(html) == [
        ("/b/s.css", "stylesheet", None, False),
        ("/b/s.js", "script", None, False),
        ("/b/v.mp4", "media", None, False),
        ("/b/p.jpg", "image", None, False),
        ("/b/v.vtt", "media", None, False),
        ("/b/w.webp", "image", None, False),
        ("/b/i.png", "image", "A jug", False),
    ]


def test_an_address_in_a_srcset_may_hold_commas():
    html = '<img alt="" srcset="/w_1,h_2/a.png 1x,/b.png, /c.png\n 640w , data:image/gif,x 3x">'
    assert [url for url, *_ in resources(html)] == ["/w_1,h_2/a.png", "/b.png", "/c.png"]


@pytest.mark.parametrize(
    ("attributes", "lacks_alt"),
    [("", True), ("alt", False), ('role="none"', False), ('width="1"', False), ("title=x", True)],
)
def test_an_image_needs_a_text_unless_it_only_decorates(attributes, lacks_alt):
    assert resources(f'<img src="/i.png" {attributes}>')[0][-1] is lacks_alt
