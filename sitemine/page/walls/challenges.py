"""Recognise a bot challenge by its headers or its markup, which are the same in any language."""

import re
from collections.abc import Mapping, Sequence

from sitemine.page.document import Document
from sitemine.page.html.tree import attribute

_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated")
_WIDGET = re.compile(
    r"captcha|turnstile|cf[-_]chl|_incapsula_|challenge[-_](?:form|running|stage|error|container)"
    r"|browser[-_]verification|anubis_challenge",
    re.I,
)
_LONGEST_TEXT = 500
_MOST_LINKS = 4
_MOST_BLOCKS = 20


def is_challenge(headers: Mapping[str, Sequence[str]], page: Document | None) -> bool:
    """False of a contact or login form that has a captcha among its fields."""
    if any(name in headers for name in _HEADERS):
        return True
    if page is None or page.markup is None:
        return False
    if len(page.links) > _MOST_LINKS or len(page.blocks) > _MOST_BLOCKS:
        return False
    if len(page.text) > _LONGEST_TEXT:
        return False
    for field in page.markup.root.css("input, textarea"):
        is_typed_in = attribute(field, "type") not in ("hidden", "submit", "checkbox")
        if is_typed_in and not _WIDGET.search(attribute(field, "name")):
            return False
    # Not the address of a script, since protected sites load it on their real pages too.
    return any(
        _WIDGET.search(attribute(element, name))
        for element in page.markup.root.css("div, form, iframe, script")
        for name in (("id",) if element.tag == "script" else ("id", "class", "action", "src"))
    )
