"""Do for every site what a command does for one, under `--site all`."""

from collections.abc import Callable
from dataclasses import dataclass

from sitemine.errors import DatabaseError, SitemineError, UsageError
from sitemine.output.by_site import BySite, R
from sitemine.output.terminal import held_messages, say_some
from sitemine.snapshot.choice import ALL, choose_crawls
from sitemine.store import crawls
from sitemine.store.crawls import Crawl, Source
from sitemine.store.database import Database


@dataclass(frozen=True, slots=True)
class ChosenSites:
    crawls: list[Crawl]
    is_all: bool

    def run(self, compute: Callable[[Crawl], R]) -> R | BySite[R]:
        """The result's shape follows from what was asked, not from how many sites there are."""
        return self.run_each(compute) if self.is_all else compute(self.crawls[0])

    def run_each(self, compute: Callable[[Crawl], R]) -> BySite[R]:
        """A site that fails does not stop the others."""
        results, failed, notes = {}, {}, list[str]()
        for crawl in self.crawls:
            with held_messages() as messages:
                try:
                    results[crawl.site] = compute(crawl)
                except (DatabaseError, UsageError):
                    raise
                except SitemineError as error:
                    failed[crawl.site] = str(error)
            notes += (f"{crawl.site}: {message}" for message in messages)
        if not results:
            raise SitemineError(next(iter(failed.values())))
        say_some(notes, "note")
        say_some([f"Error: {error}" for error in failed.values()], "error")
        return BySite(sites=results, failed=failed)


def choose_sites(database: Database, site: str | None) -> ChosenSites:
    chosen = choose_crawls(database, site)
    # The hits of a search are pages from all over the web, and no site to audit or to map.
    sites = [crawl for crawl in chosen if crawl.source != Source.SEARCH] or chosen
    if site == ALL:
        with database.read() as connection:
            tried = crawls.latest_attempts(connection)
        stored = {crawl.site for crawl in sites}
        missing = [attempt for attempt in tried if attempt.site not in stored]
        say_some(
            [f"{a.site} is left out, since no crawl of it has succeeded." for a in missing], "site"
        )
    return ChosenSites(sites, is_all=site == ALL)
