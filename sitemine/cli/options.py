"""Options that several commands share."""

from collections.abc import Collection
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from sitemine.errors import UsageError
from sitemine.listed import listed
from sitemine.output.formats.registry import TABLE_FORMATS
from sitemine.registry.commands import ORDER_HELP

DEFAULT_DB = "sitemine.db"
DEFAULT_OUT = Path("sitemine-report")
FORMAT_HELP = "By default text, or what the name of the -o file implies."


def format_choices(*own: str, default: str = "text") -> Any:
    """An enum for `--format`: the default, JSON, every table format, and a result's `own`."""
    names = (default, "json", *TABLE_FORMATS, *own)
    return StrEnum("Format", {name.upper(): name for name in names})


TableFormat: Any = format_choices()
Db = Annotated[
    str, Option("--db", envvar="SITEMINE_DB", metavar="FILE", help="The database file or URL.")
]
Site = Annotated[
    str | None,
    Option(
        "--site", metavar="URL", help="Which site, if the database has several. A part will do."
    ),
]
Sites = Annotated[
    str | None,
    Option("--site", metavar="URL", help="Which site, or a part of its address, or: all."),
]
Out = Annotated[Path, Option("--out", metavar="DIR", help="The folder for index.html.")]
FailOn = Annotated[
    list[str] | None,
    Option("--fail-on", metavar="KINDS", help="Exit with status 4 on these kinds, or on: any."),
]
Output = Annotated[
    Path | None,
    Option("-o", "--output", metavar="FILE", help="Write the result to a file.", readable=False),
]
Settings = Annotated[
    list[str] | None,
    Option("-s", "--set", metavar="NAME=VALUE", help="A sitemine or Scrapy setting. Repeatable."),
]


AllPages = Annotated[bool, Option("--all-pages", help="Take archives and utility pages too.")]


OrderBy = Annotated[str | None, Option("--order-by", metavar="FIELD", help=ORDER_HELP)]


def read_kinds(names: list[str] | None, valid: Collection[str]) -> set[str]:
    """The values of `--fail-on`, which may be repeated or have commas."""
    kinds = set(listed(names or ()))
    kinds = {kind if kind in valid else kind.replace("_", "-").removesuffix("s") for kind in kinds}
    if unknown := sorted(kinds - {*valid, "any"}):
        raise UsageError(f"--fail-on takes any, {', '.join(valid)}; not {unknown[0]!r}.")
    return set(valid) if "any" in kinds else kinds


def read_settings(pairs: list[str] | None) -> dict[str, object]:
    settings: dict[str, object] = {}
    for pair in pairs or ():
        name, equals, value = pair.partition("=")
        if not equals:
            raise UsageError(f"A setting is written NAME=VALUE, not {pair!r}.")
        settings[name.strip().upper()] = value
    return settings


TableFormatOption = Annotated[TableFormat | None, Option(help=FORMAT_HELP)]
