"""Search the stored pages, and group the results by their section of the site map."""

import math
import re

from sitemine.errors import UsageError
from sitemine.operations.site_map import whole_map
from sitemine.operations.sites import choose_crawls
from sitemine.page.decoding import one_line
from sitemine.report.search import Hit, SearchReport
from sitemine.store import Connection, search
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine_analysis.text.words import is_unspaced, split_words

_PHRASE = re.compile(r'["“]([^"“”]+)["”]|(\S+)')
_MOST_PHRASES = 50
# Enough that a leader which the index ranks lower can still come up.
_CANDIDATES_PER_RESULT = 3
_ALL = 10**9
_LEADER_BONUS = 0.08


def search_site(database: Database, site: str | None, words: str, limit: int) -> SearchReport:
    words = one_line(words)
    phrases = [quoted or word for quoted, word in _PHRASE.findall(words)]
    if not 0 < len(phrases) <= _MOST_PHRASES or limit < 1:
        raise UsageError(
            f"Give 1 to {_MOST_PHRASES} words to search for, and a limit of 1 or more."
        )
    hits = [
        hit
        for crawl in choose_crawls(database, site)
        for hit in _hits(database, crawl, phrases, limit)
    ]
    hits.sort(key=lambda hit: (-hit.score, hit.url))
    return SearchReport(query=words, hits=tuple(hits[:limit]))


def _boosted_score(score: float, title: str, phrases: list[str], pages_led: int) -> float:
    """Raise a BM25 score for a title that is mostly the query, and for a section's leader."""
    asked = tuple(split_words(" ".join(phrases).lower()))
    words = split_words(title.lower())
    named = sum(word.startswith(asked) for word in words) / max(1, len(words))
    return float(
        f"{score * (1 + named / 2) * (1 + _LEADER_BONUS * min(4, math.log2(pages_led))):.6g}"
    )


def _matches(
    connection: Connection, crawl: Crawl, phrases: list[str], most: int
) -> list[search.Match]:
    words = [phrase for phrase in phrases if re.search(r"[^\W_]", phrase)]
    unspaced = [phrase for phrase in words if any(map(is_unspaced, phrase))]
    spaced = [phrase for phrase in words if phrase not in unspaced]
    if not (crawl.finished and spaced):
        return search.literal_matches(connection, crawl.site, phrases, most)
    if not unspaced:
        return search.indexed_matches(connection, crawl.site, spaced, most)
    # The index knows the forms of a word, but not a word that touches unspaced text.
    having = search.urls_with(connection, crawl.site, spaced) | {
        match.url for match in search.literal_matches(connection, crawl.site, spaced, _ALL)
    }
    found = search.literal_matches(connection, crawl.site, unspaced, _ALL)
    return [match for match in found if match.url in having][:most]


def _hits(database: Database, crawl: Crawl, phrases: list[str], limit: int) -> list[Hit]:
    with database.read() as connection:
        matches = _matches(connection, crawl, phrases, _CANDIDATES_PER_RESULT * min(limit, _ALL))
    if not matches:
        return []
    root = whole_map(database, crawl).root
    sections = root.top_sections()
    led = {section.url: section.page_count for _, section in root.walk()}
    titles = {entry.url: entry.title for _, section in root.walk() for entry in section.pages}
    return [
        Hit(
            url=url,
            title=titles.get(url, title),
            parts=tuple(re.split(f"[{search.MARK}{search.END_MARK}]", " ".join(snippet.split()))),
            section=sections.get(url, root).title,
            score=_boosted_score(score, titles.get(url, title), phrases, led.get(url, 1)),
        )
        for url, title, snippet, score in matches
    ]
