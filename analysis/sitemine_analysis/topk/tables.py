"""Answer a query from a page's tables, or read the table that a title promises."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import groupby
from urllib.parse import unquote

from sitemine_analysis.meaning import Meaning
from sitemine_analysis.pages import Kind
from sitemine_analysis.topk.columns import RANK_HEADER, Columns
from sitemine_analysis.topk.grid import Grid, read_grid
from sitemine_analysis.topk.likeness import Likeness
from sitemine_analysis.topk.markup import absolute
from sitemine_analysis.topk.meanings import meanings
from sitemine_analysis.topk.model import Item, Title, TopList
from sitemine_analysis.topk.quantities import language
from sitemine_analysis.topk.query import Query, is_narrower
from sitemine_analysis.topk.source import Source
from sitemine_analysis.topk.table_fit import Ranking, Setting, TableReading
from sitemine_analysis.topk.taxonomy import instance_share

_INTRO_LENGTH = 900
_VOUCHING_SHARE = 0.3
_OTHER_NAMES = re.compile(r"\s/\s?|/\s|/(?=[A-Z][a-z]{2})|\n\(")


def _rankings(source: Source, query: Query, meaning: Meaning | None) -> list[Ranking]:
    """A table can be sorted either way, but it cannot be widened to another place or year."""
    if (titles := source.titles) and is_narrower(titles[0], query):
        return []
    subject = meanings(" | ".join(titles) or f"{unquote(source.url or '')} {_intro(source)}")
    found: list[Ranking] = []
    order, likeness = 0, Likeness(meaning, query.language)
    for grid, headings, is_joined in _grids(source):
        setting = Setting(
            "".join(titles[:1]), subject, headings, 0 if is_joined else order, is_joined
        )
        own = list(
            TableReading(Columns(grid, language(source.lang)), setting, query, likeness).rankings()
        )
        found, order = found + own, order + bool(own)
    return found


def answer_from_tables(
    source: Source, query: Query, instances: Collection[str], meaning: Meaning | None
) -> TopList | None:
    """A taxonomy may vouch that the rows are the things asked for."""
    for ranking in sorted(_rankings(source, query, meaning), key=lambda way: -way.score):
        rows = ranking.columns.grid.rows
        names = [rows[at][ranking.name_column].text for at in ranking.rows[:30]]
        if ranking.is_about_head or instance_share(names, instances) > _VOUCHING_SHARE:
            return _as_answer(ranking, query, next(iter(source.titles), query.text), source.url)
    return None


def _as_answer(ranking: Ranking, query: Query, title: str, url: str | None) -> TopList:
    columns, column, rows = ranking.columns, ranking.column, ranking.rows[: query.k]
    found = _as_list(columns.grid, rows, ranking.name_column, title, url)
    notes = [f"{query.k} were asked for, and the table has {len(rows)}."] * (len(rows) < query.k)
    order = "in its own order" if column is None else f"by {columns.grid.columns[column]!r}"
    if column is not None and (doubt := columns.doubts[column]):
        notes.append(f"The column {columns.grid.columns[column]!r} is ambiguous: {doubt}.")
    steps = (
        "each table, by each of its columns",
        f"a table of {len(columns.grid.rows)} rows, {order}",
    )
    return replace(
        found, note=" ".join(notes) or None, steps=steps, is_ranked=columns.rank is not None
    )


def table_of_size(source: Source, title: Title, text: str) -> TopList | None:
    """The first table that has a row for each of the k items that a title promises."""
    for grid, _ in _tables(source):
        if len(grid.rows) == title.k:
            columns, rows = Columns(grid, language(source.lang)), list(range(title.k))
            if (name_column := columns.name_column(meanings(title.head or ""))) is not None:
                if columns.rank is not None and columns.sortedness(columns.rank, rows) > 0.9:
                    rows.reverse()
                steps = "the page's tables", f"the first with {title.k} rows"
                found = _as_list(grid, rows, name_column, text, source.url)
                return replace(found, promise=title, steps=steps)
    return None


def _grids(source: Source) -> Iterator[tuple[Grid, list[str], bool]]:
    """Each table; and, joined, each run of tables that are one ranking cut up by headings."""
    for columns, group in groupby(_tables(source), key=lambda pair: pair[0].columns):
        parts = list(group)
        yield from ((grid, headings, False) for grid, headings in parts)
        rows = [row for grid, _ in parts for row in grid.rows]
        key = 1 if any(map(RANK_HEADER.match, columns[:2])) else 2
        is_one = len({tuple(cell.text for cell in row[:key]) for row in rows}) >= 0.9 * len(rows)
        if len(parts) > 1 and is_one:
            yield replace(parts[0][0], rows=rows), parts[0][1][:-1], True


def _intro(source: Source) -> str:
    """What a page with no title is about."""
    prose = (block.text for block in source.layout.page.blocks if block.kind == Kind.PARAGRAPH)
    return " ".join(prose)[:_INTRO_LENGTH]


def _tables(source: Source) -> Iterator[tuple[Grid, list[str]]]:
    """Each table of data, with its headings."""
    return ((grid, headings) for rows, headings in source.tables if (grid := read_grid(rows)))


def _as_list(grid: Grid, rows: list[int], name_column: int, title: str, url: str | None) -> TopList:
    items = []
    for rank, row in enumerate((grid.rows[at] for at in rows), 1):
        cell = row[name_column]
        attributes = {
            column: " ".join(other.text.split())
            for at, (column, other) in enumerate(zip(grid.columns, row, strict=False))
            if other.text and at != name_column and not RANK_HEADER.fullmatch(column)
        }
        if link := absolute(url, cell.href):
            attributes["link"] = link
        items.append(Item(rank=rank, name=_name(cell.text), attributes=attributes))
    used = {column for item in items for column in item.attributes}
    columns = tuple(column for column in (*grid.columns, "link") if column in used)
    return TopList(title=title, columns=columns, items=tuple(items))


def _name(text: str) -> str:
    """Without the other names that follow a slash, or stand in brackets on a line of their own."""
    return " ".join(_OTHER_NAMES.split(text)[0].split()).strip(" ,;") or text
