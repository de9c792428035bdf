"""The command that lists what is wrong with a site."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sitemine.cli.crawl_options import LoginOptions
from sitemine.cli.groups import with_groups
from sitemine.cli.options import (
    DEFAULT_DB,
    FORMAT_HELP,
    Db,
    OrderBy,
    Output,
    Settings,
    Sites,
    TableFormat,
    read_kinds,
    read_settings,
)
from sitemine.cli.scheduler import Scheduler, spread_work
from sitemine.cli.snapshots import with_snapshot
from sitemine.errors import UsageError
from sitemine.output.show import choose_format, show
from sitemine.output.terminal import counted, say
from sitemine.runtime.progress import working
from sitemine_analysis.audit.model import USUAL, Severity, Thresholds

if TYPE_CHECKING:
    from sitemine.features.audit.forms import AuditReport
    from sitemine.store.crawls import Crawl


def _threshold(help: str) -> object:
    return Option(min=0, metavar="N", help=help)


@dataclass(frozen=True, kw_only=True)
class _ThresholdOptions:
    deep: Annotated[int, _threshold("A page is deep past N clicks.")] = USUAL.deepest
    long_title: Annotated[int, _threshold("A title is long past N characters.")] = (
        USUAL.longest_title
    )
    thin: Annotated[int, _threshold("A page is thin under N words.")] = USUAL.fewest_words
    slow: Annotated[int, _threshold("A page is slow past N milliseconds.")] = USUAL.slowest_ms
    large_image: Annotated[int, _threshold("An image is large past N kB.")] = USUAL.largest_image_kb
    stale: Annotated[int, _threshold("A page is stale after N days unchanged.")] = (
        USUAL.stalest_days
    )

    def thresholds(self) -> Thresholds:
        return Thresholds(
            self.deep, self.long_title, self.thin, self.slow, self.large_image, self.stale
        )


@with_snapshot
@with_groups
def audit(
    db: Db = DEFAULT_DB,
    site: Sites = None,
    resources: Annotated[
        bool, Option("--resources", help="Also check the site's images, scripts and styles.")
    ] = False,
    external: Annotated[
        bool, Option("--external", help="Also check resources, and links to other sites and media.")
    ] = False,
    fail_on: Annotated[
        list[str] | None,
        Option(metavar="KINDS", help="Exit with status 4 on these kinds, or: error, warning, any."),
    ] = None,
    accepted: Annotated[
        Path | None, Option(metavar="FILE", help="Leave out the findings that this file lists.")
    ] = None,
    write_accepted: Annotated[
        Path | None, Option(metavar="FILE", help="Write today's findings there, for --accepted.")
    ] = None,
    order_by: OrderBy = None,
    scheduler: Scheduler = None,
    *,
    limits: _ThresholdOptions,
    access: LoginOptions,
    settings: Settings = None,
    format: Annotated[TableFormat | None, Option(help=FORMAT_HELP)] = None,
    output: Output = None,
) -> None:
    """List what is broken or hard to find, the errors first.

    \b
    Examples:
      sitemine audit
      sitemine audit --external -o findings.xlsx
      sitemine audit --accepted known.csv --fail-on error
      sitemine audit --site all -o findings.csv
    """
    from sitemine.cli.exit_status import exit_for
    from sitemine.features.audit.run import audit as audit_crawl
    from sitemine.output.by_site import each_result
    from sitemine.snapshot.each_site import choose_sites
    from sitemine.snapshot.figures import load_figures
    from sitemine.store.database import Database
    from sitemine.user_files.accepted import key_of, read_accepted

    failing, chosen_format = _failing_kinds(fail_on), choose_format(TableFormat, format, output)
    if write_accepted and write_accepted.suffix.lower() != ".csv":
        raise UsageError("--write-accepted writes CSV. Give it a name that ends in .csv.")
    known = read_accepted(accepted) if accepted else set()
    whole: list[AuditReport] = []

    def audit_one(crawl: "Crawl") -> "AuditReport":
        figures = load_figures(database, crawl.site, order_by)
        whole.append(report := audit_crawl(database, crawl, limits.thresholds()))
        new = tuple(finding for finding in report.findings if key_of(finding) not in known)
        report = replace(report, findings=new, figures=figures)
        if chosen_format == "text":
            return report
        from sitemine.features.audit.run import with_sections

        return with_sections(database, crawl, report)

    with Database(db) as database, working("Auditing"), spread_work(scheduler):
        chosen = choose_sites(database, site)
        if external or resources:
            from sitemine.features.audit.link_check import check_links

            overrides = access.settings() | read_settings(settings)
            check_links(database, chosen.crawls, overrides, external=external)
        result = chosen.run(audit_one)
    show(result, chosen_format, output)
    if left_out := _count(whole) - _count(each_result(result)):
        say(f"Left out {counted(left_out, 'accepted finding')}.")
    _say_unchecked(whole, external=external, resources=resources or external)
    if write_accepted:
        _write_accepted(write_accepted, whole)
    exit_for(result, lambda report: any(finding.kind in failing for finding in report.findings))


def _failing_kinds(names: list[str] | None) -> set[str]:
    """A severity stands for its kinds, and for all that are more serious."""
    from sitemine_analysis.audit.registry import kinds

    known, levels = kinds(), list(Severity)
    named = read_kinds(names, [*levels, *known])
    mildest = max((at for at, level in enumerate(levels) if level in named), default=-1)
    return named | {name for name, kind in known.items() if levels.index(kind.severity) <= mildest}


def _count(reports: list["AuditReport"]) -> int:
    return sum(len(report.findings) for report in reports)


def _say_unchecked(reports: list["AuditReport"], *, external: bool, resources: bool) -> None:
    refused = "Their servers or robots.txt turn robots away, or they are private."
    if count := sum(report.unchecked for report in reports):
        why = refused if external else "--external checks them."
        say(f"Not checked: {counted(count, 'URL')} of other sites and media. {why}")
    if count := sum(report.unchecked_resources for report in reports):
        why = refused if resources else "--resources checks them."
        say(f"Not checked: {counted(count, 'resource')}, such as images. {why}")


def _write_accepted(path: Path, reports: list["AuditReport"]) -> None:
    from sitemine.output.files import write_file
    from sitemine.output.rows import TableReport
    from sitemine.user_files.accepted import COLUMNS, as_rows

    rows = as_rows(finding for report in reports for finding in report.findings)
    write_file(path, TableReport(COLUMNS, rows).to_csv())
    say(f"Wrote {counted(len(rows), 'accepted finding')} to {path}.")
