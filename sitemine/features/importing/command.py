"""The command `import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from sitemine.cli.crawl_options import Extract
from sitemine.cli.options import DEFAULT_DB, Db, Settings, read_settings
from sitemine.runtime.progress import working

if TYPE_CHECKING:
    pass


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
    from sitemine.features.importing.run import import_pages

    given = {"SITEMINE_DB": db, "SITEMINE_EXTRACT": extract, "SITEMINE_ACCEPT": accept}
    overrides = {name: value for name, value in given.items() if value}
    with working("Importing"):
        import_pages(paths, base_url, overrides | read_settings(settings))
