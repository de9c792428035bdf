"""From hits to an answer: mark dust, order by distance, and try each page in turn."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Self

from sitemine.answers import Answer, Fallback, Result
from sitemine.errors import UsageError
from sitemine.items import ParsedResponse
from sitemine.output.terminal import counted
from sitemine.page.decoding import decode_as, one_line
from sitemine.page.lists.source import ListSource
from sitemine.providers.provider import RESULTS, Hit
from sitemine.reasons import Reason
from sitemine.store.database import Database
from sitemine.store.results import lists
from sitemine.urls.dust import DustRules
from sitemine.urls.identity import normalise, origin
from sitemine_analysis.text.distance import title_distance
from sitemine_analysis.topk.model import TopList
from sitemine_analysis.topk.query import Query, parse_query

if TYPE_CHECKING:
    from sitemine_analysis.topk.promised import Taxonomy

MOST_FURTHER_PAGES = 25
_LONGEST_TITLE = 500
_LONGEST_QUERY = 400


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    """A page to look for a list in."""

    url: str
    html: str
    title: str
    text: str
    template: frozenset[str] = frozenset()

    @classmethod
    def of(cls, parsed: ParsedResponse) -> Self:
        document = parsed.document
        assert document
        html = decode_as(document.body, document.encoding)
        return cls(url=parsed.url, html=html, title=document.title, text=document.text)


Read = Callable[[str], Awaitable[Source | str]]
"""Gives the page at a URL, or says why there is none."""


def read_query(text: str) -> Query:
    text = one_line(text)
    if not any(map(str.isalpha, text)) or len(text) > _LONGEST_QUERY:
        raise UsageError(
            f'Give a query of at most {_LONGEST_QUERY} characters, like "top 10 tallest mountains".'
        )
    return parse_query(text)


def taxonomy_of(database: Database) -> "Taxonomy":
    @cache
    def instances(concept: str) -> frozenset[str]:
        with database.read() as connection:
            return lists.instances(connection, concept)

    return instances


def dust_reason(rules: DustRules, url: str) -> Reason | None:
    return (
        Reason.DUST_HOST
        if rules.is_dust_host(url)
        else Reason.DUST_MEDIA
        if rules.is_media(url)
        else None
    )


def rank_hits(query: str, hits: Iterable[Hit], rules: DustRules | None) -> tuple[Result, ...]:
    """The first ten distinct results, the closest to the query first."""
    titles: dict[str, str] = {}
    for hit in hits:
        if (url := normalise(hit.url)) and len(titles) < RESULTS:
            titles.setdefault(
                rules.clean(url) if rules else url, one_line(hit.title)[:_LONGEST_TITLE]
            )
    results = (
        Result(
            position=position,
            url=url,
            title=title,
            dust=dust_reason(rules, url) if rules else None,
            distance=title_distance(query, title),
        )
        for position, (url, title) in enumerate(titles.items(), 1)
    )
    return tuple(sorted(results, key=lambda result: (result.distance, result.position)))


async def try_results(
    query: Query,
    provider: str,
    results: tuple[Result, ...],
    read: Read,
    taxonomy: "Taxonomy",
    *,
    combine: bool = False,
) -> Answer:
    """Stop at the first page that answers, or `combine` the lists of all that do."""
    # Scrapy imports every spider for each crawl, and only a search needs these.
    from sitemine.meaning.unstored import UnstoredMeaning
    from sitemine_analysis.topk import consensus
    from sitemine_analysis.topk.extract import cut_to, extract_list

    answers: dict[str, TopList] = {}
    tried, fallback = [], None
    for result in results:
        verdict = None
        if not result.dust and (combine or not answers):
            source = await read(result.url)
            if isinstance(source, str):
                verdict = f"not read: {source}"
            elif found := extract_list(
                ListSource(source.html, source.url, source.template),
                query=query,
                taxonomy=taxonomy,
                meaning=UnstoredMeaning(),
            ):
                found = await _whole(found, query.k, read)
                found = found if combine else cut_to(found, query.k)
                if original := _copied_from(source.url, found, answers):
                    verdict = f"repeats the list of {original}"
                else:
                    verdict = f"answers, with {counted(len(found.items), 'item')}"
                    answers[source.url] = found
            else:
                verdict = "has no list that answers the query"
                fallback = fallback or Fallback(
                    url=source.url, title=source.title, text=source.text
                )
        tried.append(replace(result, verdict=verdict))
    answer = Answer(query=query, provider=provider, results=tuple(tried))
    if not answers:
        return replace(answer, fallback=fallback)
    first = next(iter(answers))
    if combine:
        return replace(
            answer, source=first, found=consensus.combine(answers, query), combined=answers
        )
    return replace(answer, source=first, found=answers[first])


def _copied_from(url: str, found: TopList, answers: Mapping[str, TopList]) -> str | None:
    """A site's print view of its list, or a later page of it, is no second opinion."""
    own = {(item.rank, item.name) for item in found.items}
    for other, theirs in answers.items():
        if origin(other) == origin(url) and own <= {(i.rank, i.name) for i in theirs.items}:
            return other
    return None


async def _whole(found: TopList, k: int, read: Read) -> TopList:
    """Follow a list over its further pages, until it has its first k ranks."""
    from sitemine_analysis.topk.extract import continue_list

    for _ in range(MOST_FURTHER_PAGES):
        if (
            not found.next_url
            or not found.promise
            or (len(found.items) >= k and found.items[0].rank == 1)
        ):
            break
        source = await read(found.next_url)
        if isinstance(source, str):
            break
        found = continue_list(found, ListSource(source.html, source.url, source.template))
    return found
