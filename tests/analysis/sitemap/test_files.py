"""Where PDFs hang in a site map."""

import pytest

from sitemine_analysis.pages import Block, Link, Page
from sitemine_analysis.sitemap.build import build_site_map
from sitemine_analysis.sitemap.model import Method

SITE = "https://site.test"


def page(path, *links, footer=()):
    return Page(
        url=SITE + path,
        title=path,
        blocks=(Block(f"All about {path}."), Block("Footer")),
        template=frozenset({1}),
        links=tuple(Link(SITE + to, block=int(to in footer)) for to in (*links, *footer)),
        is_html=not path.endswith(".pdf"),
    )


def children(pages, **options):
    """What is directly below each page that has something there."""
    root = build_site_map(pages, **options)
    return {
        entry.url.removeprefix(SITE): [child.url.removeprefix(SITE) for child in section.children]
        for _, section in root.walk()
        for entry in section.pages
        if section.children
    }


@pytest.mark.parametrize("method", Method)
def test_a_pdf_hangs_under_the_page_that_lists_it_and_leads_nothing(method):
    footer = ["/privacy.pdf"]
    pages = [
        page("/", "/news/", "/policies/", "/b.pdf", footer=footer),
        page("/news/", "/b.pdf", footer=footer),
        page("/policies/", "/b.pdf", "/a.pdf", footer=footer),
        page("/a.pdf", "/annex.pdf", "/hidden"),
        *map(page, ("/b.pdf", "/annex.pdf", "/privacy.pdf", "/news/unlinked.pdf", "/hidden")),
    ]
    below = children(pages, home=f"{SITE}/", method=method)
    files = {path: [c for c in listed if c.endswith(".pdf")] for path, listed in below.items()}
    assert not any(path.endswith(".pdf") for path in below)
    assert files["/policies/"] == ["/b.pdf", "/a.pdf", "/annex.pdf"]
    assert files["/news/"] == ["/news/unlinked.pdf"]
    assert files["/"] == ["/privacy.pdf"]


def test_a_site_of_only_pdfs_has_no_leader():
    root = build_site_map([page("/a.pdf", "/b.pdf"), page("/b.pdf")], home=f"{SITE}/a.pdf")
    assert (root.url, [c.url for c in root.children]) == (None, [f"{SITE}/a.pdf", f"{SITE}/b.pdf"])
