"""Pages for the analyses, made from HTML as the product makes them."""

from sitemine.items import Fetched, PageItem, parse_response
from sitemine.page.meta import breadcrumb_trail
from sitemine.pipelines.meta_tags import MetaTagsPipeline
from sitemine_analysis.content.selection import learn_selector
from sitemine_analysis.pages import Page

SITE = "https://site.test"


def item_of(html, url=f"{SITE}/", **headers):
    body = html.encode() if isinstance(html, str) else html
    named = {name.replace("_", "-"): [value] for name, value in headers.items()}
    fetched = Fetched(url=url, headers={"content-type": ["text/html"], **named}, body=body)
    return MetaTagsPipeline().process_item(PageItem.from_parsed(parse_response(fetched)))


def pages_of(html_by_path):
    items = [item_of(html, SITE + path) for path, html in html_by_path.items()]
    selector = learn_selector([item.parsed.document for item in items])
    return [
        Page(
            url=item.url,
            title=item.title or "",
            description=item.description or "",
            keywords=tuple(item.keywords),
            lang=item.lang or "",
            blocks=tuple(item.parsed.document.blocks),
            template=selector.template.find(item.parsed.document.blocks),
            main=selector.main(item.parsed.document),
            links=tuple(item.parsed.links),
            trail=tuple(breadcrumb_trail(item.json_ld, item.url)),
        )
        for item in items
    ]


def shape(section):
    """Nested titles: a leaf is its title, and a section is {title: [children]}."""
    children = [shape(child) for child in section.children]
    return {section.title: children} if children else section.title


RAFTING = {
    f"/{number}": f'<title>Page {number}</title><meta name="keywords" content="{keywords}">{links}'
    for number, keywords, links in (
        (1, "river rafting, mild river rafting, river rafting trips", '<a href="/3"></a>'),
        (2, "fishing trips, fishing vacation plan, booking fishing trips, river fishing", ""),
        (3, "wild river adventures, river rafting vacation plan", ""),
    )
}
"""Hammouda and Kamel's worked example."""


def made_up_words(chance, count):
    return [
        "".join(chance.choice("bdfgklmnprtvz") + chance.choice("aou") for _ in range(4))
        for _ in range(count)
    ]
