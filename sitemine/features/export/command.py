"""The command `export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from sitemine.cli.options import (
    DEFAULT_DB,
    Db,
    Sites,
    format_choices,
)
from sitemine.errors import UsageError
from sitemine.output.files import check_folder
from sitemine.output.formats.registry import write_table
from sitemine.output.show import choose_format, names_folder
from sitemine.output.terminal import counted, say
from sitemine.runtime.progress import working

if TYPE_CHECKING:
    from sitemine.features.export.forms import ExportedCorpus
from sitemine.output.show import stream

ExportFormat: Any = format_choices("markdown", default="jsonl")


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
    from sitemine.features.export.folder import write_folder
    from sitemine.features.export.run import copy_sites, exported_corpus
    from sitemine.snapshot.roles import read_roles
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


def show_pages(pages: "ExportedCorpus", format: str, output: Path | None) -> None:
    """As `show`, for an export, which is written a page at a time."""

    from sitemine.features.export import forms

    if own := getattr(forms, f"as_{format}", None):
        stream(own(pages), output)
    else:
        stream(write_table(pages.table(), format), output)
