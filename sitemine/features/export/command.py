"""The command `export`."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from sitemine.cli.options import (
    DEFAULT_DB,
    Db,
    Sites,
    format_choices,
)
from sitemine.cli.snapshots import with_snapshot
from sitemine.errors import UsageError
from sitemine.output.files import check_folder
from sitemine.output.formats.registry import write_table
from sitemine.output.show import choose_format, names_folder, stream
from sitemine.output.terminal import say
from sitemine.runtime.chosen_snapshot import chosen_snapshot
from sitemine.runtime.progress import working
from sitemine_analysis.pages import Role

if TYPE_CHECKING:
    from sitemine.store.database import Database

ExportFormat: Any = format_choices("markdown", default="jsonl")


@with_snapshot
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
    passages: Annotated[
        bool, Option("--passages", help="A row for each passage, for a retrieval index.")
    ] = False,
    since: Annotated[
        int | None, Option(metavar="ID", help="Only what has changed since this snapshot.")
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
      sitemine export --passages --since 12 -o changed.jsonl
      sitemine export --to postgresql://db.example.org/crawls
    """
    from sitemine.features.export.run import copy_sites, export_folder, export_roles
    from sitemine.store.database import Database

    if to and (format or output or role or passages or since or chosen_snapshot()):
        raise UsageError("--to copies a whole site, so it takes no option that shapes an export.")
    roles = export_roles(role, passages=passages)
    path = Path(output) if output else None
    folder = path if output and names_folder(output) else None
    if folder:
        if format not in (None, "markdown"):
            raise UsageError(f"A folder takes Markdown only. Name a file for {format}.")
        check_folder(folder)
    chosen = choose_format(ExportFormat, format, None if folder else path)
    if (passages or since is not None) and (folder or chosen == "markdown"):
        raise UsageError("Passages and changes are rows. Name a file such as rows.jsonl.")
    with Database(db) as database:
        if to:
            copy_sites(database, site, to)
        elif folder:
            with working("Writing"):
                done = export_folder(database, site, roles, folder)
            say(done)
        else:
            with _pieces(database, site, roles, chosen, passages=passages, since=since) as pieces:
                stream(pieces, path)


@contextmanager
def _pieces(
    database: "Database",
    site: str | None,
    roles: Collection[Role],
    format: str,
    *,
    passages: bool,
    since: int | None,
) -> Iterator[Iterable[str | bytes]]:
    """An export is written a page at a time."""
    from sitemine.features.export import forms
    from sitemine.features.export.passages import PASSAGE_COLUMNS, record_table
    from sitemine.features.export.run import exported_corpus, exported_records
    from sitemine.snapshot.choice import choose_crawls

    if format not in ("json", "jsonl") and not passages and since is None:
        with exported_corpus(database, choose_crawls(database, site), roles) as corpus:
            is_markdown = format == "markdown"
            yield forms.as_markdown(corpus) if is_markdown else write_table(corpus.table(), format)
        return
    # A reader that stops early leaves a transaction open.
    with closing(exported_records(database, site, roles, passages=passages, since=since)) as rows:
        if format in ("json", "jsonl"):
            yield forms.as_json(rows) if format == "json" else forms.as_jsonl(rows)
        else:
            columns = PASSAGE_COLUMNS if passages else ("url", "title", "description", "text")
            yield write_table(record_table(rows, [*columns, *["change"] * bool(since)]), format)
