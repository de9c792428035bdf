"""Format 1, the base that later migrations start from. It never changes."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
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

revision = "1"
down_revision = None

# SQLite numbers rows only in a column that is declared INTEGER.
_ID = BigInteger().with_variant(Integer, "sqlite")
_URL = Text().with_variant(Text(collation="C"), "postgresql")


def create(connection: Connection) -> None:
    """In place of `upgrade`, since Alembic takes as long to import as a small site to crawl."""
    dialect, metadata = connection.dialect.name, MetaData()
    _define_crawl_tables(metadata, dialect)
    _define_page_tables(metadata)
    _define_result_tables(metadata)
    _define_list_tables(metadata)
    metadata.create_all(connection, checkfirst=False)
    views = {name: _view_of_result(name) for name in _RESULTS} | _VIEWS
    for name, query in views.items():
        connection.exec_driver_sql(f"CREATE VIEW {name} AS{query}")
    for statement in _FOR_POSTGRES if dialect == "postgresql" else _FULL_TEXT_SEARCH:
        connection.exec_driver_sql(statement)


def _required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def _key(name: str = "id", kind: Any = _ID) -> Column[Any]:
    return Column(name, kind, primary_key=True)


def _refers(name: str, table: str, *, nullable: bool = False, **options: Any) -> Column[Any]:
    cascade = "CASCADE" if table in ("analyses", "queries", "lists") else None
    key = ForeignKey(f"{table}.id", ondelete=cascade)
    return Column(name, _ID, key, nullable=nullable, **options)


def _define_crawl_tables(metadata: MetaData, dialect: str) -> None:
    Table(
        "crawls",
        metadata,
        _key(),
        _required("site", Text),
        _required("started_at", Text),
        Column("finished_at", Text),
        _required("state", Text),
        _required("source", Text),
        _required("is_current", Boolean),
        _required("options", Text),
        _required("version", Text),
        Column("error", Text),
    )
    Table(
        "job_runs",
        metadata,
        _key(),
        _required("job", Text),
        _required("started_at", Text),
        Column("finished_at", Text),
        _required("state", Text),
        Column("exit_status", Integer),
        Column("message", Text),
    )
    Table("urls", metadata, _key(), _required("url", _URL, unique=dialect == "sqlite"))
    Table(
        "frontier",
        metadata,
        _refers("crawl_id", "crawls", primary_key=True),
        _refers("url_id", "urls", primary_key=True),
        _required("depth", Integer),
        _required("state", Text),
        Column("reason", Text),
        Column("detail", Text),
        sqlite_with_rowid=False,
    )
    Table(
        "link_checks",
        metadata,
        _refers("crawl_id", "crawls", primary_key=True),
        _refers("url_id", "urls", primary_key=True),
        Column("problem", Text),
        sqlite_with_rowid=False,
    )
    only_queued: dict[str, Any] = {f"{dialect}_where": text("state = 'queued'")}
    columns = metadata.tables["frontier"].c["crawl_id", "depth", "url_id"]
    Index("frontier_queue", *columns, **only_queued)
    Table(
        "leases",
        metadata,
        _refers("crawl_id", "crawls", primary_key=True),
        _refers("url_id", "urls", primary_key=True),
        _required("worker", Text),
        _required("ends_at", Float),
    )
    Table("hosts", metadata, _key("host", Text), _required("free_at", Float))


def _define_page_tables(metadata: MetaData) -> None:
    Table(
        "bodies",
        metadata,
        _key(),
        _required("digest", LargeBinary, unique=True),
        _required("encoding", Text),
        _required("blocks", LargeBinary),
        _required("html", LargeBinary),
    )
    Table(
        "documents",
        metadata,
        _key(),
        _required("digest", LargeBinary, unique=True),
        _refers("url_id", "urls", index=True),
        _refers("body_id", "bodies", index=True),
        _required("fingerprint", LargeBinary),
        _required("settled", Boolean),
        _required("word_count", Integer),
        Column("title", Text),
        Column("description", Text),
        _required("keywords", Text),
        Column("lang", Text),
        Column("canonical", Text),
        _required("open_graph", Text),
        _required("json_ld", Text),
        _required("headings", Text),
        _required("text", Text),
    )
    Table(
        "document_links",
        metadata,
        _refers("document_id", "documents", primary_key=True),
        _key("position", Integer),
        _refers("target_id", "urls", index=True),
        # No nulls or booleans, which take the driver several times as long to bind.
        _required("fragment", Text),
        _required("anchor", Text),
        _required("rel", Text),
        Column("block", Integer),
        _required("leads", Integer),
        _required("zone", Text),
        sqlite_with_rowid=False,
    )
    Table(
        "document_tags",
        metadata,
        _refers("document_id", "documents", primary_key=True),
        _key("position", Integer),
        _required("name", Text),
        _required("content", Text),
        sqlite_with_rowid=False,
    )
    Table(
        "fetches",
        metadata,
        _refers("crawl_id", "crawls", primary_key=True),
        _refers("url_id", "urls", primary_key=True),
        _required("status", Integer),
        Column("content_type", Text),
        _refers("document_id", "documents", nullable=True, index=True),
        _refers("redirect_id", "urls", nullable=True),
        _refers("duplicate_of_id", "urls", nullable=True),
        Column("depth", Integer),
        _required("robots", Text),
        Column("note", Text),
        Column("etag", Text),
        Column("last_modified", Text),
        _required("fetched_at", Text),
        sqlite_with_rowid=False,
    )


def _define_result_tables(metadata: MetaData) -> None:
    Table(
        "analyses",
        metadata,
        _key(),
        _refers("crawl_id", "crawls", nullable=True, index=True),
        _required("kind", Text),
        _required("parameters", Text),
        _required("version", Text),
        _required("created_at", Text),
    )
    for view, columns in _RESULTS.items():
        Table(
            f"saved_{view}",
            metadata,
            _refers("analysis_id", "analyses", primary_key=True),
            _key("position", Integer),
            *(Column(name, kind) for name, kind in columns.items()),
            sqlite_with_rowid=False,
        )


def _view_of_result(name: str) -> str:
    return (
        f"\nSELECT c.site, {', '.join(f'r.{column}' for column in _RESULTS[name])}, r.position\n"
        f"FROM analyses a JOIN saved_{name} r ON r.analysis_id = a.id\n"
        "LEFT JOIN crawls c ON c.id = a.crawl_id WHERE c.is_current OR c.id IS NULL"
    )


def _define_list_tables(metadata: MetaData) -> None:
    def reading() -> list[Column[Any]]:
        return [
            Column("k", Integer),
            *(Column(name, Text) for name in ("concept", "criterion", "time", "location")),
        ]

    Table(
        "queries",
        metadata,
        _key(),
        *(_required(name, Text) for name in ("query", "provider", "asked_at", "outcome")),
        *reading(),
        *(Column(name, Text) for name in ("source", "fallback", "error")),
    )
    Table(
        "search_results",
        metadata,
        _refers("query_id", "queries", primary_key=True),
        _key("position", Integer),
        _required("url", Text),
        _required("title", Text),
        _required("dust", Boolean),
        Column("dust_reason", Text),
        _required("distance", Integer),
        Column("verdict", Text),
    )
    Table(
        "lists",
        metadata,
        _key(),
        _refers("query_id", "queries", nullable=True, index=True),
        Column("site", Text),
        _required("url", Text),
        _required("title", Text),
        *reading(),
        _required("columns", Text),
        Column("note", Text),
    )
    Table(
        "list_items",
        metadata,
        _refers("list_id", "lists", primary_key=True),
        _key("rank", Integer),
        _required("name", Text),
    )
    Table(
        "item_attributes",
        metadata,
        _refers("list_id", "lists", primary_key=True),
        _key("rank", Integer),
        _key("name", Text),
        _required("value", Text),
    )
    Table(
        "taxonomy",
        metadata,
        _key("concept", Text),
        _key("instance", Text),
        _key("source", Text),
        sqlite_with_rowid=False,
    )


_TREE = {"number": Integer, "parent": Integer, "depth": Integer}
_RESULTS: dict[str, dict[str, Any]] = {
    "sections": _TREE
    | {"title": Text, "url": Text, "page_count": Integer, "keywords": Text, "summary": Text}
    | {"topic": Text},
    "section_pages": {"section": Integer, "url": Text, "title": Text},
    "clusters": _TREE | {"label": Text, "page_count": Integer, "keywords": Text},
    "cluster_pages": {"cluster": Integer, "rank": Integer, "url": Text, "title": Text}
    | {"x": Float, "y": Float},
    "cluster_tree": _TREE | {"label": Text, "page_count": Integer, "similarity": Float},
    "findings": dict.fromkeys(("kind", "url", "cause", "source_url", "anchor"), Text),
    "dig_edges": {"source": Text, "target": Text, "count": Integer, "stop_words": Boolean},
    "dig_occurrences": {
        "source": Text,
        "target": Text,
        "url": Text,
        "phrase": Integer,
        "word": Integer,
    },
    "dig_phrases": {"phrase": Text, "count": Integer},
    "similar_pages": {
        "url": Text,
        "other_url": Text,
        "similarity": Float,
        "cosine": Float,
        "phrase_similarity": Float,
        "shared_phrases": Text,
    },
    "overlap_pages": {
        "number": Integer,
        "kind": Text,
        "url": Text,
        "other_url": Text,
        "share": Float,
        "passage": Text,
        "other_title": Text,
    },
}

_VIEWS = {
    "pages": """
SELECT u.url, c.site, f.status, f.content_type, d.title, d.description,
       coalesce(d.keywords, '[]') AS keywords, d.lang, d.text, d.word_count, f.depth,
       original.url AS duplicate_of, f.fetched_at, target.url AS redirect_to, d.canonical,
       f.robots, d.open_graph, d.headings, d.json_ld, f.note, f.document_id
FROM crawls c
JOIN fetches f ON f.crawl_id = c.id
JOIN urls u ON u.id = f.url_id
LEFT JOIN documents d ON d.id = f.document_id
LEFT JOIN urls original ON original.id = f.duplicate_of_id
LEFT JOIN urls target ON target.id = f.redirect_id
WHERE c.is_current""",
    "links": """
SELECT c.site, source.url AS source_url, target.url AS target_url,
       nullif(l.fragment, '') AS fragment, l.anchor, l.rel, l.zone, l.position
FROM crawls c
JOIN fetches f ON f.crawl_id = c.id
JOIN urls source ON source.id = f.url_id
JOIN document_links l ON l.document_id = f.document_id
JOIN urls target ON target.id = l.target_id
WHERE c.is_current""",
    "meta_tags": """
SELECT c.site, u.url, t.name, t.content
FROM crawls c
JOIN fetches f ON f.crawl_id = c.id
JOIN urls u ON u.id = f.url_id
JOIN document_tags t ON t.document_id = f.document_id
WHERE c.is_current""",
    "skipped": """
SELECT c.site, u.url, coalesce(q.reason, 'not-yet-fetched') AS reason, q.detail
FROM crawls c
JOIN frontier q ON q.crawl_id = c.id
JOIN urls u ON u.id = q.url_id
WHERE c.is_current AND q.state <> 'done'""",
}

_INDEX_NEW = """
  INSERT INTO search_index (rowid, title, description, text)
  SELECT new.id, new.title, new.description, new.text WHERE new.settled;"""
_FORGET_OLD = """
  INSERT INTO search_index (search_index, rowid, title, description, text)
  SELECT 'delete', old.id, old.title, old.description, old.text WHERE old.settled;"""

# A document is indexed once its text is settled. Datasette needs `content` in double quotes.
_FULL_TEXT_SEARCH = [
    """CREATE VIRTUAL TABLE search_index USING fts5(title, description, text,
  content="documents", content_rowid="id", tokenize="porter unicode61 remove_diacritics 2")""",
    "CREATE TRIGGER documents_inserted AFTER INSERT ON documents WHEN new.settled "
    f"BEGIN{_INDEX_NEW}\nEND",
    "CREATE TRIGGER documents_updated AFTER UPDATE ON documents "
    f"BEGIN{_FORGET_OLD}{_INDEX_NEW}\nEND",
    f"CREATE TRIGGER documents_deleted AFTER DELETE ON documents BEGIN{_FORGET_OLD}\nEND",
]

_FOR_POSTGRES = [
    # A B-tree cannot hold a value of over 2,700 bytes, and a link's target may be longer.
    "ALTER TABLE urls ADD CONSTRAINT urls_url_key EXCLUDE USING hash (url WITH =)",
    # The built-in English configuration would drop words such as "and".
    "CREATE TEXT SEARCH DICTIONARY sitemine (TEMPLATE = snowball, LANGUAGE = english)",
    "CREATE TEXT SEARCH CONFIGURATION sitemine (COPY = english)",
    "ALTER TEXT SEARCH CONFIGURATION sitemine ALTER MAPPING REPLACE english_stem WITH sitemine",
    """ALTER TABLE documents ADD words tsvector GENERATED ALWAYS AS (CASE WHEN settled THEN
  setweight(to_tsvector('sitemine', left(coalesce(title, ''), 1000)), 'A') ||
  setweight(to_tsvector('sitemine', left(coalesce(description, ''), 1000)), 'B') ||
  to_tsvector('sitemine', left(text, 150000)) END) STORED""",
    "CREATE INDEX search_index ON documents USING gin (words)",
]
