"""A page parsed once, for the spider and every pipeline to read."""

import re
from dataclasses import dataclass

from lxml import etree
from parsel import Selector

from sitemine.page.decoding import decode_html
from sitemine.page.links import Resolver
from sitemine.page.urls import is_web, resolve
from sitemine.page.walk import Walk
from sitemine_analysis.pages import Block, Link

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_HTML_OPENINGS = (b"<!doctype html", b"<html", b"<head", b"<body", b"<title")
_FILE_SIGNATURES = (b"%PDF-", b"PK\x03\x04", b"\x89PNG", b"GIF8", b"\xff\xd8\xff", b"\x1f\x8b")
_STYLING = """
    span code em strong b i u s tt font small big sub kbd samp var abbr acronym cite dfn
    mark time wbr nobr
    """.split()
_MEANINGFUL_SPANS = (
    "//span[@data-nosnippet or @hidden or @aria-hidden='true' or contains(@style, 'none')]"
)
_MEANINGFUL_SPAN = re.compile(r"<span [^<>]*?(?:hidden|nosnippet|none)")
_LONGEST_REDIRECT_NOTICE = 400


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    body: bytes
    encoding: str
    base: str
    """The URL that relative links start from."""
    selector: Selector
    """The tree, without the tags that only style text. Shared, so never change it."""
    blocks: list[Block]
    links: list[Link]
    redirect: str | None
    """Where a meta refresh leads, if the page is no more than a notice of it."""
    cut_short: bool
    """True if the parser gave up, as it does past 2,048 nested elements."""


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].partition(",")[0].strip().lower()


def may_be_html(content_type: str) -> bool:
    return media_type(content_type) in (*_HTML_TYPES, "")


def is_html(content_type: str, body: bytes) -> bool:
    if media_type(content_type):
        return may_be_html(content_type) and not body.startswith(_FILE_SIGNATURES)
    opening = body[:1024].lower()
    return any(tag in opening for tag in _HTML_OPENINGS)


def parse_document(url: str, body: bytes, content_type: str = "") -> Document:
    html, encoding = decode_html(body, content_type)
    root, cut_short = _parse_tree(html)
    base = _base_url(root, url)
    walk = Walk(root, Resolver(base, encoding))
    is_notice = walk.refresh not in (None, url) and (
        sum(len(block.text) for block in walk.blocks) <= _LONGEST_REDIRECT_NOTICE
    )
    return Document(
        body=body,
        encoding=encoding,
        base=base,
        selector=Selector(root=root, type="html"),
        blocks=walk.blocks,
        links=walk.links,
        redirect=walk.refresh if is_notice else None,
        cut_short=cut_short,
    )


def _parse_tree(html: str) -> tuple[etree._Element, bool]:
    # Not parsel's own parser, which calls into Python to choose a class for every element.
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    root = etree.fromstring(html.replace("\0", "").encode("utf-8", "replace") or b" ", parser)
    if root is None:
        return etree.Element("html"), False
    # libxml2 makes a second root of whatever follows </html>; a browser adds it to the body.
    root.extend(list(root.itersiblings()))

    # Most elements only style their text, and dropping them here is far quicker than walking them.
    if _MEANINGFUL_SPAN.search(html):
        for span in Selector(root=root, type="html").xpath(_MEANINGFUL_SPANS):
            span.root.tag = "kept-span"
    etree.strip_tags(root, *_STYLING)
    return root, any(error.level_name == "FATAL" for error in parser.error_log)


def _base_url(root: etree._Element, url: str) -> str:
    hrefs = (element.get("href") for element in root.iter("base"))
    base = resolve(url, next(filter(None, hrefs), ""))
    return base if base and is_web(base) else url
