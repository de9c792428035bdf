"""Find a PDF's running heads, footers and page numbers."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from sitemine.page.pdf.lines import Line

_WIDEST_MARGIN = 0.18
_MOST_LINES_IN_MARGIN = 4
_ENOUGH_PAGES = 3
_LARGEST_TYPE = 1.25
"""As a multiple of the body's. Larger type is a heading, such as "Chapter 2"."""
_LEAST_GAP = 1.6
"""Between a margin's text and the body, as a multiple of the type's size."""
_NUMBER = re.compile(r"(?<!\d)\d{1,5}(?!\d)")
_ROMAN = r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_PAGE_NUMBER = re.compile(
    rf"[-–—(\[ ]*(?:{_ROMAN}|(?:[Pp]age )?\d{{1,3}}(?: ?(?:/|of) ?\d{{1,3}})?)[-–—)\] ]*"
)


def running_lines(pages: Sequence[Sequence[Line]], body_size: float) -> set[int]:
    """The `id` of each line at a page's edge that other pages repeat, or that counts the pages."""
    edges = [
        sorted(lines, key=lambda line: side * line.baseline)[: _MOST_LINES_IN_MARGIN + 1]
        for lines in pages
        for side in (1, -1)
    ]
    marks = {
        id(line): {(mark, line.page) for mark in _marks(line)}
        for edge in edges
        for line in edge
        if line.margin < _WIDEST_MARGIN and line.style.size <= _LARGEST_TYPE * body_size
    }
    pages_with = Counter(mark for mark, _ in set().union(*marks.values()))
    # A first page often has no running head.
    enough = max(2, min(_ENOUGH_PAGES, len(pages) - 1))

    def is_running(line: Line) -> bool:
        return id(line) in marks and (
            _PAGE_NUMBER.fullmatch(line.text) is not None
            or any(pages_with[mark] >= enough for mark, _ in marks[id(line)])
        )

    found: set[int] = set()
    for edge in edges:
        for count, line in enumerate(edge[:_MOST_LINES_IN_MARGIN], 1):
            if not is_running(line):
                break
            rest = edge[count:]
            if not rest or abs(rest[0].baseline - line.baseline) > _LEAST_GAP * line.style.size:
                found.update(map(id, edge[:count]))
    return found


def _marks(line: Line) -> Iterator[Hashable]:
    """What a running line has in common with those of other pages."""
    height = round(line.baseline)
    yield height, line.text
    for match in _NUMBER.finditer(line.text[:200]):
        offset = int(match[0]) - line.page
        yield height, offset, _NUMBER.sub("", line.text)
        # Beside the page number, a head may name a section that is only one page long.
        if (match.start() == 0 and line.text[match.end() :][:1] == " ") or (
            match.end() == len(line.text) and line.text[: match.start()][-1:] == " "
        ):
            yield height, offset
