"""Compare a site's snapshots, and group the changes by section."""

from collections.abc import Sequence

from sitemine.errors import UsageError
from sitemine.features.changes.forms import ChangeReport
from sitemine.features.map.page_sections import top_sections_of
from sitemine.output.by_site import BySite
from sitemine.snapshot.choice import earlier_snapshot
from sitemine.snapshot.comparison.compare import compare
from sitemine.snapshot.comparison.model import Change
from sitemine.snapshot.each_site import choose_sites
from sitemine.snapshot.figures import load_figures
from sitemine.snapshot.history import later_trouble
from sitemine.store import crawls
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database


def compare_sites(
    database: Database,
    site: str | None,
    since: int | None,
    ignore: Sequence[str] = (),
    order_by: str | None = None,
) -> ChangeReport | BySite[ChangeReport]:
    """`ignore` has selectors of the parts of pages that do not count."""
    chosen, ignored = choose_sites(database, site), []
    if ignore:
        from sitemine.page.extraction import as_xpath  # Slow to import.

        ignored = [as_xpath("--ignore", selector.strip()) for selector in ignore]
    if chosen.is_all and since is not None:
        raise UsageError("--since names a snapshot of one site. Leave it out, or use --site URL.")

    def of_site(crawl: Crawl) -> ChangeReport:
        figures = load_figures(database, crawl.site, order_by)
        return find_changes(database, crawl, since, ignored).ordered_by(figures)

    return chosen.run(of_site)


def find_changes(
    database: Database, crawl: Crawl, since: int | None = None, ignored: Sequence[str] = ()
) -> ChangeReport:
    with database.read(crawl) as connection:
        before = crawls.baselines(connection, crawl)
        login = "with a login" if crawl.is_private else "without a login"
        has_others = any(c.id < crawl.id for c in crawls.finished_snapshots(connection, crawl.site))
        if since is not None:
            first = earlier_snapshot(connection, crawl, since)
            before = [c for c in crawls.finished_before(connection, crawl) if c.id <= first.id]
        found, signals, values = compare(connection, crawl, before, ignored)
        trouble = later_trouble(connection, crawl)
    # A page that now fails, or is noindex, has left the map.
    signalled, others = {signal.url for signal in signals}, {value.url for value in values}
    sections = top_sections_of(database, before[0], signalled) if before else {}
    sections |= top_sections_of(database, crawl, others - signalled)
    return ChangeReport(
        other_sections={url: top.section for url, top in sections.items()},
        site=crawl.site,
        login=login if has_others else "",
        before=before[0].started_at if before else None,
        after=crawl.started_at,
        changes=_by_section(database, crawl, before, found),
        signals=tuple(signals),
        values=tuple(values),
        trouble=trouble,
    )


def _by_section(
    database: Database, crawl: Crawl, before: Sequence[Crawl], found: Sequence[Change]
) -> tuple[Change, ...]:
    removed = {change.url for change in found if change.kind == "removed"}
    by_url = top_sections_of(database, before[0], removed) if removed else {}
    by_url |= top_sections_of(database, crawl, {change.url for change in found} - removed)
    ranks = {top.section: top.rank for top in by_url.values()}
    changes = (change._replace(section=by_url[change.url].section) for change in found)
    return tuple(sorted(changes, key=lambda change: (ranks[change.section], change.section)))
