"""Full-text search over snapshots.

SQLite rates the plain pages in `search_index`. The pages that have stored terms are rated here by
the same formula, BM25, so that the two kinds rank together.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from sqlalchemy import BindParameter, Connection, bindparam, func, select, text

from sitemine.store.pages.stored_pages import ORIGINALS
from sitemine.store.rows import chunks, is_postgres
from sitemine.store.schema import documents
from sitemine.store.search.terms import FIELD_END, Stemmer, TermPhrase, is_plain
from sitemine_analysis.text.search_phrases import SearchPhrase
from sitemine_analysis.text.words import BREAK

# Of the title, the description and the text.
_WEIGHTS = (10, 3, 1)
_WEIGHTS_FOR_LISTS = (20, 3, 1)
# As in FTS5's bm25().
_SATURATION, _LENGTH_EFFECT, _LEAST_RARITY = 1.2, 0.75, 1e-6
_MOST_WORDS = 5000
_MOST_LOOKED_UP = 20
_PAGES_AT_ONCE = 200

_PAGE = "p.document_id, p.url, coalesce(p.title, '')"
_CHOSEN = "p.crawl_id IN :crawls"


class Match(NamedTuple):
    document_id: int
    url: str
    title: str
    score: float


def indexed_matches(
    connection: Connection, crawl_id: int, phrases: Sequence[SearchPhrase], most: int
) -> list[Match]:
    """The pages with every phrase, the best first."""
    return _Search(connection, [crawl_id], phrases, _WEIGHTS, needs_all=True).best(most)


def best_matches(
    connection: Connection, words: Sequence[str], crawl_ids: Sequence[int], limit: int
) -> list[tuple[str, str]]:
    """URL and title of the pages that best match any of the words, titles counting most."""
    phrases = [phrase for phrase in map(SearchPhrase.exactly, words[:_MOST_WORDS]) if phrase.words]
    search = _Search(connection, crawl_ids, phrases, _WEIGHTS_FOR_LISTS, needs_all=False)
    # Several sites may hold one URL.
    matches = search.best(limit * len(crawl_ids)) if phrases else []
    return list({match.url: match.title for match in matches}.items())[:limit]


def scanned_matches(
    connection: Connection, crawl_id: int, phrases: Sequence[SearchPhrase], most: int
) -> list[Match]:
    """For what no index holds: an unfinished crawl, and signs. The phrases are of one kind."""
    stemmer, has_words = Stemmer(), bool(phrases[0].words)
    patterns = _patterns(phrases, stemmer)
    columns = f"{_PAGE}, coalesce(p.description, ''), p.text"
    query = f"SELECT {columns} FROM {ORIGINALS} p WHERE {_CHOSEN}"
    found = []
    for rows in chunks(_select(connection, query, crawls=[crawl_id]), _PAGES_AT_ONCE):
        pages: list[Sequence[str]] = [row[2:] for row in rows]
        if has_words:
            pages = [terms.split(FIELD_END) for terms in stemmer.of_pages(pages)]
        for (id, url, title, *_), fields in zip(rows, pages, strict=True):
            counts = [_count(pattern, fields, _WEIGHTS) for pattern in patterns]
            if all(counts):
                found.append(Match(id, url, title, sum(map(_saturated, counts))))
    return _best(found, most)


def has_all(phrases: Sequence[SearchPhrase], passage: str) -> bool:
    stemmer = Stemmer()
    if phrases[0].words:
        [passage] = stemmer.of_pages([("", "", passage)])
    return all(pattern.search(passage) for pattern in _patterns(phrases, stemmer))


def _patterns(phrases: Sequence[SearchPhrase], stemmer: Stemmer) -> list[re.Pattern[str]]:
    if phrases[0].words:
        return [phrase.pattern for phrase in TermPhrase.of_each(phrases, stemmer)]
    return [re.compile(re.escape(phrase.typed)) for phrase in phrases]


def text_of(connection: Connection, match: Match) -> str:
    query = select(documents.c.text).where(documents.c.id == match.document_id)
    return connection.scalar(query) or ""


class _Search:
    def __init__(
        self,
        connection: Connection,
        crawl_ids: Sequence[int],
        phrases: Sequence[SearchPhrase],
        weights: tuple[int, int, int],
        *,
        needs_all: bool,
    ) -> None:
        self._connection = connection
        self._select = partial(_select, connection, crawls=crawl_ids)
        self._phrases = TermPhrase.of_each(phrases, Stemmer())
        self._weights = weights
        self._needs_all = needs_all

    def best(self, most: int) -> list[Match]:
        return _best([*self._plain_pages(most), *self._pages_with_terms()], most)

    def _plain_pages(self, most: int) -> Iterable[Match]:
        plain = list(filter(None, map(self._as_plain, self._phrases)))
        if not plain or (self._needs_all and len(plain) < len(self._phrases)):
            return []
        rows = self._select(
            f"SELECT {_PAGE}, -bm25(search_index, {', '.join(map(str, self._weights))}) AS rating "
            f"FROM search_index CROSS JOIN {ORIGINALS} p ON p.document_id = search_index.rowid "
            f"WHERE search_index MATCH :words AND {_CHOSEN} "
            "AND p.document_id NOT IN (SELECT document_id FROM search_index_terms) "
            "ORDER BY rating DESC, p.url LIMIT :most",
            words=(" AND " if self._needs_all else " OR ").join(plain),
            most=most,
        )
        return map(Match._make, rows)

    def _as_plain(self, phrase: TermPhrase) -> str | None:
        """The phrase in the syntax of `search_index`, if a plain page can have it."""
        words = " ".join(phrase.words)
        return f'"{words}"' if not is_postgres(self._connection) and is_plain(words) else None

    def _pages_with_terms(self) -> Iterator[Match]:
        holders = {phrase: self._holders(phrase) for phrase in self._phrases}
        combine = set.intersection if self._needs_all else set.union
        if not (candidates := combine(*holders.values())):
            return
        sizes = select(func.count(), func.avg(documents.c.word_count)).where(documents.c.settled)
        pages, usual_length = self._connection.execute(sizes).one()
        rarity = cache(lambda phrase: self._rarity(phrase, len(holders[phrase]), pages))
        for ids in chunks(sorted(candidates), _PAGES_AT_ONCE):
            for id, url, title, length, terms in self._select(
                f"SELECT {_PAGE}, p.word_count, t.terms "
                f"FROM search_index_terms t CROSS JOIN {ORIGINALS} p "
                f"WHERE p.document_id = t.document_id AND t.document_id IN :ids AND {_CHOSEN}",
                ids=ids,
            ):
                fields, relative_length = terms.split(FIELD_END), length / float(usual_length or 1)
                scores = [
                    rarity(phrase) * _saturated(count, relative_length)
                    for phrase, held in holders.items()
                    if id in held and (count := _count(phrase.pattern, fields, self._weights))
                ]
                if len(scores) >= (len(holders) if self._needs_all else 1):
                    yield Match(id, url, title, sum(scores))

    def _holders(self, phrase: TermPhrase) -> set[int]:
        """The documents whose stored terms have the phrase's, though perhaps apart."""
        wanted = [terms for terms in phrase.choices if terms != [BREAK]][:_MOST_LOOKED_UP]
        if is_postgres(self._connection):
            # The planner takes splitting every row for cheap.
            self._connection.exec_driver_sql("SET LOCAL enable_seqscan = off")
            tests = " AND ".join(["string_to_array(terms, ' ') && %s::text[]"] * len(wanted))
            query, values = f"SELECT document_id FROM search_index_terms WHERE {tests}", wanted
            return set(self._connection.exec_driver_sql(query, tuple(values)).scalars())
        words = " AND ".join('("{}")'.format('" OR "'.join(terms)) for terms in wanted)
        query = "SELECT rowid FROM search_index_lookup WHERE search_index_lookup MATCH ?"
        return set(self._connection.exec_driver_sql(query, (words,)).scalars())

    def _rarity(self, phrase: TermPhrase, holders: int, pages: int) -> float:
        if plain := self._as_plain(phrase):
            query = "SELECT count(*) FROM search_index WHERE search_index MATCH ?"
            # SQLite's own count, where it has one, since it rates the plain pages by that.
            holders = self._connection.exec_driver_sql(query, (plain,)).scalar() or holders
        return max(_LEAST_RARITY, math.log((max(0, pages - holders) + 0.5) / (holders + 0.5)))


def _select(connection: Connection, query: str, **values: object) -> Iterable[Sequence[Any]]:
    lists: Iterable[BindParameter[Any]] = (
        bindparam(name, expanding=True) for name in ("crawls", "ids") if name in values
    )
    return connection.execute(text(query).bindparams(*lists), values)


def _count(pattern: re.Pattern[str], fields: Sequence[str], weights: Sequence[int]) -> int:
    return sum(
        weight * len(pattern.findall(field)) for weight, field in zip(weights, fields, strict=True)
    )


def _saturated(count: int, relative_length: float = 1) -> float:
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * relative_length)
    return count * (_SATURATION + 1) / (count + damping)


def _best(matches: Iterable[Match], most: int) -> list[Match]:
    return sorted(matches, key=lambda match: (-match.score, match.url))[:most]
