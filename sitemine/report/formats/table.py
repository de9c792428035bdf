"""A result as columns and rows, which is all that a table format sees of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sitemine.report.formats import csv


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Iterable[Sequence[object]]
    """They can be read only once. A cell is text, a number, a boolean or None."""
    summary: "Table | None" = None
    """A few rows that sum the others up, for a workbook's first sheet."""


class Tabular(ABC):
    """The base of a result that has a table, and so has every table format."""

    __slots__ = ()

    @abstractmethod
    def table(self) -> Table: ...

    def to_csv(self) -> str:
        return "".join(csv.write(self.table()))
