"""Gaps in each of their formats."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rich.text import Text

from sitemine.output.formats.table import Table, Tabular
from sitemine.output.lines import line, not_listed, shortened
from sitemine.output.terminal import counted
from sitemine_analysis.advice.gaps import Gap

COLUMNS = ("number", "label", "keywords", "covered", "side", "url", "title")
_GAPS_LISTED, _THEIRS_LISTED = 20, 3


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class GapReport(Tabular):
    site: str
    against: str
    gaps: tuple[Gap, ...]
    """The widest first."""

    def to_dict(self) -> dict[str, Any]:
        gaps = [
            {
                "label": gap.label,
                "theirs": [entry.url for entry in gap.theirs],
                "ours": [entry.url for entry in gap.ours],
                "keywords": list(gap.keywords),
                "covered": gap.covered,
            }
            for gap in self.gaps
        ]
        return {"site": self.site, "against": self.against, "gaps": gaps}

    def table(self) -> Table:
        rows = (
            (number, gap.label, ", ".join(gap.keywords), gap.covered, side, *entry)
            for number, gap in enumerate(self.gaps, 1)
            for side, entries in (("theirs", gap.theirs), ("ours", gap.ours))
            for entry in entries
        )
        return Table(COLUMNS, rows)

    def lines(self, width: int) -> Iterator[Text]:
        for gap in self.gaps[:_GAPS_LISTED]:
            sizes = f"  they have {counted(len(gap.theirs), 'page')}, you {gap.covered or 'none'}"
            yield line((gap.label, "bold"), (sizes, "cyan"))
            sides = (("theirs", gap.theirs[:_THEIRS_LISTED]), ("nearest", gap.ours[:1]))
            for side, entries in sides:
                for url, title in entries:
                    yield line(
                        (f"  {side:9}", "dim"), (shortened(title, 50), ""), (f"  {url}", "dim")
                    )
            yield Text()
        yield from not_listed(len(self.gaps), _GAPS_LISTED)
        none = f"No gaps: you cover every subject of {self.against}"
        yield line((f"{counted(len(self.gaps), 'gap')}." if self.gaps else none, ""))
