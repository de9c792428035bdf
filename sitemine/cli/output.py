"""Send a result to the terminal or to a file."""

import io
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from sitemine.report.escaping import json_text
from sitemine.report.files import write_file

if TYPE_CHECKING:
    from rich.text import Text

    from sitemine.report.lines import Result

_Format = TypeVar("_Format", bound=StrEnum)

_SUFFIXES = {"md": "markdown", "htm": "html"}
_WIDEST = 110


def choose_format(formats: type[_Format], asked: _Format | None, output: Path | None) -> _Format:
    """The format asked for, or the one that the file's name implies, or text."""
    suffix = output.suffix.lower().lstrip(".") if output else ""
    implied = _SUFFIXES.get(suffix, suffix)
    return asked or formats(implied if implied in list(formats) else "text")


def text_width(output: Path | None) -> int:
    to_terminal = output is None and sys.stdout.isatty()
    return min(shutil.get_terminal_size().columns, _WIDEST) if to_terminal else 100


def show(result: "Result", format: str, output: Path | None) -> None:
    """Any format but text and JSON is the result's method `to_FORMAT`."""
    if format == "text":
        emit(result.lines(text_width(output)), output)
    elif format == "json":
        emit(json_text(result.to_dict()), output)
    else:
        emit(getattr(result, f"to_{format}")(), output)


def emit(result: "str | Iterable[Text]", output: Path | None) -> None:
    """Write text, or styled lines, which keep their style only on a terminal."""
    to_stdout = output is None or str(output) == "-"
    if to_stdout and isinstance(sys.stdout, io.TextIOWrapper):
        # JSON and HTML are UTF-8 whatever the locale.
        sys.stdout.reconfigure(encoding="utf-8")
    if not isinstance(result, str):
        if to_stdout and sys.stdout.isatty():
            from rich.console import Console
            from rich.text import Text

            Console(soft_wrap=True).print(Text("\n").join(result))
            return
        result = "".join(f"{line.plain.rstrip()}\n" for line in result)
    if output and not to_stdout:
        write_file(output, result)
    else:
        sys.stdout.write(result)
        sys.stdout.flush()


@contextmanager
def working(activity: str) -> Iterator[None]:
    """A spinner, on a terminal only."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console

    with Console(stderr=True).status(activity):
        yield
