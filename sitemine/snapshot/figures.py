"""A number for each page from an attached table, such as its clicks, by which to order results."""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TypeVar

from sitemine.errors import UsageError
from sitemine.output.formats.table import Table
from sitemine.output.terminal import say
from sitemine.store import attached
from sitemine.store.database import Database

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class Figures:
    name: str = ""
    """Such as "search.Clicks". Empty if there are none."""
    by_url: Mapping[str, float] = field(default_factory=dict, repr=False)

    def __bool__(self) -> bool:
        return bool(self.name)

    def of(self, *urls: str | None) -> float | None:
        """The highest that any of them has."""
        return max((self.by_url[url] for url in urls if url and url in self.by_url), default=None)

    def ordered(self, rows: Iterable[_T], urls: Callable[[_T], Iterable[str | None]]) -> list[_T]:
        """The highest first, and those with none last. Equals keep their order."""
        if not self:
            return list(rows)
        ranked = ((self.of(*urls(row)), row) for row in rows)
        return [row for _, row in sorted(ranked, key=lambda r: (r[0] is None, -(r[0] or 0)))]

    def added_to(self, table: Table, urls: Iterable[Iterable[str | None]]) -> Table:
        """As a last column. `urls` has those of each row."""
        if not self:
            return table
        rows = ((*row, self.of(*own)) for row, own in zip(table.rows, urls, strict=True))
        return Table((*table.columns, self.name), rows, table.summary)

    def words(self, *urls: str | None) -> str:
        """Such as "  Clicks 1,200", to end a line with."""
        figure = self.of(*urls)
        return "" if figure is None else f"  {self.name.partition('.')[2]} {figure:,.10g}"


NO_FIGURES = Figures()


def load_figures(database: Database, site: str, order_by: str | None) -> Figures:
    """`order_by` is a field, alone or after its table's name and a dot."""
    if not order_by:
        return NO_FIGURES
    with database.read() as connection:
        own = attached.numeric_fields(connection, site)
        if len(found := _named(own, order_by)) == 1:
            numbers = attached.load_numbers(connection, site, *found[0])
            return Figures(
                ".".join(found[0]), {u: whole_if_possible(n) for u, n in numbers.items()}
            )
        if not found and (elsewhere := _named(attached.numeric_fields(connection, None), order_by)):
            say(f"{site} has no attached field {order_by!r}, so the order is the usual one.")
            return Figures(".".join(elsewhere[0]))
    if not own:
        raise UsageError("--order-by needs a table of numbers: sitemine attach FILE --name NAME")
    known = ", ".join(map(".".join, found or own))
    raise UsageError(f"--order-by takes one of {known}; not {order_by!r}.")


def figures_or_traffic(database: Database, site: str, order_by: str | None) -> Figures:
    """By default the field that best stands for a page's visitors, if there is one."""
    if not order_by:
        with database.read() as connection:
            own = attached.numeric_fields(connection, site)
        counts = [pair for pair in own if is_additive(pair[1])]
        kinds = _header_words()["traffic"]
        found = (pair for words in kinds for pair in counts if words & _words(pair[1]))
        order_by = ".".join(next(found, ()))
    return load_figures(database, site, order_by)


def whole_if_possible(number: float) -> float:
    return int(number) if number.is_integer() else number


def is_additive(header: str) -> bool:
    """Whether the header allows its whole numbers to be counts."""
    return not any(words & _words(header) for words in _header_words()["other"])


def _named(fields: list[tuple[str, str]], wanted: str) -> list[tuple[str, str]]:
    wanted = wanted.strip().casefold()
    in_full = [pair for pair in fields if ".".join(pair).casefold() == wanted]
    return in_full or [pair for pair in fields if pair[1].casefold() == wanted]


def _words(header: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", header.lower()))


@cache
def _header_words() -> dict[str, list[set[str]]]:
    tables = tomllib.loads(Path(__file__).with_name("figure_names.toml").read_text("utf-8"))
    return {
        name: [set(words.split(", ")) for words in own.values()] for name, own in tables.items()
    }
