"""Take out of view what a page's style sheets hide, or draw as an icon."""

import re
from collections.abc import Iterator
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser

from sitemine.page.html.tree import Node, attribute

_DISPLAY = re.compile(r"display\s*:\s*([\w-]+)")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.S)
_NAME = re.compile(r"[.#][A-Za-z_][\w-]*")
_PLAIN_SELECTOR = re.compile(rf"[a-z\d]*(?:{_NAME.pattern})+")
_LIGATURE = re.compile(r"\s*[a-z\d_]+\s*")
_LONGEST_SELECTORS = 5000
_MOST_SELECTORS = 200
_OPENERS = ("aria-controls", "data-target", "data-bs-target", "href")
_HOLDS_THE_PAGE = "main, h1"


def hide_unseen(tree: LexborHTMLParser) -> None:
    """Give the attribute `hidden` to what no width, state or control of the page would show."""
    hiding: dict[str, None] = {}
    shown: set[str] = set()
    for sheet in filter(_applies, tree.tags("style")):
        selectors, names = _read_sheet(sheet.text())
        hiding |= dict.fromkeys(selectors)
        shown |= names
    always = [selector for selector in hiding if not shown.issuperset(_NAME.findall(selector))]
    elements = tree.css(",".join(always[:_MOST_SELECTORS])) if always else []
    opened = _opened_by_controls(tree) if any(element.id for element in elements) else set()
    for element in elements:
        # A script that shows the page once it has loaded may start from such a rule.
        if element.id not in opened and not element.css_first(_HOLDS_THE_PAGE):
            element.attrs["hidden"] = ""


def remove_ligatures(tree: LexborHTMLParser) -> None:
    """Material's icon fonts draw a word such as `arrow_back` as a picture."""
    for icon in tree.css("[class*=material-icons], [class*=material-symbols]"):
        word = icon.first_child
        if word and word.next is None and _LIGATURE.fullmatch(word.text_content or ""):
            word.remove()


def _applies(sheet: Node) -> bool:
    is_fallback = sheet.parent is not None and sheet.parent.tag == "noscript"
    return not is_fallback and attribute(sheet, "media").lower() in ("", "all", "screen")


# A site's pages repeat their sheets.
@lru_cache(maxsize=32)
def _read_sheet(css: str) -> tuple[list[str], frozenset[str]]:
    """The plain selectors that it hides everywhere, and the classes and ids that it ever shows."""
    hiding: list[str] = []
    shown: set[str] = set()
    for selectors, value, is_nested in _display_rules(css) if "display" in css else ():
        if value != "none":
            shown.update(_NAME.findall(selectors))
        elif not is_nested:
            hiding += filter(_PLAIN_SELECTOR.fullmatch, map(str.strip, selectors.split(",")))
    return hiding, frozenset(shown)


def _display_rules(css: str) -> Iterator[tuple[str, str, bool]]:
    """The selectors and the value of each, and whether it lies in a rule such as `@media`."""
    css, depth, read = _COMMENT.sub("", css), 0, 0
    for match in _DISPLAY.finditer(css):
        if (brace := css.rfind("{", read, match.start())) >= 0:
            depth += css.count("{", read, brace) - css.count("}", read, brace)
            before = css[max(read, brace - _LONGEST_SELECTORS) : brace]
            yield before[max(map(before.rfind, "{};")) + 1 :], match[1], depth > 0
            depth, read = depth + 1, brace + 1


def _opened_by_controls(tree: LexborHTMLParser) -> set[str]:
    controls = tree.css("[aria-controls], [data-target], [data-bs-target], a[href^='#']")
    return {attribute(node, name).removeprefix("#") for node in controls for name in _OPENERS}
