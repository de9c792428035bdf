"""Search results in each of their formats."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rich.console import Console
from rich.text import Text

from sitemine.output.formats.table import Table, Tabular
from sitemine.output.lines import line

_COLUMNS = ("url", "title", "snippet", "section", "score", "heading", "link")


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit:
    url: str
    title: str
    heading: str
    """That of the passage, unless it is the page's own headline."""
    link: str
    """The address that opens the page at that heading."""
    parts: tuple[str, ...]
    """The snippet, in which every second part is a word that was searched for."""
    section: str
    score: float

    @property
    def snippet(self) -> str:
        return "".join(self.parts)


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class SearchReport(Tabular):
    query: str
    hits: tuple[Hit, ...]
    """The best first."""
    suggestion: str | None = None
    model: str | None = None
    """None if it went by words alone."""

    def rows(self) -> list[dict[str, Any]]:
        return [{name: getattr(hit, name) for name in _COLUMNS} for hit in self.hits]

    def to_dict(self) -> dict[str, Any]:
        sections = [
            {"title": title, "pages": [hit.url for hit in hits]}
            for title, hits in self._sections().items()
        ]
        return {
            "query": self.query,
            "results": self.rows(),
            "sections": sections,
            "suggestion": self.suggestion,
            "model": self.model,
        }

    def table(self) -> Table:
        return Table(_COLUMNS, (list(row.values()) for row in self.rows()))

    def lines(self, width: int) -> Iterator[Text]:
        console = Console()
        for section, hits in self._sections().items():
            yield line((section, "cyan"))
            for hit in hits:
                title = " › ".join(filter(None, (hit.title, hit.heading)))
                yield line((f"  {title}", "bold"), (f"  {hit.link}", "dim"))
                snippet = line(*((part, "yellow" * (at % 2)) for at, part in enumerate(hit.parts)))
                yield from (
                    Text("    ") + row
                    for row in snippet.wrap(console, max(20, width - 4))
                    if hit.snippet
                )
            yield Text()

    def _sections(self) -> dict[str, list[Hit]]:
        sections: dict[str, list[Hit]] = {}
        for hit in self.hits:
            sections.setdefault(hit.section, []).append(hit)
        return sections
