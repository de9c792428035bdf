"""Suggested links in each of their formats."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rich.text import Text

from sitemine.output.formats.table import Table, Tabular
from sitemine.output.lines import line, not_listed, wrapped
from sitemine.output.terminal import counted
from sitemine.snapshot.figures import NO_FIGURES, Figures
from sitemine_analysis.advice.links.suggest import Suggestion

_LINKS_LISTED = 30


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class LinkSuggestions(Tabular):
    links: tuple[Suggestion, ...]
    figures: Figures = NO_FIGURES

    def to_dict(self) -> dict[str, Any]:
        table = self.table()
        return {"links": [dict(zip(table.columns, row, strict=True)) for row in table.rows]}

    def table(self) -> Table:
        table = Table(Suggestion._fields, self.links)
        return self.figures.added_to(table, ([link.source] for link in self.links))

    def lines(self, width: int) -> Iterator[Text]:
        for link in self.links[:_LINKS_LISTED]:
            yield line((link.source, "bold"), (self.figures.words(link.source), "cyan"))
            marked = link.passage.replace(link.anchor, f"[{link.anchor}]", 1)
            yield from wrapped(marked, "  ", width, "green")
            evidence = f"  score {link.score:.2f}, {counted(link.target_inlinks, 'link')} in"
            yield line((f"  → {link.target}", ""), (evidence, "dim"))
            yield Text()
        yield from not_listed(len(self.links), _LINKS_LISTED)
        count = counted(len(self.links), "link")
        yield Text(
            f"{count} to add, on the words in brackets." if self.links else "No links to add."
        )
