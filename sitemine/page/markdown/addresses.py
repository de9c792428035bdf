"""Where a link or a picture leads, and which pictures are content."""

import re
from collections.abc import Iterator

from sitemine.page.html.tree import Node, attribute, children
from sitemine.page.links import Resolver
from sitemine.urls.identity import is_web

_HARMLESS = ("http://", "https://", "ftp://", "mailto:", "tel:")
_LAZY_SOURCE = re.compile(r"data-(?:[\w-]*-)?(?:src|original|lazy|lazyload|echo)")
_CANDIDATE = re.compile(r"([^\s,]\S*?)(?:,+(?:\s|$)|\s+(?:(\d+(?:\.\d+)?)[wx])?[^,]*|$)")
_ORNAMENT = re.compile(
    r"(?<![a-z])(?:(?:fav)?icons?|emoji|emoticon|smil(?:ey|ies)|(?:gr)?avatar|spinner)(?![a-z])"
    r"|/(?:spacer|pixel|blank|transparent|1x1)\.\w+$",
    re.I,
)
_LARGEST_ICON = 32
_LARGEST_NAMED_ICON = 128
_THINNEST_PICTURE = 3


def link_address(href: str, resolve: Resolver) -> str:
    """Absolute, or "" if following it could run something."""
    target, fragment = resolve(href.strip())
    if not target.startswith(_HARMLESS):
        return ""
    return f"{target}#{fragment}" if fragment else target


def picture_address(image: Node, resolve: Resolver) -> str:
    targets = (resolve(source.strip())[0] for source in _sources(image) if source.strip(" #"))
    return next(filter(is_web, targets), "")


def is_ornament(image: Node, address: str) -> bool:
    """True of icons, spacers and tracking pixels."""
    sides = [side for name in ("width", "height") if (side := _pixels(image, name)) is not None]
    classes = attribute(image, "class")
    is_lazy = any(map(_LAZY_SOURCE.fullmatch, image.attributes))
    if sides and min(sides) < _THINNEST_PICTURE:
        # The size may be that of the placeholder.
        return not (is_lazy and attribute(image, "alt"))
    if "math" in classes or max(sides, default=0) > _LARGEST_NAMED_ICON:
        return False
    is_small = bool(sides) and max(sides) <= _LARGEST_ICON
    path = "/".join(address.partition("?")[0].split("/")[3:][-2:])
    return is_small or _ORNAMENT.search(f"{classes} /{path}") is not None


def _sources(image: Node) -> Iterator[str]:
    """The best first: where a script loads the picture, `src` is a placeholder."""
    attributes = {name: value or "" for name, value in image.attributes.items()}
    yield from (value for name, value in attributes.items() if _LAZY_SOURCE.fullmatch(name))
    yield from (_largest(value) for name, value in attributes.items() if name.endswith("-srcset"))
    yield attributes.get("src", "")
    yield _largest(attributes.get("srcset", ""))
    if image.parent and image.parent.tag == "picture":
        for source in children(image.parent, "source"):
            yield _largest(attribute(source, "data-srcset") or attribute(source, "srcset"))


def _largest(srcset: str) -> str:
    candidates = _CANDIDATE.findall(srcset)
    return str(max(candidates, key=lambda found: float(found[1] or 1), default=("",))[0])


def _pixels(image: Node, side: str) -> int | None:
    styled = re.search(rf"(?<![\w-]){side}\s*:\s*(\d{{1,9}})px", attribute(image, "style"))
    match = styled or re.fullmatch(r"\s*(\d{1,9})(?:px)?\s*", attribute(image, side))
    return int(match[1]) if match else None
