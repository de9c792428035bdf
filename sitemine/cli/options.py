"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from sitemine.errors import UsageError

DEFAULT_DB = "sitemine.db"
FORMAT_HELP = "By default text, or what the name of the -o file implies."


class TableFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"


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
Output = Annotated[
    Path | None,
    Option("-o", "--output", metavar="FILE", help="Write the result to a file.", readable=False),
]
Settings = Annotated[
    list[str] | None,
    Option("-s", "--set", metavar="NAME=VALUE", help="A sitemine or Scrapy setting. Repeatable."),
]


def read_settings(pairs: list[str] | None) -> dict[str, object]:
    settings: dict[str, object] = {}
    for pair in pairs or ():
        name, equals, value = pair.partition("=")
        if not equals:
            raise UsageError(f"A setting is written NAME=VALUE, not {pair!r}.")
        settings[name.strip().upper()] = value
    return settings
