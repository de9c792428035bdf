"""Small questions about an element."""

import re

from sitemine.page.tree import Node, attribute
from sitemine.page.walk import PERMALINK, UNREAD
from sitemine.page.zones import is_hidden

_INVISIBLE = re.compile(r"visibility\s*:\s*hidden", re.I)
_INTEGER = re.compile(r"\s*([-+]?[0-9]{1,9})")


def children(node: Node, *tags: str) -> list[Node]:
    """Its child elements: all, or those with one of the tags."""
    return [c for c in node.iter() if c.is_element_node and (not tags or c.tag in tags)]


def integer(node: Node, name: str) -> int | None:
    match = _INTEGER.match(attribute(node, name))
    return int(match[1]) if match else None


def is_unseen(node: Node) -> bool:
    attributes = node.attributes
    return bool(attributes) and (
        attributes.get("aria-hidden") == "true"
        or is_hidden(attributes)
        or _INVISIBLE.search(attributes.get("style") or "") is not None
    )


def is_control(node: Node) -> bool:
    """True of buttons, scripts, permalink signs and all else that is not there to be read."""
    if node.tag in UNREAD:
        return True
    href = attribute(node, "href").strip()
    if attribute(node, "role") == "button" and node.tag != "summary":
        return not href or href.startswith(("#", "javascript:"))
    return "#" in href and PERMALINK.fullmatch(node.text().strip()) is not None
