"""What is known of the files that a crawl did not read."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from sitemine.store.schema import fetches


class FileFacts(NamedTuple):
    size: int | None
    etag: str | None
    modified: str | None


def load_file_facts(connection: Connection, crawl_id: int) -> dict[int, FileFacts]:
    """By the id of the URL."""
    query = select(*fetches.c["url_id", "size", "etag", "last_modified"]).where(
        fetches.c.crawl_id == crawl_id, fetches.c.document_id.is_(None), fetches.c.status == 200
    )
    return {url_id: FileFacts(*facts) for url_id, *facts in connection.execute(query)}
