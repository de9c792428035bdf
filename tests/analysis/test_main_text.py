"""The main text of pages and sites of each kind, with class names and without."""

import re

import pytest

from sitemine.page.html.parse import parse_document
from sitemine.page.scoring import score_pages
from sitemine_analysis.content.selection import Selector
from sitemine_analysis.content.template import as_text
from tests.support.corpus import pages_of

ENGLISH = "The {0} is fired slowly, and it cools overnight before anyone may open the door to look."
JAPANESE = (
    "{0}はゆっくりと焼かれ、扉を開ける前に一晩かけて冷まされます。翌朝には色が落ち着いています。"
)
NAMES = "kiln glaze wheel clay slip bisque raku salt".split()
MENU = "".join(f'<li><a href="/{name}">{name.title()}</a></li>' for name in NAMES)


def framed(title, main):
    return f"""<title>{title} | The Yard</title>
    <header class="site-header"><nav><ul>{MENU}</ul></nav>
    </header><main>{main}</main><div class="cookie-consent-popup"><p>We use cookies to make this
    site better. By going on, you agree to them.</p><a href="/privacy">Read more</a></div>
    <footer><ul>{MENU}</ul><p>© The Yard</p></footer>"""


def paragraphs(name, sentence=ENGLISH):
    return [" ".join(sentence.format(f"{name} {n}{m}") for m in "abc") for n in range(5)]


def post(name, sentence=ENGLISH):
    body = "".join(f"<p>{text}</p>" for text in paragraphs(name, sentence))
    related = "".join(
        f'<div class="card"><h3><a href="/{name}-{n}">Elsewhere {name} {n}</a></h3>'
        f"<p>A teaser for {name} story {n}, which goes on…</p></div>"
        for n in range(3)
    )
    return framed(
        f"All about {name}",
        f"""<article><h1>All about {name}</h1><div class="entry-content">{body}</div>
        <div class="share-buttons"><a href="/f">Share {name}</a> <a href="/t">Mail {name}</a></div>
        <div class="author-box"><h4>About the author</h4><p>Our {name} editor lives by the sea, and
        has written on pottery for twenty years.</p></div></article>
        <section class="related-posts"><h2>Related</h2>{related}</section>
        <div id="respond" class="comment-respond"><h3>Leave a reply on {name}</h3>
        <form class="comment-form"><p>Your address will not be shown.</p></form></div>""",
    )


def main_text(html):
    document = parse_document("https://site.test/", html.encode())
    return as_text(document.blocks[at] for at in Selector().main(document))


def without_headline(text):
    return [line for line in text.splitlines() if not line.startswith("All about")]


@pytest.mark.parametrize("sentence", [ENGLISH, JAPANESE], ids=["English", "Japanese"])
def test_an_article_loses_all_that_surrounds_it(sentence):
    assert without_headline(main_text(post("kiln", sentence))) == paragraphs("kiln", sentence)


def test_an_article_is_whole_without_any_class_name():
    text = main_text(re.sub(r' (?:class|id)="[^"]*"', "", post("kiln")))
    assert all(paragraph in text for paragraph in paragraphs("kiln"))
    assert "©" not in text


def test_the_posts_of_a_site_lose_it_too_and_keep_their_headlines():
    for name, page in zip(NAMES, pages_of({f"/{n}": post(n) for n in NAMES}), strict=True):
        assert as_text(page.content).splitlines() == [f"All about {name}", *paragraphs(name)]


def test_a_forums_posts_are_main_text():
    posts = "".join(
        f'<div class="post"><div class="user"><a href="/u/{n}">member{n}</a></div>'
        f'<div class="message"><p>{text}</p></div><a class="reply" href="/r">Reply</a></div>'
        for n, text in enumerate(paragraphs("kiln"))
    )
    text = main_text(framed("Cracks?", f'<h1>Cracks?</h1><div class="thread">{posts}</div>'))
    assert all(paragraph in text for paragraph in paragraphs("kiln"))


def test_a_manual_keeps_its_code_tables_and_contents_lists():
    def chapter(name):
        entries = "".join(f'<li><a href="/{name}/{n}">{name} step {n}</a></li>' for n in range(12))
        rows = "".join(f"<tr><td>{name}_{n}<td>{n}" for n in range(4))
        return framed(
            name,
            f"<h1>{name}</h1><p>{ENGLISH.format(name)}</p><ul>{entries}</ul>"
            f"<pre>fire({name})</pre><table>{rows}</table>",
        )

    for name, page in zip(NAMES, pages_of({f"/{n}": chapter(n) for n in NAMES}), strict=True):
        assert len(page.content) == 2 + 12 + 1 + 4, name


def test_a_page_scores_the_same_in_any_batch():
    documents = [parse_document("https://a.test/", post(name).encode()) for name in NAMES]
    together = score_pages([document.for_scoring for document in documents])
    for document, scores in zip(documents, together, strict=True):
        assert max(abs(a - b) for a, b in zip(document.scores, scores, strict=True)) <= 1


@pytest.mark.parametrize(
    "html",
    ["", "<a href=/x></a>", "<div>" * 500 + "<p>Deep<div><a href=/>x</a>", "<p>😀<div>\ud800"],
)
def test_odd_pages_get_a_score_for_each_block_or_none(html):
    document = parse_document("https://a.test/", html.encode(errors="replace"))
    assert document.scores is None or len(document.scores) == len(document.blocks)


def test_plain_text_is_kept_whole():
    lines = ["Share", "© 2020", *paragraphs("kiln"), *(f"Menu {n}" for n in range(30))]
    assert main_text("".join(f"<p>{line}</p>" for line in lines)).splitlines() == lines
