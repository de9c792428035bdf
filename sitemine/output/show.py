"""Send a result to the terminal or to a file."""

import os
import shutil
import sys
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from sitemine.errors import UsageError
from sitemine.output.escaping import json_pieces
from sitemine.output.files import write_file
from sitemine.output.formats.registry import write_table

if TYPE_CHECKING:
    from rich.text import Text

    from sitemine.output.lines import Result

_Format = TypeVar("_Format", bound=StrEnum)

_NAMES = {"llms.txt": "llms", ".htaccess": "apache", "_redirects": "netlify"}
_SUFFIXES = {"md": "markdown", "htm": "html"}
_MISLEADING = "csv docx graphml html jpg ods parquet pdf png svg tsv xls xlsx xml".split()
_WIDEST = 110


def choose_format(formats: type[_Format], asked: _Format | None, output: Path | None) -> _Format:
    """The format asked for, or the one that the file's name implies, or the first."""
    suffix = output.suffix.lower().lstrip(".") if output else ""
    implied = _NAMES.get(output.name if output else "") or _SUFFIXES.get(suffix, suffix)
    if not asked and implied in _MISLEADING and implied not in list(formats):
        raise UsageError(f"This result has no {suffix} form. The formats: {', '.join(formats)}.")
    return asked or (formats(implied) if implied in list(formats) else next(iter(formats)))


def names_folder(output: str) -> bool:
    """Takes the name as typed, since a `Path` forgets a slash at its end."""
    return output != "-" and (output.endswith(("/", os.sep)) or Path(output).is_dir())


def text_width(output: Path | None) -> int:
    to_terminal = output is None and sys.stdout.isatty()
    return min(shutil.get_terminal_size().columns, _WIDEST) if to_terminal else 100


def show(result: "Result", format: str, output: Path | None) -> None:
    """A format of the result's own is its method `to_FORMAT`."""
    if format == "text":
        emit(result.lines(text_width(output)), output)
    elif format == "json":
        stream(json_pieces(getattr(result, "__json__", result.to_dict)()), output)
    elif own := getattr(result, f"to_{format}", None):
        emit(own(), output)
    else:
        stream(write_table(result.table(), format), output)


def emit(result: "str | Iterable[Text]", output: Path | None) -> None:
    """Write text, or styled lines, which keep their style only on a terminal."""
    if isinstance(result, str):
        stream([result], output)
    elif _is_stdout(output) and sys.stdout.isatty():
        from rich.console import Console
        from rich.text import Text

        plain = bool(os.environ.get("NO_COLOR"))
        Console(soft_wrap=True, color_system=None if plain else "auto").print(
            Text("\n").join(result)
        )
    else:
        stream((f"{line.plain.rstrip()}\n" for line in result), output)


def stream(pieces: Iterable[str | bytes], output: Path | None) -> None:
    if output and not _is_stdout(output):
        write_file(output, pieces)
        return
    try:
        for piece in pieces:
            if isinstance(piece, bytes) and sys.stdout.isatty():
                raise UsageError("This format is not text. Name a file for it with -o.")
            # JSON and HTML are UTF-8 whatever the locale.
            sys.stdout.buffer.write(piece.encode() if isinstance(piece, str) else piece)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # The command goes on, since it may have a file to write or an exit status to give.
        discard_output()


def discard_output() -> None:
    """For when the reader, such as `head`, has had enough. Python would complain as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _is_stdout(output: Path | None) -> bool:
    return output is None or str(output) == "-"
