"""What came of attaching a table, in each of its formats."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from rich.text import Text

from sitemine.output.formats.table import Table, Tabular
from sitemine.output.lines import line, not_listed, shortened, wrapped
from sitemine.output.terminal import counted

_ROWS_LISTED = 20


class Unmatched(NamedTuple):
    line: int
    url: str
    values: Mapping[str, float | str]


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Attachment(Tabular):
    """With no rows, it tells of a table that was removed."""

    site: str
    name: str
    fields: tuple[str, ...] = ()
    rows: int = 0
    pages: int = 0
    unmatched: tuple[Unmatched, ...] = ()
    without_address: tuple[int, ...] = ()

    @property
    def matched(self) -> int:
        return self.rows - len(self.unmatched)

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("site", "name", "rows", "matched")} | {
            "pages": self.pages,
            "fields": list(self.fields),
            "unmatched": [row._asdict() for row in self.unmatched],
        }

    def table(self) -> Table:
        rows = ((row.line, row.url, *map(row.values.get, self.fields)) for row in self.unmatched)
        return Table(("line", "url", *self.fields), rows)

    def lines(self, width: int) -> Iterator[Text]:
        if not self.rows:
            yield line((f"Removed {self.name} from {self.site}.", ""))
            return
        matched = f"{self.matched:,} of {counted(self.rows, 'row')} matched"
        yield line((f"Attached {self.name}: {matched} {counted(self.pages, 'page')}.", "bold"))
        yield from wrapped(f"Fields: {', '.join(self.fields)}", "", width)
        if lines := self.without_address:
            first = f"such as line {lines[0]}" if lines[1:] else f"on line {lines[0]}"
            yield Text(f"Passed over {counted(len(lines), 'row')} with no address, {first}.")
        if self.unmatched:
            yield Text()
            yield Text("The crawl did not find these. Any that still answer may be orphans:")
        for row in self.unmatched[:_ROWS_LISTED]:
            values = ", ".join(f"{field} {value}" for field, value in row.values.items())
            yield line((f"  {row.url}", ""), (f"  {shortened(values, 50)}", "dim"))
        yield from not_listed(len(self.unmatched), _ROWS_LISTED, " " * 2)
