"""A page parsed once, for the spider and every pipeline to read."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from itertools import accumulate, islice

from lxml import etree
from parsel import Selector

from sitemine.page.decoding import decode_html
from sitemine.page.limits import PageLimits, too_deep, too_many_elements, too_many_links
from sitemine.page.links import Resolver
from sitemine.page.meta import first_values, read_keywords, read_meta_tags, read_title
from sitemine.page.urls import is_web, resolve
from sitemine.page.walk import Walk
from sitemine_analysis.content.template import Template
from sitemine_analysis.pages import Block, Link, Zone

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
_MEANINGFUL_SPAN = re.compile(rb"<span [^<>]*?(?:hidden|nosnippet|none)")
_PLAIN_SPAN = re.compile(rb'<span class="[\w -]*">([^<]*)</span>')
_EMBEDDED = ("img", "frame", "iframe", "video", "source")
_INDEXED = ("base", "meta", "script", "title", *_EMBEDDED)
_LONGEST_REDIRECT_NOTICE = 400
_LONGEST_SHELL_TEXT = 60
_SHORTEST_DISTINCTIVE_TEXT = 200
_LINK_TAG = re.compile(r"<a(?:rea)?\s", re.I)
_START_TAG = re.compile("<[A-Za-z]")
_PARSER_DEPTH = 2048
_WRAPPER_TAG = re.compile(
    rb"<(/?)(?:(div|section|article|blockquote|center|ul|ol|dl|li|table|tbody|tr|td)|span|font|b|i|u|"
    rb"em|strong|small|big)(?=[\s/>])[^<>]*>",
    re.I,
)


@dataclass(frozen=True, kw_only=True)
class Document:
    body: bytes
    encoding: str
    base: str
    """The URL that relative links start from."""
    title: str
    description: str
    keywords: list[str]
    meta_tags: list[tuple[str, str]]
    root: etree._Element
    """The tree, without the tags that only style text. Shared, so never change it."""
    elements: Mapping[str, list[etree._Element]]
    """Those that say something about the page, by tag, so that nobody searches the tree again."""
    blocks: list[Block]
    links: list[Link]
    redirect: str | None
    """Where a refresh leads, if the page is no more than a notice of it."""
    needs_scripts: bool
    """True of an empty shell that scripts would fill."""

    @cached_property
    def text(self) -> str:
        """The main text by markup alone. The site's template is only known when a crawl ends."""
        return Template().main_text(self.blocks)

    @cached_property
    def fingerprint(self) -> bytes:
        """The same for pages that read the same, whatever their scripts, tokens and menus."""
        parts = [self.title, self.text]
        if len(self.text) < _SHORTEST_DISTINCTIVE_TEXT:
            parts += [self.description, *self.keywords]
            parts += (block.text for block in self.blocks)
        # The pages of a gallery differ in nothing else. Only file names count: paths are relative.
        for element in (element for tag in _EMBEDDED for element in self.elements[tag]):
            parts.append((element.get("src") or "").partition("?")[0].rpartition("/")[2])
        return blake2b("\0".join(parts).encode(), digest_size=16).digest()


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].partition(",")[0].strip().lower()


def may_be_html(content_type: str) -> bool:
    return media_type(content_type) in (*_HTML_TYPES, "")


def is_html(content_type: str, body: bytes) -> bool:
    if media_type(content_type):
        return may_be_html(content_type) and not body.startswith(_FILE_SIGNATURES)
    opening = body[:1024].lower()
    return any(tag in opening for tag in _HTML_OPENINGS)


def parse_document(
    url: str,
    body: bytes,
    content_type: str = "",
    limits: PageLimits | None = None,
    headers: Mapping[str, Sequence[str]] | None = None,
) -> Document:
    limits = limits or PageLimits()
    html, encoding = decode_html(body, content_type)
    if _has_more(_LINK_TAG, html, limits.links):
        raise too_many_links(limits.links)
    if _has_more(_START_TAG, html, limits.elements):
        raise too_many_elements(limits.elements)
    is_as_sent = encoding == "utf-8" and "\ufffd" not in html and not body.startswith(BOM_UTF8)
    utf8 = body if is_as_sent else html.encode("utf-8", "replace")
    root = _parse_tree(utf8.replace(b"\0", b""), limits.nesting)
    elements: dict[str, list[etree._Element]] = {tag: [] for tag in _INDEXED}
    for element in root.iter(*_INDEXED):
        elements[element.tag].append(element)
    base = _base_url(elements["base"], url)
    walk = Walk(root, Resolver(base, encoding))
    walk.add_headers(headers or {})
    is_notice = walk.refresh not in (None, url) and (
        sum(len(block.text) for block in walk.blocks) <= _LONGEST_REDIRECT_NOTICE
    )
    meta_tags = read_meta_tags(elements["meta"])
    declared = first_values(meta_tags)
    return Document(
        body=body,
        encoding=encoding,
        base=base,
        title=read_title(elements["title"]) or declared.get("og:title", ""),
        description=declared.get("description") or declared.get("og:description", ""),
        keywords=read_keywords(meta_tags),
        meta_tags=meta_tags,
        root=root,
        elements=elements,
        blocks=walk.blocks,
        links=walk.links,
        redirect=walk.refresh if is_notice else None,
        needs_scripts=not is_notice and _is_shell(elements, walk),
    )


def _has_more(tags: re.Pattern[str], html: str, limit: int) -> bool:
    may_have = 0 < limit < len(html) // len("<p>") and html.count("<") > limit
    return may_have and next(islice(tags.finditer(html), limit, None), None) is not None


def _is_shell(elements: Mapping[str, list[etree._Element]], walk: Walk) -> bool:
    shown = (block for block in walk.blocks if block.zone != Zone.HIDDEN)
    if len(walk.blocks) > 10 or sum(len(block.text) for block in shown) > _LONGEST_SHELL_TEXT:
        return False
    runs_code = any("json" not in script.get("type", "") for script in elements["script"])
    has_more = any(link.block is not None for link in walk.links) or bool(elements["img"])
    return runs_code and not has_more


def _parse_within(html: bytes, nesting: int) -> etree._Element | None:
    root, gave_up = _parse(html)
    if gave_up:
        # libxml2 stops at 2,048 levels. If more are allowed, read the page without its wrappers.
        steps = (-1 if tag[1] else 1 for tag in _WRAPPER_TAG.finditer(html))
        if not nesting or (
            nesting > _PARSER_DEPTH and all(depth <= nesting for depth in accumulate(steps))
        ):
            root, gave_up = _parse(_WRAPPER_TAG.sub(lambda tag: b"<hr>" if tag[2] else b"", html))
    elif root is not None and 0 < nesting < _PARSER_DEPTH:
        gave_up = _is_deeper(root, nesting)
    if gave_up:
        raise too_deep(nesting or _PARSER_DEPTH)
    return root


def _is_deeper(root: etree._Element, nesting: int) -> bool:
    level = [root]
    for _ in range(nesting):
        level = [child for element in level for child in element]
    return bool(level)


def _parse(html: bytes) -> tuple[etree._Element | None, bool]:
    # Not parsel's own parser, which calls into Python to choose a class for every element.
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    root = etree.fromstring(html or b" ", parser)
    return root, root is not None and any(error.level_name == "FATAL" for error in parser.error_log)


def _parse_tree(html: bytes, nesting: int) -> etree._Element:
    # Highlighted code is a span for each word. These cost less to cut out than to parse.
    html = b"".join(_PLAIN_SPAN.split(html))
    root = _parse_within(html, nesting)
    if root is None:
        return etree.Element("html")
    # libxml2 makes a second root of whatever follows </html>; a browser adds it to the body.
    root.extend(list(root.itersiblings()))

    # Most elements only style their text, and dropping them here is far quicker than walking them.
    if _MEANINGFUL_SPAN.search(html):
        for span in Selector(root=root, type="html").xpath(_MEANINGFUL_SPANS):
            span.root.tag = "kept-span"
    etree.strip_tags(root, *_STYLING)
    return root


def _base_url(bases: Iterable[etree._Element], url: str) -> str:
    hrefs = (element.get("href") for element in bases)
    base = resolve(url, next(filter(None, hrefs), ""))
    return base if base and is_web(base) else url
