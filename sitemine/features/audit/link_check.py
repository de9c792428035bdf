"""Check the links and resources that a crawl did not fetch, and save the answers for the audit."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from sitemine.config import dust_rules
from sitemine.errors import SitemineError
from sitemine.output.terminal import counted, say
from sitemine.reasons import UNCHECKED
from sitemine.snapshot.outcome import Outcome
from sitemine.spiders.link_check import Answers, LinkCheckSpider
from sitemine.spiders.process import Job, project_settings
from sitemine.spiders.process import crawl as run_crawl
from sitemine.store import crawls
from sitemine.store.crawls import Crawl, Source
from sitemine.store.database import Database
from sitemine.store.pages import links, resources
from sitemine.store.results import analyses
from sitemine.urls.identity import host_key
from sitemine.urls.secrets import REDACTED

_SETTINGS: dict[str, object] = {
    "DOWNLOAD_TIMEOUT": 20,
    "DOWNLOADER_STATS": False,
    "SITEMINE_READ_PDFS": False,
}


class LinkCheck:
    """One crawl serves all the snapshots, and asks once for a URL that several name."""

    def __init__(
        self,
        database: Database,
        chosen: Sequence[Crawl],
        settings: Mapping[str, object],
        *,
        external: bool,
    ) -> None:
        self._wanted = {c.id: _to_check(database, c, settings, external=external) for c in chosen}
        self.urls = {url_id: url for own in self._wanted.values() for url_id, url in own.items()}
        fragments: defaultdict[int, set[str]] = defaultdict(set)
        with database.read() as connection:
            for crawl in chosen if external else ():
                for url_id, named in links.fragments(connection, crawl.id).items():
                    fragments[url_id] |= named
        self._found = Answers()
        sites = [crawl.site for crawl in chosen]
        arguments: dict[str, object] = {"sites": sites, "urls": self.urls, "fragments": fragments}
        self.job = Job(
            LinkCheckSpider, arguments | {"found": self._found}, _SETTINGS | {**settings}
        )

    def save(self, database: Database) -> None:
        """Once its job has been run."""
        if self._found.problem:
            raise SitemineError(self._found.problem)
        if not self._found.is_complete:
            raise KeyboardInterrupt
        with database.write() as connection:
            for crawl_id, asked in self._wanted.items():
                links.save_checks(connection, crawl_id, asked, self._found.by_url_id)
                analyses.forget(connection, crawl_id, "audit")


def check_links(
    database: Database, chosen: Sequence[Crawl], settings: Mapping[str, object], *, external: bool
) -> None:
    check = LinkCheck(database, chosen, settings, external=external)
    run_crawl(check.job)
    check.save(database)


class ResourceCheck:
    """The sequel to a crawl that checks its sites' own resources."""

    def __init__(self, settings: Mapping[str, object], *, despite_problems: bool) -> None:
        self._settings, self._despite_problems = settings, despite_problems
        self._location = str(settings["SITEMINE_DB"])
        self._check: LinkCheck | None = None

    def __call__(self, outcome: Outcome) -> Job | None:
        if not outcome.finished or (outcome.problems and not self._despite_problems):
            return None
        with Database(self._location) as database:
            with database.read() as connection:
                sites = [c for c in crawls.current(connection) if c.site in outcome.finished]
            check = LinkCheck(database, sites, self._settings, external=False)
        if not check.urls:
            return None
        count, self._check = counted(len(check.urls), "resource"), check
        say(f"Checking {count}, such as images. --no-resources leaves this out.")
        return check.job

    def save(self) -> None:
        """A failure is only said, since the report is worth having without."""
        if self._check:
            try:
                with Database(self._location) as database:
                    self._check.save(database)
            except SitemineError as error:
                say(f"The resources were not checked: {error}")


def _to_check(
    database: Database, crawl: Crawl, settings: Mapping[str, object], *, external: bool
) -> dict[int, str]:
    """The site's own resources, and if `external`, all others and the links that leave it."""
    with database.read(crawl) as connection:
        used = resources.addresses(connection, crawl.id)
        linked = links.unfetched(connection, crawl.id, UNCHECKED) if external else {}
        # The files of an imported folder were looked for there.
        settled = links.checks(connection, crawl.id) if crawl.source == Source.IMPORT else {}
    dust, host = dust_rules(project_settings(settings)), host_key(crawl.site)
    urls = {url_id: row.url for url_id, row in linked.items()}
    for url_id, url in used.items():
        if host_key(url) == host or (external and not dust.is_dust_host(url)):
            urls[url_id] = url
    # An address that has lost its secret is another address.
    urls = {url_id: url for url_id, url in urls.items() if REDACTED not in url}
    return {i: url for i, url in urls.items() if not (i in settled and host_key(url) == host)}
