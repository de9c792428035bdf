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
from sitemine.output.show import choose_format, names_folder, stream
from sitemine.output.terminal import counted, say
from sitemine.runtime.progress import working
from sitemine_analysis.pages import SHOWN_ROLES

if TYPE_CHECKING:
    from sitemine.features.export.forms import ExportedCorpus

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
    passages: Annotated[
        bool, Option("--passages", help="A row for each passage, for a retrieval index.")
    ] = False,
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
      sitemine export --passages -o passages.jsonl
      sitemine export --to postgresql://db.example.org/crawls
    """
    from sitemine.features.export.folder import write_folder
    from sitemine.features.export.run import copy_sites, exported_corpus
    from sitemine.snapshot.roles import read_roles
    from sitemine.store.database import Database

    if to and (format or output or role or passages):
        raise UsageError("--to copies a whole site, so it takes no option that shapes an export.")
    # Archives would fill an index with excerpts.
    roles = read_roles(role or (list(SHOWN_ROLES) if passages else None))
    path = Path(output) if output else None
    folder = path if output and names_folder(output) else None
    if folder:
        if format not in (None, "markdown"):
            raise UsageError(f"A folder takes Markdown only. Name a file for {format}.")
        check_folder(folder)
    chosen = choose_format(ExportFormat, format, None if folder else path)
    if passages and (folder or chosen == "markdown"):
        raise UsageError("Passages are rows. Name a file such as passages.jsonl.")
    with Database(db) as database:
        if to:
            copy_sites(database, site, to)
        elif folder:
            with working("Writing"), exported_corpus(database, site, roles) as corpus:
                written = write_folder(corpus, folder)
            say(f"Wrote {counted(written, 'page')} to {folder}.")
        else:
            with exported_corpus(database, site, roles) as corpus:
                _show(corpus, chosen, path, as_passages=passages)


def _show(corpus: "ExportedCorpus", format: str, output: Path | None, *, as_passages: bool) -> None:
    """As `show`, for an export, which is written a page at a time."""
    from sitemine.features.export import forms
    from sitemine.features.export.passages import passage_records, passage_table

    pages = corpus.pages
    records = passage_records(pages) if as_passages else (page.record() for page in pages)
    if format in ("json", "jsonl"):
        stream(forms.as_json(records) if format == "json" else forms.as_jsonl(records), output)
    elif format == "markdown":
        stream(forms.as_markdown(corpus), output)
    else:
        stream(
            write_table(passage_table(records) if as_passages else corpus.table(), format), output
        )
