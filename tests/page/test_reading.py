"""A page reads as it does in a browser."""

import pytest

from sitemine.page.html.parse import parse_document
from sitemine.page.limits import PastLimitError


def text_of(html):
    blocks = parse_document("https://site.test/", html.encode()).blocks
    return "\n".join(block.text for block in blocks if block.zone != "hidden")


@pytest.mark.parametrize(
    "start",
    [
        "<embed hidden>",
        "<button><div>Go</button>",
        "<source hidden><track hidden><wbr hidden>",
        "<select><option>A<input>",
        "<svg><path/>",
        "<p hidden>Secret",
        "<ul><li hidden>Secret<li></ul>",
        "<table><tr hidden><td>Secret<tr><td></table>",
    ],
)
def test_text_after_an_element_that_a_browser_closes(start):
    assert text_of(f"{start}<p>Celadon.</p>") == "Celadon."


def test_a_shadow_root_is_shown_with_its_slots_filled():
    html = """<x-card><template shadowrootmode="open"><h2><slot name="head">None</slot></h2>
    <x-in><template shadowrootmode="closed"><p>Inner <a href="/more">link</a></p></template></x-in>
    <p><slot></slot></p><p><slot name="foot">Default</slot></p></template>
    Body <b>text</b><span slot="head">Title</span></x-card><template><p>Unused</p></template>"""
    assert text_of(html) == "Title\nInner link\nBody text\nDefault"
    assert [link.anchor for link in parse_document("https://a.test/", html.encode()).links] == [
        "link"
    ]


@pytest.mark.parametrize(
    "html",
    [
        """<h1>Salt</h1><!--$?--><template id="B:0"></template><p>Loading</p><!--/$--><p>End</p>
        <div hidden id="S:0"><h2>Safety</h2><template id="P:1"></template></div>
        <div hidden id="S:1"><p>Stand upwind.</p></div><div hidden id="menu">Menu</div>""",
        """<h1>Salt</h1><template id="pl-0-1"></template>Loading<!--pl-0-1--><p>End</p>
        <template id="0-1"><h2>Safety</h2><p>Stand upwind.</p></template>""",
    ],
)
def test_a_streamed_section_takes_the_place_of_its_fallback(html):
    assert text_of(html) == "Salt\nSafety\nStand upwind.\nEnd"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<del>24</del><ins>18</ins>", "24 18"),
        ("<s>24</s>18", "24 18"),
        ('<span class="was">24</span><span class="now">18</span>', "24 18"),
        ('$24<span class="cents">99</span>', "$24 99"),
        ('1987<sup><a href="#f">4</a></sup>', "1987 4"),
        ('1987<a href="#f"><sup>4</sup></a>', "1987 4"),
        ('1987<a href="#f">4</a>', "1987 4"),
        ("2<sup>n</sup> and 101<sub>2</sub> and x<sub>i</sub>", "2^n and 101_2 and x_i"),
        ("<sup>1</sup>In the beginning", "1 In the beginning"),
        ('<a href="/a">red</a><a href="/b">blue</a>', "red blue"),
        ('<span class="tag">red</span><span class="tag">blue</span>', "red blue"),
        ("<span>Price</span><span>24</span>", "Price 24"),
        ("<b>Opening hours</b>Monday", "Opening hours Monday"),
        ("By Ada<time>4 May</time><label>Size</label>10", "By Ada 4 May Size 10"),
        ('one<img src="x.png">two<svg></svg>three<button>Go</button>four', "one two three four"),
        ("<table><tr><td>1<td>2</table>", "1\t2"),
    ],
)
def test_neighbours_make_up_no_word_or_number(html, text):
    assert text_of(html) == text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<b>W</b>ord un<em>believ</em>able", "Word unbelievable"),
        ('<span class="dropcap">T</span>he', "The"),
        (
            "<span>Hel</span><span>lo</span> <span>inter</span><span>national</span>",
            "Hello international",
        ),
        ("<mark>20</mark>24 Java<wbr>Script Java<b>Script</b>", "2024 JavaScript JavaScript"),
        ('<a href="/cat">cat</a>s and <code>list</code>s', "cats and lists"),
        ("H<sub>2</sub>O on the 1<sup>st</sup>, M<sup>me</sup>", "H2O on the 1st, Mme"),
        ('<span class="digit">1</span><span class="digit">2</span>', "12"),
        ("12<!-- -->34 su<span hidden>x</span>per", "1234 super"),
        ("<ruby>漢<rt>かん</rt>字<rt>じ</rt></ruby>を<span>読む</span>", "漢字を読む"),
        (
            '<pre><span class="hljs-name">get</span><span class="hljs-attr">Name</span></pre>',
            "getName",
        ),
    ],
)
def test_styling_splits_no_word(html, text):
    assert text_of(html) == text


@pytest.mark.parametrize(
    "html",
    [
        '<table><tr><td class="linenos"><pre>1\n2</pre><td><pre>a = 1\nb = 2</pre></table>',
        '<pre><span class="linenos">1</span>a = 1\n<span class="ln">2</span>b = 2</pre>',
        '<div class="line-numbers-mode"><pre>a = 1\nb = 2</pre><div class="gutter">1 2</div></div>',
    ],
)
def test_line_numbers_are_not_code(html):
    assert text_of(html) == "a = 1\nb = 2"


def test_a_figure_in_prose_is_no_line_number():
    assert text_of('<p>We have <span class="stat-num">12</span> kilns.') == "We have 12 kilns."


def test_a_huge_depth_is_refused_before_it_is_parsed():
    with pytest.raises(PastLimitError, match="nests more than"):
        text_of("<div>" * 400_000)


@pytest.mark.parametrize(
    ("style", "markup"),
    [
        ("", '<div class="notice w-condition-invisible">Gone</div>'),
        ("", '<p class="d-none">Gone</p>'),
        ("", '<span class="hidden">Gone</span>'),
        ("", '<div class="x-hidden-desktop x-hidden-tablet x-hidden-mobile">Gone</div>'),
        ("a{color:red} /* } */ .old, #a { display: none !important }", '<p class="old">Gone</p>'),
        ("@media print{p{display:block}} #note{display:none}", '<div id="note">Gone</div>'),
        ("", '<i class="material-icons">arrow_back</i><span class="icon">&#xf017;</span>'),
    ],
)
def test_what_a_style_sheet_always_hides_is_not_read(style, markup):
    assert text_of(f"<style>{style}</style>{markup}<p>Celadon.</p>") == "Celadon."


@pytest.mark.parametrize(
    ("style", "markup"),
    [
        ("", '<p class="hidden md:block">Kept</p>'),
        ("", '<p class="d-none d-lg-flex">Kept</p>'),
        ("", '<p class="x-hidden-mobile">Kept</p>'),
        ("", '<div class="hidden" role="tabpanel">Kept</div>'),
        ("@media (max-width:9em){.wide{display:none}}", '<p class="wide">Kept</p>'),
        (".more{display:none} .more.open{display:block}", '<p class="more">Kept</p>'),
        (".faq-answer{display:none}", '<p class="faq-answer">Kept</p>'),
        ("#b{display:none}", '<button aria-controls="b"></button><p id="b">Kept</p>'),
        (".slide{display:none} .on{display:block}", '<p class="slide on">Kept</p>'),
        (".slide{display:none}", '<p class="slide" style="display:block">Kept</p>'),
        (".x{display:none; @media (min-width:9em){display:block}}", '<p class="x">Kept</p>'),
        (".x{--button-display:none} 2col.x,.x²{display:none}", '<p class="x">Kept</p>'),
        ("#b{display:none}", """<button onclick="show('b')"></button><p id="b">Kept</p>"""),
        ("", '<button aria-controls="b"></button><div id="b" class="hidden">Kept</div>'),
        ("", '<div class="tab-content"><div class="hidden">Kept</div></div>'),
        (".loading{display:none}", '<div class="loading"><h1>Kept</h1></div>'),
    ],
)
def test_what_a_width_or_a_click_shows_is_read(style, markup):
    assert text_of(f"<style>{style}</style>{markup}") == "Kept"


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        ("<mfrac><mn>3</mn><mn>4</mn></mfrac>", "3/4"),
        ("<mn>1</mn><mfrac><mn>1</mn><mn>2</mn></mfrac>", "1 1/2"),
        ("<mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></mfrac>", "(a+1)/2"),
        ("<mfrac><mn>1</mn><mrow><mn>2</mn><mi>a</mi></mrow></mfrac><mi>b</mi>", "1/(2a) b"),
        ("<msqrt><msup><mn>10</mn><mn>3</mn></msup></msqrt>", "√(10^3)"),
    ],
)
def test_a_formula_keeps_its_numbers_apart(formula, text):
    assert text_of(f"<p>Take<math>{formula}</math>of it.</p>") == f"Take {text} of it."
