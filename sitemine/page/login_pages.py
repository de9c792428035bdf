"""Recognise a page that asks for a login in place of its content, in any language."""

import re

from lxml.etree import _Element

from sitemine.page.actions import is_login_address
from sitemine.page.document import Document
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
    if any(map(_is_in_content, password_fields(page.root))):
        return len(links) <= _MOST_LINKS_BESIDE_FORM
    # The link of a notice names the page to come back to.
    asks = any("?" in url and is_web(url) and is_login_address(url) for url in links)
    return asks and len(page.text) <= _LONGEST_NOTICE and len(links) <= _MOST_LINKS_IN_NOTICE


def password_fields(root: _Element) -> list[_Element]:
    """Those of login forms. A form that signs up or changes a password asks for a new one."""
    by_form: dict[_Element | None, list[_Element]] = {}
    for field in root.iter("input"):
        if field.get("type", "").lower() == "password":
            by_form.setdefault(next(field.iterancestors("form"), None), []).append(field)
    lone = [fields[0] for fields in by_form.values() if len(fields) == 1]
    # Some login forms say "new-password" too, to keep browsers from filling them in.
    return sorted(lone, key=lambda field: field.get("autocomplete") == "new-password")


def _is_in_content(field: _Element) -> bool:
    zone: str = Zone.BODY
    for element in reversed(list(field.iterancestors())):
        names = (element.get(name, "") for name in ("class", "id", "role", "aria-label"))
        zone = read_container(zone, element.tag, *names)[0]
        if is_hidden(dict(element.items())) or element.get("aria-hidden") == "true":  # type: ignore[arg-type]
            return False
    return zone in _CONTENT
