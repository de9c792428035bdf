"""Answer a top-k query: from a search, from the stored corpus, or from one page."""

import asyncio
from collections.abc import Mapping
from pathlib import Path

from sitemine.answers import Answer, Result
from sitemine.config import page_limits
from sitemine.errors import SitemineError
from sitemine.items import Fetched, parse_response
from sitemine.page.limits import PastLimitError
from sitemine.providers.choice import provider_of
from sitemine.providers.provider import RESULTS, Hit
from sitemine.providers.steps import Read, Source, rank_hits, read_query, taxonomy_of, try_results
from sitemine.snapshot.choice import ALL, choose_crawls
from sitemine.snapshot.saving import try_saving
from sitemine.spiders.process import Job, crawl, project_settings
from sitemine.spiders.search import SearchSpider
from sitemine.store.database import Database
from sitemine.store.pages import stored_pages
from sitemine.store.results import lists
from sitemine.store.search import full_text
from sitemine.user_files.files import opened
from sitemine_analysis.text.distance import title_distance
from sitemine_analysis.text.words import split_words
from sitemine_analysis.topk.query import Query


def answer_online(
    query: str, settings: Mapping[str, object], **arguments: str | bool | None
) -> Answer:
    outcome = crawl(Job(SearchSpider, {"query": query, **arguments}, settings))
    outcome.raise_problems()
    assert outcome.answer
    return outcome.answer


def answer_from(
    text: str, file_or_url: str, settings: Mapping[str, object], *, combine: bool = False
) -> Answer:
    """From a page on the web, a saved page, or a saved search reply."""
    query, path = read_query(text), Path(file_or_url)
    if "://" in file_or_url or (
        not path.exists() and "." in file_or_url.partition("/")[0].strip(".") and "/" in file_or_url
    ):
        return answer_online(text, settings, url=file_or_url, combine=combine)
    with opened(path) as file:
        fetched = Fetched(
            url=path.resolve().as_uri(), headers={"content-type": ["text/html"]}, body=file.read()
        )
    if provider_of(fetched, ""):
        return answer_online(text, settings, provider=str(path.resolve()), combine=combine)
    try:
        parsed = parse_response(fetched, page_limits(project_settings(settings)))
    except PastLimitError as error:
        raise SitemineError(f"Cannot read {path}: {error}. Raise that setting.") from None
    if parsed.document is None:
        raise SitemineError(f"{path} is not an HTML page. Save the page as HTML.")
    source = Source.of(parsed)

    async def read(url: str) -> Source | str:
        return source if url == source.url else "only one file was given"

    result = Result(
        position=1,
        url=source.url,
        title=source.title,
        dust=None,
        distance=title_distance(text, source.title),
    )
    with Database(project_settings(settings)["SITEMINE_DB"], create=True) as database:
        return _tried_and_saved(database, query, "page", (result,), read, combine=combine)


def answer_offline(
    database: Database, text: str, site: str | None, *, combine: bool = False
) -> Answer:
    query = read_query(text)
    crawl_ids = [chosen.id for chosen in choose_crawls(database, site or ALL)]
    with database.read() as connection:
        matches = full_text.best_matches(connection, split_words(query.subject), crawl_ids, RESULTS)
        if len(matches) < RESULTS and query.head:
            # A list of trees need not say "plant".
            known = sorted(lists.instances(connection, query.head))
            more = full_text.best_matches(connection, known, crawl_ids, RESULTS)
            matches = list(dict.fromkeys((*matches, *more)))[:RESULTS]

    async def read(url: str) -> Source | str:
        with database.read() as connection:
            page = stored_pages.page_at(connection, crawl_ids, url)
        return Source(**page._asdict()) if page else "it is not stored"

    # What is stored was wanted, so none of it is dust.
    results = rank_hits(text, map(Hit._make, matches), None)
    return _tried_and_saved(database, query, "offline", results, read, combine=combine)


def _tried_and_saved(
    database: Database,
    query: Query,
    provider: str,
    results: tuple[Result, ...],
    read: Read,
    *,
    combine: bool,
) -> Answer:
    answer = asyncio.run(
        try_results(query, provider, results, read, taxonomy_of(database), combine=combine)
    )
    try_saving(database, lambda connection: lists.save_answer(connection, answer))
    return answer
