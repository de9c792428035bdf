"""The status of sites and jobs in each of its formats."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from rich.text import Text

from sitemine.output.formats.table import Table, Tabular
from sitemine.output.lines import line, shortened
from sitemine.output.terminal import counted

KINDS = ("failed", "outage", "overdue", "running", "signals", "errors", "changes")
"""The worst first."""


class Row(NamedTuple):
    name: str
    state: str
    last_success: str | None
    overdue: bool
    signals: int = 0
    changes: int = 0
    new_errors: int = 0
    error: str | None = None

    @property
    def kinds(self) -> set[str]:
        facts = {"overdue": self.overdue, "signals": self.signals, "errors": self.new_errors}
        return {self.state, *(kind for kind, n in (facts | {"changes": self.changes}).items() if n)}

    @property
    def rank(self) -> tuple[object, ...]:
        worst = min((KINDS.index(kind) for kind in self.kinds & {*KINDS}), default=len(KINDS))
        return worst, -self.signals, -self.new_errors, -self.changes, self.name


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Status(Tabular):
    sites: tuple[Row, ...]
    jobs: tuple[Row, ...]

    def to_dict(self) -> dict[str, Any]:
        of_job = ("state", "last_success", "overdue", "error")
        return {
            "sites": [
                dict(zip(("site", *Row._fields[1:]), row, strict=True)) for row in self.sites
            ],
            "jobs": [{"job": j.name} | {key: getattr(j, key) for key in of_job} for j in self.jobs],
        }

    def table(self) -> Table:
        rows = [*(("site", *row) for row in self.sites), *(("job", *row) for row in self.jobs)]
        return Table(("kind", *Row._fields), rows)

    def lines(self, width: int) -> Iterator[Text]:
        jobs = (row._replace(name=f"job {row.name}") for row in self.jobs)
        rows = sorted([*self.sites, *jobs], key=lambda row: row.rank)
        if not rows:
            yield Text("Nothing has been crawled yet.")
        for row in rows:
            state = "overdue" if row.overdue and row.state == "ok" else row.state
            style = "green" if state == "ok" else "yellow" if state == "running" else "red"
            yield line((f"{state:9}", style), (row.name, "bold"), (f"  {_news(row, width)}", ""))


def _news(row: Row, width: int) -> str:
    counts = {"signal": row.signals, "new error": row.new_errors, "change": row.changes}
    parts = [
        ", ".join(counted(count, noun) for noun, count in counts.items() if count),
        shortened(row.error or "", width).rstrip("."),
        "overdue" * (row.overdue and row.state != "ok"),
        f"last success {row.last_success}" if row.last_success else "no success yet",
    ]
    return "; ".join(filter(None, parts))
