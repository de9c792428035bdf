"""Commands that ask a stored site a question."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from sitemine.cli.options import (
    DEFAULT_DB,
    DEFAULT_OUT,
    FORMAT_HELP,
    AllPages,
    Db,
    Out,
    Output,
    Sites,
    TableFormat,
    format_choices,
)
from sitemine.cli.output import choose_format, names_folder, show, show_pages, working
from sitemine.cli.scheduler import Scheduler, on_cluster
from sitemine.errors import NO_ANSWER, UsageError
from sitemine.report.files import check_folder, check_report_folder
from sitemine.terminal import counted, say, say_some

_Format = Annotated[TableFormat | None, Option(help=FORMAT_HELP)]

ExportFormat: Any = format_choices("markdown", default="jsonl")


def report(
    db: Db = DEFAULT_DB, site: Sites = None, out: Out = DEFAULT_OUT, scheduler: Scheduler = None
) -> None:
    """Write the report on a stored site: one HTML file that works offline.

    With --site all, each site gets a folder of its own in DIR, and an index compares them.

    \b
    Examples:
      sitemine report --out docs-report
      sitemine report --site all --scheduler tcp://10.0.0.5:8786
    """
    from sitemine.operations.report import write_report, write_reports
    from sitemine.operations.sites import ALL, choose_crawls
    from sitemine.store.database import Database

    check_report_folder(out)
    with Database(db) as database, working("Reading") as begin, on_cluster(scheduler) as by_site:
        chosen = choose_crawls(database, site)
        if site == ALL:
            begin(f"Reporting on {counted(len(chosen), 'site')}")
            paths = write_reports(database, chosen, out, by_site)
        else:
            write_report(database, chosen[0], out, None, begin)
            paths = [out / "index.html"]
    say_some([f"Report: {path.resolve()}" for path in paths], "report")


def search(
    words: Annotated[
        list[str], Argument(metavar="WORDS", help='All must occur; "a phrase" in quotes.')
    ],
    db: Db = DEFAULT_DB,
    site: Sites = None,
    limit: Annotated[int, Option(min=1, metavar="N", help="How many pages to list.")] = 20,
    all_pages: AllPages = False,
    format: _Format = None,
    output: Output = None,
) -> None:
    """Search the stored pages. With no result, the exit status is 3.

    \b
    Examples:
      sitemine search connection pool
      sitemine search '"write-ahead log"' --limit 5
    """
    from sitemine.operations.search import search_site
    from sitemine.store.database import Database

    with Database(db) as database, working("Searching"):
        result = search_site(database, site, " ".join(words), limit, all_pages=all_pages)
    show(result, choose_format(TableFormat, format, output), output)
    if not result.hits:
        say("No page has all of those words.")
        raise Exit(NO_ANSWER)


def sql(
    query: Annotated[
        str | None, Argument(metavar="QUERY", help="SQL that reads, or - for stdin.")
    ] = None,
    db: Db = DEFAULT_DB,
    format: _Format = None,
    output: Output = None,
) -> None:
    """Run a read-only query. With none, list the views and their columns.

    \b
    Examples:
      sitemine sql "SELECT status, count(*) FROM pages GROUP BY status"
      sitemine sql - -o thin.csv < thin.sql
    """
    from sitemine.operations.query import run_query
    from sitemine.page.decoding import decode_text
    from sitemine.store.database import Database

    text = decode_text(sys.stdin.buffer.read()) if query == "-" else query
    with Database(db) as database, working("Querying"):
        result = run_query(database, text)
    show(result, choose_format(TableFormat, format, output), output)


def serve(
    db: Db = DEFAULT_DB,
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = 8001,
) -> None:
    """Browse the database in Datasette, on this machine only.

    \b
    Example:
      sitemine serve --port 8080
    """
    from sitemine.operations.query import serve as serve_database
    from sitemine.store.database import Database

    with Database(db) as database:
        serve_database(database, port)


def export(
    db: Db = DEFAULT_DB,
    site: Sites = None,
    format: Annotated[
        ExportFormat | None,
        Option(help="By default jsonl, or what the name of the -o file implies."),
    ] = None,
    output: Annotated[
        str | None,
        Option(
            "-o",
            "--output",
            metavar="FILE|DIR/",
            help="Write to a file, or a Markdown file for each page to a folder.",
        ),
    ] = None,
    role: Annotated[
        list[str] | None,
        Option(metavar="LIST", help="Only these: content, listing, archive, utility."),
    ] = None,
    to: Annotated[
        str | None, Option(metavar="DB", help="Copy the site to this database instead.")
    ] = None,
) -> None:
    """Write each page's main text, or copy a site to another database.

    The text comes without the site's boilerplate.

    \b
    Examples:
      sitemine export -o pages.jsonl
      sitemine export --format markdown > site.md
      sitemine export --role content -o pages/
      sitemine export --to postgresql://db.example.org/crawls
    """
    from sitemine.operations.export import copy_sites, exported_corpus
    from sitemine.operations.roles import read_roles
    from sitemine.report.markdown.folder import write_folder
    from sitemine.store.database import Database

    if to and (format or output or role):
        raise UsageError("--to copies to a database, so it takes neither --format, --role nor -o.")
    roles = read_roles(role)
    path = Path(output) if output else None
    folder = path if output and names_folder(output) else None
    if folder:
        if format not in (None, "markdown"):
            raise UsageError(f"A folder takes Markdown only. Name a file for {format}.")
        check_folder(folder)
    chosen = choose_format(ExportFormat, format, None if folder else path)
    with Database(db) as database:
        if to:
            copy_sites(database, site, to)
        elif folder:
            with working("Writing"), exported_corpus(database, site, roles) as corpus:
                written = write_folder(corpus, folder)
            say(f"Wrote {counted(written, 'page')} to {folder}.")
        else:
            with exported_corpus(database, site, roles) as corpus:
                show_pages(corpus, chosen, path)
