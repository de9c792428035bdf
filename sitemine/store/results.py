"""Saved results of analyses. A snapshot keeps the latest of each kind."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy import Connection, Table, select

from sitemine.items import timestamp
from sitemine.store import schema
from sitemine.store.rows import as_json, chunks, insert_one, insert_rows
from sitemine.store.schema import analyses
from sitemine.version import __version__
from sitemine_analysis.sitemap.model import Section

if TYPE_CHECKING:
    from sitemine_analysis.clusters.model import Clustering
    from sitemine_analysis.dig.build import Dig
    from sitemine_analysis.dig.similarity import SimilarPage
    from sitemine_analysis.overlap import Group

_T = TypeVar("_T")

Rows = Mapping[Table, Iterable[tuple[Any, ...]]]
"""A result's rows in each table, without the analysis's id and their position."""


def save(
    connection: Connection,
    crawl_id: int | None,
    kind: str,
    parameters: Mapping[str, object],
    rows: Rows,
) -> None:
    connection.execute(
        analyses.delete().where(analyses.c.crawl_id == crawl_id, analyses.c.kind == kind)
    )
    record = {
        "crawl_id": crawl_id,
        "kind": kind,
        "parameters": as_json(parameters),
        "version": __version__,
        "created_at": timestamp(datetime.now(UTC)),
    }
    analysis = insert_one(connection, analyses, record)
    for table, of_table in rows.items():
        for chunk in chunks(enumerate(of_table), 10_000):
            insert_rows(connection, table, [(analysis, position, *row) for position, row in chunk])


def latest(connection: Connection, crawl_id: int, kind: str) -> tuple[int, dict[str, Any]] | None:
    """The id and the parameters of a result that this version made."""
    query = select(analyses.c.id, analyses.c.parameters).where(
        analyses.c.crawl_id == crawl_id, analyses.c.kind == kind, analyses.c.version == __version__
    )
    row = connection.execute(query).first()
    return None if row is None else (row.id, json.loads(row.parameters))


def last_parameters(connection: Connection, site: str, kind: str) -> dict[str, Any]:
    """What the last such result for any snapshot of the site was made with."""
    query = (
        select(analyses.c.parameters)
        .join(schema.crawls)
        .where(schema.crawls.c.site == site, analyses.c.kind == kind)
    )
    parameters: dict[str, Any] = json.loads(
        connection.scalar(query.order_by(analyses.c.id.desc()).limit(1)) or "{}"
    )
    return parameters


def site_map_rows(root: Section) -> Rows:
    tree = list(_numbered(root.walk()))
    return {
        schema.sections: (
            (*place, s.title, s.url, s.page_count, as_json(s.keywords), s.summary, s.topic or None)
            for place, s in tree
        ),
        schema.section_pages: ((place[0], *entry) for place, s in tree for entry in s.pages),
    }


def cluster_rows(clustering: "Clustering") -> Rows:
    tree = list(_numbered(pair for cluster in clustering.clusters for pair in cluster.walk()))
    members = [
        (place[0], rank, *entry, *clustering.places.get(entry.url, (None, None)))
        for place, c in tree
        for rank, entry in enumerate(c.pages, 1)
    ]
    return {
        schema.clusters: (
            (*place, c.label, len(c.pages), as_json(c.keywords)) for place, c in tree
        ),
        schema.cluster_tree: (
            (*place, branch.label, branch.size, float(branch.similarity))
            for place, branch in _numbered(
                clustering.dendrogram.walk() if clustering.dendrogram else ()
            )
        ),
        schema.cluster_pages: [
            *members,
            *((None, None, *entry, None, None) for entry in clustering.unclustered),
        ],
    }


def dig_rows(dig: "Dig") -> Rows:
    return {
        schema.dig_edges: dig.counted_edges(),
        schema.dig_occurrences: (
            (source, target, *place) for source, target, found in dig.edges for place in found
        ),
        schema.dig_phrases: dig.phrases,
    }


def similar_rows(url: str, others: Sequence["SimilarPage"]) -> Rows:
    return {
        schema.similar_pages: (
            (url, o.url, o.similarity, o.cosine, o.phrase_similarity, as_json(o.shared_phrases))
            for o in others
        )
    }


def overlap_rows(groups: Sequence["Group"]) -> Rows:
    return {
        schema.overlap_pages: (
            (number, group.kind, member.url, group.url, member.share, group.passage, group.title)
            for number, group in enumerate(groups)
            for member in group.members
        )
    }


def _numbered(walk: Iterable[tuple[int, _T]]) -> Iterator[tuple[tuple[int, int | None, int], _T]]:
    """Each node of a depth-first walk with its number, its parent's number and its depth."""
    above: list[int] = []
    for number, (depth, node) in enumerate(walk):
        above[depth:] = [number]
        yield (number, above[depth - 1] if depth else None, depth), node
