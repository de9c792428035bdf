import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemine.page.bylines.dates import read_date
from sitemine.page.bylines.names import read_names
from sitemine.page.html.parse import parse_document

URL = "https://tea.test/oolong"
H1 = "<h1>Brewing oolong</h1>"
PROSE = f"<p>{'The leaves open slowly in hot water. ' * 8}</p>" * 3
POST = '<meta property="og:type" content="article">'
NOTHING = (None, None)


def parse(body, head="", lang="en", url=URL):
    html = f'<html lang="{lang}"><title>Brewing oolong - Tea</title>{head}<body>{body}'
    return parse_document(url, html.encode())


def byline_of(*arguments, **options):
    document = parse(*arguments, **options)
    return document.author, document.published_at


def linked(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


def meta(name, content):
    return f'<meta name="{name}" content="{content}">'


@pytest.mark.parametrize(
    ("body", "h1"),
    [
        ("<h1>Green<br>tea <div>and more</div></h1><h1>Second</h1>", "Green tea and more"),
        ("<header><h1>Tea</h1></header><main><h1>Oolong</h1></main>", "Oolong"),
        ('<h1><a href="/">Tea</a></h1><h1>乌龙茶</h1>', "乌龙茶"),
        ('<h1 class="site-title">Tea</h1><h1>Улун</h1>', "Улун"),
        ('<h1><a href="http://[tea/">Oolong</a></h1>', "Oolong"),
        ('<h1 class="logo">Tea</h1><h2>Oolong</h2>', "Tea"),
        (f"<header>{H1}</header><h1>Water</h1>", "Brewing oolong"),
        ('<h1 hidden>Old</h1><h1><img src="a.png"></h1><h1>New</h1>', "New"),
        ('<h1 class="sr-only">Menu</h1><h1>New</h1>', "New"),
        ("<header hidden><h1>Old</h1></header><h2>Oolong</h2>", None),
    ],
)
def test_the_h1_is_the_first_visible_one_in_the_content(body, h1):
    assert parse(body).h1 == h1


@pytest.mark.parametrize(
    ("value", "lang", "iso"),
    [
        ("2024-03-05T23:30:00-05:00", None, "2024-03-06T04:30:00Z"),
        ("2024-03-05 10:00:00.123 +0100", None, "2024-03-05T09:00:00Z"),
        ("2024-03-05T23:30:00", None, "2024-03-05"),
        ("Tue, 05 Mar 2024 10:00:00 GMT", None, "2024-03-05T10:00:00Z"),
        ("20240305", None, "2024-03-05"),
        ("Sept. 5th, 2024", "en", "2024-09-05"),
        ("5. März 2024", "de", "2024-03-05"),
        ("1er août 2024", "fr", "2024-08-01"),
        ("5 de marzo de 2024", "es", "2024-03-05"),
        ("5 марта 2024 г.", "ru", "2024-03-05"),
        ("2024. március 5.", "hu", "2024-03-05"),
        ("2024年3月5日", "ja", "2024-03-05"),
        ("2024년 3월 5일", "ko", "2024-03-05"),
        ("٥ مارس ٢٠٢٤", "ar", "2024-03-05"),
        ("5 मार्च 2024", "hi", "2024-03-05"),
        ("5 มีนาคม 2567", "th", "2024-03-05"),
        ("5 tháng 3, 2024", "vi", "2024-03-05"),
        ("01/02/2024", "en-US", "2024-01-02"),
        ("01/02/2024", "en-GB", "2024-02-01"),
        ("01.02.2024", "de", "2024-02-01"),
        ("13/02/2024", None, "2024-02-13"),
        ("01/02/2024", "en", None),
        ("01/02/2024", "zz-ZZ", None),
        ("01/02/2024", None, None),
        ("2023-02-29", None, None),
        ("0001-01-01T00:00:00+05:00", None, None),
        ("1970-01-01T00:00:00Z", None, None),
        (f"05 Mar 2024 {'9' * 30}:00 GMT", None, "2024-03-05"),
        ("2999-01-01", None, None),
        ("March 2024", "en", None),
    ],
)
def test_dates_are_read_and_never_guessed(value, lang, iso):
    assert read_date(value, lang) == iso


@pytest.mark.parametrize(
    ("value", "lang", "names"),
    [
        ("By Ann Lee, Bo Chen and Cy Diaz", "en", ["Ann Lee", "Bo Chen", "Cy Diaz"]),
        ("Ann Lee, Ph.D., Senior Editor", "en", ["Ann Lee"]),
        ("Ann Lee (@ann) | Tea News", "en", ["Ann Lee"]),
        ("Ann Lee on March 5, 2024", "en", ["Ann Lee"]),
        ("Curie, Marie", "en", ["Curie, Marie"]),
        ("Von Jörg Bauer und Eva Roth", "de", ["Jörg Bauer", "Eva Roth"]),
        ("Di Maria", "it", ["Di Maria"]),
        ("作者：王小明、李华", "zh", ["王小明", "李华"]),
        ("Se&aacute;n O&#39;Brien", "en", ["Seán O'Brien"]),
        ("https://social.test/ann", "en", []),
        ("@ann", "en", []),
        ("admin", "en", []),
        ("La rédaction", "fr", []),
    ],
)
def test_only_names_are_kept(value, lang, names):
    assert read_names(value, lang) == names


def test_json_ld_is_followed_through_its_graph():
    graph = [
        {
            "@type": "Article",
            "headline": "Other",
            "author": "Cy Diaz",
            "datePublished": "2020-01-01",
        },
        {
            "@type": ["BlogPosting"],
            "headline": "Brewing oolong",
            "author": [{"@id": "#ann"}, {"@type": "Organization", "name": "Tea Ltd"}, "Bo Chen"],
            "dateModified": "2024-06-01",
            "datePublished": "2024-03-05T10:00:00+01:00",
            "comment": [{"@type": "Comment", "author": "Di Fox"}],
        },
        {"@type": "Person", "@id": "#ann", "givenName": "Ann", "familyName": "Lee", "name": None},
    ]
    assert byline_of(H1, linked({"@graph": graph})) == ("Ann Lee; Bo Chen", "2024-03-05T09:00:00Z")


KEYS = "@id @type @graph @value author name headline datePublished mainEntity mainEntityOfPage"
ODD_JSON = st.recursive(
    st.sampled_from([None, True, 7, 1.5, "", "#a", "Article", "Person", "2024-03-05", "Ann Lee"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(KEYS.split()), inner),
    max_leaves=12,
)


@given(ODD_JSON, ODD_JSON, ODD_JSON)
def test_odd_json_ld_gives_a_stated_date_or_none(author, date, other):
    loop = {"@id": "#a", "name": {"@id": "#a"}, "author": {"@id": "#a"}}
    work = {"@type": "Article", "author": author, "datePublished": date}
    assert byline_of(H1, linked([work, loop, other]))[1] in (None, "2024-03-05")


def test_meta_tags_give_both():
    head = meta("citation_author", "Lee, Ann") + meta("citation_author", "Chen, Bo")
    head += meta("article:modified_time", "2024-06-01") + meta("citation_date", "2024/03/05")
    assert byline_of(H1, head) == ("Lee, Ann; Chen, Bo", "2024-03-05")


def test_the_author_tag_counts_only_on_a_dated_page():
    assert byline_of(H1, meta("author", "Ann Lee")) == NOTHING
    dated = "https://tea.test/2024/03/05/oolong/"
    assert byline_of(H1, meta("author", "Ann Lee"), url=dated) == ("Ann Lee", "2024-03-05")


@pytest.mark.parametrize(
    ("byline", "lang", "author"),
    [
        ("By Ann Lee on March 5, 2024", "en", "Ann Lee"),
        ("Updated June 1, 2024 | Published March 5, 2024 | By Ann Lee", "en", "Ann Lee"),
        ("Von Eva von Roth am 5. März 2024", "de", "Eva von Roth"),
        ("Par Zoé Petit, le 5 mars 2024", "fr", "Zoé Petit"),
        ("Автор: Иван Петров · 5 марта 2024", "ru", "Иван Петров"),
        ("2024年3月5日 作者：王小明", "zh", "王小明"),
        ('<a rel="author" href="/n">Νίκος Παππάς</a> 5 Μαρτίου 2024', "el", "Νίκος Παππάς"),
        ('<b class="author">דנה לוי</b> <time datetime="2024-03-05">אתמול</time>', "he", "דנה לוי"),
        (
            '<span itemprop="author"><b itemprop="name">Ann Lee</b> Taster</span>'
            '<span itemprop="datePublished" content="2024-03-05">Tuesday</span>',
            "en",
            "Ann Lee",
        ),
        (
            '<time class="updated" datetime="2024-06-01">June</time><time>2024-03-05</time>'
            '<a href="/author/a">Ann Lee</a> &amp; <a href="/author/b">Bo Chen</a>',
            "en",
            "Ann Lee; Bo Chen",
        ),
    ],
)
def test_a_byline_under_the_headline_gives_both(byline, lang, author):
    assert byline_of(f"{H1}<p>{byline}</p>{PROSE}", lang=lang) == (author, "2024-03-05")


def test_a_portrait_names_its_author():
    body = f'{H1}<img class="avatar" alt="Ann Lee" src="a.png"><p>Ann Lee</p>{PROSE}'
    assert byline_of(body, POST) == ("Ann Lee", None)


def test_a_byline_may_end_the_article():
    footer = "<footer><p>Written by Ann Lee</p><p>Published on 5 March 2024</p></footer>"
    assert byline_of(f"<article>{H1}{PROSE}{footer}</article>", POST) == ("Ann Lee", "2024-03-05")


def test_a_discussion_is_credited_to_its_first_post():
    post = '<div class="post"><a class="username">{}</a> <time>{}</time><p>Hot.</p></div>'
    body = H1 + post.format("ann_7", "2024-03-05") + post.format("bo", "2024-03-07")
    assert byline_of(body) == ("ann_7", "2024-03-05")


LINE = '<span class="author">Cy Diaz</span> <time datetime="2024-03-05">5 March</time>'


@pytest.mark.parametrize(
    "rest",
    [
        f'<ol class="comment-list"><li>{LINE}</li></ol>',
        f'<div class="related-posts">{LINE}</div>',
        f'<div><h2><a href="/b">How to store green tea</a></h2><p>{LINE}</p></div>',
        '<p>Reviewed by <a rel="author" href="/c">Cy Diaz</a></p>',
        "<p>Photo by Cy Diaz</p>",
        "<p>Last updated on March 5, 2024</p>",
        "<p>Release date: 2024-03-05</p>",
        "<p>The harvest began on March 5, 2024.</p>",
        "<p>By Category</p>",
        "<p>By default, the kettle stops.</p>",
        "<pre>2024-03-05</pre>",
        "<div><p>2024-03-05</p><p>News</p></div><div><p>2024-02-01</p><p>Old news</p></div>",
    ],
)
def test_other_people_and_dates_are_not_the_pages(rest):
    assert byline_of(H1 + rest + PROSE, POST) == NOTHING


def test_products_listings_and_plain_pages_get_none():
    review = {"@type": "Review", "author": "Cy Diaz", "datePublished": "2024-03-05"}
    posts = [{**review, "@type": "BlogPosting", "headline": name} for name in ("Green", "Black")]
    assert byline_of(H1 + LINE, linked([{"@type": "Product"}, review])) == NOTHING
    assert byline_of(H1, linked(posts)) == NOTHING
    assert byline_of(H1, linked({"@type": "WebPage", "datePublished": "2024-03-05"})) == NOTHING
    assert byline_of(H1, url="https://tea.test/2024/03/05/") == NOTHING
    assert byline_of("") == NOTHING
