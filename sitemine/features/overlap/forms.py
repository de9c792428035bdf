"""Overlapping pages in each of their formats."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from rich.text import Text

from sitemine.output.formats.table import Table, Tabular
from sitemine.output.lines import line, not_listed, wrapped
from sitemine.output.packing import by_column
from sitemine.output.terminal import counted
from sitemine_analysis.overlap import Group, Relation

_HEADINGS = {
    Relation.DUPLICATE: "Duplicates of",
    Relation.NEAR_DUPLICATE: "Near duplicates of",
    Relation.CONTAINED: "Contained in",
}
_MEMBERS_LISTED = 10


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class OverlapReport(Tabular):
    groups: tuple[Group, ...]

    @staticmethod
    def heading(group: Group) -> str:
        return _HEADINGS[group.kind]

    def to_dict(self) -> dict[str, Any]:
        return {
            "groups": [asdict(g) | {"members": list(map(asdict, g.members))} for g in self.groups]
        }

    def table(self) -> Table:
        rows = ((g.kind, m.url, g.url, m.share, g.passage) for g in self.groups for m in g.members)
        return Table(("kind", "url", "other_url", "share", "passage"), rows)

    def report_data(self) -> dict[str, Any]:
        table = self.table()
        return by_column(table.columns, table.rows, "“sitemine overlap --format csv”")

    def lines(self, width: int) -> Iterator[Text]:
        for group in self.groups:
            yield line((f"{self.heading(group)} ", "bold"), (group.url, "bold"))
            for member in group.members[:_MEMBERS_LISTED]:
                yield line((f"  {member.share:4.0%}  ", "cyan"), (member.url, ""))
            yield from not_listed(len(group.members), _MEMBERS_LISTED, " " * 8)
            if group.passage:
                yield from wrapped(f"“{group.passage}”", "  ", width, "green")
            yield Text()
        yield Text(f"{counted(len(self.groups), 'group')}." if self.groups else "No pages overlap.")
