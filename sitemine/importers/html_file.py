"""A single HTML file or PDF."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from sitemine.importers.folder import placeholder_url, read_file, type_of
from sitemine.importers.importer import Importer, Sample
from sitemine.items import Fetched
from sitemine.user_files.files import Warn


def _recognises(sample: Sample) -> bool:
    return type_of(sample.path, sample.data) is not None


def _read(
    paths: Sequence[Path], base: str | None, *, warn: Warn, largest: int
) -> Iterator[Fetched]:
    for path in paths:
        yield from read_file(
            path, path.parent, base or placeholder_url(path.parent), largest=largest
        )


IMPORTER = Importer(label="HTML", recognises=_recognises, read=_read)
