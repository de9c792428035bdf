"""Find every top-k list in the stored corpus, and keep the taxonomy that helps to find them."""

import json
from functools import cache, partial
from pathlib import Path

from sitemine.features.lists.forms import PageList
from sitemine.meaning.unstored import UnstoredMeaning
from sitemine.output.terminal import say
from sitemine.page.lists.source import ListSource
from sitemine.providers.steps import MOST_FURTHER_PAGES
from sitemine.snapshot.saving import try_saving
from sitemine.store import Connection
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.pages import stored_pages
from sitemine.store.results import analyses, lists
from sitemine.user_files.taxonomy import read_pairs
from sitemine_analysis.addresses import natural_key
from sitemine_analysis.shards import for_each
from sitemine_analysis.topk.extract import continue_list, extract_list
from sitemine_analysis.topk.model import TopList
from sitemine_analysis.topk.promised import Taxonomy, promises
from sitemine_analysis.topk.taxonomy import concept_key, instance_key, pairs_in_text


def lists_in(database: Database, crawl: Crawl) -> list[PageList]:
    with database.read(crawl) as connection:
        pairs, found = _read_site(connection, crawl.id)
    try_saving(database, partial(_save, crawl=crawl, pairs=pairs, found=found))
    return [PageList(url, top_list) for url, top_list in found.items()]


def import_taxonomy(database: Database, path: Path, *, replace: bool) -> dict[str, int]:
    """Add a file's pairs, and return how many the taxonomy now has from each source."""
    concept, instance = cache(concept_key), cache(instance_key)
    pairs = {(concept(kind), instance(name)) for kind, name in read_pairs(path, warn=say)}
    with database.write() as connection:
        if replace:
            lists.remove_pairs(connection, "file")
        lists.add_pairs(connection, sorted(pairs), "file")
        return lists.pairs_by_source(connection)


def _save(
    connection: Connection, *, crawl: Crawl, pairs: set[tuple[str, str]], found: dict[str, TopList]
) -> None:
    lists.add_pairs(connection, pairs, "pattern")
    lists.replace_lists(connection, crawl.site, found.items())
    analyses.save(connection, crawl.id, "lists", {}, {})


def _read_site(
    connection: Connection, crawl_id: int
) -> tuple[set[tuple[str, str]], dict[str, TopList]]:
    pairs: set[tuple[str, str]] = set()
    promising = []
    for url, of_page, is_promising in for_each(
        _scan_page, stored_pages.summaries(connection, crawl_id)
    ):
        pairs |= of_page
        if is_promising:
            promising.append(url)

    @cache
    def taxonomy(concept: str) -> frozenset[str]:
        key = concept_key(concept)
        return lists.instances(connection, concept) | {name for kind, name in pairs if kind == key}

    found: dict[str, TopList] = {}
    continuations: set[str] = set()
    for url in sorted(promising, key=natural_key):
        if url not in continuations and (
            top_list := _read_list(connection, crawl_id, url, taxonomy, continuations)
        ):
            found[url] = top_list
    return pairs, {url: top_list for url, top_list in found.items() if url not in continuations}


def _scan_page(
    url: str, title: str, headings: str, text: str
) -> tuple[str, set[tuple[str, str]], bool]:
    """The page's URL, its (concept, instance) pairs, and whether its title announces a list."""
    headlines = [heading for level, heading in json.loads(headings) if level == 1]
    return url, set(pairs_in_text(text)), bool(promises([title, *headlines]))


def _read_list(
    connection: Connection, crawl_id: int, url: str, taxonomy: Taxonomy, continuations: set[str]
) -> TopList | None:
    page = stored_pages.page_at(connection, [crawl_id], url)
    if page is None:
        return None
    source = ListSource(page.html, url, page.template)
    found = extract_list(source, taxonomy=taxonomy, meaning=UnstoredMeaning())
    for _ in range(MOST_FURTHER_PAGES):
        page = (
            stored_pages.page_at(connection, [crawl_id], found.next_url)
            if found and found.next_url
            else None
        )
        if not (found and page) or page.url == url:
            break
        continuations.add(page.url)
        found = continue_list(found, ListSource(page.html, page.url, page.template))
    return found
