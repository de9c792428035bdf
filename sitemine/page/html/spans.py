"""Put the cells of a table in their columns, as a browser does with `colspan` and `rowspan`."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeVar

_Cell = TypeVar("_Cell")

_WIDEST_SPAN = 1000
_NUMBER = re.compile(r"\s*\+?(\d{1,9})")


def arrange_cells(
    groups: Iterable[Sequence[Iterable[tuple[_Cell, str | None, str | None]]]], most_slots: int
) -> list[dict[int, _Cell]] | None:
    """For each row, its cells by column. A cell is in all the slots that it spans.

    A group, such as a `tbody`, has rows of cells, each with its `colspan` and its `rowspan`.
    None if they fill over `most_slots`, since spans could make a small page into a huge table.
    """
    placed: list[dict[int, _Cell]] = []
    for rows in groups:
        slots: list[dict[int, _Cell]] = [{} for _ in rows]
        for at, row in enumerate(rows):
            column = 0
            for cell, across, down in row:
                while column in slots[at]:
                    column += 1
                width = min(_number(across) or 1, _WIDEST_SPAN)
                # 0 means all the rows of the group.
                spanned = slots[at : at + (_number(down) or len(rows))]
                if (most_slots := most_slots - width * len(spanned)) < 0:
                    return None
                for below in spanned:
                    below.update(dict.fromkeys(range(column, column + width), cell))
        placed += slots
    return placed


def _number(span: str | None) -> int:
    digits = _NUMBER.match(span or "")
    return int(digits[1]) if digits else 1
