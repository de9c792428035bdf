"""A result as columns and rows, which is all that a table format sees of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple, Self

from sitemine.report.formats import csv


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Iterable[Sequence[object]]
    """They can be read only once. A cell is text, a number, a boolean or None."""

    @classmethod
    def from_records(cls, records: Iterable[Mapping[str, object]]) -> Self:
        """The first record names the columns. A list becomes one cell, joined by commas."""
        rest = iter(records)
        if (first := next(rest, None)) is None:
            return cls((), ())
        rows = (
            [", ".join(cell) if isinstance(cell, list) else cell for cell in record.values()]
            for record in chain([first], rest)
        )
        return cls(list(first), rows)


class Tabular(ABC):
    """The base of a result that has a table, and so has every table format."""

    __slots__ = ()

    @abstractmethod
    def table(self) -> Table: ...

    def to_csv(self) -> str:
        return "".join(csv.write(self.table()))
