"""Find a listing, its text and its language in whatever a highlighter made of it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sitemine.page.html.contexts import BLOCKS
from sitemine.page.html.inline import is_line_numbers
from sitemine.page.html.tables import cells_of, rows_of
from sitemine.page.html.tree import Node, attribute, children
from sitemine.page.markdown.elements import is_control, is_unseen
from sitemine.page.markdown.parts import Code

_NAMES_CODE = re.compile(r"(?<![a-z])code|highlight(?!s|ed)|syntax|hljs|chroma|fragment|cm-", re.I)
_NAMES_LINE = re.compile(r"(?:^|[\s_-])line(?:$|\s)", re.I)
_NAMES_GUTTER = re.compile(r"num|gutter|line-?no", re.I)
_KEEPS_SPACES = re.compile(r"white-space\s*:\s*pre\s*(?:;|$)", re.I)
_UNSELECTABLE = re.compile(r"user-select\s*:\s*none|select-none")
_NAME = r"([a-z][\w+#.-]{0,29})(?![^\s;])"
_LANGUAGE_CLASSES = (
    re.compile(rf"(?:^|[\s-])(?:language-|lang[-:]|brush:\s*){_NAME}", re.I),
    re.compile(rf"(?:^|\s)(?:highlight-(?:source-|text-)?|src-){_NAME}", re.I),
    re.compile(rf"^(?:sourceCode|hljs|highlight|code|syntaxhighlighter(?:\s+no\w+)*)\s+{_NAME}"),
    re.compile(rf"^{_NAME}\s+hljs$"),
)
_NO_LANGUAGE = re.compile(
    r"default|none|text|txt|plain(?:text)?|undefined|fallback|no(?:translate|highlight|gutter)"
    r"|hljs|chroma|highlight|code|sourcecode|.*(?:line|wrap|block|container|copy|tab).*"
)
_WRAPPERS_ASKED = 5
_MOST_IN_WRAPPER = 4


def read_code(element: Node) -> Code | None:
    """None unless the element is a whole listing."""
    if not _is_listing(element):
        return None
    return Code(_text(element), next(_languages(element), ""))


def _is_listing(element: Node) -> bool:
    if element.tag == "table":
        return _is_numbered_listing(element)
    if element.tag == "code":
        has_lines = element.css_first("br, div") or _has_lines(element)
        return bool(has_lines) and _stands_alone(element)
    if element.tag in ("div", "ol"):
        style = attribute(element, "style")
        is_typed = "mono" in style.lower() and _KEEPS_SPACES.search(style) is not None
        return is_typed or (_has_lines(element) and _is_called_code(element))
    return element.tag in ("pre", "xmp")


def _stands_alone(element: Node) -> bool:
    family = element.parent.iter(include_text=True) if element.parent else ()
    return all(
        node.mem_id == element.mem_id or node.tag in BLOCKS or not node.text().strip()
        for node in family
    )


def _has_lines(element: Node) -> bool:
    lines = children(element)
    return bool(lines) and all(_NAMES_LINE.search(attribute(line, "class")) for line in lines)


def _is_called_code(element: Node) -> bool:
    nodes = (*_wrappers(element), *children(element)[:1])
    return any(_NAMES_CODE.search(attribute(node, "class")) for node in nodes)


def _is_numbered_listing(table: Node) -> bool:
    """Line numbers in one column and code in the other, in one row or in a row for each line."""
    rows = [cells_of(row) for row in rows_of(table)]
    if not rows or any(len(row) != 2 or row[1].tag == "th" for row in rows):
        return False
    numbers = [word for row in rows for word in row[0].text(separator=" ").split()]
    if not all(word.isdecimal() and len(word) < 9 for word in numbers):
        return False
    gutter, code = rows[0]
    is_named = _NAMES_GUTTER.search(" ".join([attribute(gutter, "class"), *gutter.attributes]))
    counts = bool(numbers) and all(int(b) == int(a) + 1 for a, b in pairwise(numbers))
    if counts and code.css_first("pre"):
        return True
    is_code = _is_called_code(table) or _NAMES_CODE.search(attribute(code, "class"))
    return bool(is_code and (is_named or counts)) or bool(is_named and code.css_first("pre, code"))


def _text(listing: Node) -> str:
    pieces: list[str] = []
    # With each element comes, once it is open, how many pieces there were before it.
    waiting: list[tuple[Node, int | None]] = [(listing, None)]
    follows_line = False
    while waiting:
        node, start = waiting.pop()
        is_line_open = bool(pieces) and not pieces[-1].endswith("\n")
        if start is not None:
            is_empty = len(pieces) == start and not follows_line
            follows_line = is_line_open or (is_empty and node.tag != "table")
            pieces += "\n" * follows_line
        elif (text := node.text_content) is not None:
            # The end of a line's element has broken the line already.
            text = re.sub(r"^[ \t]*\n(?:[ \t]+$)?", "", text) if follows_line else text
            pieces += [text] * bool(text)
            follows_line = False
        elif node.tag == "br":
            pieces += "\n" * (not follows_line)
            follows_line = False
        elif node.is_element_node and (node is listing or not _is_left_out(node)):
            if node.tag in BLOCKS or _NAMES_LINE.search(attribute(node, "class")):
                pieces += "\n" * (is_line_open and node.tag in BLOCKS)
                waiting.append((node, len(pieces)))
                follows_line = False
            waiting += ((child, None) for child in reversed(_content(node)))
    return re.sub(r"\A(?:[ \t]*\n)+", "", "".join(pieces).replace("\xa0", " ")).rstrip()


def _content(element: Node) -> list[Node]:
    if element.tag == "tr":
        cells = cells_of(element)
        is_numbered = len(cells) == 2 and re.fullmatch(r"[\d\s]*", cells[0].text())
        return cells[1:] if is_numbered else cells
    nodes = list(element.iter(include_text=True))
    # White space between the elements of lines only sets out the markup.
    has_lines = all(node.tag in (*BLOCKS, "tbody") or node.is_empty_text_node for node in nodes)
    return (children(element) or nodes) if has_lines else nodes


def _is_left_out(element: Node) -> bool:
    classes = attribute(element, "class")
    if is_unseen(element) or is_control(element):
        return True
    if _UNSELECTABLE.search(f"{attribute(element, 'style')} {classes}"):
        return element.text().strip().isdecimal()
    # A line's own element may be named for its number, and its code may be a number too.
    return bool(classes) and "number" not in classes.split() and is_line_numbers(element, classes)


def _wrappers(element: Node) -> Iterator[Node]:
    """The element, and those around it that hold little else."""
    node: Node | None = element
    for _ in range(_WRAPPERS_ASKED):
        if node is None:
            return
        yield node
        node = node.parent
        if node is None or node.tag not in ("div", "figure", "td", "tr", "tbody", "table"):
            return
        inner = node.iter()
        if any(at == _MOST_IN_WRAPPER or child.tag == "p" for at, child in enumerate(inner)):
            return


def _languages(listing: Node) -> Iterator[str]:
    inner = (node for node in listing.css("pre, code")[:4] if node.mem_id != listing.mem_id)
    for node in (*inner, *_wrappers(listing)):
        declared = ["data-lang", "data-language", "data-code-language", "data-tagsearch-lang"]
        names = [attribute(node, name) for name in declared + ["lang"] * (node.tag == "pre")]
        classes = attribute(node, "class").strip()
        names += (name for pattern in _LANGUAGE_CLASSES for name in pattern.findall(classes))
        for name in map(str.lower, names):
            if re.fullmatch(_NAME, name) and not _NO_LANGUAGE.fullmatch(name):
                yield name
