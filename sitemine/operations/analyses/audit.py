"""The audit, for the report and for SQL. Its command is in `cli.explore`."""

from sitemine.operations.analysis import Analysis, DefaultRun, Process
from sitemine.operations.audit import audit
from sitemine.report.audit import AuditReport
from sitemine.report.tabs import Tab
from sitemine.store.crawls import Crawl
from sitemine.store.results import SavedResult
from sitemine_analysis.audit.model import Finding


def _load(saved: SavedResult, crawl: Crawl) -> AuditReport:
    return AuditReport(site=crawl.site, findings=tuple(map(Finding._make, saved.rows("findings"))))


ANALYSIS = Analysis(
    default=DefaultRun(
        views=("findings",),
        compute=lambda site: audit(site.database, site.crawl),
        load=_load,
        activity="Auditing",
        tabs=(Tab("findings", "Findings"),),
        order=60,
        process=Process.WITHOUT_CORPUS,
    )
)
