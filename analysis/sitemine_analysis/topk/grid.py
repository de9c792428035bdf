"""Read a <table> into a grid of plain cells under one row of column names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice, takewhile
from typing import NamedTuple

from lxml.etree import _Element

from sitemine_analysis.spans import arrange_cells
from sitemine_analysis.topk.lexicon import UNIT_SIZES
from sitemine_analysis.topk.lines import clean

_MOST_COLUMNS = 60
_MOST_ROWS = 5000
_UNSEEN = re.compile(
    r"display\s*:\s*none|\bsortkey|\breference\b|noprint|mw-editsection|geo-nondefault|sr-only"
)
_FOOTNOTE = re.compile(
    r"\s*\[(?:\d+|[a-zA-Z]{1,2}|[^\[\]]{0,14}\d+|[a-z ]+ needed|update|edit)\]|"
    r"(?<=\S)\s?[†‡§*]+(?=$|\s)"
)
_POWER_OF_TEN = re.compile(r"[×x]\s?10$")
_BREAKS = frozenset({"br", "p", "div", "li", "td", "hr"})


class Cell(NamedTuple):
    text: str
    is_header: bool
    element: _Element


@dataclass(frozen=True, slots=True, kw_only=True)
class Grid:
    columns: list[str]
    rows: list[list[Cell]]


def read_grid(table: _Element) -> Grid | None:
    rows = list(_spread(table))
    width = max(map(len, rows), default=0)
    # A row that is one cell across is a title, a note or a divider.
    rows = [row for row in rows if len({id(cell) for cell in row}) > 1 and 2 * len(row) > width]
    header_rows = next((at for at, row in enumerate(rows) if not _is_header(row)), len(rows)) or 1
    if width < 2 or len(rows) - header_rows < 2:
        return None
    names: list[str] = []
    for column in range(width):
        parts = dict.fromkeys(row[column].text for row in rows[:header_rows] if column < len(row))
        name = " ".join(" ".join(filter(None, parts)).split()) or f"Column {column + 1}"
        names.append(f"{name} ({column + 1})" if name in names else name)
    body = [row for row in rows[header_rows:] if not _is_header(row)]
    blank = Cell("", False, table)
    return Grid(columns=names, rows=[[*row, *[blank] * (width - len(row))] for row in body])


def visible_text(element: _Element) -> str:
    """Without footnote marks and sort keys. A line break is kept as a line feed."""
    if not len(element):
        text = clean(element.text or "")
    else:
        text = "\n".join(filter(None, map(clean, "".join(_pieces(element, 0)).split("\0"))))
        # A flag beside a name adds nothing, but an icon alone is the cell's value.
        text = text or clean(" ".join(image.get("alt") or "" for image in element.iter("img")))
    return _FOOTNOTE.sub("", text).strip()


def _pieces(element: _Element, depth: int) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag in _BREAKS:
            yield "\0"
        hidden = child.tag in ("style", "script") or _UNSEEN.search(
            f"{child.get('style')} {child.get('class')}"
        )
        if child.tag == "sup":
            yield _raised(child)
        elif not hidden and depth < 30:
            yield from _pieces(child, depth + 1)
        yield child.tail or ""


def _raised(element: _Element) -> str:
    """A power of ten, a unit's square or an ordinal's ending. Anything else marks a footnote."""
    previous, parent = element.getprevious(), element.getparent()
    before = "" if parent is None else parent.text or ""
    before = before if previous is None else previous.tail or previous.text or ""
    text = "" if len(element) else (element.text or "").replace("−", "-")
    if _POWER_OF_TEN.search(before):
        return f"^{text}"
    is_square = text in ("2", "3") and re.split(r"[\W\d]", before)[-1] in UNIT_SIZES
    return text if is_square or text in ("st", "nd", "rd", "th") else ""


def _is_header(row: list[Cell]) -> bool:
    return all(cell.is_header or not cell.text for cell in row) and any(cell.text for cell in row)


def _spread(table: _Element) -> Iterator[list[Cell]]:
    """Each row, with a cell repeated over all that it spans."""
    parts = table.iterchildren("tr", "thead", "tbody")
    rows = [
        row for part in parts for row in ([part] if part.tag == "tr" else part.iterchildren("tr"))
    ]
    rows = [row for row in rows if not _UNSEEN.search(row.get("style") or "")]
    groups = (
        [_cells(row, in_head=group is not None and group.tag == "thead") for row in own]
        for group, own in groupby(rows[:_MOST_ROWS], _Element.getparent)
    )
    for slots in arrange_cells(groups, _MOST_ROWS * _MOST_COLUMNS) or ():
        yield [slots[at] for at in takewhile(slots.__contains__, range(_MOST_COLUMNS))]


def _cells(row: _Element, *, in_head: bool) -> Iterator[tuple[Cell, str | None, str | None]]:
    for source in islice(row.iterchildren("td", "th"), _MOST_COLUMNS):
        cell = Cell(visible_text(source), in_head or source.tag == "th", source)
        yield cell, source.get("colspan"), source.get("rowspan")
