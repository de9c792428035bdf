"""A folder of HTML files and PDFs, such as a built site or a mirror."""

import os
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from sitemine.importers.importer import Importer
from sitemine.items import Fetched
from sitemine.page.html.parse import is_html
from sitemine.page.readers import READERS, reader_for
from sitemine.urls.identity import resolve
from sitemine.user_files.files import Warn

HTML_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
# What mirroring tools leave: pages named after their address.
_MAYBE_HTML_SUFFIXES = ("", ".php", ".asp", ".aspx", ".jsp")
_FILE_TYPES = {reader.suffix: reader.media_types[0] for reader in READERS}
_SUFFIXES = (*HTML_SUFFIXES, *_MAYBE_HTML_SUFFIXES, *_FILE_TYPES)


def read_folder(folder: Path, base: str, *, warn: Warn, largest: int) -> Iterator[Fetched]:
    def unreadable(error: OSError) -> None:
        warn(f"Skipped {error.filename}: {error.strerror}.")

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        for path in (Path(parent, name) for name in sorted(names) if not _is_hidden(name)):
            if path.suffix.lower() in _SUFFIXES and path.is_file():
                try:
                    yield from read_file(path, folder, base, largest=largest)
                except OSError as error:
                    unreadable(error)


def read_file(path: Path, folder: Path, base: str, *, largest: int) -> Iterator[Fetched]:
    status = path.stat()
    with path.open("rb") as file:
        opening = file.read(1024)
        if (content_type := type_of(path, opening)) is None:
            return
        too_large = status.st_size > largest
        body = b"" if too_large else opening + file.read()
    # Escaped no more than a browser would escape a link to it, so that the two agree.
    name = quote(os.fsencode(path.relative_to(folder).as_posix()), safe="/!$&'()*+,;=:@[]|")
    yield Fetched(
        url=resolve(base, f"./{name}") or base,
        headers={"content-type": [content_type]},
        body=body,
        too_large=too_large,
        fetched_at=datetime.fromtimestamp(status.st_mtime, UTC),
    )


def type_of(path: Path, opening: bytes) -> str | None:
    """The media type of a file that can be read."""
    suffix = path.suffix.lower()
    if reader := reader_for(_FILE_TYPES.get(suffix, ""), opening):
        return reader.media_types[0]
    return "text/html" if suffix in HTML_SUFFIXES or is_html("", opening) else None


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def placeholder_url(folder: Path) -> str:
    """An address for files that have none, under the domain reserved for that."""
    name = re.sub("[^a-z0-9]+", "-", folder.resolve().name.lower())[:60].strip("-")
    return f"https://{name or 'site'}.invalid/"


def _read(
    paths: Sequence[Path], base: str | None, *, warn: Warn, largest: int
) -> Iterator[Fetched]:
    for path in paths:
        yield from read_folder(path, base or placeholder_url(path), warn=warn, largest=largest)


IMPORTER = Importer(label="HTML", recognises=lambda sample: sample.path.is_dir(), read=_read)
