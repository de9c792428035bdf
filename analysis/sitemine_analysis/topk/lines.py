"""Flatten a page into lines of text, each with the markup that could make it a list's item."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from lxml import etree
from lxml.etree import _Element

from sitemine_analysis.topk.marks import read_mark

_UNREAD = "script style svg template select textarea iframe title math rt".split()
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset(
    """
    address article aside blockquote body button caption center dd details div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr html label li main nav noscript ol p
    pre section summary table tbody td tfoot th thead tr ul
    """.split()
)
_FURNITURE_TAGS = frozenset({"aside", "nav", "footer", "button", "label", "figcaption", "noscript"})
_FURNITURE_NAMES = re.compile(
    r"(?:^|[\s_-])(?:comments?|related|recommended|trending|popular|footer|menu|nav|navbar|toc|"
    r"breadcrumbs?|share|social|newsletter|cookie|modal|faqs?|teaser|recirc|sidebar|"
    r"table-of-contents)(?:$|[\s_-])"
)
_STATE_NAMES = re.compile(r"\b(?:has|with|no|is|category|tag)-\S+")
_DIGITS = re.compile(r"\d+")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u200b\ufeff]")


@dataclass(slots=True, kw_only=True, eq=False)
class Line:
    index: int
    text: str
    element: _Element
    tag: str
    level: int
    """A heading's level, or 7."""
    path: str
    """The tags from the root down."""
    style: str
    """The first classes of the element and of its parent, without digits."""
    furniture: bool
    bold: str
    """The emphasised text that opens the line."""
    link: str
    """The text of the link that opens it."""
    href: str
    image: str
    """The first picture after the line starts."""
    number: int | None
    label: str
    """The text without its number."""
    offset: int
    """The length of the page's content before this line."""


class _Block(NamedTuple):
    element: _Element
    tag: str
    path: str
    classes: str
    parent_classes: str
    furniture: int
    """The number of the innermost piece of furniture that it is in, or 0."""


def clean(text: str) -> str:
    text = " ".join(text.split())
    return text if text.isprintable() else _CONTROL.sub("", text).strip()


def read_lines(root: _Element) -> list[Line]:
    """This prunes the tree."""
    etree.strip_elements(root, *_UNREAD, with_tail=False)
    for menu in list(root.iter("nav", "footer")):
        # Unless it was left unclosed, and has swallowed the page.
        if next(menu.iter("h1", "main", "article"), None) is None:
            menu.clear(keep_tail=True)  # type: ignore[call-arg]
    reader = _Reader()
    reader.read(root)
    reader.mark_furniture()
    return reader.lines


class _Reader:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self._open: list[_Block] = []
        self._pieces: list[str] = []
        self._spans: dict[str, list[int]] = {}
        self._href = ""
        self._enclosing = [0]
        self._furniture_of: list[int] = []

    def read(self, root: _Element) -> None:
        pieces, spans = self._pieces, self._spans
        self._open.append(_Block(root, "html", "", "", "", 0))
        for event, element in etree.iterwalk(root, events=("start", "end")):
            tag = element.tag
            if event == "start":
                if tag in _BLOCKS:
                    self._end_line()
                    self._enter(element, tag)
                elif tag == "br":
                    self._end_line()
                elif tag == "img":
                    self._note_image(element)
                elif tag == "a" and "a" not in spans:
                    spans["a"] = [len(pieces), -1]
                    self._href = element.get("href") or ""
                elif tag in ("strong", "b"):
                    self._start_bold()
                text = element.text
            else:
                if tag in _BLOCKS:
                    self._end_line()
                    self._open.pop()
                elif (span := spans.get("b" if tag == "strong" else tag)) and span[1] < 0:
                    span[1] = len(pieces)
                elif (
                    tag == "span"
                    and len(pieces) < 4
                    and pieces
                    and pieces[-1].strip(" .#").isdecimal()
                ):
                    # A badge that holds the rank is set apart only by its style.
                    pieces.append("" if (element.tail or "").startswith((".", ")")) else " ")
                text = element.tail
            if text and (pieces or not text.isspace()):
                pieces.append(text)

    def mark_furniture(self) -> None:
        """The wrapper of an article is often named after its sidebar, so size overrules names."""
        prose = [0] * len(self._enclosing)
        for line, piece in zip(self.lines, self._furniture_of, strict=True):
            prose[piece] += len(line.text) - len(line.link) if len(line.text) > 60 else 0
        total, own = sum(prose), list(prose)
        for piece in range(len(prose) - 1, 0, -1):
            prose[self._enclosing[piece]] += prose[piece]
        is_furniture = [False]
        for piece in range(1, len(prose)):
            holds_article = prose[piece] > 0.4 * total and own[0] < 0.2 * total
            is_furniture.append(not holds_article)
        offset = 0
        for line, piece in zip(self.lines, self._furniture_of, strict=True):
            line.furniture, line.offset = is_furniture[piece] and line.level > 1, offset
            offset += 0 if line.furniture else len(line.text) - len(line.link)

    def _enter(self, element: _Element, tag: str) -> None:
        _, outer, path, parent_class, _, furniture = self._open[-1]
        classes = element.get("class") or ""
        if tag in ("main", "body", "html"):
            furniture = 0
        elif tag in _FURNITURE_TAGS or (
            (classes or element.get("id")) and _is_furniture(classes, element.get("id"))
        ):
            self._enclosing.append(furniture)
            furniture = len(self._enclosing) - 1
        if outer in _HEADINGS:
            tag = outer
        self._open.append(
            _Block(element, tag, f"{path[:400]}/{tag}", classes, parent_class, furniture)
        )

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
            element, tag, path, classes, parent_classes, furniture = self._open[-1]
            number, label = read_mark(text)
            link = self._opening("a", label)
            self.lines.append(
                Line(
                    index=len(self.lines),
                    text=text,
                    element=element,
                    tag=tag,
                    level=_HEADINGS.get(tag, 7),
                    path=path,
                    style=_style(classes, parent_classes),
                    furniture=False,
                    bold=self._opening("b", label),
                    link=link,
                    href=self._href if "a" in self._spans else "",
                    image="",
                    number=number,
                    label=label,
                    offset=0,
                )
            )
            self._furniture_of.append(furniture)
        self._pieces.clear()
        if self._spans:
            # A link or an emphasis that wraps several lines opens each of them.
            still_open = [tag for tag, span in self._spans.items() if span[1] < 0]
            self._spans.clear()
            self._spans.update((tag, [0, -1]) for tag in still_open)

    def _opening(self, tag: str, label: str) -> str:
        """The text of the line's first link or emphasis, if nothing but a number is before it."""
        span = self._spans.get(tag)
        if span is None:
            return ""
        text = clean("".join(self._pieces[span[0] : None if span[1] < 0 else span[1]]))
        text = text if label.startswith(text) else read_mark(text)[1]
        return text if label.lstrip("“\"'‘").startswith(text.lstrip("“\"'‘")) else ""


@lru_cache(maxsize=4096)
def _is_furniture(classes: str, identifier: str | None) -> bool:
    return bool(
        _FURNITURE_NAMES.search(_STATE_NAMES.sub("", f"{classes} {identifier or ''}".lower()))
    )


@lru_cache(maxsize=4096)
def _style(classes: str, parent_classes: str) -> str:
    return _DIGITS.sub(
        "", f"{parent_classes.strip().partition(' ')[0]}>{classes.strip().partition(' ')[0]}"
    )
