"""Copy a site's snapshots into another database, which numbers their rows anew."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Select, Table, select

from sitemine.store.history import start_times
from sitemine.store.rows import chunks, ids_of, insert_new, insert_one, insert_rows, number_urls
from sitemine.store.schema import (
    DOCUMENT_PARTS,
    SNAPSHOT_PARTS,
    attached,
    bodies,
    changes,
    crawls,
    documents,
    fetches,
    site_files,
    snapshot_stats,
    urls,
)
from sitemine.store.search.indexing import index_documents

_DOCUMENTS_AT_ONCE = 100
_ROWS_AT_ONCE = 10_000

_Row = dict[str, Any]


def copy_site(source: Connection, target: Connection, site: str) -> int:
    """Returns how many crawls it copied. The results of analyses stay behind."""
    of_site = source.execute(select(crawls).where(crawls.c.site == site).order_by(crawls.c.id))
    copier = _Copier(source, target)
    rows = [dict(row) for row in of_site.mappings()]
    stored = {row.pop("id"): row for row in rows}
    pruned = start_times(source, site).keys() - stored.keys()
    # A pruned snapshot still has its history, and so needs a number in the same order.
    for old in sorted([*stored, *pruned]):
        copier.ids[crawls][old] = insert_one(target, crawls, stored.get(old, rows[0]))
    for chunk in chunks(copier.ids[crawls][old] for old in pruned):
        target.execute(crawls.delete().where(crawls.c.id.in_(chunk)))
    for table in (changes, snapshot_stats):
        for part in chunks(source.execute(select(table).where(table.c.site == site))):
            renumbered = [(site, copier.ids[crawls][row.snapshot], *row[2:]) for row in part]
            insert_rows(target, table, renumbered)
    for old in stored:
        used = select(fetches.c.document_id).where(
            fetches.c.crawl_id == old, fetches.c.document_id.is_not(None)
        )
        copier.copy_documents(sorted(set(source.scalars(used)) - copier.ids[documents].keys()))
        for table in SNAPSHOT_PARTS:
            copier.copy(table, select(table).where(table.c.crawl_id == old))
    for table in (site_files, attached):
        copier.copy(table, select(table).where(table.c.site == site))
    # Not copied, since the two kinds of database index different pages.
    index_documents(target, sorted(copier.ids[documents].values()))
    return len(rows)


class _Copier:
    def __init__(self, source: Connection, target: Connection) -> None:
        self._source = source
        self._target = target
        self.ids: dict[Table, dict[int, int]] = {
            table: {} for table in (crawls, urls, bodies, documents)
        }
        """The new id of each row that has been copied, by its old one."""

    def copy_documents(self, ids: Sequence[int]) -> None:
        for chunk in chunks(ids, _DOCUMENTS_AT_ONCE):
            wanted = documents.c.id.in_(chunk)
            self.copy(
                bodies,
                select(bodies).where(bodies.c.id.in_(select(documents.c.body_id).where(wanted))),
            )
            self.copy(documents, select(documents).where(wanted))
            for table in DOCUMENT_PARTS:
                self.copy(table, select(table).where(table.c.document_id.in_(chunk)))

    def copy(self, table: Table, query: Select[Any]) -> None:
        references = {key.parent.name: key.column.table for key in table.foreign_keys}
        for rows in self._read(query):
            self._number_urls(
                {row[name] for row in rows for name, other in references.items() if other is urls}
            )
            values = [self._renumbered(row, references) for row in rows]
            insert_rows(self._target, insert_new(self._target, table), values)
            if table in self.ids:
                new = ids_of(self._target, table.c.digest, (row["digest"] for row in rows))
                self.ids[table] |= {row["id"]: new[row["digest"]] for row in rows}

    def _read(self, query: Select[Any]) -> Iterator[list[_Row]]:
        return chunks(map(dict, self._source.execute(query).mappings()), _ROWS_AT_ONCE)

    def _renumbered(self, row: _Row, references: Mapping[str, Table]) -> tuple[Any, ...]:
        return tuple(
            self.ids[references[name]][value] if name in references and value is not None else value
            for name, value in row.items()
            if name != "id"
        )

    def _number_urls(self, old_ids: set[int | None]) -> None:
        known = self.ids[urls]
        for chunk in chunks(sorted(filter(None, old_ids - known.keys()))):
            named = dict(
                self._source.execute(
                    select(urls.c.url, urls.c.id).where(urls.c.id.in_(chunk))
                ).all()
            )
            known |= {
                named[url]: new for url, new in number_urls(self._target, list(named)).items()
            }
