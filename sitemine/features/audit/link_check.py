"""Check the links and resources that a crawl did not fetch, and save the answers for the audit."""

import multiprocessing
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from sitemine.config import dust_rules
from sitemine.errors import SitemineError
from sitemine.output.terminal import counted, say
from sitemine.reasons import UNCHECKED
from sitemine.spiders.link_check import LinkCheckSpider
from sitemine.spiders.process import crawl as run_crawl
from sitemine.spiders.process import project_settings
from sitemine.store import crawls
from sitemine.store.crawls import Crawl, Source
from sitemine.store.database import Database
from sitemine.store.pages import links, resources
from sitemine.store.results import analyses
from sitemine.urls.identity import host_key
from sitemine.urls.secrets import REDACTED

_SETTINGS = {"DOWNLOAD_TIMEOUT": 20, "SITEMINE_READ_PDFS": False}


def check_links(
    database: Database, chosen: Sequence[Crawl], settings: Mapping[str, object], *, external: bool
) -> None:
    """One crawl serves all the snapshots, and asks once for a URL that several name."""
    wanted = {crawl.id: _to_check(database, crawl, settings, external=external) for crawl in chosen}
    urls = {url_id: url for of_crawl in wanted.values() for url_id, url in of_crawl.items()}
    fragments: defaultdict[int, set[str]] = defaultdict(set)
    with database.read() as connection:
        for crawl in chosen if external else ():
            for url_id, named in links.fragments(connection, crawl.id).items():
                fragments[url_id] |= named
    answers: dict[int, links.Answer] = {}
    sites = [crawl.site for crawl in chosen]
    arguments = {"sites": sites, "urls": urls, "fragments": fragments, "answers": answers}
    run_crawl(LinkCheckSpider, arguments, {**_SETTINGS, **settings}).raise_problems()
    with database.write() as connection:
        for crawl_id, asked in wanted.items():
            links.save_checks(connection, crawl_id, asked, answers)
            analyses.forget(connection, crawl_id, "audit")


def check_resources_after_crawl(
    location: str, crawled: Collection[str], settings: Mapping[str, object]
) -> None:
    """In another process, since Twisted's reactor runs only once. A failure is only said."""
    with Database(location) as database:
        with database.read() as connection:
            sites = [crawl for crawl in crawls.current(connection) if crawl.site in crawled]
        count = sum(len(_to_check(database, crawl, settings, external=False)) for crawl in sites)
    if not count:
        return
    say(f"Checking {counted(count, 'resource')}, such as images. --no-resources leaves this out.")
    child = multiprocessing.get_context("spawn").Process(
        target=_check_resources, args=(location, sites, settings), daemon=True
    )
    child.start()
    try:
        child.join()
    finally:
        child.kill()


def _check_resources(location: str, sites: Sequence[Crawl], settings: Mapping[str, object]) -> None:
    try:
        with Database(location) as database:
            check_links(database, sites, settings, external=False)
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
