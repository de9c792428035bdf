"""What the elements around a piece of text make of it."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from sitemine_analysis.content.zones import is_hidden, read_container
from sitemine_analysis.pages import Kind, Zone

_LISTS = frozenset({"ul", "ol", "dl", "menu", "dir"})
_CONTAINERS = _LISTS | frozenset(
    """
    div section article main nav header footer aside form table figure details dialog blockquote
    address center fieldset noscript
    """.split()
)
_KINDS = {
    "li": Kind.ITEM,
    "dt": Kind.TERM,
    "dd": Kind.PARAGRAPH,
    "tr": Kind.ROW,
    "pre": Kind.CODE,
    "xmp": Kind.CODE,
    "summary": Kind.TERM,
    "caption": Kind.TERM,
    "figcaption": Kind.TERM,
    "legend": Kind.TERM,
    **{heading: heading for heading in Kind.HEADINGS},
}
_LAYOUT_ATTRIBUTES = frozenset(
    "class id role style hidden itemtype aria-label aria-labelledby data-nosnippet".split()
)
_HOLDS_TABS = re.compile(r"[.-]tabs?[-_]?(?:content|panel)?s?$", re.I)
_LONGEST_PLACE = 400
_LONGEST_VALUE = 2000

BLOCKS = _CONTAINERS | _KINDS.keys() | {"p", "hr", "body", "html", "hgroup", "search"}
SHOWN = (Zone.BODY, Zone.MAIN)


class Context(NamedTuple):
    kind: str
    zone: str
    place: str
    level: int
    quotable: bool


def layout_attributes(attributes: Mapping[str, str | None]) -> list[tuple[str, str]]:
    """Leave out the attributes that say nothing of layout, so that the cache below is hit."""
    return [
        (name, value[:_LONGEST_VALUE] if value else "")
        for name, value in attributes.items()
        if name in _LAYOUT_ATTRIBUTES
    ]


@lru_cache(maxsize=8192)
def context_inside(outer: Context, tag: str, *pairs: tuple[str, str]) -> Context:
    """`pairs` are the attributes of an element that is one of the `BLOCKS`."""
    kind, zone, place, level, quotable = outer
    attributes = dict(pairs)
    if kind != Kind.CODE:
        # A paragraph in a table cell or a list item is prose like any other.
        kind = _KINDS.get(tag) or (kind if kind in Kind.HEADINGS else Kind.PARAGRAPH)
    if tag not in _CONTAINERS and (tag != "p" or not attributes):
        if zone in SHOWN and tag not in ("html", "body") and is_hidden(attributes):
            zone = Zone.HIDDEN
        return Context(kind, zone, place, level, quotable)

    get = attributes.get
    classes = get("class", "")
    # The id of a section is its heading, which says nothing about the layout.
    identifier = "" if tag in ("section", "p") or "section" in classes else get("id", "")
    label = get("aria-label") or get("itemtype", "")
    inner, step = read_container(zone, tag, classes, identifier, get("role", ""), label)
    if inner == Zone.HEADER and ("/article" in place or "/section" in place):
        inner = zone
    if inner in SHOWN and is_hidden(attributes) and not _HOLDS_TABS.search(place):
        inner = Zone.HIDDEN
    if len(place) < _LONGEST_PLACE:
        place += step
    quotable = quotable and "data-nosnippet" not in attributes
    return Context(kind, inner, place, level + (tag in _LISTS), quotable)
