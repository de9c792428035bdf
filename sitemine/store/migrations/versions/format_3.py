"""Format 3 adds extents, templates, pins, facts of markup, entities, languages and dates.

It also keeps the vectors of texts, shared phrases, and how a map placed each section.
"""

import json

from sqlalchemy import Connection, text

from sitemine.store.migrations import indexability
from sitemine.store.migrations.versions import format_2
from sitemine.store.rows import as_json

revision = "3"
down_revision = "2"

_STATEMENTS = [
    "ALTER TABLE crawls ADD COLUMN is_whole BOOLEAN NOT NULL DEFAULT FALSE",
    "ALTER TABLE crawls ADD COLUMN is_private BOOLEAN NOT NULL DEFAULT FALSE",
    """CREATE TABLE site_files (
  site TEXT NOT NULL,
  kind TEXT NOT NULL,
  path TEXT NOT NULL,
  content TEXT NOT NULL,
  PRIMARY KEY (site, kind))""",
    """CREATE TABLE sitemap_languages (
  crawl_id {id} NOT NULL REFERENCES crawls (id),
  url_id {id} NOT NULL REFERENCES urls (id),
  code TEXT NOT NULL,
  target_id {id} NOT NULL REFERENCES urls (id),
  PRIMARY KEY (crawl_id, url_id, code, target_id)){compact}""",
    """CREATE TABLE document_markup (
  document_id {id} NOT NULL PRIMARY KEY REFERENCES documents (id),
  declarations TEXT NOT NULL,
  element_names {bytes} NOT NULL)""",
    "ALTER TABLE documents ADD COLUMN modified_at TEXT",
    "ALTER TABLE sitemap_entries ADD COLUMN modified_at TEXT",
    "ALTER TABLE fetches ADD COLUMN modified_at TEXT",
    "ALTER TABLE fetches ADD COLUMN language TEXT",
    """CREATE TABLE document_entities (
  document_id {id} NOT NULL REFERENCES documents (id),
  position INTEGER NOT NULL,
  type TEXT NOT NULL,
  name TEXT,
  price FLOAT,
  currency TEXT,
  availability TEXT,
  starts_at TEXT,
  data TEXT NOT NULL,
  PRIMARY KEY (document_id, position))""",
    """CREATE VIEW entities AS
SELECT c.site, u.url, e.type, e.name, e.price, e.currency, e.availability, e.starts_at, e.data
FROM crawls c
JOIN fetches f ON f.crawl_id = c.id
JOIN urls u ON u.id = f.url_id
JOIN document_entities e ON e.document_id = f.document_id
WHERE c.is_current""",
    "ALTER TABLE saved_sections ADD COLUMN placed_by TEXT",
    "ALTER TABLE saved_sections ADD COLUMN confidence FLOAT",
    "ALTER TABLE saved_sections ADD COLUMN made BOOLEAN",
    "ALTER TABLE saved_sections ADD COLUMN topics TEXT",
    """CREATE TABLE vectors (
  hash {bytes} NOT NULL PRIMARY KEY,
  document_id {id} NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
  data {bytes} NOT NULL)""",
    "CREATE INDEX vectors_by_document ON vectors (document_id)",
    """CREATE TABLE saved_shared_phrases (
  analysis_id {id} NOT NULL REFERENCES analyses (id) ON DELETE CASCADE,
  position INTEGER NOT NULL,
  kind TEXT, name TEXT, url TEXT, phrase TEXT, page_count INTEGER,
  PRIMARY KEY (analysis_id, position)){compact}""",
    """CREATE VIEW shared_phrases AS
SELECT c.site, r.kind, r.name, r.url, r.phrase, r.page_count, r.position
FROM analyses a JOIN saved_shared_phrases r ON r.analysis_id = a.id
LEFT JOIN crawls c ON c.id = a.crawl_id WHERE c.is_current OR c.id IS NULL""",
    "ALTER TABLE saved_similar_pages ADD COLUMN meaning FLOAT",
    """CREATE TABLE templates (
  crawl_id {id} NOT NULL PRIMARY KEY REFERENCES crawls (id),
  selector {bytes} NOT NULL)""",
    """CREATE TABLE main_blocks (
  crawl_id {id} NOT NULL REFERENCES crawls (id),
  url_id {id} NOT NULL REFERENCES urls (id),
  flags {bytes} NOT NULL,
  PRIMARY KEY (crawl_id, url_id)){compact}""",
]
_SECTIONS = """
SELECT c.site, r.number, r.parent, r.depth, r.title, r.url, r.page_count, r.keywords, r.summary,
       r.topic, r.position, r.placed_by, r.confidence, r.made, r.topics
FROM analyses a JOIN saved_sections r ON r.analysis_id = a.id
LEFT JOIN crawls c ON c.id = a.crawl_id WHERE c.is_current OR c.id IS NULL"""
_SIMILAR_PAGES = """
SELECT c.site, r.url, r.other_url, r.similarity, r.cosine, r.phrase_similarity, r.shared_phrases,
       r.position, r.meaning
FROM analyses a JOIN saved_similar_pages r ON r.analysis_id = a.id
LEFT JOIN crawls c ON c.id = a.crawl_id WHERE c.is_current OR c.id IS NULL"""
_DIALECTS = {
    "sqlite": {"id": "INTEGER", "bytes": "BLOB", "compact": " WITHOUT ROWID"},
    "postgresql": {"id": "BIGINT", "bytes": "BYTEA", "compact": ""},
}
# Earlier formats did not record a login, so it is known only by its traces.
_MARK_PRIVATE = text(
    """UPDATE crawls SET is_private = TRUE WHERE id IN (
  SELECT q.crawl_id FROM frontier q JOIN urls u ON u.id = q.url_id
  WHERE q.reason = 'admin-area' OR u.url LIKE '%0000redacted0000%' OR q.reason = 'action'
    AND (lower(u.url) LIKE '%logout%' OR lower(u.url) LIKE '%log_out%'
      OR lower(u.url) LIKE '%signout%' OR lower(u.url) LIKE '%sign_out%')
  UNION SELECT f.crawl_id FROM fetches f JOIN document_tags t ON t.document_id = f.document_id
  WHERE t.content LIKE '%0000redacted0000%')"""
)
_ADD_FILE = text("INSERT INTO site_files VALUES (:site, :kind, :path, :content)")
_LAST_MAPS = text(
    "SELECT c.site, a.kind, a.parameters FROM analyses a JOIN crawls c ON c.id = a.crawl_id "
    "WHERE a.kind IN ('map', 'roles') ORDER BY a.id"
)


def upgrade() -> None:
    from alembic import op  # Slow to import, and a new database is made without it.

    apply(op.get_bind())


def apply(connection: Connection) -> None:
    for statement in _STATEMENTS:
        connection.exec_driver_sql(statement.format_map(_DIALECTS[connection.dialect.name]))
    pages = format_2.PAGES.replace("\nFROM crawls c", ", f.modified_at, f.language\nFROM crawls c")
    format_2.replace_view(connection, "pages", pages)
    format_2.replace_view(connection, "sections", _SECTIONS)
    format_2.replace_view(connection, "similar_pages", _SIMILAR_PAGES)
    connection.execute(_MARK_PRIVATE)
    _keep_files(connection)
    indexability.apply(connection)


def _keep_files(connection: Connection) -> None:
    """Results held only the paths and the pinned roles. The next map reads the rest."""
    last = {(site, kind): json.loads(row) for site, kind, row in connection.execute(_LAST_MAPS)}
    for site in {site for site, _ in last}:
        paths, files = last.get((site, "map"), {}), {}
        roles = dict(last.get((site, "roles"), {}).get("pins", ()))
        if paths.get("pins") or roles:
            files["pins"] = (paths.get("pins") or "", {"roles": roles})
        if paths.get("profile"):
            files["profile"] = (paths["profile"], {})
        for kind, (path, content) in files.items():
            row = {"site": site, "kind": kind, "path": path, "content": as_json(content)}
            connection.execute(_ADD_FILE, row)
