"""The command `search`."""

from typing import Annotated

from typer import Argument, Exit, Option

from sitemine.cli.options import (
    DEFAULT_DB,
    AllPages,
    Db,
    Output,
    Sites,
    TableFormat,
    TableFormatOption,
)
from sitemine.cli.snapshots import with_snapshot
from sitemine.errors import NO_ANSWER
from sitemine.output.show import choose_format, show
from sitemine.output.terminal import say
from sitemine.runtime.progress import working


@with_snapshot
def search(
    words: Annotated[
        list[str], Argument(metavar="WORDS", help='Words or a question; "a phrase" in quotes.')
    ],
    db: Db = DEFAULT_DB,
    site: Sites = None,
    limit: Annotated[int, Option(min=1, metavar="N", help="How many pages to list.")] = 20,
    all_pages: AllPages = False,
    format: TableFormatOption = None,
    output: Output = None,
) -> None:
    """Search the stored pages. With no result, the exit status is 3.

    \b
    Examples:
      sitemine search how do I keep connections open
      sitemine search '"write-ahead log"' --limit 5
    """
    from sitemine.features.search.run import search_site
    from sitemine.store.database import Database

    with Database(db) as database, working("Searching"):
        result = search_site(database, site, " ".join(words), limit, all_pages=all_pages)
    show(result, choose_format(TableFormat, format, output), output)
    if result.suggestion:
        say(f"Did you mean: {result.suggestion}")
    if not result.hits:
        say("No page is about that.")
        raise Exit(NO_ANSWER)
