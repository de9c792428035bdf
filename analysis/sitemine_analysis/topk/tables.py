"""Answer a query from a ranking table: choose the table, its rows and its names, and cut to k."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from lxml.etree import _Element
from parsel import Selector

from sitemine_analysis.topk.columns import DATE_WORDS, RANK_HEADER, Columns, filled
from sitemine_analysis.topk.grid import Cell, Grid, read_grid, visible_text
from sitemine_analysis.topk.markup import absolute
from sitemine_analysis.topk.model import Item, Title, TopList
from sitemine_analysis.topk.query import Query, contradicts, lacking, meanings, parse_query
from sitemine_analysis.topk.taxonomy import instance_share

_NAME_HEADERS = meanings("name title") | {"name"}
_TOTAL = re.compile(
    r"(?i)(?:(?:grand |sub-?)?totals?|world(?:wide)?|all\b|average|mean|sum|overall|"
    r"others?$|rest of|global)\b(?:\W|$)(?![A-Z])"
)
_INTRO_LENGTH = 600


@dataclass(frozen=True, slots=True, kw_only=True)
class _Answer:
    score: float
    grid: Grid
    rows: list[list[Cell]]
    name_column: int


def answer_from_tables(
    page: Selector, titles: Sequence[str], query: Query, url: str | None, instances: Collection[str]
) -> TopList | None:
    subject = " | ".join(titles) or _intro(page.root)
    if titles and _is_narrower(query, titles[0]):
        return None
    answers: list[tuple[float, int, _Answer]] = []
    for order, (grid, headings, is_joined) in enumerate(_grids(page.root)):
        if answer := _Table(grid, query, subject, headings).answer(instances):
            lead = 0.5 if is_joined else -0.12 * min(len(answers), 5)
            answers.append((answer.score + lead, -order, answer))
    if not answers:
        return None
    best = max(answers, key=lambda row: row[:2])[2]
    return _as_list(best, query, url, titles[0] if titles else query.text)


def table_of_size(root: _Element, title: Title, text: str, url: str | None) -> TopList | None:
    """The first table that has a row for each of the k items that a title promises."""
    query = replace(parse_query(text), k=title.k, head=title.head, location=None)
    for table, headings in _tables(root):
        grid = read_grid(table)
        if (
            grid
            and len(grid.rows) == title.k
            and (answer := _Table(grid, query, text, headings).as_it_is())
        ):
            return replace(_as_list(answer, query, url, text), promise=title)
    return None


def _is_narrower(query: Query, title: str) -> bool:
    """A table can be sorted either way, but it cannot be widened to another place or year."""
    return contradicts(query, title) and contradicts(
        replace(query, low_first=not query.low_first), title
    )


def _grids(root: _Element) -> Iterator[tuple[Grid, list[str], bool]]:
    """Each table; and, joined, each run of tables that are one ranking cut up by headings."""
    found = [(grid, headings) for table, headings in _tables(root) if (grid := read_grid(table))]
    for columns, group in groupby(found, key=lambda pair: pair[0].columns):
        parts = list(group)
        yield from ((grid, headings, False) for grid, headings in parts)
        rows = [row for grid, _ in parts for row in grid.rows]
        is_ranked_apart = any(map(RANK_HEADER.match, columns[:2])) and len(
            {row[0].text for row in rows}
        ) < 0.9 * len(rows)
        repeats = len({row[0].text + row[1].text for row in rows}) < 0.9 * len(rows)
        if len(parts) > 1 and not (is_ranked_apart or repeats):
            yield Grid(columns=columns, rows=rows), parts[0][1][:-1], True


class _Table:
    """One table, read against a query."""

    def __init__(self, grid: Grid, query: Query, subject: str, headings: list[str]) -> None:
        self._grid, self._query = grid, query
        self._heading = headings[-1] if headings else ""
        self._subject = meanings(subject)
        self._local = meanings(" | ".join(headings))
        self._columns = Columns(grid, query, self._subject | self._local)

    def as_it_is(self) -> _Answer | None:
        rows, name_column = self._grid.rows, self._name_column()
        if name_column is None:
            return None
        counts_down = (
            self._columns.rank is not None
            and self._columns.sortedness(self._columns.rank, list(range(len(rows)))) > 0.9
        )
        return _Answer(
            score=0,
            grid=self._grid,
            rows=rows[::-1] if counts_down else rows,
            name_column=name_column,
        )

    def answer(self, instances: Collection[str]) -> _Answer | None:
        query, name_column = self._query, self._name_column()
        if name_column is None:
            return None
        head, place = meanings(query.head or ""), meanings(query.location or "")
        known = instance_share([row[name_column].text for row in self._grid.rows[:30]], instances)
        named = bool(head & self._columns.headers[name_column])
        if not (named or head <= self._subject | self._local or known > 0.3):
            return None
        rows = self._data_rows(name_column)
        context = self._subject | self._local | frozenset().union(*self._columns.headers)
        asked = (
            query.words
            - head
            - meanings(f"{query.criterion or ''} {query.measure or ''} {query.time or ''}")
            - (DATE_WORDS if query.time else frozenset())
        )
        if missing := lacking(asked, context):
            # "in Texas" may pick out some rows of a wider table.
            rows = [
                at
                for at in rows
                if any(missing <= meanings(c.text) for c in self._grid.rows[at] if len(c.text) < 40)
            ]
            if len(rows) < 2 and (missing & place or len(missing) > len(asked) / 2):
                return None
            rows = rows if len(rows) >= 2 else self._data_rows(name_column)
        ordered = self._columns.ordered(self._columns.dated(rows), context)
        if not ordered:
            return None
        own = (self._local | frozenset().union(*self._columns.headers)) & (
            query.words - self._subject
        )
        score = (
            1.5 * named
            + 0.6 * len(own)
            + 1.5 * len(own & meanings(query.concept or "") - head)
            + 2 * len(place & self._local - self._subject)
            - 0.25 * min(4, len(meanings(self._heading) - query.words - self._subject))
            + 2 * known
            + (len(ordered) >= query.k) * 2
            + 0.3 * (self._columns.rank is not None)
            + min(len(ordered), 50) / 50
        )
        chosen = [self._grid.rows[at] for at in ordered]
        return _Answer(
            score=score,
            grid=self._grid,
            rows=chosen,
            name_column=name_column,
        )

    def _name_column(self) -> int | None:
        rows, head = self._grid.rows, meanings(self._query.head or "")
        scores: dict[int, float] = {}
        for at, header in enumerate(self._columns.headers):
            texts = [row[at].text for row in rows if row[at].text]
            if (
                not self._columns.numeric[at]
                and len(texts) > 0.7 * len(rows)
                and sum(map(len, texts)) < 90 * len(texts)
            ):
                distinct = len(set(texts)) / len(texts)
                fits = 2 * bool(head & header) + 1.5 * bool(_NAME_HEADERS & header)
                scores[at] = fits * (distinct > 0.5) + 2 * distinct - 0.3 * len(scores)
        return max(scores, key=lambda at: scores[at], default=None)

    def _data_rows(self, name_column: int) -> list[int]:
        rows = self._grid.rows
        ranks = self._columns.values[self._columns.rank] if self._columns.rank is not None else []
        place = meanings(self._query.location or "") | (
            self._query.words - meanings(self._query.head or "")
        )
        kept = []
        for at, row in enumerate(rows):
            name = row[name_column].text
            unranked = bool(ranks) and ranks[at] is None and filled(ranks) > 0.6 * len(rows)
            # A state's or a country's row, in a table of its parts.
            is_whole = (
                meanings(name) <= place | {"us"}
                and bool(meanings(name))
                and "countri" not in self._query.words
            )
            if name and not (_TOTAL.match(f"{name} ") or unranked or (is_whole and not ranks)):
                kept.append(at)
        return kept


def _intro(root: _Element) -> str:
    """What a page with no title is about."""
    text = ""
    for paragraph in root.iter("p"):
        text += f" {visible_text(paragraph)}"
        if len(text) > _INTRO_LENGTH:
            break
    return text


def _tables(root: _Element) -> Iterator[tuple[_Element, list[str]]]:
    """Each table of data, with the headings above it and its caption."""
    headings: dict[str, str] = {}
    for element in root.iter("h2", "h3", "h4", "table"):
        if element.tag != "table":
            headings = {tag: text for tag, text in headings.items() if tag < element.tag}
            headings[element.tag] = visible_text(element)
        elif not re.search("navbox|infobox|sidebar|toc", element.get("class") or ""):
            captions = [visible_text(caption) for caption in element.iterchildren("caption")]
            yield element, [*headings.values(), *captions]


def _as_list(answer: _Answer, query: Query, url: str | None, title: str) -> TopList:
    items = []
    for rank, row in enumerate(answer.rows[: query.k], 1):
        cell = row[answer.name_column]
        attributes = {
            column: " ".join(other.text.split())
            for at, (column, other) in enumerate(zip(answer.grid.columns, row, strict=False))
            if other.text and at != answer.name_column and not RANK_HEADER.fullmatch(column)
        }
        links = (
            a.get("href") or "" for a in cell.element.iter("a") if a.text and a.text in cell.text
        )
        if link := absolute(url, next(links, "")):
            attributes["link"] = link
        items.append(Item(rank=rank, name=_name(cell.text), attributes=attributes))
    used = {column for item in items for column in item.attributes}
    short = len(items) < query.k
    return TopList(
        title=title,
        columns=tuple(column for column in (*answer.grid.columns, "link") if column in used),
        items=tuple(items),
        note=f"{query.k} were asked for, and the table has {len(items)}." if short else None,
    )


def _name(text: str) -> str:
    """Without the other names that follow on a second line or after a slash."""
    return re.split(r"\n|\s/\s?|/\s|/(?=[A-Z][a-z]{2})", text)[0].strip(" ,;") or text
