"""Flatten a page into lines of text, each with the markup that could make it a list's item."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from lxml import etree
from lxml.etree import _Element

from sitemine_analysis.content.zones import read_container
from sitemine_analysis.pages import Zone
from sitemine_analysis.topk.marks import read_mark

NO_HEADING = 7

_UNREAD = "script style svg template select textarea iframe title math rt".split()
_UNTELLING = "i em u font small code time picture source link meta input".split()
_HEADINGS = {f"h{level}": level for level in range(1, NO_HEADING)}
_BLOCKS = frozenset(
    """
    address article aside blockquote body button caption center dd details div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr html label li main nav noscript ol p
    pre section summary table tbody td tfoot th thead tr ul
    """.split()
)
_ASIDES = frozenset({"aside", "button", "label", "figcaption"})
_MENUS = (Zone.NAV, Zone.FOOTER, Zone.BREADCRUMB)
_ITEMS = frozenset({"li", "dt", "summary"})
_NO_DIGITS = str.maketrans("", "", "0123456789")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u200b\ufeff]")
_QUOTES = "“\"'‘"
_NEAR_BADGE = 4


@dataclass(slots=True, eq=False)
class Box:
    """An element that breaks the line. It holds the lines from its start up to its end."""

    element: _Element
    tag: str
    path: str
    """The tags from the root down."""
    parent: int
    zone: str
    names: str
    """Its classes, id and role."""
    style: str
    """Its first class, without digits."""
    start: int
    end: int = 0


@dataclass(slots=True, kw_only=True, eq=False)
class Line:
    text: str
    box: int
    level: int
    """A heading's level, or `NO_HEADING`."""
    path: str
    style: str
    """The first classes of its element and of that one's parent. For a cell, also its column."""
    is_aside: bool
    holder: _Element | None
    """The list, if the line opens an item of one."""
    bold: str
    """The emphasised text that opens the line."""
    link: str
    """The text of the link that opens it."""
    href: str
    image: str = ""
    """The first picture after the line starts."""
    number: int | None
    label: str
    """The text without its number."""


class Flattened(NamedTuple):
    lines: list[Line]
    boxes: list[Box]


def clean(text: str) -> str:
    text = " ".join(text.split())
    return text if text.isprintable() else _CONTROL.sub("", text).strip()


def is_named(line: Line) -> bool:
    return any(map(str.isalpha, line.label)) or len(line.label or line.text) > 2


def flatten(root: _Element) -> Flattened:
    """This prunes the tree."""
    etree.strip_elements(root, *_UNREAD, with_tail=False)
    etree.strip_tags(root, *_UNTELLING)
    reader = _Reader(root)
    _lend_badges(reader.lines)
    return Flattened(reader.lines, reader.boxes)


def _lend_badges(lines: list[Line]) -> None:
    """A number on a line of its own belongs to the name that follows."""
    for at, badge in enumerate(lines):
        if badge.number is not None and (not badge.label or badge.label.split()[-1].isdecimal()):
            near = [line for line in lines[at + 1 : at + 1 + _NEAR_BADGE] if is_named(line)]
            named = next((line for line in near if line.level < NO_HEADING), near and near[0])
            if named and named.number is None and len(badge.label) < 8:
                named.number, badge.number = badge.number, None


class _Reader:
    def __init__(self, root: _Element) -> None:
        self.lines: list[Line] = []
        self.boxes = [Box(root, "html", "", -1, Zone.BODY, "", "", 0)]
        self._open = 0
        self._pieces: list[str] = []
        self._spans: dict[str, list[int]] = {}
        self._href = ""
        self._holder: _Element | None = None
        self._read(root)
        self.boxes[0].end = len(self.lines)

    def _read(self, root: _Element) -> None:
        pieces, spans = self._pieces, self._spans
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            tag = element.tag
            if (tag in _BLOCKS or tag == "br") and (pieces or spans):
                self._end_line()
            if event == "start":
                if tag in _BLOCKS and not self._enter(element, tag):
                    walk.skip_subtree()
                    continue
                if tag == "img":
                    self._note_image(element)
                elif tag == "a" and "a" not in spans:
                    spans["a"] = [len(pieces), -1]
                    self._href = element.get("href") or ""
                elif tag in ("strong", "b"):
                    self._start_bold()
                text = element.text
            else:
                if tag in _BLOCKS:
                    box = self.boxes[self._open]
                    box.end, self._open = len(self.lines), box.parent
                    self._holder = None if tag in _ITEMS else self._holder
                elif (span := spans.get("b" if tag == "strong" else tag)) and span[1] < 0:
                    span[1] = len(pieces)
                elif tag == "span" and 0 < len(pieces) < 4 and pieces[-1].strip(" .#").isdecimal():
                    # A badge that holds the rank is set apart only by its style.
                    pieces.append("" if (element.tail or "").startswith((".", ")")) else " ")
                text = element.tail
            if text and (pieces or not text.isspace()):
                pieces.append(text)

    def _enter(self, element: _Element, tag: str) -> bool:
        """Say whether to read inside."""
        outer, get = self.boxes[self._open], element.get
        self._holder = outer.element if tag in _ITEMS else self._holder
        zone, names, style = _read_names(outer.zone, tag, get("class"), get("id"), get("role"))
        tag = outer.tag if outer.tag in _HEADINGS else tag
        path, start = f"{outer.path[:400]}/{tag}", len(self.lines)
        self.boxes.append(Box(element, tag, path, self._open, zone, names, style, start))
        self._open = len(self.boxes) - 1
        # A menu that was left unclosed has swallowed the page.
        is_menu = zone in _MENUS and zone != outer.zone
        return not is_menu or next(element.iter("h1", "main", "article"), None) is not None

    def _start_bold(self) -> None:
        span = self._spans.setdefault("b", [len(self._pieces), -1])
        if span[1] >= 0 and not "".join(self._pieces[span[1] :]).strip():
            span[1] = -1

    def _note_image(self, element: _Element) -> None:
        source = element.get("data-src") or element.get("data-lazy-src") or element.get("src") or ""
        if self.lines and not self.lines[-1].image and not source.startswith("data:"):
            self.lines[-1].image = source

    def _end_line(self) -> None:
        if self._pieces and (text := clean("".join(self._pieces))):
            box = self.boxes[self._open]
            outer = self.boxes[max(0, box.parent)]
            number, label = read_mark(text)
            style = f"{outer.style}>{box.style}"
            line = Line(
                text=text,
                box=self._open,
                level=_HEADINGS.get(box.tag, NO_HEADING),
                path=box.path,
                style=f"{style} {len(self.lines) - outer.start}" if outer.tag == "tr" else style,
                is_aside=box.zone in (Zone.ASIDE, Zone.HIDDEN),
                holder=self._holder,
                bold=self._opening("b", label),
                link=self._opening("a", label),
                href=self._href if "a" in self._spans else "",
                number=number,
                label=label,
            )
            self.lines.append(line)
            self._holder = None if is_named(line) else self._holder
        self._pieces.clear()
        # A link or an emphasis that wraps several lines opens each of them.
        still_open = [tag for tag, span in self._spans.items() if span[1] < 0]
        self._spans.clear()
        for tag in still_open:
            self._spans[tag] = [0, -1]

    def _opening(self, tag: str, label: str) -> str:
        """The text of the line's first link or emphasis, if nothing but a number is before it."""
        span = self._spans.get(tag)
        if span is None:
            return ""
        text = clean("".join(self._pieces[span[0] : None if span[1] < 0 else span[1]]))
        text = text if label.startswith(text) else read_mark(text)[1]
        return text if label.lstrip(_QUOTES).startswith(text.lstrip(_QUOTES)) else ""


@lru_cache(maxsize=4096)
def _read_names(outer: str, tag: str, *given: str | None) -> tuple[str, str, str]:
    classes, identifier, role = (names or "" for names in given)
    zone = (
        Zone.ASIDE
        if tag in _ASIDES
        else read_container(outer, tag, classes, identifier, role, "")[0]
    )
    style = classes.strip().partition(" ")[0].translate(_NO_DIGITS)
    return zone, f"{tag} {classes} {identifier} {role}".strip()[:300], style
