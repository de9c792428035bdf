"""The images, scripts, style sheets and media that a page loads."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sitemine.page.tree import Node
from sitemine.page.urls import is_web, resolve

_LOADING = "img, script[src], link[href], source, video, audio, track"
# An address may hold commas. One ends it only before a space, or after its descriptors.
_CANDIDATE = re.compile(r"([^\s,]\S*?)(?:,+(?=\s|$)|(?:\s[^,]*|$))")
_RELATIONS = {"stylesheet": "stylesheet", "icon": "image", "apple-touch-icon": "image"}
_LABELS = ("alt", "aria-label", "aria-labelledby")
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
        for address, *rest in _loaded_by(element):
            url = resolve(base, address) if address.strip() else None
            if url and url != base and is_web(url) and len(url) <= _LONGEST_URL:
                resource = Resource._make((url, *rest))
                if url not in found or resource.lacks_alt:
                    found[url] = resource
    return list(found.values())


def _loaded_by(element: Node) -> Iterator[Resource]:
    """With their addresses as written."""
    tag, values = element.tag, {name: value or "" for name, value in element.attributes.items()}
    if tag == "script":
        yield Resource(values["src"], "script")
    elif tag == "link":
        for relation in _RELATIONS.keys() & values.get("rel", "").lower().split():
            yield Resource(values["href"], _RELATIONS[relation])
    else:
        alt = " ".join(values["alt"].split()) if "alt" in values else None
        # A script that loads lazily keeps the real address in data-src.
        address = values.get("data-src") or values.get("src", "")
        kind = "image" if tag == "img" else "media"
        yield Resource(address, kind, alt, tag == "img" and _lacks_alt(values))
        sizes = _CANDIDATE.findall(values.get("data-srcset") or values.get("srcset", ""))
        yield from (Resource(other, "image", alt) for other in (*sizes, values.get("poster", "")))


def _lacks_alt(values: dict[str, str]) -> bool:
    is_unseen = values.get("aria-hidden") == "true" or values.get("width") in ("0", "1")
    is_decoration = is_unseen or values.get("role") in ("none", "presentation")
    return not is_decoration and values.keys().isdisjoint(_LABELS)
