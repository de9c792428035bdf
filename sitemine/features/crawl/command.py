"""Commands that fill the database."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument

from sitemine.cli.crawl_options import CrawlOptions, LoginOptions
from sitemine.cli.groups import with_groups

if TYPE_CHECKING:
    from sitemine.snapshot.outcome import Outcome
    from sitemine.spiders.process import Sequel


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


def crawl_sites(
    seeds: list[str],
    options: CrawlOptions,
    settings: dict[str, object],
    then: "Sequel | None" = None,
) -> "Outcome":
    from sitemine.spiders import process
    from sitemine.spiders.site import SiteSpider

    arguments = {"url": seeds, "urls": options.urls, "max_pages": options.max_pages}
    return process.crawl(process.Job(SiteSpider, arguments, settings), then)
