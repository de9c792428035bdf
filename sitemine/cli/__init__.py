"""The `sitemine` command. Commands import their operations as they run, so that it starts fast."""

import gc
import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from sitemine.cli import (
    audit,
    collect,
    explore,
    inventory,
    lists,
    redirects,
    run,
    site_map,
    snapshots,
)
from sitemine.cli.output import discard_output
from sitemine.errors import ReportedError, SitemineError
from sitemine.subcommand import take_hidden_arguments
from sitemine.terminal import say
from sitemine.version import __version__
from sitemine_analysis.shelves import NoRoomError

# In the order of the help. None holds the place of a command that an analysis declares. An
# analysis need not be named here: its command then comes last.
_COMMANDS: dict[str, Callable[..., None] | None] = {
    "run": run.run,
    "crawl": collect.crawl,
    "import": collect.import_,
    "report": explore.report,
    "map": site_map.map_,
    "audit": audit.audit,
    "inventory": inventory.inventory,
    "changes": snapshots.changes,
    "redirects": redirects.redirects,
    "search": explore.search,
    "sql": explore.sql,
    "serve": explore.serve,
    "export": explore.export,
    "clusters": None,
    "similar": None,
    "overlap": None,
    "dig": None,
    "top": lists.top,
    "lists": None,
    "taxonomy": lists.taxonomy,
    "learn": site_map.learn,
    "schedule": snapshots.schedule,
    "prune": snapshots.prune,
    "accept": snapshots.accept,
}


def __getattr__(name: str) -> typer.Typer:
    # Lazy, so that importing this package does not import the analyses.
    if name == "app":
        return _build_app()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def _build_app(first_argument: str = "") -> typer.Typer:
    """With only the command that is asked for, if it is known, since each takes time to build."""
    callbacks = dict(_COMMANDS)
    if asked := callbacks.get(first_argument):
        callbacks = {first_argument: asked}
    elif first_argument != "--version":
        from sitemine.cli.analyses import as_callback
        from sitemine.operations.analyses import commands

        callbacks |= {name: as_callback(command) for name, command in commands().items()}
    app = typer.Typer(
        callback=_program,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name, callback in callbacks.items():
        if callback:
            app.command(name)(callback)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"sitemine {__version__}")
        raise typer.Exit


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
    # On matrices as small as ours, NumPy's threads spend longer waiting than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.argv += take_hidden_arguments()
    try:
        _build_app(*sys.argv[1:2])(prog_name="sitemine")
    except SitemineError as error:
        if not isinstance(error, ReportedError):
            say(f"Error: {error}")
        sys.exit(error.exit_status)
    except NoRoomError as error:
        say(f"Error: {error}")
        sys.exit(SitemineError.exit_status)
    except BrokenPipeError:
        discard_output()
    finally:
        # Spares a last collection of all that the process is about to give back anyway.
        gc.freeze()
