"""The images, scripts, style sheets and media that a page loads."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sitemine.page.html.tree import Node
from sitemine.page.links import Attributes
from sitemine.urls.identity import is_web, resolve

_LOADING = "img, script[src], link[href], source, video, audio, track"
# An address may hold commas. One ends it only before a space, or after its descriptors.
_CANDIDATE = re.compile(r"([^\s,]\S*?)(?:,+(?=\s|$)|(?:\s[^,]*|$))")
_RELATIONS = {"stylesheet": "stylesheet", "icon": "image", "apple-touch-icon": "image"}
_LABELS = frozenset({"alt", "aria-label", "aria-labelledby"})
_LONGEST_URL = 2000
_MOST_RESOURCES = 5000


class Resource(NamedTuple):
    url: str
    kind: str
    """`image`, `script`, `stylesheet` or `media`."""
    alt: str | None = None
    lacks_alt: bool = False
    """True of an `<img>` that needs a text and has none. Its other sizes are not blamed too."""


def read_resources(root: Node, base: str) -> list[Resource]:
    """Each address once, in page order."""
    found: dict[str, Resource] = {}
    for element in root.css(_LOADING)[:_MOST_RESOURCES]:
        for address, kind, alt, lacks_alt in _loaded_by(element.tag, element.attributes):
            url = resolve(base, address) if address and not address.isspace() else None
            is_wanted = url not in found or lacks_alt
            if url and is_wanted and url != base and is_web(url) and len(url) <= _LONGEST_URL:
                found[url] = Resource(url, kind, alt, lacks_alt)
    return list(found.values())


def _loaded_by(
    tag: str | None, attributes: Attributes
) -> Iterator[tuple[str | None, str, str | None, bool]]:
    """The fields of each `Resource`, with its address as written."""
    get = attributes.get
    if tag == "script":
        yield get("src"), "script", None, False
    elif tag == "link":
        for relation in _RELATIONS.keys() & (get("rel") or "").lower().split():
            yield get("href"), _RELATIONS[relation], None, False
    else:
        alt = " ".join((get("alt") or "").split()) if "alt" in attributes else None
        kind = "image" if tag == "img" else "media"
        # A script that loads lazily keeps the real address in data-src.
        yield get("data-src") or get("src"), kind, alt, tag == "img" and _lacks_alt(attributes)
        sizes = get("data-srcset") or get("srcset")
        for other in (*(_CANDIDATE.findall(sizes) if sizes else ()), get("poster")):
            yield other, "image", alt, False


def _lacks_alt(values: Attributes) -> bool:
    is_unseen = values.get("aria-hidden") == "true" or values.get("width") in ("0", "1")
    is_decoration = is_unseen or values.get("role") in ("none", "presentation")
    return not is_decoration and _LABELS.isdisjoint(values)
