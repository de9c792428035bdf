"""The audit, for the report and for SQL. Its command is in `cli.explore`."""

from sitemine.operations.analysis import Analysis, DefaultRun, Process
from sitemine.operations.audit import audit
from sitemine.report.audit import AuditReport
from sitemine.report.tabs import Heading, Tab
from sitemine.store.crawls import Crawl
from sitemine.store.results import SavedResult
from sitemine_analysis.audit.model import Finding, Thresholds


def _load(saved: SavedResult, crawl: Crawl) -> AuditReport | None:
    if saved.parameters.keys() != set(Thresholds._fields):
        return None  # An earlier release saved it, which knew fewer kinds.
    findings = tuple(Finding(*row[:-1]) for row in saved.rows("findings"))
    return AuditReport(site=crawl.site, findings=findings)


ANALYSIS = Analysis(
    default=DefaultRun(
        views=("findings",),
        compute=lambda site: audit(site.database, site.crawl),
        load=_load,
        activity="Auditing",
        tabs=(
            Tab(
                "findings",
                "Findings",
                Heading.TO_MEND,
                data=AuditReport.report_data,
                count=AuditReport.count_to_mend,
            ),
        ),
        order=60,
        process=Process.WITHOUT_CORPUS,
    )
)
