"""Recognise a page that asks for a login in place of its content, in any language."""

import re

from sitemine.page.actions import is_login_address
from sitemine.page.document import Document
from sitemine.page.tree import Node, ancestors, attribute
from sitemine.page.urls import is_web
from sitemine.page.zones import is_hidden, read_container
from sitemine_analysis.pages import Zone

_CONTENT = (Zone.MAIN, Zone.BODY)
_LONGEST_FORM_TEXT = 800
_MOST_LINKS_BESIDE_FORM = 12
_LONGEST_NOTICE = 200
_MOST_LINKS_IN_NOTICE = 2
_HINT = re.compile(rb"""type=["']?password|href=["'][^"']{0,200}(?:log|sign)[-_]?[io]n""", re.I)


def may_be_login_wall(body: bytes) -> bool:
    """A test that needs no parsing."""
    return _HINT.search(body) is not None


def is_login_wall(page: Document) -> bool:
    """False of a page that has content of its own, and a login box beside it."""
    if len(page.text) > _LONGEST_FORM_TEXT:
        return False
    links = [
        link.target
        for link in page.links
        if link.block is not None and page.blocks[link.block].zone in _CONTENT
    ]
    if any(map(_is_in_content, password_fields(page))):
        return len(links) <= _MOST_LINKS_BESIDE_FORM
    # The link of a notice names the page to come back to.
    asks = any("?" in url and is_web(url) and is_login_address(url) for url in links)
    return asks and len(page.text) <= _LONGEST_NOTICE and len(links) <= _MOST_LINKS_IN_NOTICE


def password_fields(page: Document) -> list[Node]:
    """Those of login forms. A form that signs up or changes a password asks for a new one."""
    by_form: dict[int, list[Node]] = {}
    for field in page.markup.root.css("input[type=password i]") if page.markup else ():
        form = next((outer for outer in ancestors(field) if outer.tag == "form"), None)
        by_form.setdefault(form.mem_id if form else 0, []).append(field)
    lone = [fields[0] for fields in by_form.values() if len(fields) == 1]
    # Some login forms say "new-password" too, to keep browsers from filling them in.
    return sorted(lone, key=lambda field: attribute(field, "autocomplete") == "new-password")


def _is_in_content(field: Node) -> bool:
    zone: str = Zone.BODY
    for element in reversed(ancestors(field)):
        names = (attribute(element, name) for name in ("class", "id", "role", "aria-label"))
        zone = read_container(zone, element.tag or "", *names)[0]
        if is_hidden(element.attributes) or attribute(element, "aria-hidden") == "true":
            return False
    return zone in _CONTENT
