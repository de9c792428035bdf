"""Recognise a page that asks for consent in place of its content."""

import re
from collections.abc import Sequence
from urllib.parse import parse_qsl, urlsplit

from sitemine.page.document import Document
from sitemine.page.html.tree import Node, ancestors, attribute
from sitemine.urls.identity import path_of
from sitemine_analysis.pages import Zone

# Sites in most languages use these words as they are, in their text or in their markup.
_SUBJECT = re.compile(r"cookie|consent|gdpr|dsgvo|rgpd", re.I)
_AGREEING = re.compile(r"a[ckz]{1,2}e[pti]t|agree|allow|consent|zustimm|akkoord", re.I)
_CONTROLS = "button, input[type=submit i], input[type=button i], [role=button]"
_LONGEST_TEXT = 3000
_MOST_LINKS = 8


def is_consent_address(url: str) -> bool:
    """Whether it is named for consent, and carries the address to go on to."""
    parts = urlsplit(url)
    is_named = _SUBJECT.search(parts.path) or _SUBJECT.fullmatch(parts.netloc.partition(".")[0])
    return bool(is_named) and any(v.startswith(("/", "http")) for _, v in parse_qsl(parts.query))


def is_consent_wall(url: str, page: Document, *, was_sent_there: bool) -> bool:
    """False of a page that has content of its own, and a banner over it."""
    shown = [block.text for block in page.blocks if block.zone != Zone.HIDDEN]
    length = sum(map(len, shown))
    links = {link.target: link.block for link in page.links if link.block is not None}
    if page.markup is None or length > _LONGEST_TEXT or len(links) > _MOST_LINKS:
        return False
    if was_sent_there and is_consent_address(url):
        return True
    control = next(filter(_agrees, page.markup.root.css(_CONTROLS)), None)
    if control is None or page.needs_scripts:
        return False
    if _SUBJECT.search(path_of(url)):
        return was_sent_there
    has_menu = any(page.blocks[at].zone == Zone.NAV for at in links.values())
    about_it = sum(len(text) for text in shown if _SUBJECT.search(text))
    return 2 * about_it > length and not has_menu and not _is_in_banner(control, shown)


def _agrees(control: Node) -> bool:
    names = (control.text(), *(attribute(control, name) for name in ("id", "name", "value")))
    return any(map(_AGREEING.search, names))


def _is_in_banner(control: Node, shown: Sequence[str]) -> bool:
    """Whether its box is named for consent, and the page has text outside that box."""
    boxes = [
        outer
        for outer in ancestors(control)
        if outer.tag not in ("body", "html")
        and _SUBJECT.search(attribute(outer, "id") + attribute(outer, "class"))
    ]
    inside = "".join(boxes[-1].text().split()) if boxes else None
    return inside is not None and any("".join(text.split()) not in inside for text in shown)
