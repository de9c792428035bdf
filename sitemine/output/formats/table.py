"""A result as columns and rows, which is all that a table format sees of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sitemine.output.escaping import csv_row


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

    def to_csv(self) -> str:
        return "".join(self.table().csv_lines())
