"""An audit's findings in each of their formats."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from textwrap import wrap
from typing import Any, NamedTuple

from rich.text import Text

from sitemine.output.by_site import Gist
from sitemine.output.formats.table import Table, Tabular
from sitemine.output.lines import line, shortened
from sitemine.output.packing import by_column
from sitemine.output.terminal import counted
from sitemine.snapshot.figures import NO_FIGURES, Figures
from sitemine_analysis.audit.model import Finding, Kind, Severity
from sitemine_analysis.audit.registry import kinds

_CAUSES_LISTED, _URLS_LISTED, _SOURCES_LISTED = 5, 5, 2
_NOTICES_LISTED = 2
PAGES_OF_A_TEMPLATE = 10
_MOST_IN_A_REPORT = 250_000
_COLUMNS = (*Finding._fields, "severity", "section", "advice")
_SUMMARY_COLUMNS = ("severity", "kind", "heading", "to_mend", "pages", "findings", "advice")
_STYLES = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTICE: "dim"}


class Target(NamedTuple):
    url: str
    links: list[Finding]
    """The findings for this URL that have a source page."""

    @property
    def urls(self) -> list[str]:
        return [self.url, *(link.page for link in self.links)]

    def sources(self) -> list[Finding]:
        """The first link from each page."""
        return list({link.source_url: link for link in reversed(self.links)}.values())[::-1]

    @property
    def is_in_template(self) -> bool:
        """Whether so many pages hold it in the same words that one edit may mend them all."""
        pages = Counter(anchor for anchor, _ in {(f.anchor, f.source_url) for f in self.links})
        return max(pages.values(), default=0) >= PAGES_OF_A_TEMPLATE


class Cause(NamedTuple):
    text: str
    size: int
    targets: list[Target]


class KindGroup(NamedTuple):
    """The findings of one kind by cause, then by URL, the largest groups first."""

    kind: Kind
    size: int
    causes: list[Cause]

    @property
    def targets(self) -> list[Target]:
        return [target for cause in self.causes for target in cause.targets]

    @property
    def to_mend(self) -> int:
        """A URL counts once, however many pages hold it."""
        return len({target.url for target in self.targets})

    @property
    def page_count(self) -> int:
        """On how many pages it shows."""
        pages = {link.page for target in self.targets for link in target.links}
        return len(pages | {target.url for target in self.targets if not target.links})

    @property
    def size_text(self) -> str:
        """Such as "5 links to 4 URLs", "4 URLs on 2 pages", or "3 pages"."""
        links = [link for target in self.targets for link in target.links]
        if not links:
            return counted(self.to_mend, "page")
        if links[0].anchor is None:
            return f"{counted(self.to_mend, 'URL')} on {counted(self.page_count, 'page')}"
        return f"{counted(self.size, 'link')} to {counted(self.to_mend, 'URL')}"


def to_mend_by_severity(groups: list[KindGroup]) -> dict[Severity, int]:
    return {s: sum(g.to_mend for g in groups if g.kind.severity is s) for s in Severity}


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class AuditReport(Tabular):
    site: str
    findings: tuple[Finding, ...]
    unchecked: int = 0
    """How many linked URLs lie outside the crawl, with no answer on record."""
    unchecked_resources: int = 0
    sections: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The path of the section that each page lies in."""
    figures: Figures = NO_FIGURES

    def by_kind(self) -> list[KindGroup]:
        found, known = [], kinds()
        for kind, group in groupby(self.findings, lambda finding: finding.kind):
            causes = [
                _cause(text, list(same), self.figures)
                for text, same in groupby(group, lambda finding: finding.cause)
            ]
            causes.sort(key=lambda cause: -cause.size)
            causes = self.figures.ordered(causes, lambda cause: cause.targets[0].urls)
            size = sum(cause.size for cause in causes)
            found.append(KindGroup(known[kind], size, causes))
        return found

    def to_dict(self) -> dict[str, Any]:
        counts, table = Counter(finding.kind for finding in self.findings), self.table()
        return {
            "site": self.site,
            "counts": {kind: counts[kind] for kind in kinds()},
            "findings": [dict(zip(table.columns, row, strict=True)) for row in table.rows],
        }

    def table(self) -> Table:
        findings = self.figures.ordered(self.findings, _urls)
        table = Table(_COLUMNS, self._rows(findings), Table(_SUMMARY_COLUMNS, self._summary_rows()))
        return self.figures.added_to(table, map(_urls, findings))

    def report_data(self) -> dict[str, Any]:
        """Errors come first, so they are the last to be left out."""
        source = "“sitemine audit --format csv”"
        alike = Counter((f.kind, f.cause) for f in self.findings if not f.source_url)
        rows = (
            (*f, not f.source_url and alike[f.kind, f.cause] >= PAGES_OF_A_TEMPLATE)
            for f in self.findings
        )
        return by_column((*Finding._fields, "is_widespread"), rows, source, _MOST_IN_A_REPORT)

    def _rows(self, findings: list[Finding]) -> Iterator[tuple[object, ...]]:
        known = kinds()
        for finding in findings:
            kind = known[finding.kind]
            yield *finding, kind.severity.value, self.sections.get(finding.page, ""), kind.advice

    def _summary_rows(self) -> Iterator[tuple[object, ...]]:
        for group in self.by_kind():
            kind, counts = group.kind, (group.to_mend, group.page_count, group.size)
            yield kind.severity.value, kind.name, kind.heading, *counts, kind.advice

    def gist(self) -> Gist:
        counts = Counter(finding.kind for finding in self.findings)
        found = ", ".join(f"{count:,} {kind}" for kind, count in counts.items())
        return Gist(len(self.findings), found or "No findings.")

    def lines(self, width: int) -> Iterator[Text]:
        groups = self.by_kind()
        for group in groups:
            kind = group.kind
            yield line(
                (f"{kind.severity}  ", _STYLES[kind.severity]),
                (kind.heading, "bold"),
                (f"  {group.size_text}", "cyan"),
                (f"  {kind.name}", "dim"),
            )
            yield from (Text(f"  {part}", "italic") for part in wrap(kind.advice, width - 2))
            is_brief = kind.severity is Severity.NOTICE
            listed = _NOTICES_LISTED if is_brief else _CAUSES_LISTED
            for cause in group.causes[:listed]:
                urls = _NOTICES_LISTED if is_brief else _URLS_LISTED
                yield from _cause_lines(cause, width, urls, self.figures)
            yield from _more(len(group.causes) - listed, "  ", "group")
            yield Text()
        yield Text(self._total(groups) if groups else "No findings.")

    def _total(self, groups: list[KindGroup]) -> str:
        counts = to_mend_by_severity(groups)
        to_mend = ", ".join(counted(count, severity) for severity, count in counts.items())
        findings = counted(len(self.findings), "finding")
        return f"To mend: {to_mend}. --format csv lists the {findings}."


def _urls(finding: Finding) -> tuple[str, str]:
    return finding.url, finding.page


def _cause_lines(cause: Cause, width: int, listed: int, figures: Figures) -> Iterator[Text]:
    margin = "    " if cause.text else "  "
    if cause.text:
        yield line(
            (f"  {shortened(cause.text, width - 12)}", "yellow"), (f"  {cause.size:,}", "cyan")
        )
    for target in cause.targets[:listed]:
        sources = target.sources()
        reach = f"  on {len(sources):,} pages" * (len(sources) > 1)
        hint = ", so look in the template" * target.is_in_template
        yield line((margin + target.url, ""), (reach + hint + figures.words(*target.urls), "cyan"))
        for link in sources[:_SOURCES_LISTED]:
            anchor = f"  “{shortened(link.anchor, 40)}”" if link.anchor else ""
            yield line((f"{margin}  on {link.source_url}{anchor}", "dim"))
    yield from _more(len(cause.targets) - listed, margin, "URL")


def _cause(text: str, findings: list[Finding], figures: Figures) -> Cause:
    targets = [
        Target(url, figures.ordered((f for f in same if f.source_url), lambda f: [f.page]))
        for url, same in groupby(findings, lambda f: f.url)
    ]
    targets.sort(key=lambda target: -len(target.links))
    return Cause(text, len(findings), figures.ordered(targets, lambda target: target.urls))


def _more(count: int, margin: str, noun: str) -> Iterator[Text]:
    if count > 0:
        yield Text(f"{margin}and {counted(count, f'more {noun}')}", "dim")
