"""What goes between two pieces of a line that markup sets side by side.

Joining them must not make up a word or a number, and parting them must not break one.
"""

import re
from functools import lru_cache

from sitemine.page.html.tree import Node, attribute

SET_APART = frozenset(
    """
    del ins s strike time label data output button select input textarea img picture svg video audio
    iframe object embed canvas meter progress q small cite bdi math
    """.split()
)
"""A word never runs into or out of one of these."""

_EMPHASIS = frozenset("b i u em strong font mark big tt wbr nobr abbr acronym dfn".split())
_CODE = frozenset({"code", "kbd", "samp", "var"})
_RAISED_ENDING = re.compile("st|nd|rd|th|d|e|er|re|ère|ème|eme|es|nde|[oa]s?|me|lle|gr|r")
_LINE_NUMBERS = re.compile(
    r"line-?_?n(?:o|um|br)|gutter|(?:^|[\s_-])(?:lnt?|ln-numbers|blob-num)(?:$|\s)", re.I
)
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_PRIVATE_USE = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]+")
_SHORTEST_WORD = 3
_LONGEST_CONTEXT = 20


def joint(left: str, right: str, closed: Node | None, opened: Node | None) -> str:
    """`closed` has just ended and `opened` has just begun. Both sides are letters or digits."""
    before, after = (node.tag if node else None for node in (closed, opened))
    if opened and after in ("sup", "sub"):
        return _raised(left, right, opened) if after == "sup" else _lowered(left, right)
    if before in SET_APART or after in SET_APART:
        return "" if _is_small_capitals(left, right, before, after) else " "
    if before == "sup" or (before == "sub" and left[-1].isdigit() and right[0].isdigit()):
        return " "
    if closed and opened and before == after == "a":
        return " " * (attribute(closed, "href") != attribute(opened, "href"))
    if before in _CODE or after in _CODE:
        return " " * bool(before in _CODE and after in _CODE and left[-1:].isalpha())
    kinds = [
        attribute(n, "class") or n.tag for n in (closed, opened) if n and n.tag not in _EMPHASIS
    ]
    if kinds or (closed and opened and before != after) or (closed and len(left) > _SHORTEST_WORD):
        return " " * _are_two_things(left, right, kinds)
    return ""


def without_icons(text: str) -> str:
    """An icon font draws its pictures at the code points that Unicode leaves to private use."""
    return _PRIVATE_USE.sub("", text)


def is_line_numbers(node: Node, classes: str | None) -> bool:
    if not classes or not _names_line_numbers(classes):
        return False
    return "".join(node.text().split()).rstrip(".:").isdigit()


@lru_cache(maxsize=8192)
def _names_line_numbers(classes: str) -> bool:
    return _LINE_NUMBERS.search(classes) is not None


def _raised(left: str, right: str, sup: Node) -> str:
    """Nothing in "1st", a space before a footnote's mark, and "^" before a power."""
    if sup.css_first("a[href]") or (sup.parent and sup.parent.tag == "a"):
        return " "
    is_abbreviated = left[-1].isdigit() or left[-1].isupper() or left[-2:].strip() == "n"
    return "" if is_abbreviated and _RAISED_ENDING.fullmatch(right.strip()) else "^"


def _lowered(left: str, right: str) -> str:
    """A formula such as H2O is one word."""
    return "" if left[-1].isalpha() and right[0].isdigit() else "_"


def _is_small_capitals(left: str, right: str, before: str | None, after: str | None) -> bool:
    return after == "small" and not before and left[-1].isupper() and right.isupper()


def _are_two_things(left: str, right: str, kinds: list[str | None]) -> bool:
    """Style sheets part many spans, and only the letters and the classes can show it."""
    last, first = left[-1], right[0]
    word = match[0] if (match := _LAST_WORD.search(left[-_LONGEST_CONTEXT:])) else ""
    is_word = len(word) >= _SHORTEST_WORD
    if last.isdigit() and first.isdigit():
        # A counter may have a span for each digit.
        is_counter = len(kinds) == 2 and kinds[0] == kinds[1] and len(left) == len(right) == 1
        return bool(kinds) and not is_counter
    if last.isdigit():
        return len(kinds) == 2 or (first.isupper() and right[1:2].islower())
    if first.isdigit():
        return is_word
    if first.isupper() and right[1:2].islower():
        return is_word or (last.islower() and len(kinds) == 2)
    is_pair = len(kinds) == 2 and "span" not in kinds and is_word
    is_cased = last.lower() != last.upper()
    has_own_classes = is_pair and (kinds[0] != kinds[1] or (word == left and right.isalpha()))
    return is_cased and has_own_classes and right[:_SHORTEST_WORD].isalpha() and len(right) > 2
