"""A top-k query's results, and what came of trying them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sitemine.output.terminal import counted
from sitemine_analysis.topk.model import TopList
from sitemine_analysis.topk.query import Query


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    position: int
    """In the provider's order, from 1."""
    url: str
    title: str
    dust: str | None
    """Why it is dust, if it is."""
    distance: int
    verdict: str | None = None
    """What came of trying it; None if it was not tried."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Fallback:
    url: str
    title: str
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    query: Query
    provider: str
    results: tuple[Result, ...] = ()
    """The closest first."""
    source: str | None = None
    found: TopList | None = None
    fallback: Fallback | None = None
    combined: Mapping[str, TopList] = field(default_factory=dict)
    """If `found` is a consensus, the list of each page that it was made from, by URL."""

    @property
    def outcome(self) -> str:
        return "answered" if self.found else "no-answer" if self.results else "no-results"

    @property
    def verdict(self) -> str:
        if self.found and self.combined:
            pages = counted(len(self.combined), "page")
            return f"Found {counted(len(self.found.items), 'item')} in the lists of {pages}"
        if self.found:
            return f"Found {counted(len(self.found.items), 'item')} at {self.source}"
        if not self.results:
            return f"The search ({self.provider}) gave no results. Try other words."
        closest = (
            f"The closest page is {self.fallback.url}" if self.fallback else "None could be read."
        )
        return f"No list among {counted(len(self.results), 'result')} answers the query. {closest}"
