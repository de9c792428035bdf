"""How a feature declares a command, and how it is found. See docs/contributing.md."""

import builtins
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from keyword import iskeyword
from typing import TYPE_CHECKING, Annotated

from sitemine.registry import FEATURES
from sitemine_analysis.text.fields import Field, Weighting

if TYPE_CHECKING:
    from sitemine.output.lines import Result


@dataclass(frozen=True, slots=True)
class Help:
    """Describes a parameter of a command's function, inside `Annotated`."""

    text: str
    metavar: str | None = None
    min: int | None = None


Fields = Annotated[
    str | Iterable[str] | None, Help(f"Which of {','.join(Field)} to read.", metavar="LIST")
]
AllPages = Annotated[bool, Help("Take archives and utility pages too.")]
ORDER_HELP = "Put first the pages that are highest in this attached field."
OrderBy = Annotated[str | None, Help(ORDER_HELP, metavar="FIELD")]
Weights = Annotated[Weighting | str, Help("The form of TF-IDF.")]


@dataclass(frozen=True, slots=True, kw_only=True)
class Command:
    """Both `sitemine NAME` and `sitemine.open().NAME()`."""

    run: Callable[..., "Result"]
    """Takes the database, then the command's arguments, then its options by keyword.

    Each argument and option is annotated with a `Help`, except `site`, which stands for `--site`
    and for the site of `sitemine.open`. The docstring is the command's help.
    """
    examples: tuple[str, ...]
    activity: str
    """Shown beside the spinner."""
    formats: tuple[str, ...] = ()
    """Those beyond text, JSON and the table formats. Each is a method `to_FORMAT` of the result."""
    pools_sites: bool = True
    """Whether the help offers `--site all`: for one corpus of all sites, or each site in turn."""
    uses_shards: bool = False
    """Whether a Dask cluster can share the work, so that the command has `--scheduler`."""


def load_commands(only: str = "") -> dict[str, Command | Callable[..., None]]:
    """The command named `only`, or all if there is none of that name.

    Each is a `Command` or a function for Typer.
    """
    packages = {name: feature.package for feature in FEATURES for name in feature.commands}
    return {
        name: _load(name, packages[name]) for name in ([only] if only in packages else packages)
    }


def _load(name: str, package: str) -> Command | Callable[..., None]:
    module = import_module(f"sitemine.{package}.command")
    is_taken = iskeyword(name) or hasattr(builtins, name)
    found: Command | Callable[..., None] = getattr(module, name.replace("-", "_") + "_" * is_taken)
    return found
