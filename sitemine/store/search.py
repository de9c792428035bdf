"""Full-text search over the current snapshots."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, text

from sitemine.store.rows import is_postgres
from sitemine.store.stored_pages import ORIGINALS

MARK, END_MARK = "\x02", "\x03"
"""Around each word that a snippet was chosen for. Stored text has no control characters."""

_CONTEXT = 80
_MOST_WORDS = 5000


class Match(NamedTuple):
    url: str
    title: str
    snippet: str
    score: float


class _Index(NamedTuple):
    """The pieces of SQL in which the two databases' full-text searches differ."""

    source: str
    """The pages `p` that match `:words`."""
    rating: str
    snippet: str
    either: str


_FTS5 = _Index(
    source="search_index CROSS JOIN pages p ON p.document_id = search_index.rowid "
    "WHERE search_index MATCH :words",
    rating="-bm25(search_index, :title, 3, 1)",
    snippet=f"SELECT snippet(search_index, 2, '{MARK}', '{END_MARK}', '…', 28) FROM search_index "
    "WHERE search_index MATCH :words AND rowid = :id",
    either=" OR ",
)
_TSVECTOR = _Index(
    source="documents d JOIN pages p ON p.document_id = d.id, "
    "websearch_to_tsquery('sitemine', :words) q WHERE d.words @@ q",
    rating="ts_rank(ARRAY[1.0 / :title, 0, 3.0 / :title, 1]::real[], d.words, q, 1)",
    snippet="SELECT ts_headline('sitemine', left(text, 100000), "
    "websearch_to_tsquery('sitemine', :words), "
    f"'StartSel={MARK}, StopSel={END_MARK}, MaxWords=28') FROM documents WHERE id = :id",
    either=" or ",
)


def indexed_matches(
    connection: Connection, site: str, phrases: Sequence[str], most: int
) -> list[Match]:
    """The pages with every phrase, the best first."""
    index = _TSVECTOR if is_postgres(connection) else _FTS5
    values = {"words": " ".join(map(_quoted, phrases)), "title": 10, "site": site, "most": most}
    best = text(
        f"SELECT p.document_id, p.url, coalesce(p.title, ''), {index.rating} AS rating "
        f"FROM {index.source} AND p.site = :site AND {ORIGINALS} "
        "ORDER BY rating DESC, p.url LIMIT :most"
    )
    # A snippet costs far more than a rating, so only the best get one.
    return [
        Match(url, title, connection.scalar(text(index.snippet), values | {"id": id}) or "", rating)
        for id, url, title, rating in connection.execute(best, values).all()
    ]


def urls_with(connection: Connection, site: str, phrases: Sequence[str]) -> set[str]:
    index = _TSVECTOR if is_postgres(connection) else _FTS5
    query = text(f"SELECT p.url FROM {index.source} AND p.site = :site")
    return set(connection.scalars(query, {"words": " ".join(map(_quoted, phrases)), "site": site}))


def best_matches(
    connection: Connection, words: Sequence[str], sites: Sequence[str], limit: int
) -> list[tuple[str, str]]:
    """URL and title of the pages that best match any of the words, titles counting most."""
    index = _TSVECTOR if is_postgres(connection) else _FTS5
    query = text(
        f"SELECT p.url, coalesce(p.title, ''), p.site FROM {index.source} AND {ORIGINALS} "
        f"ORDER BY {index.rating} DESC, p.url"
    )
    values = {"words": index.either.join(map(_quoted, words[:_MOST_WORDS])), "title": 20}
    found: dict[str, str] = {}
    for url, title, site in connection.execute(query, values) if words else ():
        if site in sites and len(found) < limit:
            found.setdefault(url, title)
    return list(found.items())


def _quoted(phrase: str) -> str:
    """So that no word can be read as the index's own syntax."""
    return '"{}"'.format(phrase.replace('"', " "))


def literal_matches(
    connection: Connection, site: str, phrases: Sequence[str], most: int
) -> list[Match]:
    """For what the index cannot find: signs, scripts without spaces, and an unfinished crawl."""
    pattern = re.compile("|".join(map(re.escape, phrases)), re.I)
    query = text(
        f"SELECT p.url, coalesce(p.title, ''), p.text FROM pages p "
        f"WHERE p.site = :site AND {ORIGINALS}"
    )
    found = []
    for url, title, body in connection.execute(query, {"site": site}):
        whole = f"{title}\n{body}".lower()
        if all(phrase.lower() in whole for phrase in phrases):
            start = max(0, first.start() - _CONTEXT) if (first := pattern.search(body)) else 0
            snippet = pattern.sub(f"{MARK}\\g<0>{END_MARK}", body[start : start + 2 * _CONTEXT])
            score = 10 * len(pattern.findall(title)) + len(pattern.findall(body)) ** 0.5
            found.append(Match(url, title, "…" * bool(start) + snippet, score))
    return sorted(found, key=lambda match: (-match.score, match.url))[:most]
