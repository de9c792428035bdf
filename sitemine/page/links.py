"""Where a link leads, and how it relates its target to the page."""

import re
from collections.abc import Mapping
from string import printable
from urllib.parse import quote

from sitemine.page.decoding import one_line
from sitemine.page.html.tree import Node, ancestors, attribute
from sitemine.urls.identity import resolve

Attributes = Mapping[str, str | None]
"""An attribute with no value has None."""

ACTION = "action"
"""The relation of a link whose markup shows that it acts."""

_METHOD_ATTRIBUTES = ("data-method", "data-turbo-method", "data-ajax-method", "up-method")
_ACTION_ATTRIBUTES = frozenset(
    """
    data-confirm data-turbo-confirm data-ajax-confirm up-confirm hx-confirm hx-post hx-put hx-patch
    hx-delete data-post data-nonce data-csrf data-csrf-token
    """.split()
)
_MAY_MARK_ACTION = _ACTION_ATTRIBUTES | {*_METHOD_ATTRIBUTES, "onclick"}
_MAY_RELATE = _MAY_MARK_ACTION | {"rel", "accesskey"}
_LONGEST_ANCHOR = 300
_NOT_ADDRESSES = ("javascript:", "data:", "about:", "blob:")
_PAGE_RELATIONS = frozenset(
    """
    up parent next prev previous first last start home top contents toc index chapter section
    subsection appendix canonical
    """.split()
)
_NOT_ON_CANONICAL = ("hreflang", "lang", "media", "type")
_ACCESS_KEYS = {"u": "up", "n": "next", "p": "prev"}
_LABELS = {
    "up": "up",
    "up one level": "up",
    "parent": "up",
    "parent topic": "up",
    "next": "next",
    "next page": "next",
    "next topic": "next",
    "prev": "prev",
    "previous": "prev",
    "previous page": "prev",
    "previous topic": "prev",
}
_ORNAMENTS = " \t\n\xa0:,|[]<>«»‹›←→↑"
_REFRESH = re.compile(
    r"\s*(\d{1,9})[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?(['\"]?)(.+?)\2\s*$", re.I | re.S
)


class Resolver:
    """Resolves one page's links. Most differ only in their fragment, so it keeps each answer."""

    def __init__(self, base: str, encoding: str) -> None:
        # Python has no codec for x-user-defined.
        self._encoding = "utf-8" if encoding.startswith(("utf", "x-user")) else encoding
        self._base = base
        self._targets: dict[str, str] = {}

    def __call__(self, href: str) -> tuple[str, str]:
        """Target and fragment. A malformed target is kept as written; a script gives ""."""
        reference, _, fragment = href.partition("#")
        target = self._targets.get(reference)
        if target is None:
            escaped = reference if reference.isascii() else _escaped(reference, self._encoding)
            target = resolve(self._base, escaped) or _malformed(reference)
            target = self._targets[reference] = "" if target.startswith(_NOT_ADDRESSES) else target
        return target, fragment and one_line(fragment)


def _escaped(reference: str, encoding: str) -> str:
    """A browser sends the query, unlike the path, in the page's own encoding."""
    path, mark, query = reference.partition("?")
    if query.isascii():
        return reference
    return path + mark + quote(query, printable, encoding, "xmlcharrefreplace")


def _malformed(reference: str) -> str:
    return one_line(reference)[:_LONGEST_ANCHOR]


def anchor_text(element: Node, text: str) -> str:
    """What a screen reader would call the link."""
    if not text:
        images = (node for node in element.traverse() if node.tag in ("img", "area"))
        labels = (attribute(image, "alt") for image in images)
        fallback = attribute(element, "aria-label") or attribute(element, "title")
        text = one_line(next(filter(None, labels), fallback))
    return text[:_LONGEST_ANCHOR]


def relations(attributes: Attributes, anchor: str, text_before: str) -> str:
    """The `rel` attribute, with up, next, prev or action added where the markup says so."""
    declared = key = implied = None
    if not _MAY_RELATE.isdisjoint(attributes):
        declared, key = attributes.get("rel"), attributes.get("accesskey")
        if not _MAY_MARK_ACTION.isdisjoint(attributes) and _is_marked_as_action(attributes):
            declared = f"{declared or ''} {ACTION}"
    if key:
        implied = _ACCESS_KEYS.get(key.lower())
    elif ":" in text_before[-4:]:
        implied = _LABELS.get(text_before[-24:].rpartition(",")[2].strip(_ORNAMENTS).lower())
    elif len(anchor) < 20:
        implied = _LABELS.get(anchor.strip(_ORNAMENTS).lower())
    if not declared:
        return implied or ""
    words = {_LABELS.get(word, word) for word in one_line(declared).lower().split()}
    return " ".join(sorted(words | {implied} if implied else words))


def _is_marked_as_action(attributes: Attributes) -> bool:
    """Whether a script would ask first, add a nonce, or send another method than GET."""
    methods = {(attributes.get(name) or "get").lower() for name in _METHOD_ATTRIBUTES}
    return (
        methods != {"get"}
        or not _ACTION_ATTRIBUTES.isdisjoint(attributes)
        or any(call in (attributes.get("onclick") or "") for call in ("confirm(", ".submit("))
    )


def leads_to_page(attributes: Attributes) -> bool:
    """True of a `<link>` that names another page, and not a style sheet, icon or feed."""
    words = (attributes.get("rel") or "").lower().split()
    return names_page(words, has_language="hreflang" in attributes)


def why_canonical_is_ignored(link: Node) -> str | None:
    """Why search engines pass over this canonical `<link>`, or None."""
    if all(outer.tag != "head" for outer in ancestors(link)):
        return "it is outside <head>"
    names = (name for name in _NOT_ON_CANONICAL if attribute(link, name))
    return next((f"it has the attribute {name}" for name in names), None)


def names_page(relations: list[str], *, has_language: bool) -> bool:
    return not _PAGE_RELATIONS.isdisjoint(relations) or ("alternate" in relations and has_language)


def read_refresh(content: str) -> tuple[int, str | None]:
    """The seconds and the address in the content of a meta refresh or of a Refresh header."""
    match = _REFRESH.match(content[:4096])
    return (int(match[1]), match[3]) if match else (0, None)
