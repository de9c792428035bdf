"""Commands that fill the database."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from sitemine.cli.options import DEFAULT_DB, Db, Settings, read_settings
from sitemine.cli.output import working

if TYPE_CHECKING:
    from sitemine.snapshot.outcome import Outcome

_PATTERN_HELP = "URLs that hold this text; * is any text and a final $ the end. Repeatable."

UrlFile = Annotated[
    Path | None, Option("--urls", metavar="FILE", help="More seeds, as text, CSV or xlsx.")
]
MaxPages = Annotated[
    int | None, Option(min=1, metavar="N", help="Fetch at most N URLs of each site.")
]
DepthLimit = Annotated[
    int | None, Option(min=0, metavar="N", help="Go at most N clicks from a seed; 0 is no limit.")
]
Include = Annotated[list[str] | None, Option(metavar="PATTERN", help=f"Fetch only {_PATTERN_HELP}")]
Exclude = Annotated[list[str] | None, Option(metavar="PATTERN", help=f"Skip {_PATTERN_HELP}")]
Delay = Annotated[
    float | None,
    Option(min=0, metavar="SECONDS", help="Least wait between requests; 0 turns throttling off."),
]
Concurrency = Annotated[
    int | None, Option(min=1, metavar="N", help="Most requests at once to a host.  [default: 8]")
]
Render = Annotated[bool, Option("--render", help="Run each page's scripts in Chromium.")]
Extract = Annotated[
    list[str] | None,
    Option(
        metavar="NAME=SELECTOR",
        help="Keep what this CSS or XPath selector matches on each page. Repeatable.",
    ),
]


def crawl(
    url: Annotated[list[str] | None, Argument(metavar="[URL]...", help="Where to start.")] = None,
    db: Db = DEFAULT_DB,
    urls: UrlFile = None,
    max_pages: MaxPages = None,
    depth_limit: DepthLimit = None,
    include: Include = None,
    exclude: Exclude = None,
    delay: Delay = None,
    concurrency: Concurrency = None,
    render: Render = False,
    extract: Extract = None,
    settings: Settings = None,
) -> None:
    """Crawl sites into the database.

    An unfinished crawl is resumed. After a finished one, this makes a new snapshot.

    \b
    Examples:
      sitemine crawl https://example.org/docs/
      sitemine crawl example.org --exclude /tag/ --max-pages 500
      sitemine crawl shop.example.org --extract price=.price --extract "sku=//*/@data-sku"
      sitemine crawl --urls sites.xlsx --db sites.db
    """
    overrides = crawl_settings(
        db, depth_limit, include, exclude, delay, concurrency, render, extract, settings
    )
    crawl_sites(url or [], urls, max_pages, overrides).raise_problems()


def import_(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Folders or files.")],
    db: Db = DEFAULT_DB,
    base_url: Annotated[
        str | None, Option(metavar="URL", help="The address that a folder is served at.")
    ] = None,
    extract: Extract = None,
    settings: Settings = None,
) -> None:
    """Store a folder of HTML, WARC or JSON Lines.

    The paths together make a new snapshot of each site in them. A JSON line has "url", with
    "html" or with "title" and "text".

    \b
    Examples:
      sitemine import public/ --base-url https://example.org/
      sitemine import archive-1.warc.gz archive-2.warc.gz
    """
    from sitemine.operations.import_pages import import_pages

    overrides = {"SITEMINE_DB": db, **({"SITEMINE_EXTRACT": extract} if extract else {})}
    with working("Importing"):
        import_pages(paths, base_url, overrides | read_settings(settings))


def crawl_settings(
    db: str,
    depth_limit: int | None,
    include: list[str] | None,
    exclude: list[str] | None,
    delay: float | None,
    concurrency: int | None,
    render: bool,
    extract: list[str] | None,
    pairs: list[str] | None,
) -> dict[str, object]:
    """The options as the settings that `scrapy crawl` would be given."""
    settings: dict[str, object] = {
        "SITEMINE_DB": db,
        "SITEMINE_RENDER": render or None,
        "SITEMINE_EXTRACT": extract or None,
        "DEPTH_LIMIT": depth_limit,
        "SITEMINE_INCLUDE": include or None,
        "SITEMINE_EXCLUDE": exclude or None,
        "DOWNLOAD_DELAY": delay,
        "DOWNLOAD_DELAY_JITTER": 0 if delay else None,
        "AUTOTHROTTLE_ENABLED": False if delay == 0 else None,
        "CONCURRENT_REQUESTS_PER_DOMAIN": concurrency,
        "CONCURRENT_REQUESTS": concurrency and max(concurrency, 64),
    }
    given = {name: value for name, value in settings.items() if value is not None}
    return given | read_settings(pairs)


def crawl_sites(
    seeds: list[str], file: Path | None, max_pages: int | None, settings: dict[str, object]
) -> "Outcome":
    from sitemine.operations.crawl import crawl as run_crawl
    from sitemine.spiders.site import SiteSpider

    return run_crawl(SiteSpider, {"url": seeds, "urls": file, "max_pages": max_pages}, settings)
