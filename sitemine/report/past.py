"""What the report shows of earlier snapshots: trends, and each page's history."""

from typing import Any, NamedTuple

from sitemine.features.history.forms import in_words
from sitemine.features.history.run import past_of
from sitemine.output.lines import shortened
from sitemine.output.packing import by_column
from sitemine.store import Connection
from sitemine.store.crawls import Crawl
from sitemine.store.history import latest_changes, load_stats

_MEASURES = {
    "pages": "Pages",
    "errors": "URLs that fail",
    "words": "Words",
    "response_ms": "Response, ms",
}
_MOST_SNAPSHOTS, _MOST_CHANGES, _LONGEST_CHANGE = 365, 20_000, 300


class Trend(NamedTuple):
    title: str
    values: list[int]
    """The oldest first."""

    @property
    def points(self) -> str:
        """For a line in a box of 100 by 20."""
        least, span = min(self.values), max(self.values) - min(self.values)
        heights = (20 * (value - least) / span if span else 10 for value in self.values)
        step = 100 / (len(self.values) - 1)
        return " ".join(f"{at * step:.1f},{20 - height:.1f}" for at, height in enumerate(heights))


class Past(NamedTuple):
    since: str
    trends: list[Trend]
    history: dict[str, Any]


def read_past(connection: Connection, crawl: Crawl) -> Past:
    times = dict(list(past_of(connection, crawl).items())[-_MOST_SNAPSHOTS:])
    stats = load_stats(connection, times)
    trends = (
        Trend(title, [round(value) for at in times if (value := stats[at].get(name)) is not None])
        for name, title in _MEASURES.items()
    )
    rows = (
        (row.url, times[snapshot][:10], shortened(in_words(row), _LONGEST_CHANGE))
        for snapshot, row in latest_changes(connection, crawl, _MOST_CHANGES)
        if snapshot in times and row.kind != "error"
    )
    return Past(
        since=next(iter(times.values()), ""),
        trends=[trend for trend in trends if len(trend.values) > 1],
        history=by_column(("url", "day", "words"), rows, "“sitemine history”"),
    )
