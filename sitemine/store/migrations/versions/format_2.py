"""Format 2 adds extracted fields, bylines, roles, resources, facts for audits and any script."""

from collections.abc import Iterator

from sqlalchemy import Connection

from sitemine.store.migrations import search_terms
from sitemine.store.rows import is_postgres

revision = "2"
down_revision = "1"

_STATEMENTS = [
    "CREATE INDEX ix_crawls_site ON crawls (site)",
    "CREATE INDEX frontier_seeds ON frontier (url_id) WHERE depth = 0",
    "ALTER TABLE bodies ADD COLUMN scores {bytes}",
    "ALTER TABLE documents ADD COLUMN h1 TEXT",
    "ALTER TABLE documents ADD COLUMN author TEXT",
    "ALTER TABLE documents ADD COLUMN published_at TEXT",
    "ALTER TABLE fetches ADD COLUMN link_headers TEXT",
    "ALTER TABLE fetches ADD COLUMN response_ms INTEGER",
    "ALTER TABLE fetches ADD COLUMN size BIGINT",
    "ALTER TABLE fetches ADD COLUMN headers TEXT",
    "ALTER TABLE fetches ADD COLUMN role TEXT",
    "ALTER TABLE fetches ADD COLUMN pinned_role TEXT",
    "ALTER TABLE fetches ADD COLUMN inlinks INTEGER",
    "ALTER TABLE fetches ADD COLUMN link_score FLOAT",
    "ALTER TABLE link_checks ADD COLUMN status INTEGER",
    "ALTER TABLE link_checks ADD COLUMN size BIGINT",
    "ALTER TABLE link_checks ADD COLUMN dead_fragments TEXT",
    "ALTER TABLE saved_findings ADD COLUMN severity TEXT",
    """UPDATE saved_findings SET severity = CASE
  WHEN kind IN ('broken-link', 'redirect-loop', 'soft-404') THEN 'error'
  WHEN kind IN ('deep-page', 'missing-description', 'repeated-description') THEN 'notice'
  ELSE 'warning' END""",
    """CREATE TABLE sitemap_entries (
  crawl_id {id} NOT NULL REFERENCES crawls (id),
  url_id {id} NOT NULL REFERENCES urls (id),
  PRIMARY KEY (crawl_id, url_id)){compact}""",
    """CREATE TABLE document_resources (
  document_id {id} NOT NULL REFERENCES documents (id),
  target_id {id} NOT NULL REFERENCES urls (id),
  kind TEXT NOT NULL,
  alt TEXT,
  lacks_alt BOOLEAN NOT NULL,
  PRIMARY KEY (document_id, target_id)){compact}""",
    """CREATE VIEW resources AS
SELECT c.site, page.url AS page_url, u.url, r.kind, r.alt, k.status, k.size
FROM crawls c
JOIN fetches f ON f.crawl_id = c.id
JOIN urls page ON page.id = f.url_id
JOIN document_resources r ON r.document_id = f.document_id
JOIN urls u ON u.id = r.target_id
LEFT JOIN link_checks k ON k.crawl_id = c.id AND k.url_id = r.target_id
WHERE c.is_current""",
    """CREATE TABLE document_fields (
  document_id {id} NOT NULL REFERENCES documents (id),
  position INTEGER NOT NULL,
  name TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (document_id, position)){compact}""",
    """CREATE VIEW extracted AS
SELECT c.site, u.url, x.name, x.value
FROM crawls c
JOIN fetches f ON f.crawl_id = c.id
JOIN urls u ON u.id = f.url_id
JOIN document_fields x ON x.document_id = f.document_id
WHERE c.is_current""",
]
_RESULTS = {
    "cluster_sections": {"cluster": "INTEGER", "section": "TEXT", "section_url": "TEXT"}
    | {"page_count": "INTEGER", "scattered": "BOOLEAN"},
    "misfiled_pages": dict.fromkeys(("url", "title", "section", "section_url"), "TEXT")
    | {"similarity": "FLOAT", "suggested": "TEXT", "suggested_url": "TEXT"}
    | {"suggested_similarity": "FLOAT"},
}
_FINDINGS = """
SELECT c.site, r.kind, r.url, r.cause, r.source_url, r.anchor, r.position, r.severity
FROM analyses a JOIN saved_findings r ON r.analysis_id = a.id
LEFT JOIN crawls c ON c.id = a.crawl_id WHERE c.is_current OR c.id IS NULL"""
PAGES = """
SELECT u.url, c.site, f.status, f.content_type, d.title, d.description,
       coalesce(d.keywords, '[]') AS keywords, d.lang, d.text, d.word_count, f.depth,
       original.url AS duplicate_of, f.fetched_at, target.url AS redirect_to, d.canonical,
       f.robots, d.open_graph, d.headings, d.json_ld, f.note, f.document_id,
       d.h1, d.author, d.published_at, coalesce(f.pinned_role, f.role) AS role,
       (f.status < 300 AND f.redirect_id IS NULL AND coalesce(f.note, '') <> 'soft-404'
        AND replace(f.robots, 'noindex', '') = f.robots
        AND coalesce(d.canonical, u.url) = u.url) AS indexable,
       CASE WHEN EXISTS (SELECT 1 FROM sitemap_entries s WHERE s.crawl_id = c.id) THEN EXISTS
         (SELECT 1 FROM sitemap_entries s WHERE s.crawl_id = c.id AND s.url_id = f.url_id)
       END AS in_sitemap,
       f.inlinks, f.link_score, f.response_ms, f.size, f.headers
FROM crawls c
JOIN fetches f ON f.crawl_id = c.id
JOIN urls u ON u.id = f.url_id
LEFT JOIN documents d ON d.id = f.document_id
LEFT JOIN urls original ON original.id = f.duplicate_of_id
LEFT JOIN urls target ON target.id = f.redirect_id
WHERE c.is_current"""
_DIALECTS = {
    "sqlite": {"id": "INTEGER", "bytes": "BLOB", "compact": " WITHOUT ROWID"},
    "postgresql": {"id": "BIGINT", "bytes": "BYTEA", "compact": ""},
}


def upgrade() -> None:
    from alembic import op  # Slow to import, and a new database is made without it.

    apply(op.get_bind())


def apply(connection: Connection) -> None:
    for statement in (*_STATEMENTS, *_result_statements()):
        connection.exec_driver_sql(statement.format_map(_DIALECTS[connection.dialect.name]))
    replace_view(connection, "pages", PAGES)
    replace_view(connection, "findings", _FINDINGS)
    search_terms.apply(connection)


def replace_view(connection: Connection, view: str, query: str) -> None:
    if is_postgres(connection):
        # A user's own views may depend on it.
        connection.exec_driver_sql(f"CREATE OR REPLACE VIEW {view} AS{query}")
    else:
        connection.exec_driver_sql(f"DROP VIEW {view}")
        connection.exec_driver_sql(f"CREATE VIEW {view} AS{query}")


def _result_statements() -> Iterator[str]:
    for view, columns in _RESULTS.items():
        yield f"""CREATE TABLE saved_{view} (
  analysis_id {{id}} NOT NULL REFERENCES analyses (id) ON DELETE CASCADE,
  position INTEGER NOT NULL,
  {", ".join(f"{name} {kind}" for name, kind in columns.items())},
  PRIMARY KEY (analysis_id, position)){{compact}}"""
        yield f"""CREATE VIEW {view} AS
SELECT c.site, {", ".join(f"r.{name}" for name in columns)}, r.position
FROM analyses a JOIN saved_{view} r ON r.analysis_id = a.id
LEFT JOIN crawls c ON c.id = a.crawl_id WHERE c.is_current OR c.id IS NULL"""
