"""A result as columns and rows, which is all that a table format sees of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from sitemine.output.escaping import csv_row

if TYPE_CHECKING:
    from rich.text import Text

_WIDTH, _LINES_IN_REPR = 100, 40


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Iterable[Sequence[object]]
    """They can be read only once. A cell is text, a number, a boolean or None."""
    summary: "Table | None" = None
    """A few rows that sum the others up, for a workbook's first sheet."""

    def csv_lines(self) -> Iterator[str]:
        yield csv_row(self.columns)
        yield from map(csv_row, self.rows)


class Tabular(ABC):
    """The base of a result that has a table, and so has every table format."""

    __slots__ = ()

    @abstractmethod
    def table(self) -> Table: ...

    @abstractmethod
    def lines(self, width: int) -> Iterable["Text"]: ...

    def to_csv(self) -> str:
        return "".join(self.table().csv_lines())

    def __repr__(self) -> str:
        """The start of what the command prints, for a prompt or a notebook."""
        lines = [line.plain.rstrip() for line in islice(self.lines(_WIDTH), _LINES_IN_REPR + 1)]
        more = ["… to_dict() has it all."] * (len(lines) > _LINES_IN_REPR)
        return "\n".join([*lines[:_LINES_IN_REPR], *more]) or f"<{type(self).__name__}: nothing>"
