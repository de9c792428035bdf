"""The tables, as the queries use them. Migrations create them, and the public views over them.

A crawl is a snapshot: its rows in `frontier` and `fetches`. What a page says is a document,
which snapshots share for as long as the page does not change. The `saved_` tables, which hold
the results of analyses, are declared only by their migrations: see `results`.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

metadata = MetaData()

_ID = BigInteger().with_variant(Integer, "sqlite")

crawls = Table(
    "crawls",
    metadata,
    Column("id", _ID, primary_key=True),
    Column("site", Text, nullable=False, index=True),
    Column("started_at", Text, nullable=False),
    Column("finished_at", Text),
    Column("state", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("is_current", Boolean, nullable=False),
    Column("options", Text, nullable=False),
    Column("version", Text, nullable=False),
    Column("error", Text),
    Column("is_whole", Boolean, nullable=False),
    Column("is_private", Boolean, nullable=False),
)

site_files = Table(
    "site_files",
    metadata,
    Column("site", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("path", Text, nullable=False),
    Column("content", Text, nullable=False),
)

# A user's own tables. Like the pins above, they outlive every snapshot.
attached = Table(
    "attached",
    metadata,
    *(Column(name, Text, nullable=False) for name in ("site", "url", "name", "field", "value")),
    Column("number", Float),
    Column("position", Integer, nullable=False),
    Index("ix_attached_site", "site", "name", "position"),
    Index("attached_by_url", "url"),
)

urls = Table(
    "urls",
    metadata,
    Column("id", _ID, primary_key=True),
    Column("url", Text, nullable=False, unique=True),
)

frontier = Table(
    "frontier",
    metadata,
    Column("crawl_id", ForeignKey("crawls.id"), primary_key=True),
    Column("url_id", ForeignKey("urls.id"), primary_key=True),
    Column("depth", Integer, nullable=False),
    Column("state", Text, nullable=False),
    Column("reason", Text),
    Column("detail", Text),
    Index("frontier_queue", "crawl_id", "depth", "url_id", sqlite_where=text("state = 'queued'")),
    Index("frontier_seeds", "url_id", sqlite_where=text("depth = 0")),
    sqlite_with_rowid=False,
)

leases = Table(
    "leases",
    metadata,
    Column("crawl_id", ForeignKey("crawls.id"), primary_key=True),
    Column("url_id", ForeignKey("urls.id"), primary_key=True),
    Column("worker", Text, nullable=False),
    Column("ends_at", Float, nullable=False),
)

hosts = Table(
    "hosts",
    metadata,
    Column("host", Text, primary_key=True),
    Column("free_at", Float, nullable=False),
)

bodies = Table(
    "bodies",
    metadata,
    Column("id", _ID, primary_key=True),
    Column("digest", LargeBinary, nullable=False, unique=True),
    Column("encoding", Text, nullable=False),
    Column("blocks", LargeBinary, nullable=False),
    Column("html", LargeBinary, nullable=False),
    # A byte for each block. Null where the markup sets nothing apart, as in plain text.
    Column("scores", LargeBinary),
)

documents = Table(
    "documents",
    metadata,
    Column("id", _ID, primary_key=True),
    Column("digest", LargeBinary, nullable=False, unique=True),
    Column("url_id", ForeignKey("urls.id"), nullable=False, index=True),
    Column("body_id", ForeignKey("bodies.id"), nullable=False, index=True),
    Column("fingerprint", LargeBinary, nullable=False),
    Column("settled", Boolean, nullable=False),
    Column("word_count", Integer, nullable=False),
    Column("title", Text),
    Column("description", Text),
    Column("keywords", Text, nullable=False),
    Column("lang", Text),
    Column("canonical", Text),
    Column("open_graph", Text, nullable=False),
    Column("json_ld", Text, nullable=False),
    Column("headings", Text, nullable=False),
    # After the columns that are read most, since SQLite must read past it.
    Column("text", Text, nullable=False),
    Column("h1", Text),
    Column("author", Text),
    Column("published_at", Text),
    Column("modified_at", Text),
)

document_links = Table(
    "document_links",
    metadata,
    Column("document_id", ForeignKey("documents.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("target_id", ForeignKey("urls.id"), nullable=False, index=True),
    Column("fragment", Text, nullable=False),
    Column("anchor", Text, nullable=False),
    Column("rel", Text, nullable=False),
    Column("block", Integer),
    Column("leads", Integer, nullable=False),
    Column("zone", Text, nullable=False),
    sqlite_with_rowid=False,
)

document_tags = Table(
    "document_tags",
    metadata,
    Column("document_id", ForeignKey("documents.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("content", Text, nullable=False),
    sqlite_with_rowid=False,
)

document_fields = Table(
    "document_fields",
    metadata,
    Column("document_id", ForeignKey("documents.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("value", Text, nullable=False),
    sqlite_with_rowid=False,
)

document_resources = Table(
    "document_resources",
    metadata,
    Column("document_id", ForeignKey("documents.id"), primary_key=True),
    Column("target_id", ForeignKey("urls.id"), primary_key=True),
    Column("kind", Text, nullable=False),
    Column("alt", Text),
    Column("lacks_alt", Boolean, nullable=False),
    sqlite_with_rowid=False,
)

# Only for HTML.
document_markup = Table(
    "document_markup",
    metadata,
    Column("document_id", ForeignKey("documents.id"), primary_key=True),
    Column("declarations", Text, nullable=False),
    Column("element_names", LargeBinary, nullable=False),
)

# A cache. Its rows are deleted with their documents, and never copied.
vectors = Table(
    "vectors",
    metadata,
    Column("hash", LargeBinary, primary_key=True),
    Column("document_id", ForeignKey("documents.id", ondelete="CASCADE"), nullable=False),
    Column("data", LargeBinary, nullable=False),
    Index("vectors_by_document", "document_id"),
)

document_entities = Table(
    "document_entities",
    metadata,
    Column("document_id", ForeignKey("documents.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("type", Text, nullable=False),
    Column("name", Text),
    Column("price", Float),
    *(Column(name, Text) for name in ("currency", "availability", "starts_at")),
    Column("data", Text, nullable=False),
)

DOCUMENT_PARTS = (
    document_entities,
    document_links,
    document_tags,
    document_fields,
    document_resources,
    document_markup,
)

fetches = Table(
    "fetches",
    metadata,
    Column("crawl_id", ForeignKey("crawls.id"), primary_key=True),
    Column("url_id", ForeignKey("urls.id"), primary_key=True),
    Column("status", Integer, nullable=False),
    Column("content_type", Text),
    Column("document_id", ForeignKey("documents.id"), index=True),
    Column("redirect_id", ForeignKey("urls.id")),
    Column("duplicate_of_id", ForeignKey("urls.id")),
    Column("depth", Integer),
    Column("robots", Text, nullable=False),
    Column("note", Text),
    Column("etag", Text),
    Column("last_modified", Text),
    Column("fetched_at", Text, nullable=False),
    Column("link_headers", Text),
    Column("response_ms", Integer),
    Column("size", BigInteger),
    Column("headers", Text),
    # The rest is known only when the crawl has finished.
    Column("role", Text),
    Column("pinned_role", Text),
    Column("inlinks", Integer),
    Column("link_score", Float),
    Column("modified_at", Text),
    Column("language", Text),
    sqlite_with_rowid=False,
)

# These two are written when a snapshot is finished, unless it is unsound.
templates = Table(
    "templates",
    metadata,
    Column("crawl_id", ForeignKey("crawls.id"), primary_key=True),
    Column("selector", LargeBinary, nullable=False),
)

main_blocks = Table(
    "main_blocks",
    metadata,
    Column("crawl_id", ForeignKey("crawls.id"), primary_key=True),
    Column("url_id", ForeignKey("urls.id"), primary_key=True),
    Column("flags", LargeBinary, nullable=False),
    sqlite_with_rowid=False,
)

sitemap_entries = Table(
    "sitemap_entries",
    metadata,
    Column("crawl_id", ForeignKey("crawls.id"), primary_key=True),
    Column("url_id", ForeignKey("urls.id"), primary_key=True),
    Column("modified_at", Text),
    sqlite_with_rowid=False,
)

sitemap_languages = Table(
    "sitemap_languages",
    metadata,
    Column("crawl_id", ForeignKey("crawls.id"), primary_key=True),
    Column("url_id", ForeignKey("urls.id"), primary_key=True),
    Column("code", Text, primary_key=True),
    Column("target_id", ForeignKey("urls.id"), primary_key=True),
    sqlite_with_rowid=False,
)

analyses = Table(
    "analyses",
    metadata,
    Column("id", _ID, primary_key=True),
    # Null for an analysis of several sites together.
    Column("crawl_id", ForeignKey("crawls.id"), index=True),
    Column("kind", Text, nullable=False),
    Column("parameters", Text, nullable=False),
    Column("version", Text, nullable=False),
    Column("created_at", Text, nullable=False),
)


def _reading() -> list[Column[Any]]:
    """How a query or a title was read."""
    return [
        Column("k", Integer),
        *(Column(name, Text) for name in ("concept", "criterion", "time", "location")),
    ]


queries = Table(
    "queries",
    metadata,
    Column("id", _ID, primary_key=True),
    *(Column(name, Text, nullable=False) for name in ("query", "provider", "asked_at", "outcome")),
    *_reading(),
    *(Column(name, Text) for name in ("source", "fallback", "error")),
)

search_results = Table(
    "search_results",
    metadata,
    Column("query_id", ForeignKey("queries.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("url", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("dust", Boolean, nullable=False),
    Column("dust_reason", Text),
    Column("distance", Integer, nullable=False),
    Column("verdict", Text),
)

lists = Table(
    "lists",
    metadata,
    Column("id", _ID, primary_key=True),
    Column("query_id", ForeignKey("queries.id", ondelete="CASCADE"), index=True),
    Column("site", Text),
    Column("url", Text, nullable=False),
    Column("title", Text, nullable=False),
    *_reading(),
    Column("columns", Text, nullable=False),
    Column("note", Text),
)

list_items = Table(
    "list_items",
    metadata,
    Column("list_id", ForeignKey("lists.id", ondelete="CASCADE"), primary_key=True),
    Column("rank", Integer, primary_key=True),
    Column("name", Text, nullable=False),
)

item_attributes = Table(
    "item_attributes",
    metadata,
    Column("list_id", ForeignKey("lists.id", ondelete="CASCADE"), primary_key=True),
    Column("rank", Integer, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

taxonomy = Table(
    "taxonomy",
    metadata,
    *(Column(name, Text, primary_key=True) for name in ("concept", "instance", "source")),
    sqlite_with_rowid=False,
)

link_checks = Table(
    "link_checks",
    metadata,
    Column("crawl_id", ForeignKey("crawls.id"), primary_key=True),
    Column("url_id", ForeignKey("urls.id"), primary_key=True),
    Column("problem", Text),
    Column("status", Integer),
    Column("size", BigInteger),
    Column("dead_fragments", Text),
    sqlite_with_rowid=False,
)

SNAPSHOT_PARTS = (
    frontier,
    fetches,
    link_checks,
    sitemap_entries,
    sitemap_languages,
    templates,
    main_blocks,
)

# These two outlive their snapshots.
changes = Table(
    "changes",
    metadata,
    Column("site", Text, nullable=False),
    Column("snapshot", _ID, nullable=False, index=True),
    Column("url", Text, nullable=False),
    Column("kind", Text, nullable=False),
    *(Column(name, Text) for name in ("field", "before", "after")),
    Index("changes_by_url", "url"),
    Index("moves_by_site", "site", sqlite_where=text("kind = 'moved'")),
)

snapshot_stats = Table(
    "snapshot_stats",
    metadata,
    Column("site", Text, nullable=False),
    Column("snapshot", _ID, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("value", Float),
    Column("started_at", Text, nullable=False),
    Index("ix_snapshot_stats_site", "site", "name", "snapshot"),
)

# A message waits here until its receiver has taken it. A receiver goes by its number in the job.
outbox = Table(
    "outbox",
    metadata,
    Column("id", _ID, primary_key=True),
    *(Column(name, Text, nullable=False) for name in ("job", "receiver", "title", "body")),
)

job_runs = Table(
    "job_runs",
    metadata,
    Column("id", _ID, primary_key=True),
    Column("job", Text, nullable=False),
    Column("started_at", Text, nullable=False),
    Column("finished_at", Text),
    Column("state", Text, nullable=False),
    Column("exit_status", Integer),
    Column("message", Text),
    Column("due_again_at", Text),
)
