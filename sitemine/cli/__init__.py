"""The `sitemine` command. Commands import their operations when they run, so that help is quick."""

import gc
import os
import sys
from typing import Annotated

import typer

from sitemine.cli import collect, explore, lists, site_map, snapshots, topics
from sitemine.errors import ReportedError, SitemineError
from sitemine.terminal import say
from sitemine.version import __version__

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command("run")(site_map.run)
app.command("crawl")(collect.crawl)
app.command("import")(collect.import_)
app.command("report")(explore.report)
app.command("map")(site_map.map_)
app.command("audit")(explore.audit)
app.command("changes")(snapshots.changes)
app.command("search")(explore.search)
app.command("sql")(explore.sql)
app.command("serve")(explore.serve)
app.command("export")(explore.export)
app.command("clusters")(topics.clusters)
app.command("similar")(topics.similar)
app.command("overlap")(topics.overlap)
app.command("dig")(topics.dig)
app.command("top")(lists.top)
app.command("lists")(lists.lists)
app.command("taxonomy")(lists.taxonomy)
app.command("learn")(site_map.learn)
app.command("schedule")(snapshots.schedule)
app.command("prune")(snapshots.prune)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"sitemine {__version__}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Crawl a site into SQLite and learn what is in it.

    Start with: sitemine run https://example.org/
    """


def main() -> None:
    # Imports and analyses make millions of objects and few cycles, so collect far less often.
    gc.set_threshold(100_000, 20, 20)
    try:
        app(prog_name="sitemine")
    except SitemineError as error:
        if not isinstance(error, ReportedError):
            say(f"Error: {error}")
        sys.exit(error.exit_status)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    finally:
        # Spares a last collection of all that the process is about to give back anyway.
        gc.freeze()
