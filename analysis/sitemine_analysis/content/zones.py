"""What an element's markup says about the part of the page that it holds."""

import re
from collections.abc import Mapping
from functools import lru_cache

from sitemine_analysis.pages import Zone

_BY_TAG = {
    "main": Zone.MAIN,
    "nav": Zone.NAV,
    "header": Zone.HEADER,
    "footer": Zone.FOOTER,
    "aside": Zone.ASIDE,
    "dialog": Zone.HIDDEN,
    "noscript": Zone.HIDDEN,
}
_BY_ROLE = {
    "main": Zone.MAIN,
    "navigation": Zone.NAV,
    "menu": Zone.NAV,
    "menubar": Zone.NAV,
    "search": Zone.NAV,
    "banner": Zone.HEADER,
    "contentinfo": Zone.FOOTER,
    "complementary": Zone.ASIDE,
    "dialog": Zone.HIDDEN,
    "alertdialog": Zone.HIDDEN,
}
# Whole names only: "with-sidebar" holds the article too. A bare "menu" may be a restaurant's.
_BY_NAME = re.compile(
    r"(?:(?:site|page|main|top|global|primary|side)[-_]?)?"
    r"(?:(?P<nav>nav|navbar|navigation|(?<=.)menu)|(?P<footer>footer)|(?P<aside>sidebar))"
    r"|(?P<header>masthead|site[-_]?header)"
    r"|(?P<hidden>cookies?[-_]?(?:banner|bar|notice|consent))"
)
_TRAIL = re.compile(r"(?<!has-)(?<!with-)(?<!no-)bread-?crumb(?!s?-(?:en|dis)abled)|\bcrumbs\b")
_DIGITS = re.compile(r"[\d/]+")
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.I)
_PANEL = re.compile(
    r"panel|region|accordion|answer|collaps|\btab(?:s|content|pane)?(?![a-z])", re.I
)
# What the common frameworks, systems and site builders hide at every width.
_HIDING_CLASSES = frozenset(
    """
    hidden hide d-none is-hidden u-hidden uk-hidden ng-hide element-hidden w-hidden
    w-condition-invisible w-dyn-bind-empty w-form-done w-form-fail
    """.split()
)
_SHOWING_CLASS = re.compile(
    r"(?::!?|\bis-)(?:block|inline|flex|grid|table|contents|list-item|line-clamp|flow-root)"
    r"|\bd-\w+-(?!none)|\b(?:show|visible)-"
)
_HIDDEN_AT_WIDTH = re.compile(r"hid(?:den|e)[-_](?:on[-_])?(desktop|tablet|mobile|phone)\b")
_WIDTHS = 3


def is_hidden(attributes: Mapping[str, str | None]) -> bool:
    """True of what readers never see, and false of a tab or an answer that a click shows."""
    get = attributes.get
    if not (
        "hidden" in attributes
        or ((style := get("style")) and _HIDING_STYLE.search(style))
        or ((classes := get("class")) and hides_by_convention(classes))
    ):
        return False
    opens = get("hidden") == "until-found" or "aria-labelledby" in attributes
    return not opens and not _PANEL.search(f"{get('role')} {get('class')} {get('id')}")


@lru_cache(maxsize=8192)
def hides_by_convention(classes: str) -> bool:
    if _HIDING_CLASSES.isdisjoint(classes.split()):
        return len(set(_HIDDEN_AT_WIDTH.findall(classes))) >= _WIDTHS
    return not _SHOWING_CLASS.search(classes)


@lru_cache(maxsize=8192)
def read_container(
    outer: str, tag: str, classes: str, identifier: str, role: str, label: str
) -> tuple[str, str]:
    """The zone inside an element that lies in the zone `outer`, and the element's name."""
    name = next(iter(classes.split()), identifier)
    step = f"/{tag}.{_DIGITS.sub('', name)[:40]}" if name else f"/{tag}"
    return _zone(outer, tag, f"{classes} {identifier}".lower(), role.lower(), label.lower()), step


def _zone(outer: str, tag: str, names: str, role: str, label: str) -> str:
    if tag == "main" or role == "main":
        return Zone.MAIN
    if outer == Zone.BREADCRUMB or (
        "crumb" in (both := f"{names} {label}") and _TRAIL.search(both)
    ):
        return Zone.BREADCRUMB
    zone = _BY_ROLE.get(role) or _BY_TAG.get(tag) or _zone_by_name(names)
    # Within the main part, a header is the article's own and an aside is a note to it.
    if zone is None or (outer == Zone.MAIN and zone in (Zone.HEADER, Zone.ASIDE)):
        return outer
    return zone


def _zone_by_name(names: str) -> str | None:
    for name in names.split():
        if match := _BY_NAME.fullmatch(name):
            return match.lastgroup
    return None
