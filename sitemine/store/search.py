"""Full-text search over the current snapshots."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, text

from sitemine.store.stored_pages import ORIGINALS

MARK, END_MARK = "\x02", "\x03"
"""Around each word that a snippet was chosen for. Stored text has no control characters."""

_CONTEXT = 80


class Match(NamedTuple):
    url: str
    title: str
    snippet: str
    score: float


def indexed_matches(
    connection: Connection, site: str, phrases: Sequence[str], most: int
) -> list[Match]:
    """Pages with every phrase, by BM25. Quoted, no word can be read as the index's own syntax."""
    quoted = " ".join('"{}"'.format(phrase.replace('"', '""')) for phrase in phrases)
    best = text(
        "SELECT p.document_id, p.url, coalesce(p.title, ''), "
        "-bm25(search_index, 10, 3, 1) AS rating "
        "FROM search_index CROSS JOIN pages p ON p.document_id = search_index.rowid "
        f"WHERE search_index MATCH :words AND p.site = :site AND {ORIGINALS} "
        "ORDER BY rating DESC, p.url LIMIT :most"
    )
    # A snippet costs far more than a score, so only the best get one.
    snippet = text(
        "SELECT snippet(search_index, 2, :mark, :end, '…', 28) FROM search_index "
        "WHERE search_index MATCH :words AND rowid = :id"
    )
    values = {"words": quoted, "mark": MARK, "end": END_MARK}
    return [
        Match(url, title, connection.scalar(snippet, values | {"id": id}) or "", score)
        for id, url, title, score in connection.execute(
            best, {"words": quoted, "site": site, "most": most}
        ).all()
    ]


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
