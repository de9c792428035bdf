"""Search the stored pages, and group the results by their section of the site map."""

import math

from sitemine.errors import UsageError
from sitemine.features.map.page_sections import top_sections_of
from sitemine.features.search.forms import Hit, SearchReport
from sitemine.features.search.shown_matches import shown_matches
from sitemine.features.search.snippets import Snippets
from sitemine.page.decoding import one_line
from sitemine.snapshot.choice import choose_crawls
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.search import full_text
from sitemine_analysis.text.search_phrases import SearchPhrase, read_phrases
from sitemine_analysis.text.words import search_words

_MOST_PHRASES = 50
# Enough that a leader which the index ranks lower can still come up.
_CANDIDATES_PER_RESULT = 3
_ALL = 10**9
_LEADER_BONUS = 0.08


def search_site(
    database: Database, site: str | None, words: str, limit: int, *, all_pages: bool = False
) -> SearchReport:
    words = one_line(words)
    phrases = read_phrases(words)
    if not 0 < len(phrases) <= _MOST_PHRASES or limit < 1:
        raise UsageError(
            f"Give 1 to {_MOST_PHRASES} words to search for, and a limit of 1 or more."
        )
    # Signs count only in a query that has no words.
    phrases = [phrase for phrase in phrases if phrase.words] or phrases
    hits = [
        hit
        for crawl in choose_crawls(database, site)
        for hit in _hits(database, crawl, phrases, limit, all_pages=all_pages)
    ]
    hits.sort(key=lambda hit: (-hit.score, hit.url))
    return SearchReport(query=words, hits=tuple(hits[:limit]))


def _boosted_score(score: float, title: str, phrases: list[SearchPhrase], pages_led: int) -> float:
    """Raise a BM25 score for a title that is mostly the query, and for a section's leader."""
    asked = tuple(word for phrase in phrases for word in phrase.words)
    words = search_words(title)
    named = sum(word.startswith(asked) for word in words) / max(1, len(words))
    return float(
        f"{score * (1 + named / 2) * (1 + _LEADER_BONUS * min(4, math.log2(pages_led))):.6g}"
    )


def _hits(
    database: Database, crawl: Crawl, phrases: list[SearchPhrase], limit: int, *, all_pages: bool
) -> list[Hit]:
    find = (
        full_text.indexed_matches
        if crawl.finished and phrases[0].words
        else full_text.scanned_matches
    )
    most = _CANDIDATES_PER_RESULT * min(limit, _ALL)
    with database.read(crawl) as connection:
        matches = find(connection, crawl.id, phrases, most if all_pages else _ALL)
    if matches and not all_pages:
        matches = shown_matches(database, crawl, phrases, matches, most)
    if not matches:
        return []
    by_url = top_sections_of(database, crawl, [match.url for match in matches])
    scores = {
        url: _boosted_score(score, by_url[url].title or title, phrases, by_url[url].pages_led)
        for _, url, title, score in matches
    }
    # A snippet costs far more than a score, so only the best get one.
    matches.sort(key=lambda match: (-scores[match.url], match.url))
    snippets = Snippets(phrases)
    with database.read(crawl) as connection:
        return [
            Hit(
                url=match.url,
                title=by_url[match.url].title or match.title,
                parts=snippets.parts(full_text.text_of(connection, match)),
                section=by_url[match.url].section,
                score=scores[match.url],
            )
            for match in matches[:limit]
        ]
