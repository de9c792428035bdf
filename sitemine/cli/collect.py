"""Commands that fill the database."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from sitemine.cli.crawl_options import CrawlOptions, Extract, LoginOptions
from sitemine.cli.groups import with_groups
from sitemine.cli.options import DEFAULT_DB, Db, Settings, read_settings
from sitemine.cli.output import working

if TYPE_CHECKING:
    from sitemine.snapshot.outcome import Outcome


@with_groups
def crawl(
    url: Annotated[list[str] | None, Argument(metavar="URL", help="Where to start.")] = None,
    *,
    crawling: CrawlOptions,
    access: LoginOptions,
) -> None:
    """Crawl sites into the database.

    An unfinished crawl is resumed. After a finished one, this makes a new snapshot.

    \b
    Examples:
      sitemine crawl https://example.org/docs/
      sitemine crawl example.org --exclude /tag/ --max-pages 500
      sitemine crawl shop.example.org --extract price=.price --extract "sku=//*/@data-sku"
      sitemine crawl staging.example.org --login 'editor:${PASSWORD}'
      sitemine crawl --urls sites.xlsx --db sites.db
    """
    crawl_sites(url or [], crawling, access.settings() | crawling.settings()).raise_problems()


def import_(
    paths: Annotated[list[Path], Argument(metavar="PATH", help="Folders or files.")],
    db: Db = DEFAULT_DB,
    base_url: Annotated[
        str | None, Option(metavar="URL", help="The address that a folder is served at.")
    ] = None,
    extract: Extract = None,
    accept: Annotated[
        bool, Option("--accept", help="Take the files for the whole site, even if it was larger.")
    ] = False,
    settings: Settings = None,
) -> None:
    """Store a folder of HTML, WARC, WACZ or JSON Lines.

    The paths together make a new snapshot of each site in them. A JSON line has "url", with
    "html" or with "title" and "text".

    \b
    Examples:
      sitemine import public/ --base-url https://example.org/
      sitemine import archive-1.warc.gz archive-2.warc.gz
    """
    from sitemine.operations.import_pages import import_pages

    given = {"SITEMINE_DB": db, "SITEMINE_EXTRACT": extract, "SITEMINE_ACCEPT": accept}
    overrides = {name: value for name, value in given.items() if value}
    with working("Importing"):
        import_pages(paths, base_url, overrides | read_settings(settings))


def crawl_sites(seeds: list[str], options: CrawlOptions, settings: dict[str, object]) -> "Outcome":
    from sitemine.operations.crawl import crawl as run_crawl
    from sitemine.spiders.site import SiteSpider

    arguments = {"url": seeds, "urls": options.urls, "max_pages": options.max_pages}
    return run_crawl(SiteSpider, arguments, settings)
