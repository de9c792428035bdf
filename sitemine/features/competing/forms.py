"""Competing pages in each of their formats."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rich.text import Text

from sitemine.output.formats.table import Table, Tabular
from sitemine.output.lines import line, not_listed
from sitemine.output.terminal import counted
from sitemine_analysis.advice.competing import Group, Rival

_GROUPS_LISTED = 30


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class CompetingReport(Tabular):
    groups: tuple[Group, ...]
    figure: str | None
    """The attached field that helped to choose."""

    def rows(self) -> Iterator[tuple[Any, ...]]:
        for number, group in enumerate(self.groups, 1):
            keep = group.pages[0]
            yield from ((number, keep.title, keep.url, *page) for page in group.pages)

    def to_dict(self) -> dict[str, Any]:
        groups = [
            {
                "subject": group.pages[0].title,
                "pages": [page.url for page in group.pages],
                "keep": group.pages[0].url,
                "score": group.score,
                "evidence": [page._asdict() for page in group.pages],
            }
            for group in self.groups
        ]
        return {"groups": groups, "figure": self.figure}

    def table(self) -> Table:
        return Table(("number", "subject", "keep", *Rival._fields), self.rows())

    def lines(self, width: int) -> Iterator[Text]:
        for group in self.groups[:_GROUPS_LISTED]:
            yield line((group.pages[0].title, "bold"))
            for at, page in enumerate(group.pages):
                verdict = (f"  {page.similarity:4.0%}  ", "cyan") if at else ("  keep  ", "green")
                yield line(verdict, (page.url, ""))
                title = [f"“{page.title}”"] * bool(at)
                yield line((f"        {', '.join([*title, *self._facts(page)])}", "dim"))
            yield Text()
        yield from not_listed(len(self.groups), _GROUPS_LISTED)
        advice = "Merge each into the page to keep and redirect, or make the pages differ."
        count = counted(len(self.groups), "group")
        yield Text(f"{count}. {advice}" if self.groups else "No pages compete.")

    def _facts(self, page: Rival) -> Iterator[str]:
        if self.figure and page.figure is not None:
            yield f"{self.figure.partition('.')[2]} {page.figure:,.10g}"
        yield f"{counted(page.inlinks, 'link')} in"
        if page.depth is not None:
            yield f"depth {page.depth}"
