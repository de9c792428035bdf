"""Format 2 adds extracted fields, bylines, the scores of blocks, and search in any script."""

from sqlalchemy import Connection

from sitemine.store.migrations import bylines, search_terms

revision = "2"
down_revision = "1"

_STATEMENTS = [
    "CREATE INDEX ix_crawls_site ON crawls (site)",
    "CREATE INDEX frontier_seeds ON frontier (url_id) WHERE depth = 0",
    "ALTER TABLE bodies ADD COLUMN scores {bytes}",
    "ALTER TABLE fetches ADD COLUMN headers TEXT",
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
_DIALECTS = {
    "sqlite": {"id": "INTEGER", "bytes": "BLOB", "compact": " WITHOUT ROWID"},
    "postgresql": {"id": "BIGINT", "bytes": "BYTEA", "compact": ""},
}


def upgrade() -> None:
    from alembic import op  # Slow to import, and a new database is made without it.

    apply(op.get_bind())


def apply(connection: Connection) -> None:
    for statement in _STATEMENTS:
        connection.exec_driver_sql(statement.format_map(_DIALECTS[connection.dialect.name]))
    bylines.apply(connection)
    search_terms.apply(connection)
