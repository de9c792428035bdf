"""One pass over a page's tree that gathers its text blocks and its links."""

import re
from collections.abc import Mapping, Sequence

from lxml import etree
from lxml.etree import _Element

from sitemine.page.contexts import BLOCKS, SHOWN, Context, context_inside, layout_attributes
from sitemine.page.decoding import one_line, without_controls
from sitemine.page.header_links import page_links
from sitemine.page.links import Resolver, anchor_text, leads_to_page, read_refresh, relations
from sitemine.page.zones import is_hidden
from sitemine_analysis.pages import Block, Kind, Link, Zone

_UNREAD = frozenset(
    """
    script style template title svg select textarea button audio video canvas noframes noembed
    datalist annotation annotation-xml rt rp
    """.split()
)
_EMBEDS = frozenset({"link", "meta", "area", "frame", "iframe"})
_PERMALINK = re.compile("[¶#§🔗⚓\u200b\ufe0e\ufe0f\ue000-\uf8ff]+")
_NUMBERING = re.compile(r"\W*(?:\w+\s+)??(?:[\dA-Z]|[\dIVX]+)(?:\.\d+)*\W*|\W*")
_MENUS = (Zone.NAV, Zone.HEADER, Zone.ASIDE)
_POWER = re.compile(r"[-−+]?\d+")
_STEPS = frozenset({"next", "prev", "up"})
# After a longer wait, a refresh is a session timeout.
_LONGEST_REDIRECT_WAIT = 20
# Calling a named tuple's class takes three times as long.
_new = tuple.__new__


class Walk:
    """The blocks and links of a tree, in page order."""

    def __init__(self, root: _Element, resolver: Resolver) -> None:
        self.blocks: list[Block] = []
        self.links: list[Link] = []
        self.refresh: str | None = None
        self._resolve = resolver
        self._contexts = [Context(Kind.PARAGRAPH, Zone.BODY, "", 0, True)]
        # The open block: its finished lines and cells, then the pieces of its last one.
        self._lines: list[str] = []
        self._pieces: list[str] = []
        self._link_chars = 0
        self._has_link = False
        self._has_step = False
        self._quotable = True
        self._open_links: list[_Element] = []
        self._visit(root)

    def add_headers(self, headers: Mapping[str, Sequence[str]]) -> None:
        """Add the links in the response's headers, after those of the markup."""
        for href, rel in page_links(headers.get("link", ())):
            self._add_head_link(href, "", rel)
        for content in headers.get("refresh", ()):
            self._add_refresh(content)

    def _visit(self, root: _Element) -> None:
        """This loop is most of what a crawl costs, so it avoids every call that it can."""
        pieces, lines, contexts = self._pieces, self._lines, self._contexts
        walker = etree.iterwalk(root, events=("start", "end"))
        for event, element in walker:
            tag = element.tag
            if tag in BLOCKS:
                if pieces or lines or self._has_link:
                    self._end_block()
                if event == "end":
                    contexts.pop()
                    text = element.tail
                else:
                    attributes = element.items()
                    if attributes and (len(attributes) > 1 or attributes[0][0] != "class"):
                        attributes = layout_attributes(attributes)
                    contexts.append(context_inside(contexts[-1], tag, *attributes))
                    text = element.text
                if text and text.isspace() and contexts[-1].kind != Kind.CODE:
                    continue
            elif event == "end":
                if self._open_links and self._open_links[-1] is element:
                    self._open_links.pop()
                text = element.tail
            elif tag == "a":
                text = self._start_link(element)
            elif self._start_other(element, tag):
                text = element.text
            else:
                walker.skip_subtree()
                continue
            if text:
                pieces.append(text)
                if self._open_links:
                    self._link_chars += len(text.strip())

    def _start_link(self, element: _Element) -> str | None:
        """Record an `<a>`, and return its leading text."""
        href, text = element.get("href"), element.text
        if href is None:
            return text
        if len(element):
            self._open_links.append(element)
            anchor = one_line(" ".join(_readable_text(element)))
        else:
            anchor = one_line(text) if text else ""
            if len(anchor) < 3 and "#" in href and _PERMALINK.fullmatch(anchor):
                return None
            self._link_chars += len(anchor)
        self._add_link(element, href, anchor_text(element, anchor))
        return text

    def _add_link(self, element: _Element, href: str, anchor: str) -> None:
        target, fragment = self._resolve(href)
        if not target:
            return
        pieces = self._pieces
        before = "".join(pieces[-4:]) if pieces else ""
        leads = not before or (len(pieces) <= 4 and _is_numbering(before))
        rel = relations(element, anchor, before)
        self.links.append(_new(Link, (target, fragment, anchor, rel, len(self.blocks), leads)))
        self._has_link = True
        if rel in _STEPS:
            self._has_step = True

    def _start_other(self, element: _Element, tag: str) -> bool:
        """Handle an element that is neither a block nor an `<a>`; say whether to read inside."""
        if tag in ("td", "th"):
            self._end_line("\t")
        elif tag == "br":
            if self._contexts[-1].kind == Kind.CODE:
                self._pieces.append("\n")
            elif not self._end_line("\n"):
                self._end_block()
        elif tag in _EMBEDS:
            self._add_embed(element, tag)
            return tag != "iframe"
        elif tag == "sup":
            # 10<sup>3</sup> is not 103.
            if (
                self._pieces
                and self._pieces[-1][-1].isdigit()
                and _POWER.fullmatch(element.text or "")
            ):
                self._pieces.append("^")
        elif tag == "button" and _is_label(self._contexts[-1]):
            return True
        elif _is_unseen(attributes := _attributes(element)) or tag in _UNREAD:
            for link in element.iter("a") if tag != "template" else ():
                if href := link.get("href"):
                    self._add_link(
                        link, href, anchor_text(link, one_line("".join(_readable_text(link))))
                    )
            return False
        elif "data-nosnippet" in attributes:
            self._quotable = False
        return True

    def _add_embed(self, element: _Element, tag: str) -> None:
        href = element.get("src" if tag.endswith("frame") else "href")
        if tag == "meta":
            if (element.get("http-equiv") or "").strip().lower() == "refresh":
                for_scripts_off = next(element.iterancestors("noscript"), None) is not None
                self._add_refresh(element.get("content") or "", applies=not for_scripts_off)
        elif href and tag != "link":
            self._add_link(element, href, anchor_text(element, ""))
        elif href and leads_to_page(element):
            self._add_head_link(href, anchor_text(element, ""), relations(element, "", ""))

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
        line = one_line("".join(self._pieces))
        self._pieces.clear()
        if line or (separator == "\t" and self._lines):
            self._lines += (line, separator)
        return bool(line)

    def _end_block(self) -> None:
        kind, zone, place, level, quotable = self._contexts[-1]
        text = "".join(self._pieces)
        self._pieces.clear()
        text = without_controls(text).strip("\n").rstrip() if kind == Kind.CODE else one_line(text)
        if self._lines:
            text = ("".join(self._lines) + text).strip()
            self._lines.clear()
        if text or (self._has_link and not self._open_links):
            links = self._link_chars and min(self._link_chars, len(text))
            quotable = quotable and self._quotable
            if self._has_step and zone in SHOWN and _is_bar(text, links):
                zone = Zone.NAV
            self.blocks.append(_new(Block, (text, kind, zone, place, level, links, quotable)))
            self._link_chars, self._quotable = 0, True
            self._has_link = self._has_step = False


def _attributes(element: _Element) -> dict[str, str]:
    return dict(element.items())  # type: ignore[arg-type]


def _is_unseen(attributes: dict[str, str]) -> bool:
    return bool(attributes) and (attributes.get("aria-hidden") == "true" or is_hidden(attributes))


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


def _readable_text(link: _Element) -> list[str]:
    texts = [link.text or ""]
    for element in link.iterdescendants():
        if element.tag not in _UNREAD and element.get("aria-hidden") != "true":
            texts.append(element.text or "")
        texts.append(element.tail or "")
    return texts
