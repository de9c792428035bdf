"""A page as the analyses see it.

Blocks and links are named tuples, because a large site has millions of them.
"""

import marshal
from collections.abc import Collection, Container, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from sitemine_analysis.addresses import natural_key
from sitemine_analysis.shelves import Packing, Shelf, rows_of

_ITEM_TYPES = ("Article", "Posting", "Product", "Event", "Recipe", "product")


class Kind:
    """What a block of text is. A heading's kind is its tag, `h1` to `h6`."""

    PARAGRAPH = "p"
    ITEM = "li"
    TERM = "dt"
    ROW = "tr"
    CODE = "pre"
    HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})


class Zone:
    """The part of a page that the markup puts something in."""

    HEAD = "head"
    BODY = "body"
    MAIN = "main"
    NAV = "nav"
    BREADCRUMB = "breadcrumb"
    HEADER = "header"
    FOOTER = "footer"
    ASIDE = "aside"
    HIDDEN = "hidden"


class Role(StrEnum):
    """What a page is for. These are the values of `pages.role`."""

    CONTENT = "content"
    LISTING = "listing"
    ARCHIVE = "archive"
    UTILITY = "utility"


SHOWN_ROLES = (Role.CONTENT, Role.LISTING)
# A template closes the site, and a few pages may be made without the template.
_SHARE_OF_CLOSED_SITE = 0.9


def gives_way(url: str, canonical: str | None, originals: Container[str]) -> bool:
    """Whether a page names another of the site's original pages as canonical.

    A canonical address outside the snapshot is passed over, since a copy of a site has such.
    """
    return canonical not in (None, url) and canonical in originals


def is_closed(noindex: Sequence[bool]) -> bool:
    """Whether a site as a whole asks not to be listed, given which of its pages are noindex."""
    return any(noindex) and sum(noindex) >= _SHARE_OF_CLOSED_SITE * len(noindex)


class Block(NamedTuple):
    """A paragraph, heading, list item, table row or piece of code."""

    text: str
    kind: str = Kind.PARAGRAPH
    zone: str = Zone.BODY
    place: str = ""
    """The containers around it, such as `/div.page/ul.menu`."""
    level: int = 0
    """How many lists it is in."""
    link_chars: int = 0
    quotable: bool = True
    """False inside `data-nosnippet`."""


class Outline(NamedTuple):
    """How a page's blocks are nested. The first four lists have an entry for each container."""

    labels: list[str]
    """Its tag, and the names that its attributes give it."""
    parents: list[int]
    """A parent comes before its children. The root's is -1."""
    starts: list[int]
    ends: list[int]
    """It holds the blocks from its start up to its end."""
    holders: list[int]
    """For each block, the nearest container."""


class PageBlocks(NamedTuple):
    """What the model of main text reads of a page."""

    title: str
    description: str
    blocks: Sequence[Block]
    outline: Outline


class Link(NamedTuple):
    target: str
    fragment: str = ""
    anchor: str = ""
    rel: str = ""
    """Space-separated relations, whether declared by attribute or by a label such as "Up:"."""
    block: int | None = None
    """Index of the block that holds it; None for a `<link>` element."""
    leads: bool = False
    """True if it opens its line, as an entry of a contents list does."""


class Entry(NamedTuple):
    """A page as a result names it."""

    url: str
    title: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Page:
    url: str
    title: str = ""
    description: str = ""
    keywords: tuple[str, ...] = ()
    lang: str = ""
    """As declared."""
    language: str = ""
    """As found in its text."""
    blocks: Sequence[Block] = ()
    template: Collection[int] = frozenset()
    """Indexes of the blocks that the site repeats, or that their markup marks as furniture."""
    main: Sequence[int] | None = None
    """Indexes of the main text's blocks. If None, they are all but the template."""
    links: Sequence[Link] = ()
    """In page order. Each target is the URL of a page of the same corpus."""
    trail: tuple[str, ...] = ()
    """The breadcrumb trail in the page's structured data."""
    snippet_limit: int | None = None
    """The most characters that the page allows to be quoted."""
    is_html: bool = True
    """False of a PDF."""
    role: Role = Role.CONTENT
    h1: str = ""
    shared_title: str = ""
    """Its `og:title`."""
    author: str = ""
    published_at: str = ""
    robots: tuple[str, ...] = ()
    canonical: str = ""
    types: frozenset[str] = frozenset()
    """What it declares itself to be, in JSON-LD or Open Graph."""
    site_name: str = ""
    """What it declares its site to be called."""

    @property
    def written_in(self) -> str:
        return self.language or self.lang

    @property
    def is_item(self) -> bool:
        """Whether it is dated, or declares itself a post, a product or the like."""
        return self.role == Role.CONTENT and bool(self.published_at or declares_item(self.types))

    @property
    def main_indexes(self) -> Sequence[int]:
        if self.main is not None:
            return self.main
        return [index for index in range(len(self.blocks)) if index not in self.template]

    @property
    def content(self) -> list[Block]:
        """The blocks of the main text."""
        return list(map(self.blocks[:].__getitem__, self.main_indexes))


def declares_item(types: Iterable[str]) -> bool:
    return any(kind.endswith(_ITEM_TYPES) for kind in types)


def in_order(pages: Iterable[Page]) -> list[Page]:
    """By URL, so that no result depends on the order in which pages were given."""
    return sorted(pages, key=lambda page: (natural_key(page.url), page.url))


def shelved(pages: Iterable[Page]) -> list[Page]:
    """The same pages, with their bulk on disk if they are many."""
    blocks, links = Shelf(rows_of(Block)), Shelf(rows_of(Link))
    templates = Shelf(Packing(marshal.dumps, marshal.loads))
    return [
        replace(
            page,
            blocks=blocks.keep(page.blocks),
            template=templates.keep(page.template),
            links=page.links and links.keep(page.links),
        )
        for page in pages
    ]


class Declarations(NamedTuple):
    """What a page's markup and its `Link` headers tell search engines."""

    headlines: int
    canonicals: list[str]
    """Each address once."""
    ignored_canonicals: list[str]
    """Why search engines pass over the others."""
    languages: list[tuple[str, str]]
    """The code and the address of each hreflang link."""
    json_ld_errors: list[str]
    has_empty_title: bool
    """Whether its first `<title>`, which is the one that browsers show, is empty."""
