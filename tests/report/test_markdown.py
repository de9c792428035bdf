from dataclasses import replace
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from parsel import Selector

from sitemine.page.html.parse import parse_document
from sitemine.page.markdown.page import page_markdown

SITE = "https://site.test"
READER = MarkdownIt().enable(["table", "strikethrough"])


def parsed(html):
    return parse_document(f"{SITE}/a/", html.encode(), "text/html; charset=utf-8")


def markdown(html, **options):
    """Every block is main text, unless it says "SKIP"."""
    document = parsed(html)
    main = {at for at, block in enumerate(document.blocks) if "SKIP" not in block.text}
    return page_markdown(document, main, **options)


def shown(html):
    return Selector(f"<body>{READER.render(markdown(html))}</body>")


def cells(html):
    rows = shown(html).css("tr")
    return [[cell.xpath("string()").get() for cell in row.css("td, th")] for row in rows]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('<a href="b(1)#c">x</a>', f"[x]({SITE}/a/b%281%29#c)"),
        ('<base href="/z/"><a href="b">x</a>', f"[x]({SITE}/z/b)"),
        ('<a href=" JaVa\tScript:go()">x</a> <a href="vbscript:a">y</a>', "x y"),
        ('Look!<a href="/b">x</a>', f"Look\\![x]({SITE}/b)"),
        ('<a href="/b"><h2>x</h2><p>y</p></a>', f"## [x]({SITE}/b)\n\n[y]({SITE}/b)"),
        ('<h2><a href="#x">x</a><a href="#x">¶</a></h2>', "## x"),
        ("<h2><button>Why?</button></h2><p>So<button>Copy</button>", "## Why?\n\nSo"),
        ("a <span hidden>b</span><script>c</script><i aria-hidden=true>d</i>e", "a e"),
        ("<p>a<div style='display: none'>b</div>", "a"),
        ("<h2>a<a class=headerlink href=#a>Link</a></h2><div role=button>Copy</div>", "## a"),
        ("<p>a</p><a href=#top><img src=up.gif></a><p>b", "a\n\nb"),
        ("a<code>b</code><i><code>c</code></i>d", "a`bc`d"),
        ("<code>f(<a href=/t>T</a> x)</code>", f"`f(`[`T`]({SITE}/t) `x)`"),
        ("<del>24</del><ins>18</ins>", "~~24~~ 18"),
        ("<del>24 €</del>18 €", "~~24 €~~ 18 €"),
        ("10<sup>3</sup> 10<sup>-3</sup> H<sub>2</sub>O 1<sup>st</sup>", "10^3 10^-3 H2O 1st"),
        ("In 2019.<sup>1</sup>", "In 2019. 1"),
        ("In 2019<sup><a href='#n'>1</a></sup>", f"In 2019 [1]({SITE}/a/#n)"),
        ("<b>Note:</b>this <b>is </b><i>so</i>", "Note:this **is** *so*"),
        ("A well-made a_b. <q>Yes</q>", "A well-made a_b. “Yes”"),
        ("a<br>b<br><br>c", "a  \nb\n\nc"),
        ("<math alttext='x^2'><msup><mi>x</mi><mn>2</mn></msup></math>", "`x^2`"),
        ("<div>" * 1500 + "deep", "deep"),
    ],
    ids=lambda value: value[:30],
)
def test_text_and_links(html, expected):
    assert markdown(html) == expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<ol start=9><li>a<ul><li>b</ul><li>c</ol>", "9. a\n   - b\n10. c"),
        ("<ol reversed><li>a<li>b</ol>", "2. a\n\n1) b"),
        ("<ol><li>a<li value=7>b<li>c</ol>", "1. a\n\n7) b\n8) c"),
        ("<ol><li>a<li>SKIP<li>c</ol>", "1. a\n\n3) c"),
        ("<ul><li><h2>a</h2><p>b</ul>", "## a\n\nb"),
        ("<ul><li>a</li><ul><li>b</ul></ul>", "- a\n  - b"),
        ("<dl><dt>a<dd>b<div><dt>c<dd>d</div></dl>", "- **a**\n\n  b\n\n- **c**\n\n  d"),
    ],
)
def test_lists(html, expected):
    assert markdown(html) == expected


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<tr><th>a<th>b<tr><td rowspan=2>1<td>2<tr><td>3", ["a b", "1 2", "1 3"]),
        ("<tr><th>a<th>b<th>c<tr><td colspan=2>1<td>2<tr><td><td>3", ["a b c", "1  2", " 3 "]),
        ("<tr><td>1<td>2<tr><td>3<td>4", [" ", "1 2", "3 4"]),
        ("<tr><td><b>a</b><td><b>b</b><tr><td>1<td>2", ["a b", "1 2"]),
        ("<tr><td><th>b<tr><th>1<td>2", [" b", "1 2"]),
        ("<tr><th>a<th>b<tr><td colspan=9999 rowspan=0>1", ["a b", "1 "]),
        ("<tfoot><tr><td>3<td>4<tbody><tr><td>1<td>2", [" ", "1 2", "3 4"]),
        ("<tr><th>SKIP<th>b<tr><td><p>SKIP<td>1<tr><td>SKIP<td>2", ["SKIP b", "SKIP 1"]),
        ("<tr><th>a<th>b<tr><td><img src=t.png width=16 alt=Yes><td>2", ["a b", "Yes 2"]),
    ],
)
def test_each_value_is_in_its_column(rows, expected):
    assert cells(f"<table>{rows}</table>") == [row.split(" ") for row in expected]


def test_a_cell_is_one_line_whatever_it_holds():
    html = """<table><tr><th rowspan=2>a<th colspan=2>Size<tr><th>w<th>h
    <tr><td>x|y <code>p|q</code><td>1<br>200<td><ol><li>b<li>c</ol></table>"""
    assert cells(html) == [["a", "Size w", "Size h"], ["x|y p|q", "1; 200", "1. b; 2. c"]]


def test_a_layout_table_is_its_content():
    inner = "<table><tr><td>1<td>2</table>"
    text = markdown(f"<table><tr><td><p>SKIP<td><h2>a</h2>{inner}</table>")
    assert text == "## a\n\n|  |  |\n| --- | --- |\n| 1 | 2 |"
    assert markdown("<table role=presentation><tr><td>1<td>2</table>") == "1\n\n2"


LINES = ("if a:", "", "  42")
PLAIN = "\n".join(LINES)


def each(line):
    return "".join(line.format(n=n, text=text) for n, text in enumerate(LINES, 1))


LISTINGS = {
    "pygments": '<div class="highlight-py notranslate"><div class="highlight"><pre><span></span>'
    + each('<span class="linenos">{n}</span>{text}\n'),
    "pygments table": '<div class="language-py highlight"><table class="highlighttable"><tr>'
    f'<td class="linenos"><pre>1\n2\n3</pre><td class="code"><pre>{PLAIN}',
    "rouge": '<figure class="highlight"><pre><code data-lang="py"><table><tr>'
    f'<td class="gutter gl"><pre class="lineno">1\n2\n3\n</pre><td class="code"><pre>{PLAIN}\n',
    "chroma": '<pre class="chroma"><code class="language-py">'
    + each('<span class="line"><span class="ln">{n}</span><span class="cl">{text}\n</span></span>'),
    "chroma, styled": '<table><tr><td><pre>1\n2\n3\n</pre><td><pre><code data-lang="py">'
    + each('<span style="display:flex">{text}\n</span>'),
    "chroma, styled in line": '<pre><code data-lang="py">'
    + each('<span><span style="user-select:none">{n}</span><span>{text}\n</span></span>'),
    "prism": f'<pre class="line-numbers language-py"><code>{PLAIN}'
    '<span aria-hidden="true" class="line-numbers-rows"><span></span></span></code><button>Copy',
    "prism, react": '<pre class="language-py">'
    + each('<span class="token-line">{text}<br></span>'),
    "highlight.js": '<pre><code class="hljs py"><table class="hljs-ln">'
    + each(
        '<tr><td class="hljs-ln-line hljs-ln-numbers"><div></div><td class="hljs-ln-line">{text}'
    ),
    "shiki": '<pre data-language="py"><code>' + each('<span class="line">{text}</span>\n'),
    "shiki, minified": '<pre lang="py"><code>' + each('<span class="line">{text}</span>'),
    "syntaxhighlighter": '<div class="syntaxhighlighter  py"><table><tr><td class="gutter">'
    + each('<div class="line number{n}">{n}</div>')
    + '<td class="code"><div class="container">'
    + each('<div class="line number{n}"><code>{text}</code></div>').replace("  ", "&nbsp;" * 2),
    "brush": f'<pre class="brush: py; gutter: true">{PLAIN}',
    "divs in pre": '<pre class="lang-py">' + each("<div>{text}</div>\n"),
    "divs with breaks": '<pre class="lang-py">' + each("<div>{text}<br></div>"),
    "divs": '<div class="code language-py">' + each('\n <div class="line">{text}</div>'),
    "rows": '<table class="highlight" data-lang="py">'
    + each(
        '<tr>\n<td class="blob-num" data-line-number={n}></td>\n<td class="blob-code">{text}</td>'
    ),
    "code alone": '<p><code class="language-py">' + each("{text}<br>"),
}


@pytest.mark.parametrize("highlighter", LISTINGS)
def test_code_is_one_fence_with_its_language(highlighter):
    assert markdown(LISTINGS[highlighter]) == f"```py\n{PLAIN}\n```"


def test_a_table_of_numbered_values_is_not_code():
    html = "<table><tr><td>0<td><code>OK</code><tr><td>1<td><code>FAIL</code></table>"
    assert cells(html)[1:] == [["0", "OK"], ["1", "FAIL"]]


@pytest.mark.parametrize(
    "image",
    [
        '<img src="/p.png" alt=x>',
        '<img src="blank.gif" data-src="/p.png" alt=x width=1 height=1>',
        '<img src="data:," data-lazy-src="/p.png" alt=x><noscript><img src="/p.png"></noscript>',
        '<img src="data:," alt=x><noscript><img src="/p.png" alt=x></noscript>',
        '<img srcset="/s.png 300w, /p.png 900w" alt=x>',
        '<picture><source srcset="/p.png"><img alt=x></picture>',
        '<figure><img src="/p.png" alt=x><figcaption>SKIP</figure>',
        '<img src="/p.png" alt=x><img src="/t.gif" width=1><img src="/icons/i.png" alt=i>',
    ],
)
def test_a_picture_has_its_real_address(image):
    assert markdown(f"<p>a</p>{image}<p>b</p>") == f"a\n\n![x]({SITE}/p.png)\n\nb"


def test_holes_in_the_main_text_take_their_pictures_with_them():
    html = """<header><img src=/logo.png></header><div><img src=/banner.png></div><article>
    <img src=/hero.png><p>SKIP<p>a</p><div><img src=/share.png><p>SKIP</div>
    b<br><br>SKIP <img src=/ad.png><br><br>b<pre><div>c</div><div>SKIP</div></pre></article>"""
    assert markdown(html) == f"![]({SITE}/hero.png)\n\na\n\nb\n\nb\n\n```\nc\nSKIP\n```"


def test_under_a_title_no_heading_is_of_the_first_level():
    html = "<title>Tea | Shop</title><h1>Tea</h1><p>a<h1>Kinds</h1>"
    assert markdown(html, under_title=True) == "a\n\n## Kinds"


def test_a_document_without_markup_is_written_from_its_blocks():
    document = parsed("<h2>a</h2><p>*b*<p>c<ul><li>d<ul><li>e</ul></ul><pre>f</pre>")
    text = page_markdown(replace(document, markup=None), {0, 1, 3, 4, 5})
    assert text == "## a\n\n\\*b\\*\n\n- d\n  - e\n\n```\nf\n```"


MARKS = [*"\\`*_[]()<>|~!#&-+=:. a1\n", "```", "<b>", "&lt;", "](javascript:a)", "1. ", "---"]
TEXTS = st.lists(st.sampled_from(MARKS), min_size=1, max_size=5).map("".join)
INLINE = ["{}", "<b>{}</b>", "<i>{}</i>", "<b><i>{}</i></b>", "<s>{}</s>", "<code>{}</code>"]
INLINE += [
    "<a href=/b>{}</a>",
    "<a href=/b><code>{}</code></a>",
    "<i><code>{}</code></i>",
    "<br>{}",
]
AROUND = ["<p>", "<h2>", "<ul><li>", "<ol><li><pre>", "<blockquote><pre>", "<pre>", "<dl><dt>"]


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(
    st.sampled_from([*AROUND, "<table><tr><th><th><tr><td><td>"]),
    st.lists(st.tuples(st.sampled_from(INLINE), TEXTS), min_size=1, max_size=4),
)
def test_a_reader_sees_the_same_text_and_none_of_it_as_markup(around, pieces):
    def letters(text):
        return "".join(text.replace(";", "").split())

    html = around + "".join(form.format(escape(text)) for form, text in pieces)
    seen = shown(html)
    assert letters(seen.xpath("string()").get()) == letters("".join(text for _, text in pieces))
    assert set(seen.css("[href]::attr(href), [src]::attr(src)").getall()) <= {f"{SITE}/b"}


def test_a_description_or_a_language_cannot_break_out():
    seen = shown('<p>a<img src="p).png" alt="](javascript:a) <b>"><pre data-lang="`<b>">c</pre>')
    assert seen.css("img::attr(src)").getall() == [f"{SITE}/a/p%29.png"]
    assert (seen.css("a, b"), seen.css("pre code::text").get()) == ([], "c\n")
    assert "<" not in markdown("\ufde1b\ufde3 <pre>\ufde1</pre>")


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>1<b>.</b> tea", "1. tea"),
        ("<p>x&amp;l<b>t;</b>y", "x&lt;y"),
        ("<p><a href=/x><code>a]</code><code>: b</code></a>", "a]: b"),
    ],
)
def test_text_in_several_styles_cannot_add_up_to_markup(html, text):
    assert shown(html).xpath("string(//p)").get() == text


def test_an_address_keeps_what_looks_like_an_entity():
    link = shown('<p>See <a href="/x?a&amp;copy;=1">this</a>.').css("a::attr(href)").get()
    assert link.endswith("/x?a&copy;=1")


def test_a_listing_in_an_item_keeps_its_blank_lines():
    assert shown("<ul><li><pre>x\n   \n\ny</pre></ul>").css("code::text").get() == "x\n   \n\ny\n"


def test_tables_and_quotations_that_follow_each_other_stay_apart():
    table = "<table><tr><th>Tea<th>Price<tr><td>Green<td>3</table>"
    found = shown(table * 2 + "<blockquote>One.</blockquote><blockquote>Two.</blockquote>")
    assert (len(found.css("table")), len(found.css("blockquote"))) == (2, 2)
