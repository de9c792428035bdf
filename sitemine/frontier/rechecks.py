"""Ask only whether a page that the last snapshot holds has changed."""

import json
from collections.abc import Sequence
from dataclasses import replace

from sitemine.items import NO_CONTENT, Fetched, Note
from sitemine.reasons import PASSING_STATUSES, UNREACHED
from sitemine.store import crawls, earlier
from sitemine.store.crawls import Crawl, Source
from sitemine.store.database import Database
from sitemine.store.earlier import StoredCopy
from sitemine.store.writer import digest_of_body

NOT_MODIFIED = 304


class Recheck:
    def __init__(self, database: Database, crawl: Crawl) -> None:
        self._database = database
        with database.read() as connection:
            before = crawls.finished_before(connection, crawl)
        self._snapshots = [snapshot for snapshot in before if snapshot.source == Source.CRAWL]
        self.last = self._snapshots[0] if self._snapshots else None
        now, then = (json.loads(c.options).get("reading") for c in (crawl, self.last or crawl))
        self.reads_alike = self.last is not None and (self.last.version, then) == (
            crawl.version,
            now,
        )
        """Whether the same bytes would be parsed into the same rows as last time."""
        # A page that a browser filled in is not what the server sent.
        self._comparable = not any(reading and reading["render"] for reading in (now, then))

    def copy_of(self, url: str) -> StoredCopy | None:
        if self.last is None or not self._comparable:
            return None
        with self._database.read() as connection:
            return earlier.copy_of(connection, self.last.id, url)

    def known_pages(self) -> list[str]:
        """To be fetched again even if no link leads to them any more."""
        with self._database.read() as connection:
            seen = earlier.last_seen(connection, self._snapshots, PASSING_STATUSES, UNREACHED)
            return [visit.url for _, visit in seen if visit.is_page and not visit.duplicate_of_id]

    def trap_pages(self) -> set[str]:
        if self.last is None:
            return set()
        with self._database.read() as connection:
            return earlier.noted_urls(connection, self.last.id, Note.TRAP.value)

    def links_in(self, copy: StoredCopy) -> Sequence[tuple[str, str]]:
        with self._database.read() as connection:
            return earlier.links_in(connection, copy)

    def can_keep(self, fetched: Fetched, copy: StoredCopy) -> bool:
        """Whether the stored rows can stand for this response without a parse."""
        if not self.reads_alike or copy.note in NO_CONTENT or "x-robots-tag" in fetched.headers:
            return False
        return fetched.status == NOT_MODIFIED or (
            (fetched.status, copy.robots) == (copy.status, "[]")
            and digest_of_body(fetched.body, copy.encoding) == copy.body_digest
        )

    def with_stored_body(self, fetched: Fetched, copy: StoredCopy) -> Fetched:
        """A 304 as the response that it stands for."""
        with self._database.read() as connection:
            body = earlier.body_of(connection, copy)
        stored = {
            "x-robots-tag": ",".join(json.loads(copy.robots)),
            "etag": copy.etag,
            "last-modified": copy.last_modified,
        }
        headers = {**{name: [value] for name, value in stored.items() if value}, **fetched.headers}
        headers["content-type"] = [f"{copy.content_type}; charset={copy.encoding}"]
        return replace(fetched, status=copy.status, headers=headers, body=body)


def conditions(copy: StoredCopy | None) -> dict[str, str]:
    """The headers that let a server answer 304."""
    asked = {"If-None-Match": copy.etag, "If-Modified-Since": copy.last_modified} if copy else {}
    return {name: value for name, value in asked.items() if value}
