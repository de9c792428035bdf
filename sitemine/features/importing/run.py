"""Store pages from files, through the same parsing and pipelines as a crawl."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from sitemine.config.checks import check_settings
from sitemine.errors import SitemineError
from sitemine.frontier.seeds import read_seed
from sitemine.importers.folder import placeholder_url
from sitemine.importers.folder_files import check_files
from sitemine.importers.importer import Record, Unreadable
from sitemine.importers.registry import read_pages
from sitemine.items import Fetched
from sitemine.output.terminal import counted, say, say_some
from sitemine.reasons import TRANSIENT_STATUSES, Reason
from sitemine.recording import Recorder
from sitemine.snapshot.outcome import summary
from sitemine.spiders.process import project_settings
from sitemine.store import crawls
from sitemine.store.crawls import SnapshotCounts, Source
from sitemine.store.database import Database
from sitemine.urls.identity import origin
from sitemine_analysis.addresses import index_folder

_SITES_LISTED = 10
_SAY_NOTHING = {304, *TRANSIENT_STATUSES}


def import_pages(
    paths: Sequence[Path], base_url: str | None, overrides: Mapping[str, object]
) -> None:
    """Make a new snapshot of each host that the files hold a page of."""
    settings = project_settings(overrides)
    check_settings(settings)
    base = _as_folder(base_url) if base_url else None
    largest = settings.getint("DOWNLOAD_MAXSIZE") or sys.maxsize - 1
    refused: dict[str, str] = {}
    unreadable: list[Unreadable] = []
    with closing(Recorder(settings, Source.IMPORT, base_url=base)) as recorder:
        for record in _pages_first(read_pages(paths, base, warn=say, largest=largest)):
            if isinstance(record, Unreadable):
                unreadable.append(record)
            elif error := recorder.add(record):
                refused[record.url] = str(error)
        # Last, so that a sound record of the same URL is the one that is kept.
        _skip(unreadable, recorder)
        finished = recorder.finish()
        if finished and all(path.is_dir() for path in paths):
            _check_files(recorder.database, paths, base)
    if not finished:
        for url, cause in refused.items():
            raise SitemineError(f"Cannot import {url[:200]}: {cause}. Raise that setting.")
        raise SitemineError(
            f"There is no page in {', '.join(map(str, paths))}. Give a folder of HTML files, "
            'a WARC or WACZ file, or JSON Lines with "url" and "html".'
        )
    for url, cause in refused.items():
        if not recorder.has_pages_on_host(url):
            say(f"Skipped {url}: {cause}.")
    _summarise(finished, recorder)


def _pages_first(records: Iterable[Record]) -> Iterator[Record]:
    """An archive holds every try, so a URL's error, redirect or part may precede its page."""
    put_off: list[Fetched] = []
    for record in records:
        if isinstance(record, Unreadable) or not (record.status >= 300 or record.is_partial):
            yield record
        else:
            put_off.append(record if record.status < 300 else replace(record, body=b""))
    yield from sorted(put_off, key=lambda r: (r.status in _SAY_NOTHING, r.status >= 300))


def _check_files(database: Database, folders: Sequence[Path], base: str | None) -> None:
    with database.read() as connection:
        current = crawls.current(connection)
    for crawl in current:
        if served := [path for path in folders if (base or placeholder_url(path)) == crawl.site]:
            check_files(database, crawl, served)


def _skip(unreadable: Sequence[Unreadable], recorder: Recorder) -> None:
    for record in unreadable:
        recorder.skip(record.url, Reason.ERROR, record.cause)
    say_some([f"Skipped a record of {r.url}: {r.cause}." for r in unreadable], "such record")


def _as_folder(base_url: str) -> str:
    url = read_seed(base_url).url.partition("?")[0]
    return index_folder(url) or f"{url}/"


def _summarise(finished: Mapping[str, SnapshotCounts], recorder: Recorder) -> None:
    if recorder.hosts_without_pages:
        say(f"Left out {counted(recorder.hosts_without_pages, 'host')} with no HTML page.")
    if recorder.repeats:
        say(f"Skipped {counted(recorder.repeats, 'later record')} of a URL that was already read.")
    for site, counts in list(finished.items())[:_SITES_LISTED]:
        for line in summary("Imported", site, counts, fields=recorder.fields):
            say(line)
        if not counts.is_whole:
            say("  This looks like only a part of the site. If it is all, import with --accept.")
    if len(finished) > _SITES_LISTED:
        say(f"And {counted(len(finished) - _SITES_LISTED, 'more site')}.")
    if any(origin(site).endswith(".invalid") for site in finished):
        say("That address is a stand-in. For links that work, import with --base-url.")
