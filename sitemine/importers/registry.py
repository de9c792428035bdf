"""Choose an importer for each path, by its content, and read the pages in it."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path

from sitemine.errors import SitemineError
from sitemine.importers.importer import Importer, Record, Sample
from sitemine.page.decoding import decode_text
from sitemine.user_files.files import Warn, opened

# Modules of this package, each with an `IMPORTER`. The first that recognises a path reads it.
_MODULES = (
    "folder",
    "warc",
    "wacz",
    "json_lines",
    "html_file",
)
_SAMPLE_BYTES = 1024


def read_pages(
    paths: Sequence[Path], base: str | None, *, warn: Warn, largest: int
) -> Iterator[Record]:
    importers = [import_module(f"{__package__}.{name}").IMPORTER for name in _MODULES]
    chosen = {path: _choose(importers, path) for path in paths}
    groups: dict[Importer, list[Path]] = {}
    for path, importer in chosen.items():
        if importer.reads_together:
            groups.setdefault(importer, []).append(path)
        else:
            yield from importer.read([path], base, warn=warn, largest=largest)
    for importer, group in groups.items():
        yield from importer.read(group, base, warn=warn, largest=largest)


def _choose(importers: Sequence[Importer], path: Path) -> Importer:
    data = b""
    if not path.is_dir():
        with opened(path) as file:
            data = file.read(_SAMPLE_BYTES)
    sample = Sample(path, data, decode_text(data).lstrip())
    for importer in importers:
        if importer.recognises(sample):
            return importer
    *labels, last = dict.fromkeys(importer.label for importer in importers)
    raise SitemineError(
        f"{path} is not {', '.join(labels)} or {last}. To crawl a list of URLs, use: "
        f"sitemine crawl --urls {path}"
    )
