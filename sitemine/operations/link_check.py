"""Check the links that a crawl did not follow, and save the answers for the audit."""

from collections.abc import Mapping

from sitemine.operations.crawl import crawl as run_crawl
from sitemine.reasons import UNCHECKED
from sitemine.spiders.link_check import LinkCheckSpider
from sitemine.store import links
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database


def check_links(database: Database, crawl: Crawl, settings: Mapping[str, object]) -> None:
    with database.read() as connection:
        urls = {
            url_id: row.url
            for url_id, row in links.unfetched(connection, crawl.id, UNCHECKED).items()
        }
    problems: dict[int, str | None] = {}
    arguments = {"site": crawl.site, "urls": urls, "problems": problems}
    run_crawl(LinkCheckSpider, arguments, {"DOWNLOAD_TIMEOUT": 20, **settings}).raise_problems()
    with database.write() as connection:
        links.save_checks(connection, crawl.id, problems)
