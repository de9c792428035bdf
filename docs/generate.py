"""Write the tables of commands and of Python calls from the code: python docs/generate.py"""

import inspect
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import typer

import sitemine
from sitemine.api import Mine
from sitemine.cli import app

SHARED = "--db --site --format --output --snapshot --scheduler --help".split()
SHARED += "--cookie --header --auth --login --login-url --login-field".split()
_TABLE = re.compile(r"(?<=<!-- generate.py -->\n\n)(?:\|.*\n)+")


def commands() -> Iterator[str]:
    yield from ("| Command | Does | Options |", "|---|---|---|")
    for name, command in typer.main.get_command(app).commands.items():
        arguments = [p.metavar for p in command.params if p.param_type_name == "argument"]
        flags = (f for p in command.params for f in p.opts if f[:2] == "--" and f not in SHARED)
        options = " ".join(f"`{flag}`" for flag in flags)
        yield f"| `{' '.join([name, *arguments])}` | {_first_line(command.help)} | {options} |"


def calls() -> Iterator[str]:
    yield from ("| Call | Does |", "|---|---|")
    for prefix, owner, names in (
        ("sitemine.", sitemine, sitemine.__all__),
        (".", Mine, vars(Mine)),
    ):
        for name in names:
            if not name.startswith("_") and inspect.isfunction(call := getattr(owner, name)):
                yield f"| `{prefix}{name}{_signature(call)}` | {_first_line(call.__doc__)} |"


def _signature(call: Callable[..., object]) -> str:
    parameters = [
        p.replace(
            annotation=p.empty, default=str(p.default) if isinstance(p.default, str) else p.default
        )
        for p in inspect.signature(call).parameters.values()
        if p.name != "self"
    ]
    return str(inspect.Signature(parameters))


def _first_line(text: str | None) -> str:
    return (text or "").strip().partition("\n")[0]


def pages() -> dict[Path, str]:
    """Each file as it should be."""
    tables = {"reference.md": commands(), "python.md": calls()}
    paths = {
        Path(__file__).with_name(name): "\n".join(rows) + "\n" for name, rows in tables.items()
    }
    return {path: _TABLE.sub(table, path.read_text("utf-8")) for path, table in paths.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
