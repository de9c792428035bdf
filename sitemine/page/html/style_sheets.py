"""Take out of view what a page's style sheets hide, or draw as an icon."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from sitemine.page.html.tree import Node, attribute

_DISPLAY = re.compile(r"display(?<![\w-]display)\s*:\s*([\w-]+)(\s*!important)?")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.S)
_NAME = re.compile(r"[.#][A-Za-z_][\w-]*", re.A)
_PLAIN_SELECTOR = re.compile(rf"(?:[a-z]+[1-6]?)?(?:{_NAME.pattern})+", re.A)
_LIGATURE = re.compile(r"\s*[a-z\d_]+\s*")
_LONGEST_SELECTORS = 5000
_MOST_SELECTORS = 200
_OPENERS = ("aria-controls", "data-target", "data-bs-target", "href", "onclick")
_CONTROLS = "[aria-controls], [data-target], [data-bs-target], a[href^='#'], [onclick]"
_HOLDS_THE_PAGE = "main, h1"


class _Sheet(NamedTuple):
    hiding: dict[str, bool]
    """The plain selectors that it hides at every width, and whether each is `!important`."""
    shown: frozenset[str]
    """The classes and ids in the rules that show something."""


def hide_unseen(tree: LexborHTMLParser, html: str) -> None:
    """Give the attribute `hidden` to what no width, state or control of the page would show."""
    hiding: dict[str, bool] = {}
    shown: set[str] = set()
    # A shadow root's rules hold only inside it, and its content is now part of the page.
    for element in () if "shadowroot" in html else tree.tags("style"):
        sheet = _read_sheet(element.text())
        hiding |= sheet.hiding if _always_applies(element) else {}
        shown |= sheet.shown
    opened = cache(partial(_opened_by_controls, tree))
    for is_important in (True, False):
        selectors = [
            selector
            for selector, important in hiding.items()
            if important == is_important and not shown.issuperset(_NAME.findall(selector))
        ]
        for element in tree.css(",".join(selectors[:_MOST_SELECTORS])) if selectors else ():
            may_show = (element.id and element.id in opened()) or (
                not is_important and _may_be_overruled(element, shown)
            )
            # A script that shows the page once it has loaded may start from such a rule.
            if not may_show and not element.css_first(_HOLDS_THE_PAGE):
                element.attrs["hidden"] = ""
    for element in tree.css("[id][class*=hid], [id].d-none") if "aria-controls" in html else ():
        if "hidden" not in element.attrs and element.id in opened():
            element.attrs["hidden"] = "until-found"


def _may_be_overruled(element: Node, shown: set[str]) -> bool:
    names = (
        f"{sign}{name}"
        for node in filter(None, (element, element.parent))
        for sign, key in ((".", "class"), ("#", "id"))
        for name in attribute(node, key).split()
    )
    return "display" in attribute(element, "style") or not shown.isdisjoint(names)


def remove_ligatures(tree: LexborHTMLParser) -> None:
    """Material's icon fonts draw a word such as `arrow_back` as a picture."""
    for icon in tree.css("[class*=material-icons], [class*=material-symbols]"):
        word = icon.first_child
        if word and word.next is None and _LIGATURE.fullmatch(word.text_content or ""):
            word.remove()


def _always_applies(sheet: Node) -> bool:
    is_fallback = sheet.parent is not None and sheet.parent.tag == "noscript"
    return not is_fallback and attribute(sheet, "media").lower() in ("", "all", "screen")


# A site's pages repeat their sheets.
@lru_cache(maxsize=32)
def _read_sheet(css: str) -> _Sheet:
    hiding: dict[str, bool] = {}
    shown: set[str] = set()
    for selectors, rule, is_nested in _display_rules(css) if "display" in css else ():
        if rule[1] != "none":
            shown.update(_NAME.findall(selectors))
        elif not is_nested:
            plain = filter(_PLAIN_SELECTOR.fullmatch, map(str.strip, selectors.split(",")))
            hiding |= dict.fromkeys(plain, bool(rule[2]))
    return _Sheet(hiding, frozenset(shown))


def _display_rules(css: str) -> Iterator[tuple[str, re.Match[str], bool]]:
    """Each with its selectors, and whether it lies in another rule, such as `@media`."""
    css, depth, read, selectors = _COMMENT.sub("", css), 0, 0, ""
    for match in _DISPLAY.finditer(css):
        if (brace := css.rfind("{", read, match.start())) >= 0:
            depth += css.count("{", read, brace) - css.count("}", read, brace)
            before = css[max(read, brace - _LONGEST_SELECTORS) : brace]
            own = before[max(map(before.rfind, "{};")) + 1 :].strip()
            # A nested rule speaks of the same elements.
            selectors = selectors if own.startswith(("@", "&")) else own
            yield selectors, match, depth > 0
            depth, read = depth + 1, brace + 1


def _opened_by_controls(tree: LexborHTMLParser) -> set[str]:
    """Every name that a control mentions."""
    values = (attribute(node, name) for node in tree.css(_CONTROLS) for name in _OPENERS)
    return set(re.findall(r"[\w-]+", " ".join(values)))
