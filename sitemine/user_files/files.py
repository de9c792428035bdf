"""What all the readers share."""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sitemine.errors import SitemineError
from sitemine.page.decoding import file_encoding

Warn = Callable[[str], None]

_FENCE = re.compile(r"^```\w*[ \t]*$", re.M)
_LISTED_LINES = 10
_LARGEST_TEXT = 64 << 20


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedIOBase]:
    """A file's bytes, unzipped if they are gzipped, with failures put into words."""
    try:
        with path.open("rb") as file:
            yield without_gzip(file)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise SitemineError(f"{path} is cut short or damaged. Get a whole copy.") from None
    except OSError as error:
        raise SitemineError(f"Cannot read {path}: {error.strerror}. Check the name.") from None


def without_gzip(file: io.BufferedReader) -> io.BufferedIOBase:
    return gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file


def read_text(path: Path) -> str:
    """A small file in any encoding, with any kind of line end."""
    with opened(path) as file:
        data = file.read(_LARGEST_TEXT + 1)
    if len(data) > _LARGEST_TEXT:
        raise SitemineError(f"{path} is over {_LARGEST_TEXT >> 20} MiB. Check the name.")
    return as_text(path, data)


def as_text(path: Path, data: bytes) -> str:
    """The text in a file's bytes, without the fence that a copy from a manual keeps."""
    try:
        text = data.decode(file_encoding(data)).removeprefix("\ufeff").rstrip("\x1a\0")
    except UnicodeDecodeError:
        raise not_text(path) from None
    if "\0" in text or text.startswith("{\\rtf"):
        raise not_text(path)
    return _FENCE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def not_text(path: Path) -> SitemineError:
    return SitemineError(
        f"{path} is not plain text, or its encoding is mixed or unknown. Save it as UTF-8 text."
    )


def name_lines(numbers: list[int]) -> str:
    """Such as "line 3", or "lines 3, 8 and 12 more"."""
    listed = ", ".join(map(str, numbers[:_LISTED_LINES]))
    more = f" and {len(numbers) - _LISTED_LINES:,} more" if len(numbers) > _LISTED_LINES else ""
    return f"line {listed}" if len(numbers) == 1 else f"lines {listed}{more}"
