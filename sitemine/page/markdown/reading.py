"""One pass over a page's tree that sorts its main content into parts."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

from sitemine.page.decoding import one_line, without_controls
from sitemine.page.document import Document, Markup
from sitemine.page.html.contexts import BLOCKS, Context, context_inside, layout_attributes
from sitemine.page.html.formulas import formula_text
from sitemine.page.html.inline import is_line_numbers, joint, without_icons
from sitemine.page.html.tree import Node, attribute, children
from sitemine.page.links import Resolver
from sitemine.page.markdown.addresses import is_ornament, link_address, picture_address
from sitemine.page.markdown.code import read_code
from sitemine.page.markdown.elements import integer, is_all_of_parent, is_control, is_unseen
from sitemine.page.markdown.main_content import MainContent
from sitemine.page.markdown.parts import Item, Paragraph, Part, Quote, Rule, Run, Style, Table
from sitemine.page.markdown.tables import Grid, read_grid
from sitemine_analysis.content.zones import is_hidden
from sitemine_analysis.pages import Kind, Zone

_STYLE_OF_TAG = {
    **dict.fromkeys(("b", "strong", "dt", "summary"), "strong"),
    **dict.fromkeys(("i", "em", "cite", "dfn", "var"), "emphasised"),
    **dict.fromkeys(("del", "s", "strike"), "struck"),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), "code"),
}
_BREAKS = BLOCKS | {"td", "th"}
_SIGNED = re.compile(r"[-+−–]\w")
# Markdown parsers give up on lists and quotes that are nested much deeper.
_DEEPEST = 9


class _Setting(NamedTuple):
    """What the elements around a node make of it."""

    parts: list[Part]
    """Where its parts go."""
    context: Context
    style: Style = Style()
    heading: int = 0
    depth: int = 0
    in_cell: bool = False


_Steps = Iterator[tuple[Node, _Setting]]


def read_parts(document: Document, markup: Markup, main: Collection[int]) -> list[Part]:
    parts: list[Part] = []
    reader = _Reader(
        MainContent(document.blocks, markup, main), Resolver(markup.base, document.encoding)
    )
    reader.read(markup.root, _Setting(parts, Context(Kind.PARAGRAPH, Zone.BODY, "", 0, True)))
    return parts


class _Reader:
    """Its methods yield the nodes to read next, since pages nest deeper than Python can recurse."""

    def __init__(self, main: MainContent, resolve: Resolver) -> None:
        self._main, self._resolve = main, resolve
        self._paragraph: Paragraph | None = None
        self._closed: Node | None = None
        self._opened: Node | None = None
        self._last_picture = Run("")

    def read(self, root: Node, setting: _Setting) -> None:
        stack = [_inside(root, setting)]
        while stack:
            if (step := next(stack[-1], None)) is None:
                stack.pop()
            elif (text := step[0].text_content) is not None:
                if self._main.takes_text(text) or step[1].in_cell or text.isspace():
                    self._add_text(text, step[1])
            elif step[0].is_element_node and step[0].tag != "wbr":
                stack.append(self._element(*step))

    def _element(self, node: Node, setting: _Setting) -> _Steps:
        tag = node.tag or ""
        self._main.enter(node)
        if tag in _BREAKS:
            self._paragraph = None
        if not self._is_left_out(node, tag, setting):
            if self._opened is None or tag in ("sup", "sub"):
                self._opened = node
            yield from self._content(node, tag, self._place_inside(node, tag, setting))
        if tag in _BREAKS:
            self._paragraph = None
        self._closed = node
        self._main.leave(node)

    def _is_left_out(self, node: Node, tag: str, setting: _Setting) -> bool:
        if tag == "head" or is_line_numbers(node, attribute(node, "class")):
            return not setting.in_cell
        if tag in BLOCKS:
            is_main = not setting.in_cell and self._main.takes_element(node)
            if attribute(node, "role") == "button" and tag in ("div", "p"):
                return is_control(node) and not node.css_first("h2, h3, h4, h5, h6, p, img")
            return not is_main and is_hidden(node.attributes)
        # A button in a heading names what it unfolds.
        is_label = setting.heading and tag == "button" and is_all_of_parent(node)
        return is_unseen(node) or (is_control(node) and not is_label)

    def _place_inside(self, node: Node, tag: str, setting: _Setting) -> _Setting:
        if tag in BLOCKS and tag != "noscript":
            context = context_inside(setting.context, tag, *layout_attributes(node.attributes))
            setting = setting._replace(context=context)
        if tag in Kind.HEADINGS:
            return setting._replace(heading=int(tag[1]))
        if name := _STYLE_OF_TAG.get(tag):
            return setting._replace(style=setting.style._replace(**{name: True}))  # type: ignore[arg-type]
        href = attribute(node, "href") if tag == "a" else ""
        if href.strip("# ") and not (setting.heading and href.startswith("#")):
            link = link_address(href, self._resolve)
            return setting._replace(style=setting.style._replace(link=link))
        return setting

    def _content(self, node: Node, tag: str, setting: _Setting) -> _Steps:
        can_nest = setting.depth < _DEEPEST
        if code := read_code(node):
            # A line that many pages repeat is still a line of this listing.
            if code.text and (setting.in_cell or self._main.takes_element(node)):
                self._add(code, setting)
        elif tag == "br":
            self._add_break()
        elif tag == "img":
            self._add_picture(node, setting)
        elif tag == "hr" and self._main.takes_picture(setting.context.zone):
            self._add(Rule(), setting)
        elif tag == "math":
            self._add_formula(node, setting)
        elif tag == "q":
            yield from self._quoted(node, setting)
        elif tag == "table" and not setting.in_cell and (grid := read_grid(node)):
            yield from self._table(node, grid, setting)
        elif tag in ("ul", "ol", "menu", "dir") and can_nest:
            yield from self._list(node, setting)
        elif tag == "dl" and can_nest:
            yield from self._definitions(node, setting)
        elif tag == "blockquote" and can_nest:
            yield from _inside(node, self._open(Quote(), setting))
        else:
            yield from _inside(node, setting)

    def _list(self, node: Node, setting: _Setting) -> _Steps:
        step = -1 if "reversed" in node.attributes else 1
        number = integer(node, "start")
        if number is None:
            number = len(children(node, "li")) if step < 0 else 1
        item = setting
        for child in node.iter(include_text=True):
            if child.tag == "li" and not is_hidden(child.attributes):
                number = number if (value := integer(child, "value")) is None else value
                item = self._open(Item(number=number if node.tag == "ol" else None), setting)
                number += step
            # A list that stands directly in a list belongs to the item before it.
            yield child, item

    def _definitions(self, node: Node, setting: _Setting) -> _Steps:
        """Markdown has no definition list, so each term starts an item that holds its meaning."""
        item, follows_term = setting, False
        for group in node.iter(include_text=True):
            is_group = group.tag == "div" and bool(children(group, "dt", "dd"))
            for child in group.iter(include_text=True) if is_group else (group,):
                if child.tag == "dt" and not follows_term:
                    item = self._open(Item(), setting)
                if child.is_element_node:
                    # A table of contents has terms alone, and they are links.
                    follows_term = child.tag == "dt" and not _is_all_link(child)
                yield child, item

    def _table(self, node: Node, grid: Grid, setting: _Setting) -> _Steps:
        """A row is kept whole, and so is the heading: both repeat from page to page."""
        for caption in children(node, "caption"):
            yield caption, setting
        if not self._main.takes_element(node):
            return
        body = [row for row in grid.body if not self._main.lacks(row.element)]
        read: dict[int, list[Part]] = {}
        for row in (*grid.head, *body):
            for cell in row.cells:
                if cell is not None and cell.mem_id not in read:
                    parts = read[cell.mem_id] = []
                    yield cell, setting._replace(parts=parts, in_cell=True)
        header: list[list[Part]] = []
        for column in zip(*(row.cells for row in grid.head), strict=True):
            cells = dict.fromkeys(cell.mem_id for cell in column if cell)
            header.append([part for cell in cells for part in read[cell]])
        ids = ([None, *(cell.mem_id if cell else None for cell in row.cells)] for row in body)
        rows = [[read[b] if b and b != a else [] for a, b in pairwise(row)] for row in ids]
        self._add(Table(header, rows), setting)

    def _quoted(self, node: Node, setting: _Setting) -> _Steps:
        """A browser adds the quotation marks."""
        is_kept = setting.in_cell or self._main.takes_element(node)
        self._add_text("“" * is_kept, setting)
        yield from _inside(node, setting)
        self._add_text("”" * is_kept, setting)

    def _add_formula(self, node: Node, setting: _Setting) -> None:
        source = node.css_first("annotation[encoding*=tex]")
        formula = source.text() if source else attribute(node, "alttext")
        if setting.in_cell or self._main.takes_element(node):
            code = setting._replace(style=setting.style._replace(code=True))
            self._add_text(one_line(formula or formula_text(node)), code)

    def _add_text(self, text: str, setting: _Setting) -> None:
        if not text or (self._paragraph is None and text.isspace()):
            return
        runs = self._runs(setting)
        if runs and not runs[-1].picture and (between := self._joint(runs[-1].text, text)):
            runs.append(Run(between, setting.style))
        runs.append(
            Run(re.sub(r"\s+", " ", without_icons(without_controls(text))) or " ", setting.style)
        )
        self._closed = self._opened = None

    def _joint(self, left: str, right: str) -> str:
        closed, opened = self._closed, self._opened
        if (closed is None and opened is None) or left[-1].isspace():
            return ""
        if left[-1].isalnum() and right[0].isalnum():
            return joint(left, right, closed, opened)
        if opened is None or opened.tag != "sup":
            return ""
        is_power = left[-1].isalnum() if _SIGNED.match(right) else left[-1] == ")"
        # A note's mark after "in 2019." is not a decimal.
        return "^" if is_power and not opened.css_first("a") else " " * right[0].isdigit()

    def _add_break(self) -> None:
        if self._paragraph:
            runs = self._paragraph.runs
            last = next((run for run in reversed(runs) if run.text != " "), Run("\n"))
            if last.text == "\n" and not self._paragraph.heading:
                self._paragraph = None
            else:
                runs.append(Run("\n"))

    def _add_picture(self, node: Node, setting: _Setting) -> None:
        if not (setting.in_cell or self._main.takes_picture(setting.context.zone)):
            return
        address, link = picture_address(node, self._resolve), setting.style.link
        text = one_line(attribute(node, "alt") or attribute(node, "title"))
        # A picture that leads up or down its own page is an arrow.
        is_arrow = link.startswith(f"{self._resolve('')[0]}#") and "width" not in node.attrs
        if not address or is_arrow or is_ornament(node, address):
            # An emoji is text, and a tick in a table is a value.
            is_emoji = len(text) < 12 and not any(c.isascii() or c.isalnum() for c in text)
            is_value = setting.in_cell and node.parent and not node.parent.text().strip()
            self._add_text(text if is_emoji or is_value else "", setting)
            return
        picture = Run(text, Style(link=link), address)
        is_fallback = node.parent is not None and node.parent.tag == "noscript"
        is_logo = link == self._resolve("/")[0]
        if not is_logo and not (is_fallback and picture.picture == self._last_picture.picture):
            self._runs(setting).append(picture)
        self._last_picture = picture

    def _runs(self, setting: _Setting) -> list[Run]:
        if self._paragraph is None:
            self._paragraph = Paragraph(heading=setting.heading)
            setting.parts.append(self._paragraph)
        return self._paragraph.runs

    def _add(self, part: Part, setting: _Setting) -> None:
        self._paragraph = None
        setting.parts.append(part)

    def _open(self, part: Item | Quote, setting: _Setting) -> _Setting:
        self._add(part, setting)
        return setting._replace(parts=part.parts, depth=setting.depth + 1)


def _inside(node: Node, setting: _Setting) -> _Steps:
    return ((child, setting) for child in node.iter(include_text=True))


def _is_all_link(node: Node) -> bool:
    link = node.css_first("a[href]")
    return link is not None and link.text().strip() == node.text().strip()
