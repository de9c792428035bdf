"""A table with a row for each URL, among whatever else an analytics tool exports with it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
from zipfile import is_zipfile

from sitemine.errors import SitemineError
from sitemine.user_files.numbers import decimal_mark, likely_mark, read_number
from sitemine.user_files.tables import EXCEL_ERROR, Row, is_remark, read_tables

_ADDRESS = re.compile(r"/|https?://\S|(?:[\w-]+\.)+[\w-]+(?::\d+)?/|localhost[:/]", re.I)


class UrlRow(NamedTuple):
    line: int
    address: str
    values: dict[str, Decimal | str]
    """By header. Empty cells are left out."""


class UrlTable(NamedTuple):
    fields: list[str]
    rows: list[UrlRow]
    without_address: list[int]
    """The lines of rows such as totals."""


def read_url_table(path: Path, is_known: Callable[[str], bool]) -> UrlTable:
    """Of all the sheets and columns, the one with the most known addresses holds the URLs."""
    sheets = read_tables(path)
    addresses: defaultdict[tuple[int, int], set[str]] = defaultdict(set)
    for sheet, rows in enumerate(sheets):
        for _, cells in filter(_has_content, rows):
            for column, cell in enumerate(cells):
                if _ADDRESS.match(cell):
                    addresses[sheet, column].add(cell)
    if not addresses:
        raise SitemineError(f"{path} has no column of URLs, or of paths such as /about.")
    sheet, column = max(sorted(addresses), key=lambda at: sum(map(is_known, addresses[at])))
    header, body = _header_and_body(sheets[sheet], column)
    kept = [(line, cells) for line, cells in body if _has_address(cells, column)]
    columns = {
        name: [cells[at] if at < len(cells) else "" for _, cells in kept]
        for at, name in enumerate(_names(header, max(len(cells) for _, cells in kept)))
        if at != column
    }
    # A workbook's own numbers come with a point, whatever its text has.
    every = [cell for cells in columns.values() for cell in cells]
    usual = "." if is_zipfile(path) else decimal_mark(every)
    values = {name: list(_read(cells, usual)) for name, cells in columns.items() if any(cells)}
    if not values:
        raise SitemineError(f"{path} has only URLs. Add a column to attach, such as their clicks.")
    found = [
        UrlRow(
            line, cells[column], {name: own[at] for name, own in values.items() if own[at] != ""}
        )
        for at, (line, cells) in enumerate(kept)
    ]
    others = [line for line, cells in body if not _has_address(cells, column)]
    return UrlTable(list(values), found, others)


def _has_content(row: Row) -> bool:
    return any(row[1]) and not is_remark(row[1][0])


def _has_address(cells: Sequence[str], column: int) -> bool:
    return column < len(cells) and bool(_ADDRESS.match(cells[column]))


def _header_and_body(rows: list[Row], column: int) -> tuple[list[str], list[Row]]:
    """A title may stand above the header, totals below it, and another table after a gap."""
    start = next(
        at for at, row in enumerate(rows) if _has_address(row[1], column) and _has_content(row)
    )
    above = [row for row in reversed(rows[:start]) if any(row[1])]
    # A column of row numbers is headed "#", which is no remark.
    near = [cells for _, cells in takewhile(lambda r: _has_content(r) or r[1][0] == "#", above)]
    header = max(near, key=_count_words, default=[])
    body, after_gap = [], False
    for row in rows[start:]:
        if _has_content(row):
            if after_gap and not _has_address(row[1], column):
                break
            body.append(row)
        after_gap = not _has_content(row)
    return header, body


def _count_words(cells: Sequence[str]) -> int:
    return sum(any(map(str.isalpha, cell)) for cell in cells)


def _names(header: Sequence[str], width: int) -> Iterator[str]:
    uses: Counter[str] = Counter()
    for at in range(width):
        name = " ".join("".join(header[at : at + 1]).split()) or f"column {at + 1}"
        uses[name.casefold()] += 1
        yield name if uses[name.casefold()] == 1 else f"{name} {uses[name.casefold()]}"


def _read(cells: Sequence[str], usual_mark: str | None) -> Iterator[Decimal | str]:
    """In a column of text, such as titles, "404" is text too."""
    mark = decimal_mark(cells) or usual_mark or likely_mark(cells)
    numbers = [read_number(cell, mark) for cell in cells]
    words = {cell for cell, number in zip(cells, numbers, strict=True) if cell and number is None}
    is_numeric = len(words) <= sum(number is not None for number in numbers)
    for cell, number in zip(cells, numbers, strict=True):
        text = "" if EXCEL_ERROR.fullmatch(cell) else cell
        yield number if is_numeric and number is not None else text
