"""Tell what each path holds, by its content, and read the pages in it."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from pathlib import Path

from sitemine.errors import SitemineError
from sitemine.importers.folder import HTML_SUFFIXES, read_file, read_folder
from sitemine.importers.json_lines import read_json_lines
from sitemine.importers.warc import read_warcs
from sitemine.items import Fetched
from sitemine.page.decoding import decode_text
from sitemine.page.document import is_html
from sitemine.user_files.files import Warn, opened

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json", ".jl")


class _Format(Enum):
    FOLDER = auto()
    HTML = auto()
    WARC = auto()
    JSON_LINES = auto()


def read_pages(
    paths: Sequence[Path], base: str | None, *, warn: Warn, largest: int
) -> Iterator[Fetched]:
    formats = {path: _format_of(path) for path in paths}
    for path, kind in formats.items():
        if kind is _Format.FOLDER:
            yield from read_folder(path, base or _stand_in(path), warn=warn, largest=largest)
        elif kind is _Format.HTML:
            folder_url = base or _stand_in(path.parent)
            yield from read_file(path, path.parent, folder_url, largest=largest)
        elif kind is _Format.JSON_LINES:
            yield from read_json_lines(path, base, warn=warn, largest=largest)
    warcs = [path for path, kind in formats.items() if kind is _Format.WARC]
    yield from read_warcs(warcs, warn=warn, largest=largest)


def _format_of(path: Path) -> _Format:
    if path.is_dir():
        return _Format.FOLDER
    with opened(path) as file:
        opening = file.read(1024)
    text = decode_text(opening).lstrip()
    if text.startswith("WARC/"):
        return _Format.WARC
    if text.startswith(("{", "[", "\x1e")) or path.suffix.lower() in _JSON_SUFFIXES:
        return _Format.JSON_LINES
    if path.suffix.lower() in HTML_SUFFIXES or is_html("", opening):
        return _Format.HTML
    raise SitemineError(
        f"{path} is not HTML, WARC or JSON Lines. To crawl a list of URLs, use: "
        f"sitemine crawl --urls {path}"
    )


def _stand_in(folder: Path) -> str:
    """An address for files that have none, under the domain reserved for that."""
    name = re.sub("[^a-z0-9]+", "-", folder.resolve().name.lower())[:60].strip("-")
    return f"https://{name or 'site'}.invalid/"
