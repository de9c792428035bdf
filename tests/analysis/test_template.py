from sitemine_analysis.content.template import as_text
from tests.support.corpus import pages_of

TOPICS = ["apples", "bridges", "candles", "dolphins", "engines", "ferns", "glaciers", "harps"]


def texts(layout, topics=TOPICS):
    def html(topic):
        article = (
            f"<h1>On {topic}</h1><p>Here is a paragraph that tells of {topic} and no more.</p>"
        )
        return f"<title>On {topic}</title>" + layout.format(article=article, topic=topic)

    pages = pages_of({f"/{topic}": html(topic) for topic in topics})
    return [as_text(page.content) for page in pages]


ARTICLE = "On apples\nHere is a paragraph that tells of apples and no more."


def test_repeated_text_is_template_with_no_markup_to_say_so():
    layout = "<p>Free delivery on all orders.</p>{article}<p>We never share your address.</p>"
    assert texts(layout)[0] == ARTICLE
    assert texts(layout, TOPICS[:2])[0] == ARTICLE


def test_a_place_full_of_links_is_template_though_its_words_vary():
    layout = (
        '<div class="x"><p>Related</p><a href="/{topic}2">More about {topic}</a></div>{article}'
    )
    assert texts(layout)[0] == ARTICLE


def test_the_plain_text_in_a_navigation_bar_is_template():
    bar = '<table class="b"><tr><td><a href="/n{topic}">Next</a><tr><td>2 {topic[0]}</table>'
    assert texts("{article}" + bar)[0] == ARTICLE


def test_a_headline_that_links_to_its_own_page_is_content():
    layout = '<div class="t"><h2><a href="/{topic}">On {topic}</a></h2></div><div>{article}</div>'
    assert texts(layout)[0] == f"On apples\n{ARTICLE}"


def test_a_paragraph_that_a_few_pages_share_is_content():
    shared = "<p>Two pages quote this very sentence.</p>"
    pages = pages_of({f"/{t}": f"<p>{t}</p>" + shared * (t < "c") for t in TOPICS})
    assert [block.text for block in pages[0].content] == [
        "apples",
        "Two pages quote this very sentence.",
    ]


def test_a_post_that_every_archive_repeats_keeps_its_text():
    posts = {
        t: f"<article><h2>{t}</h2><p>All that we know of {t}.</p></article>" for t in TOPICS[:3]
    }
    site = {**posts, **{f"archive-{n}": f"<h1>{n}</h1>{''.join(posts.values())}" for n in range(4)}}
    pages = pages_of(
        {f"/{name}": f"<main>{html}<p>Share this</p></main>" for name, html in site.items()}
    )
    assert [block.text for block in pages[0].content] == ["apples", "All that we know of apples."]


def test_a_common_price_is_content():
    pages = pages_of({f"/{t}": f"<p>Fine {t}</p><p>£{12 if t < 'g' else 9}.00</p>" for t in TOPICS})
    assert [block.text for block in pages[0].content] == ["Fine apples", "£12.00"]


def test_a_line_that_is_one_of_a_few_alternatives_is_content():
    def html(topic):
        stock = "In stock" if topic < "e" else "Sold out"
        return f"<main><p>Fine {topic}</p><p>{stock}</p><p>Share this</p></main>"

    pages = pages_of({f"/{topic}": html(topic) for topic in TOPICS})
    assert [block.text for block in pages[-1].content] == ["Fine harps", "Sold out"]
