"""Ask only whether a page that the last snapshot holds has changed."""

import json
from collections.abc import Sequence

from scrapy.http import Headers, HtmlResponse, Response

from sitemine.items import NO_CONTENT, Fetched, Note
from sitemine.page.directives import EXPIRY
from sitemine.store import crawls
from sitemine.store.crawl import earlier
from sitemine.store.crawl.earlier import StoredCopy
from sitemine.store.crawl.writer import digest_of_body
from sitemine.store.crawls import Crawl, Source
from sitemine.store.database import Database
from sitemine.store.pages.headers import link_headers

NOT_MODIFIED = 304


class Recheck:
    """What a crawl can take over from the site's earlier snapshots."""

    def __init__(self, database: Database, crawl: Crawl) -> None:
        self._database = database
        with database.read() as connection:
            before = crawls.finished_before(connection, crawl)
        self._snapshots = [snapshot for snapshot in before if snapshot.source == Source.CRAWL]
        self.last = self._snapshots[0] if self._snapshots else None
        now, then = (json.loads(c.options) for c in (crawl, self.last or crawl))
        # Another version may decode the same bytes otherwise, and a page that a browser filled in
        # is not what the server sent.
        self._has_copies = (
            self.last is not None
            and self.last.version == crawl.version
            and not any(options["parsing"].get("render") for options in (now, then))
        )
        self.parses_alike = (
            self._has_copies and now["parsing"] == then["parsing"] and not then.get("is_mixed")
        )
        """Whether the same bytes would give the same rows as last time."""

    def copy_of(self, url: str) -> StoredCopy | None:
        if self.last is None or not self._has_copies:
            return None
        with self._database.read() as connection:
            return earlier.copy_of(connection, self.last.id, url)

    def known_pages(self) -> list[str]:
        """To be fetched again even if no link leads to them any more."""
        with self._database.read() as connection:
            snapshots = crawls.whole_ones(self._snapshots)
            seen = earlier.last_seen(connection, snapshots, snapshots[:1])
            return [visit.url for _, visit in seen if visit.is_original]

    def trap_pages(self) -> set[str]:
        if self.last is None:
            return set()
        with self._database.read() as connection:
            return earlier.noted_urls(connection, self.last.id, Note.TRAP.value)

    def links_in(self, copy: StoredCopy) -> Sequence[tuple[str, str]]:
        with self._database.read() as connection:
            return earlier.links_in(connection, copy)

    def texts_of(self, copy: StoredCopy) -> list[str]:
        with self._database.read() as connection:
            return earlier.texts_of(connection, copy)

    def can_reuse(self, copy: StoredCopy) -> bool:
        """Whether the stored rows will do if the page turns out to be unchanged."""
        return self.parses_alike and copy.note not in NO_CONTENT and EXPIRY not in copy.robots

    def stored_response(self, not_modified: Response, copy: StoredCopy) -> Response:
        """The response that a 304 stands for."""
        with self._database.read() as connection:
            body = earlier.body_of(connection, copy)
        stored = {
            "ETag": copy.etag,
            "Last-Modified": copy.last_modified,
        }
        before = json.loads(copy.headers or "{}")
        # The stored body is plain and whole, however it was sent.
        headers = Headers({name: before[name] for name in before if "encoding" not in name})
        headers.update({name: value for name, value in stored.items() if value})
        headers.update(not_modified.headers)
        # A file, such as a PDF, has no encoding.
        charset = copy.encoding and f"; charset={copy.encoding}"
        headers["Content-Type"] = f"{copy.content_type}{charset}"
        headers["Content-Length"] = str(len(body))
        return (HtmlResponse if copy.encoding else Response)(
            url=not_modified.url,
            status=copy.status,
            headers=headers,
            body=body,
            request=not_modified.request,
            ip_address=not_modified.ip_address,
            protocol=not_modified.protocol,
            flags=[*not_modified.flags, "unchanged"],
        )


def is_unchanged(fetched: Fetched, copy: StoredCopy) -> bool:
    if "x-robots-tag" in fetched.headers:
        return False
    return fetched.status == NOT_MODIFIED or (
        (fetched.status, copy.robots, link_headers(fetched))
        == (copy.status, "[]", copy.link_headers)
        and digest_of_body(fetched.body, copy.encoding) == copy.body_digest
    )


def conditional_headers(copy: StoredCopy | None) -> dict[str, str]:
    """The headers that let a server answer 304."""
    # A 304 cannot say that a header has been taken away.
    if copy is None or copy.link_headers or "x-robots-tag" in json.loads(copy.headers or "{}"):
        return {}
    asked = {"If-None-Match": copy.etag, "If-Modified-Since": copy.last_modified}
    return {name: value for name, value in asked.items() if value}
