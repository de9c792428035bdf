"""Make a command from the signature of an analysis's function."""

import inspect
from collections.abc import Callable
from inspect import Parameter
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from typer import Argument, Option

from sitemine.cli.exit_status import exit_for
from sitemine.cli.options import DEFAULT_DB, FORMAT_HELP, Db, Output, Site, Sites, format_choices
from sitemine.cli.scheduler import Scheduler, spread_work
from sitemine.cli.snapshots import with_snapshot
from sitemine.output.by_site import BySite
from sitemine.output.show import choose_format, show
from sitemine.registry.commands import Command
from sitemine.runtime.progress import working
from sitemine.store.database import Database


def as_callback(command: Command) -> Callable[..., None]:
    """The function for Typer: the analysis's own parameters, among those that all commands have."""
    formats = format_choices(*command.formats)

    def callback(
        db: str, format: Any, output: Path | None, scheduler: str | None = None, **own: Any
    ) -> None:
        with Database(db) as database, working(command.activity), spread_work(scheduler):
            result = command.run(database, **own)
        show(result, choose_format(formats, format, output), output)
        if isinstance(result, BySite):
            exit_for(result)

    _, *own = inspect.signature(command.run).parameters.values()
    parameters = [
        *(_for_typer(p, command) for p in own if p.kind != p.KEYWORD_ONLY),
        _option("db", Db, DEFAULT_DB),
        *(_for_typer(p, command) for p in own if p.kind == p.KEYWORD_ONLY),
        *([_option("scheduler", Scheduler)] if command.uses_shards else []),
        _option("format", Annotated[formats | None, Option(help=FORMAT_HELP)]),
        _option("output", Output),
    ]
    examples = "".join(f"\n  {example}" for example in command.examples)
    callback.__doc__ = f"{inspect.getdoc(command.run)}\n\n\b\nExamples:{examples}"
    callback.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    callback.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return with_snapshot(callback) if any(p.name == "site" for p in own) else callback


def _option(name: str, annotation: object, default: object = None) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def _for_typer(parameter: Parameter, command: Command) -> Parameter:
    if parameter.name == "site":
        return _option("site", Sites if command.pools_sites else Site)
    hint, help = get_args(parameter.annotation)
    details = {"help": help.text, "metavar": help.metavar, "min": help.min}
    if parameter.kind == parameter.KEYWORD_ONLY:
        # Named, or Typer would give a flag a `--no-` twin.
        info = Option(f"--{parameter.name.replace('_', '-')}", **details)
    else:
        info = Argument(**details)
    return parameter.replace(annotation=Annotated[_first_type(hint), info])


def _first_type(hint: Any) -> Any:
    """Typer takes no unions. Of the types that Python callers may pass, it gets the first."""
    if get_origin(hint) not in (Union, UnionType):
        return hint
    first, *others = get_args(hint)
    return first | None if NoneType in others else first
