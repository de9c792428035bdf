"""An audit's findings in each of their formats."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from rich.text import Text

from sitemine.report.by_site import Gist
from sitemine.report.formats.table import Table, Tabular
from sitemine.report.lines import line, shortened
from sitemine.terminal import counted
from sitemine_analysis.audit.model import Finding
from sitemine_analysis.audit.registry import kinds

_CAUSES_LISTED, _URLS_LISTED, _SOURCES_LISTED = 5, 5, 2


class Target(NamedTuple):
    url: str
    links: list[Finding]
    """The findings for this URL that have a source page."""

    def sources(self) -> list[Finding]:
        """The first link from each page."""
        return list({link.source_url: link for link in reversed(self.links)}.values())[::-1]


class Cause(NamedTuple):
    text: str
    size: int
    targets: list[Target]


class KindGroup(NamedTuple):
    """The findings of one kind by cause, then by URL, the largest groups first."""

    name: str
    heading: str
    size: int
    causes: list[Cause]

    @property
    def size_text(self) -> str:
        """Such as "5 links to 4 URLs", or "3 pages"."""
        targets = [target for cause in self.causes for target in cause.targets]
        if any(target.links for target in targets):
            return f"{counted(self.size, 'link')} to {counted(len(targets), 'URL')}"
        return counted(self.size, "page")


@dataclass(frozen=True, slots=True, kw_only=True)
class AuditReport(Tabular):
    site: str
    findings: tuple[Finding, ...]
    unchecked: int = 0
    """How many linked URLs lie outside the crawl, with no answer on record."""

    def by_kind(self) -> list[KindGroup]:
        found, known = [], kinds()
        for kind, group in groupby(self.findings, lambda finding: finding.kind):
            causes = [
                _cause(text, list(same))
                for text, same in groupby(group, lambda finding: finding.cause)
            ]
            causes.sort(key=lambda cause: -cause.size)
            size = sum(cause.size for cause in causes)
            found.append(KindGroup(kind, known[kind].heading, size, causes))
        return found

    def to_dict(self) -> dict[str, Any]:
        counts = Counter(finding.kind for finding in self.findings)
        return {
            "site": self.site,
            "counts": {kind: counts[kind] for kind in kinds()},
            "findings": [finding._asdict() for finding in self.findings],
        }

    def table(self) -> Table:
        return Table(Finding._fields, self.findings)

    def gist(self) -> Gist:
        counts = Counter(finding.kind for finding in self.findings)
        found = ", ".join(f"{count:,} {kind}" for kind, count in counts.items())
        return Gist(len(self.findings), found or "No findings.")

    def lines(self, width: int) -> Iterator[Text]:
        for kind in self.by_kind():
            yield line(
                (kind.heading, "bold"), (f"  {kind.size_text}", "cyan"), (f"  {kind.name}", "dim")
            )
            for cause in kind.causes[:_CAUSES_LISTED]:
                yield from self._cause_lines(cause, width)
            yield from _more(len(kind.causes) - _CAUSES_LISTED, "  ", "group")
            yield Text()
        yield Text(
            f"{counted(len(self.findings), 'finding')}. --format csv lists each one."
            if self.findings
            else "No findings."
        )

    def _cause_lines(self, cause: Cause, width: int) -> Iterator[Text]:
        margin = "    " if cause.text else "  "
        if cause.text:
            yield line(
                (f"  {shortened(cause.text, width - 12)}", "yellow"), (f"  {cause.size:,}", "cyan")
            )
        for target in cause.targets[:_URLS_LISTED]:
            url, links = target
            yield line((margin + url, ""), (f"  {len(links):,} links" * (len(links) > 1), "cyan"))
            for link in target.sources()[:_SOURCES_LISTED]:
                yield line(
                    (f"{margin}  on {link.source_url}  “{shortened(link.anchor or '', 40)}”", "dim")
                )
        yield from _more(len(cause.targets) - _URLS_LISTED, margin, "URL")


def _cause(text: str, findings: list[Finding]) -> Cause:
    targets = [
        Target(url, [f for f in same if f.source_url])
        for url, same in groupby(findings, lambda f: f.url)
    ]
    return Cause(text, len(findings), sorted(targets, key=lambda target: -len(target.links)))


def _more(count: int, margin: str, noun: str) -> Iterator[Text]:
    if count > 0:
        yield Text(f"{margin}and {counted(count, f'more {noun}')}", "dim")
