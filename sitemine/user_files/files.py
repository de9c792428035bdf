"""What all the readers share."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sitemine.errors import SitemineError
from sitemine.page.decoding import decode_text

Warn = Callable[[str], None]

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
    return decode_text(data).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a\0")


def name_lines(numbers: list[int]) -> str:
    """Such as "line 3", or "lines 3, 8 and 12 more"."""
    listed = ", ".join(map(str, numbers[:_LISTED_LINES]))
    more = f" and {len(numbers) - _LISTED_LINES:,} more" if len(numbers) > _LISTED_LINES else ""
    return f"line {listed}" if len(numbers) == 1 else f"lines {listed}{more}"
