"""Parse HTML into the tree that a browser would show."""

import re
from itertools import accumulate, islice

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from sitemine.page.limits import PageLimits, too_deep, too_many_elements, too_many_links

Node = LexborNode

_LINK_TAG = re.compile(rb"<a(?:rea)?\s", re.I)
_START_TAG = re.compile(rb"<[A-Za-z]")
# Highlighters wrap each word of code in a span with a very short class. "ln" is a line's number.
_HIGHLIGHT = re.compile(rb'<span class="(?!ln)(?:[a-z][a-z\d]?|pre)">([^<]*)</span>')
_NESTING_TAG = re.compile(
    rb"<(/?)(?:div|section|article|blockquote|center|ul|ol|dl|table|span|font|b|i|u|em|strong|small"
    rb"|big)[\s/>]",
    re.I,
)
_TAGS_PARSED_QUICKLY = 20_000
_DEPTH_PARSED_QUICKLY = 10_000
_DEEPEST_SHADOW = 20
_PLACEHOLDER_PREFIX = re.compile(r"[BP]:(?=[0-9a-f]+$)|^pl-")


def parse_tree(html: bytes, limits: PageLimits) -> LexborHTMLParser:
    """`html` is UTF-8. Raises `PastLimitError` for a page that would cost too much to parse."""
    _check_size(html, limits)
    tree = LexborHTMLParser(
        b"".join(_HIGHLIGHT.split(html)), options=LexborDocumentOptions.WO_EVENTS
    )
    if b"<template" in html:
        _attach_shadow_roots(tree)
        _insert_streamed_sections(tree)
    return tree


def attribute(node: Node, name: str) -> str:
    return node.attrs.get(name) or ""


def children(node: Node, *tags: str) -> list[Node]:
    """Its child elements: all, or those with one of the tags."""
    return [c for c in node.iter() if c.is_element_node and (not tags or c.tag in tags)]


def ancestors(node: Node) -> list[Node]:
    """The elements around a node, the nearest first."""
    found = []
    while (parent := node.parent) is not None and parent.is_element_node:
        found.append(node := parent)
    return found


def _check_size(html: bytes, limits: PageLimits) -> None:
    tags = html.count(b"<")
    if _has_more(_LINK_TAG, html, tags, limits.links):
        raise too_many_links(limits.links)
    if _has_more(_START_TAG, html, tags, limits.elements):
        raise too_many_elements(limits.elements)
    # The parser's time grows with the square of the depth. The walk applies the exact limit.
    if limits.nesting and tags > _TAGS_PARSED_QUICKLY:
        steps = (-1 if slash else 1 for slash in _NESTING_TAG.findall(html))
        if max(accumulate(steps), default=0) > max(limits.nesting, _DEPTH_PARSED_QUICKLY):
            raise too_deep(limits.nesting)


def _has_more(pattern: re.Pattern[bytes], html: bytes, tags: int, limit: int) -> bool:
    return 0 < limit < tags and next(islice(pattern.finditer(html), limit, None), None) is not None


def _attach_shadow_roots(tree: LexborHTMLParser) -> None:
    """A component shows its shadow root, with its own children in the root's slots."""
    for _ in range(_DEEPEST_SHADOW):
        roots = tree.css("template[shadowrootmode], template[shadowroot]")
        for template in roots:
            children = _siblings(template)
            shadow = _move_content(template, before=template)
            template.remove()
            slots = (slot for node in shadow if node.is_element_node for slot in node.css("slot"))
            by_name = {attribute(slot, "name"): slot for slot in reversed(list(slots))}
            _fill_slots(by_name, children)
        if not roots:
            break


def _fill_slots(slots: dict[str, Node], children: list[Node]) -> None:
    filled = set()
    for child in children:
        name = attribute(child, "slot") if child.is_element_node else ""
        if name in slots and not child.is_empty_text_node and not child.is_comment_node:
            filled.add(name)
        if name in slots:
            slots[name].insert_before(child, move=True)
    # What a slot holds is shown only if nothing fills it.
    for name in filled:
        slots[name].remove()


def _insert_streamed_sections(tree: LexborHTMLParser) -> None:
    """Frameworks send a slow section last, hidden, for a script to move to its placeholder."""
    sources = {attribute(node, "id"): node for node in tree.css("[hidden][id], template[id]")}
    for name, placeholder in list(sources.items()):
        wanted = _PLACEHOLDER_PREFIX.sub(lambda found: "S:" * (":" in found[0]), name)
        source = sources.get(wanted)
        if placeholder.tag != "template" or source is None or source is placeholder:
            continue
        if any(outer.mem_id == source.mem_id for outer in ancestors(placeholder)):
            continue
        _remove_fallback(placeholder)
        if source.tag == "template":
            _move_content(source, before=placeholder)
        else:
            for child in list(source.iter(include_text=True)):
                placeholder.insert_before(child, move=True)


def _remove_fallback(placeholder: Node) -> None:
    """Such as "Loading…". It runs up to the comment that closes the section."""
    fallback, node = [], placeholder.next
    while node is not None and not (node.is_comment_node and _closes(node, placeholder)):
        fallback.append(node)
        node = node.next
    is_boundary = node is not None and "P:" not in attribute(placeholder, "id")
    for shown in fallback if is_boundary else ():
        shown.remove()


def _closes(comment: Node, placeholder: Node) -> bool:
    return comment.comment_content in ("/$", attribute(placeholder, "id"))


def _move_content(template: Node, *, before: Node) -> list[Node]:
    """A template's content is not part of the tree until then."""
    fragments = template.template_fragments()[:1]
    children = [child for fragment in fragments for child in fragment.iter(include_text=True)]
    for child in children:
        before.insert_before(child, move=True)
    return children


def _siblings(node: Node) -> list[Node]:
    family = node.parent.iter(include_text=True) if node.parent else ()
    return [other for other in family if other.mem_id != node.mem_id]
