"""Read an HTML page."""

from collections.abc import Iterable, Mapping, Sequence

from sitemine.page import meta
from sitemine.page.bylines.choice import read_byline
from sitemine.page.decoding import decode_html, one_line
from sitemine.page.document import Document, Markup
from sitemine.page.html.headline import find_h1, find_headline
from sitemine.page.html.style_sheets import hide_unseen, remove_ligatures
from sitemine.page.html.tree import Node, attribute, parse_tree
from sitemine.page.html.walk import Walk
from sitemine.page.limits import PageLimits
from sitemine.page.links import Resolver
from sitemine.page.modified import declared_modification
from sitemine.urls.identity import is_web, resolve
from sitemine_analysis.pages import Zone

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_HTML_OPENINGS = (b"<!doctype html", b"<html", b"<head", b"<body", b"<title")
_FILE_SIGNATURES = (b"%PDF-", b"PK\x03\x04", b"\x89PNG", b"GIF8", b"\xff\xd8\xff", b"\x1f\x8b")
_EMBEDDED = ("img", "frame", "iframe", "video", "source")
_LONGEST_REDIRECT_NOTICE = 400
_LONGEST_SHELL_TEXT = 60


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
    limits, headers = limits or PageLimits(), headers or {}
    html, encoding = decode_html(body, content_type, url)
    tree = parse_tree(html.encode("utf-8", "replace"), limits)
    assert tree.root is not None
    hide_unseen(tree, html)
    if "material-" in html:
        remove_ligatures(tree)
    base = base_url(tree.tags("base"), url)
    walk = Walk(tree.root, Resolver(base, encoding), limits.nesting)
    walk.add_headers(headers)
    is_notice = walk.refresh not in (None, url) and (
        sum(len(block.text) for block in walk.blocks) <= _LONGEST_REDIRECT_NOTICE
    )
    meta_tags = meta.read_meta_tags(walk.noted["meta"])
    declared = meta.first_values(meta_tags)
    title = next(filter(None, (one_line(element.text()) for element in walk.noted["title"])), "")
    lang = meta.read_language(
        tree.root,
        declared.get("content-language", ""),
        *headers.get("content-language", ()),
        declared.get("og:locale", ""),
    )
    json_ld = meta.read_json_ld(walk.noted["script"])
    h1 = find_h1(walk, title)
    author, published_at = read_byline(
        url=url,
        html=html,
        walk=walk,
        headline=find_headline(walk, title, h1),
        title=title,
        lang=lang,
        meta_tags=meta_tags,
        json_ld=json_ld,
    )
    return Document(
        body=body,
        encoding=encoding,
        title=title or declared.get("og:title", ""),
        description=declared.get("description") or declared.get("og:description", ""),
        keywords=meta.read_keywords(meta_tags),
        lang=lang,
        h1=h1.text if h1 else None,
        author=author,
        published_at=published_at,
        modified_at=declared_modification(json_ld, declared, walk.noted["time"], lang),
        meta_tags=meta_tags,
        json_ld=json_ld,
        embedded=[attribute(node, "src") for tag in _EMBEDDED for node in walk.noted[tag]],
        blocks=walk.blocks,
        links=walk.links,
        redirect=walk.refresh if is_notice else None,
        needs_scripts=not is_notice and _is_shell(walk),
        markup=Markup(
            root=tree.root,
            url=url,
            link_headers=headers.get("link", ()),
            base=base,
            outline=walk.outline,
            containers=walk.containers,
            has_microdata="itemscope" in html,
        ),
    )


def _is_shell(walk: Walk) -> bool:
    shown = (block for block in walk.blocks if block.zone != Zone.HIDDEN)
    if len(walk.blocks) > 10 or sum(len(block.text) for block in shown) > _LONGEST_SHELL_TEXT:
        return False
    runs_code = any("json" not in attribute(script, "type") for script in walk.noted["script"])
    has_more = any(link.block is not None for link in walk.links) or bool(walk.noted["img"])
    return runs_code and not has_more


def base_url(bases: Iterable[Node], url: str) -> str:
    hrefs = (attribute(element, "href") for element in bases)
    base = resolve(url, next(filter(None, hrefs), ""))
    return base if base and is_web(base) else url
