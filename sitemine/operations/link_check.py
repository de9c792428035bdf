"""Check the links that a crawl did not follow, and save the answers for the audit."""

from collections.abc import Mapping, Sequence

from sitemine.operations.crawl import crawl as run_crawl
from sitemine.reasons import UNCHECKED
from sitemine.spiders.link_check import LinkCheckSpider
from sitemine.store import links
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database


def check_links(
    database: Database, chosen: Sequence[Crawl], settings: Mapping[str, object]
) -> None:
    """One crawl serves all the snapshots, and asks once for a URL that several link to."""
    with database.read() as connection:
        linked = {crawl.id: links.unfetched(connection, crawl.id, UNCHECKED) for crawl in chosen}
    urls = {url_id: row.url for rows in linked.values() for url_id, row in rows.items()}
    problems: dict[int, str | None] = {}
    arguments = {"sites": [crawl.site for crawl in chosen], "urls": urls, "problems": problems}
    run_crawl(LinkCheckSpider, arguments, {"DOWNLOAD_TIMEOUT": 20, **settings}).raise_problems()
    with database.write() as connection:
        for crawl_id, rows in linked.items():
            answers = {url_id: problems[url_id] for url_id in rows if url_id in problems}
            links.save_checks(connection, crawl_id, answers)
