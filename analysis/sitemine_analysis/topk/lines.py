"""Split a page's blocks into lines, each with the markup that could make it a list's item."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sitemine_analysis.pages import Block, Kind, Outline, Zone
from sitemine_analysis.topk.marks import read_mark
from sitemine_analysis.topk.source import Layout, Span

NO_HEADING = 7

_MENUS = {Zone.NAV, Zone.FOOTER, Zone.BREADCRUMB}
_ASIDES = frozenset({"aside", "figcaption"})
_BESIDE = re.compile(r"(?i)[\w-]*(?:comment(?!ary)|related|credit|caption|recirc|share|newsletter)")
_ITEMS = frozenset({"li", "dt", "summary"})
_NO_DIGITS = str.maketrans("", "", "0123456789")
_LINE_END = re.compile("[\n\t]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u200b\ufeff]")
_QUOTES = "“\"'‘"
_NEAR_BADGE = 4
_LONGEST_TITLE = 150
_SHORT_LABEL = 8
"""A site's lists may all have "Pros", or a badge."""


class Holder(NamedTuple):
    """A list, as the markup has it."""

    container: int
    tag: str
    is_reversed: bool


class _Box(NamedTuple):
    tag: str
    path: str
    style: str
    """Its first class, without digits."""
    is_aside: bool
    item: int
    """The nearest container that is an item of a list, or 0."""


@dataclass(slots=True, kw_only=True, eq=False)
class Line:
    text: str
    block: int
    level: int
    """A heading's level, or `NO_HEADING`."""
    path: str
    """The tags from the root down."""
    style: str
    """The first classes of its element and of that one's parent. For a cell, also its column."""
    is_aside: bool
    is_title: bool
    """Whether it says the page's title again, with its count."""
    holder: Holder | None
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


def clean(text: str) -> str:
    text = " ".join(text.split())
    return text if text.isprintable() else _CONTROL.sub("", text).strip()


def is_named(line: Line) -> bool:
    return any(map(str.isalpha, line.label)) or sum(map(str.isdecimal, line.label or line.text)) > 2


def read_lines(layout: Layout, titles: Sequence[str]) -> list[Line]:
    """Without those of menus and of the site's template."""
    blocks, outline = layout.page.blocks, layout.page.outline
    boxes, lines, named_items = _boxes(outline, blocks), list[Line](), {0}
    # A menu that was left unclosed has swallowed the page.
    menus = _MENUS - {b.zone for b in blocks if b.kind == "h1" and not b.link_chars}
    spans: defaultdict[int, list[Span]] = defaultdict(list)
    for span in layout.spans:
        spans[span.block].append(span)
    going_on: list[Span] = []
    said = [set(title.lower().split()) for title in titles]
    for at, (block, container) in enumerate(zip(blocks, outline.holders, strict=True)):
        if block.zone in menus or (
            block.text in layout.template and len(block.text) > _SHORT_LABEL
        ):
            continue
        box, outer = boxes[container], boxes[max(0, outline.parents[container])]
        parts = [block.text] if block.kind == Kind.CODE else _LINE_END.split(block.text)
        for position, text in enumerate(map(clean, parts)):
            own = [s for s in spans.get(at, ()) if min(s.line, len(parts) - 1) == position]
            pictures = [s for s in own if s.tag == "img"]
            _lend_picture(lines, [s for s in pictures if not (text and s.before)])
            if not text:
                going_on += (s for s in own if s.text)
                continue
            own, (number, label), holder = going_on + own, read_mark(text), None
            if box.item not in named_items:
                parent = outline.parents[box.item]
                holder = Holder(parent, boxes[parent].tag, parent in layout.reversed_lists)
            style = f"{outer.style}>{box.style}"
            line = Line(
                text=text,
                block=at,
                level=int(block.kind[1]) if block.kind in Kind.HEADINGS else NO_HEADING,
                path=box.path,
                style=f"{style} {position}" if box.tag == "tr" else style,
                is_aside=box.is_aside or block.zone in (Zone.ASIDE, Zone.HIDDEN),
                is_title=len(text) < _LONGEST_TITLE and any(_repeats(text, own) for own in said),
                holder=holder,
                bold=_opening(_bold_run(own), text, label),
                link=_opening(next((s.text for s in own if s.tag == "a"), ""), text, label),
                href=next((s.address for s in own if s.tag == "a"), ""),
                number=number,
                label=label,
            )
            lines.append(line)
            _lend_picture(lines, [s for s in pictures if s.before])
            named_items.add(box.item * is_named(line))
            going_on = list(_going_on(own, text))
    _lend_badges(lines)
    return lines


def _repeats(text: str, title: set[str]) -> bool:
    words = set(text.lower().split())
    shared = words & title
    is_counted = any(word.isdecimal() and len(word) < 4 for word in shared) and len(shared) >= max(
        3, 0.4 * len(words)
    )
    return is_counted or (len(words) > 2 and words == title)


def _boxes(outline: Outline, blocks: Sequence[Block]) -> list[_Box]:
    boxes, around_headline = [_Box("html", "", "", False, 0)], set()
    # A page's own wrappers have classes such as "comments-open".
    at = next((outline.holders[n] for n, block in enumerate(blocks) if block.kind == "h1"), 0)
    while at > 0:
        around_headline.add(at)
        at = outline.parents[at]
    for at in range(1, len(outline.labels)):
        outer, (tag, first, *_) = boxes[outline.parents[at]], f"{outline.labels[at]} ".split(" ", 2)
        is_aside, item = outer.is_aside or tag in _ASIDES, at if tag in _ITEMS else outer.item
        is_aside |= bool(around_headline and _BESIDE.match(first)) and at not in around_headline
        tag = outer.tag if outer.tag in Kind.HEADINGS else tag
        path = f"{outer.path[:400]}/{tag}{'/td' * (tag == 'tr')}"
        boxes.append(_Box(tag, path, first.translate(_NO_DIGITS), is_aside, item))
    return boxes


def _lend_picture(lines: list[Line], pictures: Sequence[Span]) -> None:
    if lines and pictures and not lines[-1].image:
        lines[-1].image = pictures[0].address


def _bold_run(spans: Sequence[Span]) -> str:
    """The first bold text of a line, with any that follows it at once."""
    run, end = "", None
    for span in (span for span in spans if span.tag == "b"):
        before = _squeezed(span.before)
        if end is None or before == end:
            run, end = f"{run} {span.text}", before + _squeezed(span.text)
    return run


def _opening(marked: str, text: str, label: str) -> str:
    """As much of the label as is marked, if nothing but a number comes before that."""
    if not (marked := _squeezed(marked)):
        return ""
    whole, name = _squeezed(text), _squeezed(label)
    if marked.startswith(whole):
        return label
    marked = marked if name.startswith(marked) else marked.removeprefix(whole.removesuffix(name))
    if not name.lstrip(_QUOTES).startswith(marked.lstrip(_QUOTES)):
        return ""
    ends = [at + 1 for at, character in enumerate(label) if character != " "]
    last = name.find(marked) + len(marked)
    return label[: ends[last - 1]] if 0 < last <= len(ends) and marked else ""


def _going_on(spans: Sequence[Span], text: str) -> Iterator[Span]:
    """A link or an emphasis that wraps several lines opens each of them."""
    whole = _squeezed(text) if spans else ""
    for span in spans:
        marked = _squeezed(span.text)
        if not span.before and len(marked) > len(whole) and marked.startswith(whole):
            yield span._replace(text=marked[len(whole) :])


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _lend_badges(lines: list[Line]) -> None:
    """A number on a line of its own belongs to the name that follows."""
    for at, badge in enumerate(lines):
        if badge.number is not None and (not badge.label or badge.label.split()[-1].isdecimal()):
            near = [line for line in lines[at + 1 : at + 1 + _NEAR_BADGE] if is_named(line)]
            named = next((line for line in near if line.level < NO_HEADING), near and near[0])
            if named and named.number is None and len(badge.label) < 8:
                named.number, badge.number = badge.number, None
