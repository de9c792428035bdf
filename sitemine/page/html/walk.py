"""One pass over a page's tree that gathers its text blocks, its links and its outline.

Remembering the menus that pages repeat does not pay: markup such as a "current" class leaves only
a fifth of them equal.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from sitemine.page.decoding import one_line, without_controls
from sitemine.page.header_links import page_links
from sitemine.page.html.contexts import BLOCKS, SHOWN, Context, context_inside, layout_attributes
from sitemine.page.html.formulas import formula_text
from sitemine.page.html.inline import is_line_numbers, joint, without_icons
from sitemine.page.html.tree import Node, ancestors
from sitemine.page.limits import too_deep
from sitemine.page.links import (
    Attributes,
    Resolver,
    anchor_text,
    leads_to_page,
    read_refresh,
    relations,
    why_canonical_is_ignored,
)
from sitemine_analysis.content.zones import hides_by_convention, is_hidden
from sitemine_analysis.pages import Block, Kind, Link, Outline, Zone

UNREAD = frozenset(
    """
    script style template title svg select textarea button audio video canvas noframes noembed
    datalist annotation annotation-xml rt rp iframe
    """.split()
)
_EMBEDS = frozenset({"link", "meta", "area", "frame", "iframe"})
_STYLING = frozenset("code em strong b i u tt font big kbd samp var mark abbr".split())
_PASSED = frozenset({"-comment", "-text", "wbr", ""})
PERMALINK = re.compile("[¶#§🔗⚓\u200b\ufe0e\ufe0f\ue000-\uf8ff]+")
_NOTED = frozenset("meta script title img frame iframe video source time".split())
_NUMBERING = re.compile(r"\W*(?:\w+\s+)??(?:[\dA-Z]|[\dIVX]+)(?:\.\d+)*\W*|\W*")
_MENUS = (Zone.NAV, Zone.HEADER, Zone.ASIDE)
_STEPS = frozenset({"next", "prev", "up"})
_CODE = Kind.CODE
# After a longer wait, a refresh is a session timeout.
_LONGEST_REDIRECT_WAIT = 20
_LONGEST_LABEL = 300
# Calling a named tuple's class takes three times as long.
_new = tuple.__new__


class Walk:
    """The blocks and links of a tree, in page order."""

    passed_inline = _STYLING
    """The inline elements that are read with no look at them."""

    def __init__(self, root: Node, resolver: Resolver, deepest: int) -> None:
        """Raises `PastLimitError` if elements nest more than `deepest` deep. 0 is no limit."""
        self.blocks: list[Block] = []
        self.links: list[Link] = []
        self.refresh: str | None = None
        self.outline = Outline(["html"], [-1], [0], [0], [])
        self.containers = [root]
        """The element of each container in the outline."""
        self.noted: dict[str, list[Node]] = {tag: [] for tag in _NOTED}
        """The elements that say something about the page, so that nobody searches the tree."""
        self._resolve = resolver
        self._context = Context(Kind.PARAGRAPH, Zone.BODY, "", 0, True)
        self._container = 0
        # The open block: its finished lines and cells, then the pieces of its last one.
        self._lines: list[str] = []
        self._pieces: list[str] = []
        self._link_chars = 0
        self._has_link = False
        self._has_step = False
        self._quotable = True
        self._open_links = 0
        self._visit(root, deepest)
        # A page of frames has no body whose end would close the block of their links.
        self._end_block()
        self.outline.ends[0] = len(self.blocks)

    def add_headers(self, headers: Mapping[str, Sequence[str]]) -> None:
        """Add the links in the response's headers, after those of the markup."""
        for href, rel in page_links(headers.get("link", ())):
            self._add_head_link(href, "", rel)
        for content in headers.get("refresh", ()):
            self._add_refresh(content)

    def _visit(self, root: Node, deepest: int) -> None:
        """This loop is most of what a crawl costs, so it avoids every call that it can."""
        pieces, lines, blocks, containers = self._pieces, self._lines, self.blocks, self.containers
        labels, parents, starts, ends, _ = self.outline
        # Each open element, with the context around a block, True for a link, or else None.
        stack: list[tuple[Node, Context | bool | None]] = []
        passed_inline = self.passed_inline
        closed = opened = None
        node = root.first_child
        while node is not None or stack:
            if node is None:
                element, outer = stack.pop()
                if outer is None:
                    closed = element
                elif outer is True:
                    closed = element
                    self._open_links -= 1
                else:
                    if pieces or lines or self._has_link:
                        self._end_block()
                    ends[self._container] = len(blocks)
                    self._container, self._context = parents[self._container], outer  # type: ignore[assignment]
                node = element.next
                continue
            if (text := node.text_content) is not None:
                if pieces:
                    is_joint = closed is not None or opened is not None
                    if is_joint and text[:1].isalnum() and pieces[-1][-1:].isalnum():
                        self._join(text, closed, opened)
                    pieces.append(text)
                elif not text.isspace() or self._context[0] == _CODE:
                    pieces.append(text)
                if self._open_links:
                    self._link_chars += len(text.strip())
                closed = opened = None
                node = node.next
                continue
            tag, outer = node.tag or "", None
            if tag in BLOCKS:
                attributes, outer = node.attributes, self._context
                if not attributes:
                    inner, label = context_inside(outer, tag), tag
                else:
                    classes = attributes.get("class")
                    if classes and is_line_numbers(node, classes):
                        node = node.next
                        continue
                    if classes and len(attributes) == 1 and len(classes) < _LONGEST_LABEL:
                        inner, label = _inside_class(outer, tag, classes)
                    else:
                        inner, label = _inside(outer, tag, attributes)
                if pieces or lines or self._has_link:
                    self._end_block()
                self._context = inner
                labels.append(label)
                parents.append(self._container)
                self._container = len(containers)
                containers.append(node)
                starts.append(len(blocks))
                ends.append(0)
            elif tag in _PASSED:
                node = node.next
                continue
            else:
                if tag == "a":
                    is_read, outer = self._start_link(node)
                else:
                    is_read = tag in passed_inline or self._start_other(node, tag)
                if not is_read:
                    # What is not read may still stand between two words.
                    closed = node if tag in UNREAD else closed
                    node = node.next
                    continue
                if opened is None or tag in ("sup", "sub"):
                    opened = node
            stack.append((node, outer))
            if len(stack) == deepest:
                raise too_deep(deepest)
            node = node.first_child

    def _join(self, text: str, closed: Node | None, opened: Node | None) -> None:
        if self._context.kind != _CODE:
            self._pieces.append(joint(self._pieces[-1], text, closed, opened))

    def _start_link(self, element: Node) -> tuple[bool, bool | None]:
        """Record an `<a>`. Returns whether to read inside, and True if its text is a link's."""
        attributes = element.attributes
        if "href" not in attributes:
            return True, None
        href, child = attributes["href"] or "", element.first_child
        text = child.text_content if child is not None and child.next is None else None
        anchor = one_line(_readable_text(element) if text is None else text)
        if len(anchor) < 3 and "#" in href and PERMALINK.fullmatch(anchor):
            return False, None
        if self._context[0] == _CODE and is_line_numbers(element, attributes.get("class")):
            return False, None
        if not anchor.isprintable():
            anchor = without_icons(anchor).strip()
        self._add_link(attributes, href, anchor_text(element, anchor))
        self._open_links += 1
        return True, True

    def _add_link(self, attributes: Attributes, href: str, anchor: str) -> None:
        target, fragment = self._resolve(href)
        if not target:
            return
        pieces = self._pieces
        before = "".join(pieces[-4:]) if pieces else ""
        leads = not before or (len(pieces) <= 4 and _is_numbering(before))
        rel = relations(attributes, anchor, before)
        self.links.append(_new(Link, (target, fragment, anchor, rel, len(self.blocks), leads)))
        self._has_link = True
        if rel in _STEPS:
            self._has_step = True

    def _start_other(self, element: Node, tag: str) -> bool:
        """Handle an element that is neither a block nor an `<a>`; say whether to read inside."""
        if tag == "br":
            if self._context.kind == _CODE:
                self._pieces.append("\n")
            elif not self._end_line("\n"):
                self._end_block()
            return False
        attributes = element.attributes
        if tag in _NOTED:
            self.noted[tag].append(element)
        classes = attributes.get("class")
        if classes and is_line_numbers(element, classes):
            return False
        is_plain_span = tag == "span" and len(attributes) == (classes is not None)
        if is_plain_span and not (classes and hides_by_convention(classes)):
            return True
        if tag == "math":
            if not _is_unseen(attributes):
                self._add_formula(element)
            return False
        if tag in ("td", "th"):
            self._end_line("\t")
        elif tag in _EMBEDS:
            self._add_embed(element, tag, attributes)
            return False
        elif tag == "button" and _is_label(self._context):
            return True
        elif tag in UNREAD or (attributes and _is_unseen(attributes)):
            self._pass_over(element, tag)
            return False
        elif "data-nosnippet" in attributes:
            self._quotable = False
        return True

    def _add_formula(self, element: Node) -> None:
        before = self._pieces[-1][-1:] if self._pieces else ""
        after = ((element.next and element.next.text_content) or "")[:1]
        self._pieces.append(" " * before.isalnum() + formula_text(element) + " " * after.isalnum())

    def _pass_over(self, element: Node, tag: str) -> None:
        """Its text is not read, but its links and what it embeds still count."""
        is_empty = tag in ("script", "style", "title") or element.first_child is None
        for inner in () if is_empty else element.traverse():
            if (name := inner.tag) == "a" and (href := inner.attrs.get("href")):
                anchor = anchor_text(inner, one_line(_readable_text(inner)))
                self._add_link(inner.attributes, href, anchor)
            elif name in _NOTED and name not in (tag, "title"):
                self.noted[name or ""].append(inner)

    def _add_embed(self, element: Node, tag: str, attributes: Attributes) -> None:
        href = attributes.get("src" if tag.endswith("frame") else "href")
        if tag == "meta":
            if (attributes.get("http-equiv") or "").strip().lower() == "refresh":
                applies = all(outer.tag != "noscript" for outer in ancestors(element))
                self._add_refresh(attributes.get("content") or "", applies=applies)
        elif href and tag != "link":
            self._add_link(attributes, href, anchor_text(element, ""))
        elif href and leads_to_page(attributes):
            rel = relations(attributes, "", "")
            if "canonical" in rel and why_canonical_is_ignored(element):
                rel = " ".join(word for word in rel.split() if word != "canonical")
            self._add_head_link(href, anchor_text(element, ""), rel)

    def _add_refresh(self, content: str, *, applies: bool = True) -> None:
        seconds, href = read_refresh(content)
        is_link = href and self._add_head_link(href, "", "refresh")
        if is_link and applies and self.refresh is None and seconds <= _LONGEST_REDIRECT_WAIT:
            self.refresh = self.links[-1].target

    def _add_head_link(self, href: str, anchor: str, rel: str) -> bool:
        target, fragment = self._resolve(href)
        if target:
            self.links.append(Link(target, fragment, anchor, rel))
        return bool(target)

    def _end_line(self, separator: str) -> bool:
        line = one_line(without_icons("".join(self._pieces)))
        self._pieces.clear()
        if line or (separator == "\t" and self._lines):
            self._lines += (line, separator)
        return bool(line)

    def _end_block(self) -> None:
        kind, zone, place, level, quotable = self._context
        text = "".join(self._pieces)
        self._pieces.clear()
        if kind == _CODE:
            text = without_controls(text).strip("\n").rstrip()
        else:
            text = one_line(text if text.isascii() else without_icons(text))
        if self._lines:
            text = ("".join(self._lines) + text).strip()
            self._lines.clear()
        if text or (self._has_link and not self._open_links):
            links = self._link_chars and min(self._link_chars, len(text))
            quotable = quotable and self._quotable
            if self._has_step and zone in SHOWN and _is_bar(text, links):
                zone = Zone.NAV
            self.blocks.append(_new(Block, (text, kind, zone, place, level, links, quotable)))
            self.outline.holders.append(self._container)
            self._link_chars, self._quotable = 0, True
            self._has_link = self._has_step = False


def _inside(outer: Context, tag: str, attributes: Attributes) -> tuple[Context, str]:
    """The context in a block element, and its label in the outline."""
    get = attributes.get
    names = f"{tag} {get('class') or ''} {get('id') or ''} {get('role') or get('itemprop') or ''}"
    return context_inside(outer, tag, *layout_attributes(attributes)), names[:_LONGEST_LABEL]


@lru_cache(maxsize=4096)
def _inside_class(outer: Context, tag: str, classes: str) -> tuple[Context, str]:
    return _inside(outer, tag, {"class": classes})


def _is_unseen(attributes: Attributes) -> bool:
    return attributes.get("aria-hidden") == "true" or is_hidden(attributes)


def _is_label(context: Context) -> bool:
    """Whether a button here names what it unfolds: an answer, or a part of a menu."""
    return context.kind in Kind.HEADINGS or (context.kind == Kind.ITEM and context.zone in _MENUS)


def _is_bar(text: str, link_chars: int) -> bool:
    """True of "Next: Ranges, Up: Numbers", and false of prose that links the word "next"."""
    return len(text) - link_chars < 50 and not text.endswith((".", "!", "?"))


def _is_numbering(text: str) -> bool:
    """True of what may stand before an entry of a list: nothing, a bullet, "2.1", "Part II."."""
    text = text.strip()
    return not text or (len(text) < 20 and _NUMBERING.fullmatch(text) is not None)


def _readable_text(link: Node) -> str:
    """The text inside, with a space around each element that does more than style it."""
    texts, waiting = [], [link.first_child]
    while waiting:
        node = waiting.pop()
        while node is not None and (text := node.text_content) is not None:
            texts.append(text)
            node = node.next
        if node is None:
            continue
        waiting.append(node.next)
        if (tag := node.tag) in _STYLING or tag in _PASSED:
            waiting.append(node.first_child)
        elif tag not in UNREAD and node.attrs.get("aria-hidden") != "true":
            is_joined = tag == "span" and not (texts and texts[-1][-1:].isalnum())
            texts.append("" if is_joined else " ")
            waiting.append(node.first_child)
    return "".join(texts)
