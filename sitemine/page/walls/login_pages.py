"""Recognise a page that asks for a login in place of its content, in any language."""

import re

from sitemine.page.document import Document
from sitemine.page.html.tree import Node, ancestors, attribute
from sitemine.urls.actions import is_login_address
from sitemine.urls.identity import is_web
from sitemine_analysis.content.zones import is_hidden, read_container
from sitemine_analysis.pages import Zone

_CONTENT = (Zone.MAIN, Zone.BODY)
_LONGEST_FORM_TEXT = 800
_MOST_LINKS_BESIDE_FORM = 6
_LONGEST_NOTICE = 200
_MOST_LINKS_IN_NOTICE = 3
_SHORTEST_SENTENCE = 15
_HINT = re.compile(
    rb"""type=["']?password|(?:href|url|location)\b[^<>]{0,200}(?:log|sign)[-_]?[io]n""", re.I
)
_SIGNING_UP = re.compile(r"regist|sign[-_]?up|join|create|new-password", re.I)


def may_be_login_wall(body: bytes) -> bool:
    """A test that needs no parsing."""
    return _HINT.search(body) is not None


def is_login_wall(page: Document) -> bool:
    """False of a page that has content of its own, and a login box beside it."""
    if len(page.text) > _LONGEST_FORM_TEXT:
        return False
    links = [
        (link.target, block)
        for link in page.links
        if link.block is not None
        and not link.fragment
        and (block := page.blocks[link.block]).zone in _CONTENT
    ]
    if has_login_form(page):
        return len(links) <= _MOST_LINKS_BESIDE_FORM
    if len(page.text) > _LONGEST_NOTICE or len(links) > _MOST_LINKS_IN_NOTICE:
        return False
    # The link of a notice names the page to come back to, or stands in a sentence of an error page.
    is_error = any(name == "robots" and "noindex" in rules for name, rules in page.meta_tags)
    return any(
        "?" in url or (is_error and len(block.text) - block.link_chars >= _SHORTEST_SENTENCE)
        for url, block in links
        if is_web(url) and is_login_address(url)
    )


def has_login_form(page: Document) -> bool:
    """In its content, and not in its header or a hidden dialog."""
    return any(map(_is_in_content, password_fields(page)))


def password_fields(page: Document) -> list[Node]:
    """Those that are alone in their forms, with the likeliest for a login first."""
    by_form: dict[int, list[Node]] = {}
    for field in page.markup.root.css("input[type=password i]") if page.markup else ():
        form = form_of(field)
        by_form.setdefault(form.mem_id if form else 0, []).append(field)
    lone = [fields[0] for fields in by_form.values() if len(fields) == 1]
    return sorted(lone, key=_signs_of_signing_up)


def form_of(field: Node) -> Node | None:
    return next((outer for outer in ancestors(field) if outer.tag == "form"), None)


def _signs_of_signing_up(field: Node) -> tuple[int, int]:
    form = form_of(field) or field
    names = [attribute(form, name) for name in ("action", "id", "class", "name")]
    names += [attribute(field, name) for name in ("name", "id", "autocomplete")]
    typed_in = form.css("input:not([type=hidden], [type=submit], [type=checkbox]), select")
    return sum(bool(_SIGNING_UP.search(name)) for name in names), len(typed_in)


def _is_in_content(field: Node) -> bool:
    zone: str = Zone.BODY
    for element in reversed(ancestors(field)):
        names = (attribute(element, name) for name in ("class", "id", "role", "aria-label"))
        zone = read_container(zone, element.tag or "", *names)[0]
        if is_hidden(element.attributes) or attribute(element, "aria-hidden") == "true":
            return False
    return zone in _CONTENT
