import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemine.page.html.parse import is_html, parse_document
from sitemine.page.limits import PageLimits, PastLimitError
from tests.support.corpus import SITE, item_of


def parse(html, path="/a/p.html"):
    return parse_document(SITE + path, html.encode())


def targets(html):
    return [link.target.removeprefix(SITE) for link in parse(html).links]


def test_a_base_after_a_long_comment_counts():
    assert targets(f'<!--{"x" * 5000}--><base href="/docs/"><a href="q.html">q</a>') == [
        "/docs/q.html"
    ]


def test_a_malformed_link_is_kept_as_written_beside_good_ones():
    html = (
        '<a href="http://[server-name/x">x</a><a href="/ok">ok</a><a href="javascript:go()">j</a>'
    )
    assert targets(html) == ["http://[server-name/x", "/ok"]


def test_the_fragment_is_on_the_link():
    link = parse('<a href="q.html#part">Part</a>').links[0]
    assert (link.target, link.fragment, link.anchor) == (f"{SITE}/a/q.html", "part", "Part")


def test_frames_areas_and_link_elements_lead_to_pages_but_styles_do_not():
    html = (
        '<link rel="stylesheet" href="/s.css"><link href="/next" rel="NEXT">'
        '<link rel="alternate" hreflang="de" href="/de"><link rel="alternate" href="/feed">'
        '<map><area href="/area" alt="A"></map><iframe src="/inner"></iframe>'
    )
    assert targets(html) == ["/next", "/de", "/area", "/inner"]
    assert targets('<frameset><frame src="/frame"></frameset>') == ["/frame"]


@pytest.mark.parametrize(
    "tag",
    [
        '<meta http-equiv="refresh" content="0; url=/new">',
        "<meta CONTENT=\"3;URL='/new'\" HTTP-EQUIV=Refresh>",
        '<meta content="0, /new" http-equiv="refresh">',
    ],
)
def test_a_refresh_is_a_redirect(tag):
    assert parse(f"{tag}<p>Moved.</p>").redirect == f"{SITE}/new"


def test_a_refresh_does_not_replace_a_page_with_text_or_one_for_scripts():
    tag = '<meta http-equiv="refresh" content="0; url=/new">'
    for html in (f"<noscript>{tag}</noscript><p>Hello", f"{tag}<p>{'Words. ' * 100}"):
        assert parse(html).redirect is None
        assert targets(html) == ["/new"]


def test_what_follows_the_closing_tag_is_body():
    item = item_of('<html><body><p>One</p></body></html><p>Two <a href="/x">x</a></p>')
    assert item.text == "One\nTwo x"
    assert [link.anchor for link in item.parsed.links] == ["x"]


def test_a_page_with_no_body_tag_keeps_its_text():
    assert item_of("<title>T</title><nav>Menu</nav><main>Article</main>").text == "Article"


@pytest.mark.parametrize("tag", ["div", "font"])
def test_unclosed_tags_keep_links_until_the_limit_and_then_say_so(tag):
    shallow = item_of(f"<{tag}>" * 300 + '<a href="/x">x</a>')
    assert (len(shallow.parsed.links), shallow.note) == (1, None)
    deep = (f"<{tag}>" * 3000 + '<p>Deep <a href="/x">x</a>').encode()
    with pytest.raises(PastLimitError, match="more than 2,048"):
        parse_document(f"{SITE}/", deep)
    assert len(parse_document(f"{SITE}/", deep, "", PageLimits(nesting=5000)).links) == 1
    with pytest.raises(PastLimitError, match="more than 100"):
        parse_document(f"{SITE}/", deep[-2000:], "", PageLimits(nesting=100))


def test_lists_tables_and_code_keep_order_and_indentation():
    html = """<ul><li>Tea<ul><li>Green</li></ul></li><li>Milk</li></ul>
    <table><tr><th>Name</th><th>Cups</th></tr><tr><td><b>Ada</b></td><td>3</td></tr></table>
    <pre>if tea:\n    <span>pour</span>()</pre><p>One<br>two<br><br>Three<script>no()</script>"""
    assert item_of(html).text == (
        "Tea\n  Green\nMilk\nName\tCups\nAda\t3\nif tea:\n    pour()\nOne\ntwo\nThree"
    )


@pytest.mark.parametrize("wrapper", ["aside", "nav", "header", "footer", 'div class="sidebar"'])
def test_an_article_in_furniture_is_still_the_main_text(wrapper):
    article = "The kettle must boil before the leaves go in. " * 6
    assert article.strip() in item_of(f"<body><p>Hi</p><{wrapper}><p>{article}</p>").text


def test_furniture_is_not_main_text():
    html = """<header>Logo</header><nav><a href="/">Home</a></nav><div id="footer">Small print</div>
    <article><header><h1>Tea<a href="#tea">¶</a></h1></header><p>Steep it.</p></article>
    <p>Next: <a href="/n">Milk</a>, Up: <a href="/u">Drinks</a></p><div hidden>Secret</div>"""
    assert item_of(html).text == "Tea\nSteep it."


def test_relations_come_from_attributes_keys_and_labels():
    html = """<a rel="Up" href="/1">A</a> <a accesskey="n" href="/2">B</a>
    <p>Previous: <a href="/3">C</a>, Up: <a href="/4">D</a></p><a href="/5"><img alt="Next"></a>
    <p>Sign up <a href="/6">here</a></p>"""
    assert [link.rel for link in parse(html).links] == ["up", "next", "prev", "up", "next", ""]


def test_each_link_knows_its_block_and_whether_it_leads_it():
    document = parse(
        '<nav><a href="/1"><h3>Card</h3></a></nav><p>2.1 <a href="/2">A</a> or <a href="/3">B</a>'
    )
    found = [(document.blocks[link.block].zone, link.leads) for link in document.links]
    assert found == [("nav", True), ("body", True), ("body", False)]


def test_html_is_known_by_type_and_by_content():
    assert is_html("", b" <!DOCTYPE HTML><p>")
    assert not is_html("application/pdf", b"<html>")
    assert not is_html("text/html", b"%PDF-1.7")


PIECES = [
    *(
        f"<{tag}>"
        for tag in "a div p li ul td tr table pre br svg h1 title script span /html".split()
    ),
    *(f"</{tag}>" for tag in "a div p li ul table pre script body".split()),
    *[
        '<a href="/x">',
        '<a href="#y">',
        '<area href="z">',
        "<!--",
        "-->",
        "&#27;",
        "\0",
        "word ",
        "é",
    ],
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_tag_soup_gives_sound_blocks_and_links(html):
    document = parse(html)
    assert all(link.block is None or link.block < len(document.blocks) for link in document.links)
    for block in document.blocks:
        assert block.link_chars <= len(block.text)
        assert block.text.replace("\n", "").replace("\t", "").isprintable()


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (
            '<h3><button>Why?</button></h3><div hidden class="answer">Because.</div>',
            "Why?\nBecause.",
        ),
        ('<div class="post"><header><h1>Tea</h1></header><p>Hot</p></div>', "Tea\nHot"),
        ('<main><p>Lunch</p><div class="menu"><p>Soup</p></div></main>', "Lunch\nSoup"),
        ('<div class="page breadcrumbs-enabled"><p>Hello</p></div><p>End</p>', "Hello\nEnd"),
        ('<p>Price<span hidden>x</span></p><h2 style="display: none">y</h2>', "Price"),
        ("<p>10<sup>3</sup> on the 1<sup>st</sup>", "10^3 on the 1st"),
    ],
)
def test_the_text_is_what_a_reader_can_see(html, text):
    assert item_of(html).text == text


def test_links_inside_pictures_and_buttons_count():
    assert targets('<svg><a href="/a"><text>A</text></a></svg><button><a href="/b">B</a>') == [
        "/a",
        "/b",
    ]


def test_a_session_timeout_is_no_redirect():
    assert parse('<meta http-equiv="refresh" content="1800; url=/expired"><p>Hi').redirect is None


def test_a_query_is_sent_in_the_pages_encoding():
    html = '<meta charset="shift_jis"><a href="/茶?q=お茶">お茶</a>'.encode("shift_jis")
    assert parse_document(f"{SITE}/", html).links[0].target == f"{SITE}/%E8%8C%B6?q=%82%A8%92%83"
