"""Format 3 adds extents, templates, pins, facts of markup, entities, languages and dates.

It also keeps the vectors of texts, shared phrases, how a map placed each section, the history of
pages, changes and statistics, attached tables and advice.
"""

import json

from sqlalchemy import Connection, inspect, text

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
  document_id {id} NOT NULL,
  data {bytes} NOT NULL,
  FOREIGN KEY (document_id) REFERENCES documents (id) ON DELETE CASCADE)""",
    "CREATE INDEX vectors_by_document ON vectors (document_id)",
    "ALTER TABLE saved_similar_pages ADD COLUMN meaning FLOAT",
    """CREATE TABLE changes (
  site TEXT NOT NULL,
  snapshot {id} NOT NULL,
  url TEXT NOT NULL,
  kind TEXT NOT NULL,
  field TEXT,
  "before" TEXT,
  "after" TEXT)""",
    "CREATE INDEX ix_changes_snapshot ON changes (snapshot)",
    "CREATE INDEX changes_by_url ON changes {by_hash} (url)",
    "CREATE INDEX moves_by_site ON changes (site) WHERE kind = 'moved'",
    """CREATE TABLE snapshot_stats (
  site TEXT NOT NULL,
  snapshot {id} NOT NULL,
  name TEXT NOT NULL,
  value FLOAT,
  started_at TEXT NOT NULL,
  PRIMARY KEY (snapshot, name)){compact}""",
    "CREATE INDEX ix_snapshot_stats_site ON snapshot_stats (site, name, snapshot)",
    """CREATE TABLE outbox (
  id {key},
  job TEXT NOT NULL,
  receiver TEXT NOT NULL,
  title TEXT NOT NULL,
  body TEXT NOT NULL)""",
    "ALTER TABLE job_runs ADD COLUMN due_again_at TEXT",
    """CREATE VIEW page_history AS
SELECT c.site, u.url, c.id AS snapshot, f.fetched_at, f.status, d.title,
       (f.status < 300 AND f.redirect_id IS NULL AND coalesce(f.note, '') <> 'soft-404'
        AND replace(f.robots, 'noindex', '') = f.robots
        AND coalesce(d.canonical, u.url) = u.url) AS indexable,
       d.canonical, d.word_count, nullif({fingerprint}, '') AS text_hash
FROM crawls c
JOIN fetches f ON f.crawl_id = c.id
JOIN urls u ON u.id = f.url_id
LEFT JOIN documents d ON d.id = f.document_id
WHERE c.state = 'finished'""",
    """CREATE VIEW value_history AS
SELECT c.site, u.url, c.id AS snapshot, v.name AS field, v.value, f.fetched_at
FROM crawls c
JOIN fetches f ON f.crawl_id = c.id
JOIN urls u ON u.id = f.url_id
JOIN document_fields v ON v.document_id = f.document_id
WHERE c.state = 'finished'
UNION ALL
SELECT c.site, u.url, c.id, n.field,
       CASE WHEN n.field = 'price' THEN CAST(e.price AS TEXT) ELSE e.availability END, f.fetched_at
FROM crawls c
JOIN fetches f ON f.crawl_id = c.id
JOIN urls u ON u.id = f.url_id
JOIN document_entities e ON e.document_id = f.document_id
JOIN (SELECT 'price' AS field UNION ALL SELECT 'availability') n
  ON CASE WHEN n.field = 'price' THEN e.price IS NOT NULL ELSE e.availability IS NOT NULL END
WHERE c.state = 'finished' AND NOT EXISTS
  (SELECT 1 FROM document_fields v WHERE v.document_id = f.document_id AND v.name = n.field)""",
    """CREATE TABLE templates (
  crawl_id {id} NOT NULL PRIMARY KEY REFERENCES crawls (id),
  selector {bytes} NOT NULL)""",
    """CREATE TABLE main_blocks (
  crawl_id {id} NOT NULL REFERENCES crawls (id),
  url_id {id} NOT NULL REFERENCES urls (id),
  flags {bytes} NOT NULL,
  PRIMARY KEY (crawl_id, url_id)){compact}""",
    """CREATE TABLE attached (
  site TEXT NOT NULL,
  url TEXT NOT NULL,
  name TEXT NOT NULL,
  field TEXT NOT NULL,
  value TEXT NOT NULL,
  number FLOAT,
  position INTEGER NOT NULL)""",
    "CREATE INDEX ix_attached_site ON attached (site, name, position)",
    "CREATE INDEX attached_by_url ON attached {by_hash} (url)",
]
_NEW_RESULTS = {
    "shared_phrases": "kind TEXT, name TEXT, url TEXT, phrase TEXT, page_count INTEGER",
    "nearest_pages": "url TEXT, other_url TEXT, similarity FLOAT, cosine FLOAT, "
    "phrase_similarity FLOAT, meaning FLOAT",
    "competing_pages": "number INTEGER, subject TEXT, keep TEXT, url TEXT, title TEXT, "
    "similarity FLOAT, figure FLOAT, inlinks INTEGER, depth INTEGER",
    "suggested_links": "source TEXT, target TEXT, anchor TEXT, passage TEXT, score FLOAT, "
    "target_title TEXT, target_inlinks INTEGER",
    "gap_pages": "against TEXT, number INTEGER, label TEXT, keywords TEXT, covered INTEGER, "
    "side TEXT, url TEXT, title TEXT",
}
_RESULT_TABLE = """CREATE TABLE saved_{view} (
  analysis_id {id} NOT NULL REFERENCES analyses (id) ON DELETE CASCADE,
  position INTEGER NOT NULL,
  {columns},
  PRIMARY KEY (analysis_id, position)){compact}"""
# A later crawl that has not been analysed leaves the last results in view.
_RESULTS = """
SELECT c.site, {columns}, c.id AS snapshot
FROM analyses a JOIN saved_{view} r ON r.analysis_id = a.id
LEFT JOIN crawls c ON c.id = a.crawl_id
WHERE c.id IS NULL OR c.id = (
  SELECT max(own.id) FROM crawls shown
  JOIN crawls own ON own.site = shown.site AND own.is_private = shown.is_private
  JOIN analyses saved ON saved.crawl_id = own.id
  WHERE shown.site = c.site AND shown.is_current AND own.id <= shown.id AND saved.kind = a.kind)"""
_DIALECTS = {
    "sqlite": {
        "id": "INTEGER",
        "key": "INTEGER NOT NULL PRIMARY KEY",
        "bytes": "BLOB",
        "compact": " WITHOUT ROWID",
        "by_hash": "",
        "fingerprint": "lower(hex(d.fingerprint))",
    },
    "postgresql": {
        "id": "BIGINT",
        "key": "BIGSERIAL NOT NULL PRIMARY KEY",
        "bytes": "BYTEA",
        "compact": "",
        "by_hash": "USING hash",
        "fingerprint": "encode(d.fingerprint, 'hex')",
    },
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
    dialect = _DIALECTS[connection.dialect.name]
    for statement in _STATEMENTS:
        connection.exec_driver_sql(statement.format_map(dialect))
    pages = format_2.PAGES.replace("\nFROM crawls c", ", f.modified_at, f.language\nFROM crawls c")
    format_2.replace_view(connection, "pages", pages)
    every = pages.replace("\nFROM crawls c", ", c.id AS snapshot\nFROM crawls c")
    connection.exec_driver_sql(f"CREATE VIEW snapshot_pages AS{every.rpartition('WHERE')[0]}")
    _widen_results(connection)
    for view, columns in _NEW_RESULTS.items():
        connection.exec_driver_sql(_RESULT_TABLE.format(view=view, columns=columns, **dialect))
        own = "".join(f"r.{column.split()[0]}, " for column in columns.split(", "))
        query = _RESULTS.format(columns=f"{own}r.position", view=view)
        connection.exec_driver_sql(f"CREATE VIEW {view} AS{query}")
    connection.execute(_MARK_PRIVATE)
    _keep_files(connection)
    indexability.apply(connection)


def _widen_results(connection: Connection) -> None:
    """Each view of a result keeps its columns in their order, and gains its table's new ones."""
    inspector = inspect(connection)
    for table in (name for name in inspector.get_table_names() if name.startswith("saved_")):
        view = table.removeprefix("saved_")
        names = (column["name"] for name in (view, table) for column in inspector.get_columns(name))
        own = [f"r.{name}" for name in dict.fromkeys(names) if name not in ("site", "analysis_id")]
        format_2.replace_view(connection, view, _RESULTS.format(columns=", ".join(own), view=view))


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
