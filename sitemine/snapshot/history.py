"""Record how a finished snapshot differs from the one before, so that nobody has to ask."""

from collections.abc import Iterator, Sequence

from sitemine.items import Note
from sitemine.snapshot.comparison.compare import compare
from sitemine.snapshot.comparison.excerpts import around_difference
from sitemine.snapshot.comparison.model import Change, Differences
from sitemine.store import Connection, crawls
from sitemine.store.crawl import earlier
from sitemine.store.crawls import Crawl, Source, State
from sitemine.store.history import ChangeRow, measure, save_history
from sitemine.store.pages.snapshot import Fetch
from sitemine.store.rows import as_json

_LONGEST_EDIT = 1000


def record_history(connection: Connection, crawl: Crawl) -> None:
    if crawl.source == Source.SEARCH:
        return
    before = crawls.baselines(connection, crawl)
    found = compare(connection, crawl, before)
    errors = list(_new_errors(connection, crawl, before))
    counts = {name: len(rows) for name, rows in found._asdict().items()}
    stats = measure(connection, crawl) | counts | {"new_errors": len(errors)}
    save_history(connection, crawl, [*_rows(found, is_private=crawl.is_private), *errors], stats)


def later_trouble(connection: Connection, crawl: Crawl) -> str | None:
    """What went wrong with the site's latest crawl, if that is later than this one."""
    for latest in crawls.latest_attempts(connection, site=crawl.site):
        if latest.id > crawl.id and latest.state in (State.FAILED, State.UNSOUND):
            verdict = "failed" if latest.state == State.FAILED else "looks like an outage"
            return (
                f"The crawl of {latest.started_at} {verdict}: {(latest.error or '').rstrip('.')}."
            )
    return None


def _rows(found: Differences, *, is_private: bool) -> Iterator[ChangeRow]:
    for change in found.changes:
        sides = _sides(change)
        # What a login protects must go when its snapshot is pruned.
        is_kept = change.kind == "moved" or not is_private
        yield ChangeRow(change.url, change.kind, None, *(sides if is_kept else ()))
    for kind, rows in (("signal", found.signals), ("value", found.values)):
        for url, field, before, after, *_ in rows:
            yield ChangeRow(url, kind, field, _as_text(before), _as_text(after))


def _sides(change: Change) -> tuple[str | None, str | None]:
    if change.kind == "moved":
        return change.moved_from, change.url
    if change.kind != "edited":
        return (None, change.title) if change.kind == "added" else (change.title, None)
    lines = change.diff.split("\n")
    gone, come = ("\n".join(row[1:] for row in lines if row[:1] == sign) for sign in "-+")
    if max(len(gone), len(come)) > _LONGEST_EDIT:
        gone, come = around_difference(gone, come, _LONGEST_EDIT // 10)
    return gone[:_LONGEST_EDIT], come[:_LONGEST_EDIT]


def _as_text(value: object) -> str | None:
    """A list of one stands for its value, and a longer one is JSON."""
    if isinstance(value, list) and len(value) < 2:
        value = value[0] if value else None
    return value if value is None or isinstance(value, str) else as_json(value)


def _new_errors(
    connection: Connection, crawl: Crawl, before: Sequence[Crawl]
) -> Iterator[ChangeRow]:
    """A first crawl has none, since nothing is new in it."""
    if before:
        old = {fetch.url: fetch for fetch in earlier.latest_fetches(connection, before)}
        for fetch in filter(_is_error, earlier.latest_fetches(connection, [crawl])):
            if not ((was := old.get(fetch.url)) and _is_error(was)):
                status = Note.SOFT_404.value if fetch.status < 400 else str(fetch.status)
                yield ChangeRow(fetch.url, "error", "status", was and str(was.status), status)


def _is_error(fetch: Fetch) -> bool:
    return fetch.status >= 400 or fetch.note == Note.SOFT_404
