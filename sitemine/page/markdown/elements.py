"""Small questions about an element."""

import re

from sitemine.page.html.tree import Node, attribute
from sitemine.page.html.walk import PERMALINK, UNREAD
from sitemine_analysis.content.zones import is_hidden

_INVISIBLE = re.compile(r"visibility\s*:\s*hidden", re.I)
_NAMES_PERMALINK = re.compile(r"headerlink|permalink", re.I)
_INTEGER = re.compile(r"\s*([-+]?[0-9]{1,9})")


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
    # One that unfolds something is named for it, as a question is for its answer.
    if attribute(node, "role") == "button" and "aria-expanded" not in node.attrs:
        return not href or href.startswith(("#", "javascript:"))
    if href.startswith("#") and _NAMES_PERMALINK.search(attribute(node, "class")):
        return not is_all_of_parent(node)
    return "#" in href and PERMALINK.fullmatch(node.text().strip()) is not None


def is_all_of_parent(node: Node) -> bool:
    return node.parent is not None and node.parent.text().strip() == node.text().strip()
