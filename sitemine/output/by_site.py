"""The results of one command on every site, in each of their formats."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from rich.text import Text

from sitemine.output.formats.table import Table, Tabular
from sitemine.output.lines import Result, line, shortened
from sitemine.output.terminal import counted

_SITES_SHOWN_WHOLE = 5
_SITES_LISTED = 40
_NARROWEST_GIST = 40


class Gist(NamedTuple):
    """A result in one line."""

    size: int
    """How much there is to see. The largest come first, and those with nothing are only counted."""
    text: str


class SiteResult(Result, Protocol):
    """Its JSON is an object that has the key `site`."""

    def gist(self) -> Gist: ...


R = TypeVar("R", bound=SiteResult)


@dataclass(frozen=True, kw_only=True, repr=False)
class BySite(Tabular, Generic[R]):
    sites: Mapping[str, R] = field(repr=False)
    """At least one."""
    failed: Mapping[str, str]
    """The error of each site that has no result."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "sites": [result.to_dict() for result in self.sites.values()],
            "failed": [{"site": site, "error": error} for site, error in self.failed.items()],
        }

    def table(self) -> Table:
        first = next(iter(self.sites.values())).table()
        rows = ((site, *row) for site, result in self.sites.items() for row in result.table().rows)
        summary = first.summary and Table(("site", *first.summary.columns), self._summary_rows())
        return Table(("site", *first.columns), rows, summary)

    def _summary_rows(self) -> Iterator[tuple[object, ...]]:
        for site, result in self.sites.items():
            if summary := result.table().summary:
                yield from ((site, *row) for row in summary.rows)

    def lines(self, width: int) -> Iterator[Text]:
        gists = {site: result.gist() for site, result in self.sites.items()}

        def heading(site: str) -> Text:
            room = max(_NARROWEST_GIST, width - len(site) - 2)
            return line((site, "bold"), (f"  {shortened(gists[site].text, room)}", "cyan"))

        if len(gists) <= _SITES_SHOWN_WHOLE:
            for position, (site, result) in enumerate(self.sites.items()):
                yield from [Text()] * bool(position)
                yield heading(site)
                if gists[site].size:
                    yield from (Text("  ") + part for part in result.lines(width - 2))
            return
        notable = sorted((s for s in gists if gists[s].size), key=lambda s: -gists[s].size)
        yield from map(heading, notable[:_SITES_LISTED])
        if (more := len(notable) - _SITES_LISTED) > 0:
            yield Text(f"and {counted(more, 'more site')}", "dim")
        if quiet := len(gists) - len(notable):
            yield Text(f"Nothing to show for {counted(quiet, 'site')}.")
        if notable:
            yield Text("--site URL shows one site, and --format csv all of them.")


def each_result(result: R | BySite[R]) -> list[R]:
    return list(result.sites.values()) if isinstance(result, BySite) else [result]
