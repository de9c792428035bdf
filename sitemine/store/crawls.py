"""The life of a crawl: begun or resumed, then finished, failed or set aside as unsound."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, case, exists, func, literal_column, select

from sitemine.items import Note, timestamp
from sitemine.store.rows import as_json, insert_one
from sitemine.store.schema import analyses, crawls, document_fields, fetches, frontier
from sitemine.version import __version__

_SEEDS_SOUGHT = 100


class State(StrEnum):
    UNFINISHED = "unfinished"
    FINISHED = "finished"
    FAILED = "failed"
    UNSOUND = "unsound"
    """It ran to its end, but what it saw looks like an outage."""


class Source(StrEnum):
    CRAWL = "crawl"
    IMPORT = "import"
    SEARCH = "search"
    ADDON = "addon"


@dataclass(frozen=True, slots=True, kw_only=True)
class Crawl:
    id: int
    site: str
    state: State
    source: Source
    started_at: str
    options: str
    version: str
    is_whole: bool
    """Whether it covers the whole site. False until it has ended."""
    is_private: bool
    """Whether it was logged in."""

    @property
    def finished(self) -> bool:
        return self.state == State.FINISHED


@dataclass(frozen=True, slots=True, kw_only=True)
class SnapshotCounts:
    """What a snapshot holds. Each fetched URL counts in one of the first five."""

    pages: int
    duplicates: int
    redirects: int
    errors: int
    files: int
    skipped: dict[str, int]
    notes: dict[str, int]
    traps: list[str]
    extracted: dict[str, int]
    """How many pages have a value for each extracted field."""
    is_seed_nofollow: bool
    is_whole: bool
    unsound: str | None
    """Why the snapshot was set aside, if it was."""

    @property
    def fetched(self) -> int:
        return self.pages + self.duplicates + self.redirects + self.errors + self.files


def begin(
    connection: Connection,
    site: str,
    source: Source,
    options: Mapping[str, object],
    *,
    is_private: bool,
) -> Crawl:
    row = {
        "site": site,
        "started_at": timestamp(datetime.now(UTC)),
        "state": State.UNFINISHED,
        "source": source,
        "is_current": False,
        "options": as_json(options),
        "version": __version__,
        "is_whole": False,
        "is_private": is_private,
    }
    crawl_id = insert_one(connection, crawls, row)
    _choose_current(connection, site)
    return _select(connection, crawls.c.id == crawl_id)[0]


def unfinished(connection: Connection, site: str, source: Source) -> Crawl | None:
    """The site's unfinished crawl, unless a later snapshot has overtaken it."""
    found = _select(connection, (crawls.c.site == site) & (crawls.c.state != State.FAILED))
    is_open = found and (found[-1].state, found[-1].source) == (State.UNFINISHED, source)
    return found[-1] if is_open else None


def resume(connection: Connection, crawl: Crawl, options: Mapping[str, object]) -> Crawl:
    resumed = replace(crawl, options=as_json(options))
    connection.execute(
        crawls.update().where(crawls.c.id == crawl.id).values(options=resumed.options)
    )
    return resumed


def set_whole(connection: Connection, crawl: Crawl, is_whole: bool) -> Crawl:
    connection.execute(crawls.update().where(crawls.c.id == crawl.id).values(is_whole=is_whole))
    return replace(crawl, is_whole=is_whole)


def set_private(connection: Connection, crawl: Crawl) -> Crawl:
    connection.execute(crawls.update().where(crawls.c.id == crawl.id).values(is_private=True))
    return replace(crawl, is_private=True)


def end(
    connection: Connection, crawl: Crawl, state: State = State.FINISHED, error: str | None = None
) -> None:
    connection.execute(
        crawls.update()
        .where(crawls.c.id == crawl.id)
        .values(
            state=state,
            finished_at=timestamp(datetime.now(UTC)),
            error=error,
        )
    )
    _choose_current(connection, crawl.site)
    if not error:
        # These were made from part of this crawl, or from several sites with its predecessor.
        outdated = analyses.c.crawl_id.is_(None) | (analyses.c.crawl_id == crawl.id)
        connection.execute(analyses.delete().where(outdated))


def current(connection: Connection) -> list[Crawl]:
    """The snapshot that readers see of each site that has a page."""
    has_page = exists().where(fetches.c.crawl_id == crawls.c.id, fetches.c.document_id.is_not(None))
    return sorted(_select(connection, crawls.c.is_current & has_page), key=lambda row: row.site)


def of_site(connection: Connection, site: str) -> list[Crawl]:
    """The oldest first."""
    return _select(connection, crawls.c.site == site)


def sites_being_crawled(connection: Connection) -> set[str]:
    """Those whose last crawl that did not fail is unfinished."""
    latest = (
        select(func.max(crawls.c.id)).where(crawls.c.state != State.FAILED).group_by(crawls.c.site)
    )
    unfinished = crawls.c.id.in_(latest) & (crawls.c.state == State.UNFINISHED)
    return set(connection.scalars(select(crawls.c.site).where(unfinished)))


class Attempt(NamedTuple):
    """A site's latest crawl, however it ended."""

    site: str
    id: int
    state: str
    started_at: str
    error: str | None
    is_private: bool


def latest_attempts(
    connection: Connection, *, site: str | None = None, state: State | None = None
) -> list[Attempt]:
    """Of every site, or of one; and if a state is given, the latest in that state."""
    latest = select(func.max(crawls.c.id)).where(crawls.c.source != Source.SEARCH)
    latest = latest.where(crawls.c.site == site) if site else latest
    latest = latest.where(crawls.c.state == state) if state else latest
    query = select(*crawls.c[Attempt._fields]).order_by(crawls.c.site)
    rows = connection.execute(query.where(crawls.c.id.in_(latest.group_by(crawls.c.site))))
    return list(map(Attempt._make, rows))


def finished_ids(connection: Connection, since: str) -> set[int]:
    """Of the crawls of any site that finished at that time or later."""
    is_finished = (crawls.c.state == State.FINISHED) & (crawls.c.finished_at >= since)
    return set(connection.scalars(select(crawls.c.id).where(is_finished)))


def has_private(connection: Connection) -> bool:
    return connection.scalar(select(crawls.c.id).where(crawls.c.is_private).limit(1)) is not None


def by_id(connection: Connection, crawl_id: int) -> Crawl | None:
    return next(iter(_select(connection, crawls.c.id == crawl_id)), None)


def set_aside(connection: Connection) -> list[Crawl]:
    """The unsound snapshots that no later one, sound or not, has overtaken."""
    ended = crawls.c.state.in_((State.FINISHED, State.UNSOUND))
    latest = select(func.max(crawls.c.id)).where(ended).group_by(crawls.c.site)
    return _select(connection, crawls.c.id.in_(latest) & (crawls.c.state == State.UNSOUND))


def last_from_seeds(connection: Connection, url_ids: Sequence[int], before: Crawl) -> Crawl | None:
    """The latest finished crawl, of any site, that had one of these URLs as a seed."""
    # A literal, so that the database can use its index of seeds.
    is_seed = frontier.c.depth == literal_column("0")
    ids = select(frontier.c.crawl_id).where(is_seed, frontier.c.url_id.in_(url_ids[:_SEEDS_SOUGHT]))
    is_earlier = (crawls.c.id < before.id) & (crawls.c.source == before.source)
    is_alike = crawls.c.is_private == before.is_private
    found = _select(connection, crawls.c.id.in_(ids) & is_earlier & is_alike)
    return next(iter(whole_ones([crawl for crawl in reversed(found) if crawl.finished])), None)


def finished_snapshots(connection: Connection, site: str) -> list[Crawl]:
    """The latest first."""
    return [crawl for crawl in reversed(of_site(connection, site)) if crawl.finished]


def finished_before(connection: Connection, crawl: Crawl) -> list[Crawl]:
    """The latest first. A private snapshot and a public one are never each other's past."""
    known = finished_snapshots(connection, crawl.site)
    return [c for c in known if c.id < crawl.id and c.is_private == crawl.is_private]


def whole_ones(snapshots: Sequence[Crawl]) -> list[Crawl]:
    """Or all of them, if none is whole."""
    return [crawl for crawl in snapshots if crawl.is_whole] or list(snapshots)


def baselines(connection: Connection, crawl: Crawl) -> list[Crawl]:
    """The earlier snapshots to compare it with, the latest first."""
    before = finished_before(connection, crawl)
    return whole_ones(before) if crawl.is_whole else before


def is_stored(connection: Connection, crawl: Crawl) -> bool:
    return bool(connection.scalar(select(exists().where(crawls.c.id == crawl.id))))


def count_snapshot(connection: Connection, crawl: Crawl) -> SnapshotCounts:
    kind = case(
        (fetches.c.redirect_id.is_not(None), "redirects"),
        ((fetches.c.status >= 300) | (fetches.c.note == Note.SOFT_404.value), "errors"),
        (fetches.c.note == Note.TRAP.value, "duplicates"),
        (fetches.c.duplicate_of_id.is_not(None), "duplicates"),
        (fetches.c.document_id.is_not(None), "pages"),
        else_="files",
    ).label("kind")
    kinds = select(kind, func.count()).where(fetches.c.crawl_id == crawl.id).group_by("kind")
    reasons = (
        select(frontier.c.reason, func.count())
        .where(frontier.c.crawl_id == crawl.id, frontier.c.reason.is_not(None))
        .group_by(frontier.c.reason)
        .order_by(func.count().desc(), frontier.c.reason)
    )
    counts = dict.fromkeys(("pages", "duplicates", "redirects", "errors", "files"), 0)
    counts |= dict(connection.execute(kinds).all())
    noted = (fetches.c.crawl_id == crawl.id) & fetches.c.note.is_not(None)
    notes = select(fetches.c.note, func.count()).where(noted).group_by(fetches.c.note)
    trapped = (frontier.c.crawl_id == crawl.id) & frontier.c.reason.in_(
        ("trap-endless", "trap-path")
    )
    traps = select(frontier.c.detail).distinct().where(trapped).order_by(frontier.c.detail)
    extracted = (
        select(document_fields.c.name, func.count(fetches.c.url_id.distinct()))
        .join_from(fetches, document_fields, document_fields.c.document_id == fetches.c.document_id)
        .where(fetches.c.crawl_id == crawl.id)
        .group_by(document_fields.c.name)
        .order_by(document_fields.c.name)
    )
    seeds = (fetches.c.crawl_id == crawl.id) & (fetches.c.depth == 0)
    nofollow_seeds = (seeds, fetches.c.robots.contains("nofollow"))
    is_unsound = (crawls.c.id == crawl.id) & (crawls.c.state == State.UNSOUND)
    return SnapshotCounts(
        **counts,
        skipped=dict(connection.execute(reasons).all()),
        notes=dict(connection.execute(notes).all()),
        traps=list(connection.scalars(traps)),
        extracted=dict(connection.execute(extracted).all()),
        is_seed_nofollow=bool(connection.scalar(select(exists().where(*nofollow_seeds)))),
        is_whole=bool(connection.scalar(select(crawls.c.is_whole).where(crawls.c.id == crawl.id))),
        unsound=connection.scalar(select(crawls.c.error).where(is_unsound)),
    )


def _choose_current(connection: Connection, site: str) -> None:
    """A failed or unfinished crawl never hides a finished one. An unsound one is never shown."""
    preference = [State.FAILED, State.UNFINISHED, State.FINISHED]
    candidates = _select(connection, (crawls.c.site == site) & crawls.c.state.in_(preference))
    _, chosen = max(((preference.index(c.state), c.id) for c in candidates), default=(0, -1))
    connection.execute(
        crawls.update().where(crawls.c.site == site).values(is_current=crawls.c.id == chosen)
    )


def _select(connection: Connection, condition: ColumnElement[bool]) -> list[Crawl]:
    rows = connection.execute(select(crawls).where(condition).order_by(crawls.c.id))
    return [
        Crawl(
            id=row.id,
            site=row.site,
            state=State(row.state),
            source=Source(row.source),
            started_at=row.started_at,
            options=row.options,
            version=row.version,
            is_whole=row.is_whole,
            is_private=row.is_private,
        )
        for row in rows
    ]
