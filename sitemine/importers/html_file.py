"""A single HTML file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from sitemine.importers.folder import HTML_SUFFIXES, placeholder_url, read_file
from sitemine.importers.importer import Importer, Sample
from sitemine.items import Fetched
from sitemine.page.html import is_html
from sitemine.user_files.files import Warn


def _recognises(sample: Sample) -> bool:
    return sample.path.suffix.lower() in HTML_SUFFIXES or is_html("", sample.data)


def _read(
    paths: Sequence[Path], base: str | None, *, warn: Warn, largest: int
) -> Iterator[Fetched]:
    for path in paths:
        yield from read_file(
            path, path.parent, base or placeholder_url(path.parent), largest=largest
        )


IMPORTER = Importer(label="HTML", recognises=_recognises, read=_read)
