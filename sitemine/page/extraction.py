"""Fields that a user extracts from each page with CSS or XPath selectors."""

import re
from collections.abc import Iterator, Mapping

from cssselect import SelectorError
from parsel import Selector, css2xpath

from sitemine.errors import UsageError
from sitemine.page.decoding import one_line

_NAME = re.compile(r"\w[\w.-]{0,99}")
_STARTS_AS_XPATH = re.compile(
    r"/|\./|\(|[\w-]+\(|(?:ancestor|attribute|child|descendant|following|parent|preceding|self)"
    r"[\w-]*::"
)
_QUOTED_OR_BRACKET = re.compile(r"""'[^']*'|"[^"]*"|[\[\]]""")


def as_xpaths(selectors: Mapping[str, str]) -> dict[str, str]:
    """Each field's selector as XPath. Raises `UsageError` for one that could never work."""
    for name in selectors:
        if not _NAME.fullmatch(name):
            raise UsageError(
                f"{name!r} cannot name an extracted field. Write NAME=SELECTOR, as in price=.price"
            )
    return {name: as_xpath(name, selector.strip()) for name, selector in selectors.items()}


def extract(page: Selector, xpath: str) -> list[str]:
    """The text of each match on one line. An empty match is left out."""
    return list(filter(None, (one_line(_text(match)) for match in page.xpath(xpath))))


def as_xpath(name: str, selector: str) -> str:
    is_xpath = _STARTS_AS_XPATH.match(selector)
    try:
        xpath = selector if is_xpath else css2xpath(selector)
        # An unknown function in a predicate only fails when some element reaches it.
        for expression in (xpath, *(f"/*[{inner}]" for inner in _predicates(xpath))):
            Selector("<p>", type="html").xpath(expression)
    except (SelectorError, ValueError, re.error) as error:
        cause = str(error).removeprefix("XPath error: ").partition(" in ")[0].rstrip(".")
        raise UsageError(
            f"The selector of {name}, {selector!r}, is not valid {'XPath' if is_xpath else 'CSS'}: "
            f"{cause}. Write CSS such as .price or a::attr(href), or XPath that starts with //."
        ) from None
    return xpath


def _predicates(xpath: str) -> Iterator[str]:
    starts = []
    for mark in _QUOTED_OR_BRACKET.finditer(xpath):
        if mark[0] == "[":
            starts.append(mark.end())
        elif mark[0] == "]" and starts:
            yield xpath[starts.pop() : mark.start()]


def _text(match: Selector) -> str:
    if isinstance(match.root, float):
        return f"{match.root:.15g}"
    text = match if isinstance(match.root, bool | str) else match.xpath("string()")
    return str(text.get() or "")
