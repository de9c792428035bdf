"""The command for a site that moves."""

from typing import Annotated, Any

from typer import Option

from sitemine.cli.options import DEFAULT_DB, FORMAT_HELP, Db, Output, format_choices
from sitemine.output.show import choose_format, show
from sitemine.output.terminal import say
from sitemine.runtime.progress import working

Format: Any = format_choices("nginx", "apache", "netlify")


def redirects(
    old: Annotated[
        str, Option("--from", metavar="SITE", help="The old site, or @ and a crawl's id.")
    ],
    new: Annotated[
        str, Option("--to", metavar="SITE", help="The new site, or @ and a crawl's id.")
    ],
    same_host: Annotated[
        bool, Option("--same-host", help="The new site will take the old one's place on its host.")
    ] = False,
    db: Db = DEFAULT_DB,
    format: Annotated[Format | None, Option(help=FORMAT_HELP)] = None,
    output: Output = None,
) -> None:
    """Map each address of an old site to its address on the new one.

    Name one site twice to compare its last two snapshots.

    \b
    Examples:
      sitemine redirects --from old.example --to new.example -o redirects.xlsx
      sitemine redirects --from www.example --to staging.example --same-host --format nginx
    """
    from sitemine.features.redirects.run import map_redirects
    from sitemine.store.database import Database

    chosen = choose_format(Format, format, output)
    with Database(db) as database, working("Matching"):
        result = map_redirects(database, old, new, same_host=same_host)
    show(result, chosen, output)
    say(result.verdict)
