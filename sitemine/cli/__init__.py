"""The `sitemine` command. Commands import what does their work as they run, so it starts fast."""

import gc
import os
import sys
from typing import Annotated

import typer

from sitemine.errors import ReportedError, SitemineError
from sitemine.output.show import discard_output
from sitemine.output.terminal import say
from sitemine.registry.commands import Command, load_commands
from sitemine.runtime.memory import collect_seldom
from sitemine.runtime.subcommand import take_hidden_arguments
from sitemine.version import __version__
from sitemine_analysis.shelves import NoRoomError


def __getattr__(name: str) -> typer.Typer:
    # Lazy, so that importing this package does not import the features.
    if name == "app":
        return _build_app()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def _build_app(first_argument: str = "") -> typer.Typer:
    """With only the command that is asked for, if it is known, since each takes time to build."""
    commands = {} if first_argument == "--version" else load_commands(first_argument)
    app = typer.Typer(
        callback=_program,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name, command in commands.items():
        if isinstance(command, Command):
            from sitemine.cli.declared import as_callback

            command = as_callback(command)
        app.command(name)(command)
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
    collect_seldom()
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
