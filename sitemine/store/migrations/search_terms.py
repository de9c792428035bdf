"""The part of format 2 that lets search read any script."""

from sqlalchemy import Connection

from sitemine.store.search.indexing import index_every_document

_TABLE = """CREATE TABLE search_index_terms (
  document_id {id} PRIMARY KEY REFERENCES documents (id) ON DELETE CASCADE,
  terms TEXT{collation} NOT NULL)"""

# Rows are only inserted and deleted. The lookup holds no positions, since phrases are found in
# the rows. Its name, like the table's, starts with `search_index`, which hides it in Datasette.
_FOR_SQLITE = [
    _TABLE.format(id="INTEGER", collation=""),
    """CREATE VIRTUAL TABLE search_index_lookup USING fts5(terms, content="search_index_terms",
  content_rowid="document_id", tokenize="ascii", detail="none", columnsize=0)""",
    """CREATE TRIGGER terms_inserted AFTER INSERT ON search_index_terms BEGIN
  INSERT INTO search_index_lookup (rowid, terms) VALUES (new.document_id, new.terms);
END""",
    """CREATE TRIGGER terms_deleted AFTER DELETE ON search_index_terms BEGIN
  INSERT INTO search_index_lookup (search_index_lookup, rowid, terms)
  VALUES ('delete', old.document_id, old.terms);
END""",
]

# A tsvector splits and stems by other rules, and forgets the positions in a long page.
_FOR_POSTGRES = [
    "ALTER TABLE documents DROP COLUMN words",
    "DROP TEXT SEARCH CONFIGURATION sitemine",
    "DROP TEXT SEARCH DICTIONARY sitemine",
    _TABLE.format(id="BIGINT", collation=' COLLATE "C"'),
    "CREATE INDEX search_index_lookup ON search_index_terms "
    "USING gin (string_to_array(terms, ' '))",
]


def apply(connection: Connection) -> None:
    for statement in _FOR_POSTGRES if connection.dialect.name == "postgresql" else _FOR_SQLITE:
        connection.exec_driver_sql(statement)
    index_every_document(connection)
