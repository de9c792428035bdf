"""Read saved results back."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any, TypeVar

from sqlalchemy import Connection, Row, Table, select

from sitemine.store import schema
from sitemine_analysis.audit import Finding, Problem
from sitemine_analysis.clusters.model import Branch, Cluster, Clustering
from sitemine_analysis.dig.build import CountedEdge
from sitemine_analysis.overlap import Group, Member, Relation
from sitemine_analysis.pages import Entry
from sitemine_analysis.sitemap.model import Section

_T = TypeVar("_T")


def site_map(connection: Connection, analysis: int) -> Section:
    held = _entries(_rows(connection, schema.section_pages, analysis), "section")

    def section(row: Row[Any], children: tuple[Section, ...]) -> Section:
        return Section(
            title=row.title,
            url=row.url,
            pages=tuple(held[row.number]),
            page_count=row.page_count,
            keywords=tuple(json.loads(row.keywords)),
            summary=row.summary,
            children=children,
            topic=row.topic or "",
        )

    return _trees(_rows(connection, schema.sections, analysis), section)[0]


def clustering(connection: Connection, analysis: int) -> Clustering:
    members = _rows(connection, schema.cluster_pages, analysis)
    held = _entries(members, "cluster")

    def cluster(row: Row[Any], children: tuple[Cluster, ...]) -> Cluster:
        keywords = tuple(json.loads(row.keywords))
        return Cluster(
            label=row.label, keywords=keywords, pages=tuple(held[row.number]), children=children
        )

    def branch(row: Row[Any], children: tuple[Branch, ...]) -> Branch:
        return Branch(
            label=row.label, size=row.page_count, similarity=row.similarity, children=children
        )

    return Clustering(
        clusters=_trees(_rows(connection, schema.clusters, analysis), cluster),
        unclustered=tuple(held[None]),
        dendrogram=next(
            iter(_trees(_rows(connection, schema.cluster_tree, analysis), branch)), None
        ),
        places={row.url: (row.x, row.y) for row in members if row.x is not None},
    )


def dig_edges(connection: Connection, analysis: int) -> list[CountedEdge]:
    return [
        CountedEdge(row.source, row.target, row._mapping["count"], row.stop_words)
        for row in _rows(connection, schema.dig_edges, analysis)
    ]


def dig_phrases(connection: Connection, analysis: int) -> list[tuple[str, int]]:
    return [
        (row.phrase, row._mapping["count"])
        for row in _rows(connection, schema.dig_phrases, analysis)
    ]


def overlap(connection: Connection, analysis: int) -> tuple[Group, ...]:
    groups = (
        list(rows)
        for _, rows in groupby(
            _rows(connection, schema.overlap_pages, analysis), lambda row: row.number
        )
    )
    return tuple(
        Group(
            kind=Relation(rows[0].kind),
            url=rows[0].other_url,
            title=rows[0].other_title,
            members=tuple(Member(url=row.url, share=row.share) for row in rows),
            passage=rows[0].passage,
        )
        for rows in groups
    )


def findings(connection: Connection, analysis: int) -> tuple[Finding, ...]:
    return tuple(
        Finding(Problem(row.kind), row.url, row.cause, row.source_url, row.anchor)
        for row in _rows(connection, schema.findings, analysis)
    )


def _rows(connection: Connection, table: Table, analysis: int) -> Sequence[Row[Any]]:
    query = select(table).where(table.c.analysis_id == analysis).order_by(table.c.position)
    return connection.execute(query).all()


def _entries(rows: Sequence[Row[Any]], holder: str) -> defaultdict[int | None, list[Entry]]:
    held: defaultdict[int | None, list[Entry]] = defaultdict(list)
    for row in rows:
        held[getattr(row, holder)].append(Entry(row.url, row.title))
    return held


def _trees(
    rows: Sequence[Row[Any]], node: Callable[[Row[Any], tuple[_T, ...]], _T]
) -> tuple[_T, ...]:
    """The rows are a depth-first walk, so backwards each comes after its children."""
    below: defaultdict[int | None, list[_T]] = defaultdict(list)
    for row in reversed(rows):
        below[row.parent].append(node(row, tuple(reversed(below.pop(row.number, [])))))
    return tuple(reversed(below[None]))
