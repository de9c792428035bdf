"""Search the stored pages, and group the results by their section of the site map."""

from sitemine.errors import UsageError
from sitemine.features.map.page_sections import top_sections_of
from sitemine.features.search.forms import Hit, SearchReport
from sitemine.features.search.fragments import link_to
from sitemine.features.search.query import Query
from sitemine.features.search.ranking import Answer
from sitemine.features.search.site_search import SiteSearch
from sitemine.features.search.snippets import Snippets
from sitemine.meaning.stored import StoredMeaning
from sitemine.page.decoding import one_line
from sitemine.snapshot.choice import choose_crawls
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.pages.links import html_of
from sitemine_analysis.text.search_phrases import read_phrases

_MOST_PHRASES = 50
_ALL = 10**9


def search_site(
    database: Database, site: str | None, words: str, limit: int, *, all_pages: bool = False
) -> SearchReport:
    words = one_line(words)
    if not 0 < len(read_phrases(words)) <= _MOST_PHRASES or limit < 1:
        raise UsageError(
            f"Give 1 to {_MOST_PHRASES} words to search for, and a limit of 1 or more."
        )
    crawls = choose_crawls(database, site)
    meaning = StoredMeaning(database, crawls)
    hits, suggestions = [], []
    for crawl in crawls:
        search = SiteSearch(database, crawl, meaning, words, all_pages=all_pages)
        answers = search.answers(min(limit, _ALL))[:limit]
        hits += _hits(database, crawl, search.query, answers)
        suggestions.append(search.query.suggestion)
    hits.sort(key=lambda hit: (-hit.score, hit.url))
    # A word that one of the sites has is no slip.
    suggestion = suggestions[0] if all(suggestions) else None
    return SearchReport(
        query=words, hits=tuple(hits[:limit]), suggestion=suggestion, model=meaning.used
    )


def _hits(database: Database, crawl: Crawl, query: Query, answers: list[Answer]) -> list[Hit]:
    by_url = top_sections_of(database, crawl, [answer.page.fetch.url for answer in answers])
    snippets, hits = Snippets(query.phrases), []
    with database.read(crawl) as connection:
        for page, passage, score, _ in answers:
            url, document = page.fetch.url, page.fetch.document_id
            is_inner = len(passage.headings) > 1 and page.fetch.is_html
            html = html_of(connection, document) if document and is_inner else ""
            hit = Hit(
                url=url,
                title=by_url[url].title or page.title,
                heading="".join(passage.headings[1:][-1:]),
                link=link_to(url, html, passage),
                parts=snippets.parts(passage.text),
                section=by_url[url].section,
                score=round(score, 4),
            )
            hits.append(hit)
    return hits
