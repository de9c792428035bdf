"""Load one site's snapshot as the analyses need it."""

import json
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from sitemine.crawling.finish import forwards, site_template
from sitemine.errors import DatabaseError, SitemineError, UsageError
from sitemine.page.directives import snippet_limit
from sitemine.page.meta import breadcrumb_trail
from sitemine.page.urls import folder, without_twin_parts
from sitemine.store import Connection, crawls, results, snapshot
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.snapshot import Visit
from sitemine.terminal import say
from sitemine_analysis.addresses import index_folder
from sitemine_analysis.pages import Link, Page

_SITES_LISTED = 8


@dataclass(frozen=True, slots=True, kw_only=True)
class Corpus:
    crawl: Crawl
    pages: list[Page]
    """The original pages. A link to a duplicate or a redirect leads to the page behind it."""
    home: str | None
    noindex: frozenset[str]
    aliases: Mapping[str, str]
    """The URL of the original page behind each fetched URL."""


def choose_crawl(database: Database, site: str | None) -> Crawl:
    """The current snapshot of the site that `site` names, in full or by any telling part."""
    with database.read() as connection:
        known = crawls.current(connection)
    if not known:
        raise SitemineError(f"{database.path} holds no pages. Fill it with: sitemine crawl URL")
    found = known if site is None else _matching(known, site)
    if len(found) != 1:
        names = [crawl.site for crawl in found or known]
        listed = ", ".join(names[:_SITES_LISTED]) + (", …" if len(names) > _SITES_LISTED else "")
        problem = f"holds {len(found):,} sites" if found else f"has no site like {site!r}"
        raise UsageError(f"{database.path} {problem}. Choose one with --site: {listed}")
    if not found[0].finished:
        say(f"The crawl of {found[0].site} is unfinished, so this covers only part of the site.")
    return found[0]


def load_corpus(database: Database, crawl: Crawl, *, links: bool = True) -> Corpus:
    with database.read() as connection:
        visits = snapshot.visits(connection, crawl.id)
        originals = [visit for visit in visits if visit.is_page and visit.duplicate_of_id is None]
        behind = _pages_behind(visits, originals, forwards(connection, crawl, visits))
        aliases = {visit.url: behind[visit.url_id] for visit in visits if visit.url_id in behind}
        template = site_template(connection, originals)
        pages = [
            Page(
                url=visit.url,
                title=content.title,
                description=content.description,
                keywords=tuple(content.keywords),
                lang=content.lang,
                blocks=content.blocks,
                template=template.find(content.blocks),
                links=_links(connection, visit, behind) if links else (),
                trail=tuple(
                    aliases.get(u, u) for u in breadcrumb_trail(content.json_ld, visit.url)
                ),
                snippet_limit=snippet_limit(json.loads(visit.robots)),
            )
            for visit, content in snapshot.contents(connection, originals)
        ]
    return Corpus(
        crawl=crawl,
        pages=pages,
        home=_home(crawl, visits, aliases),
        noindex=frozenset(visit.url for visit in originals if "noindex" in visit.robots),
        aliases=aliases,
    )


def save_result(
    database: Database,
    crawl: Crawl,
    kind: str,
    parameters: Mapping[str, object],
    save_rows: Callable[[Connection, int], None],
) -> None:
    """A database that cannot be written is no reason to withhold the result."""
    try:
        with database.write() as connection:
            save_rows(connection, results.replace_analysis(connection, crawl.id, kind, parameters))
    except DatabaseError as error:
        say(f"The result was not saved: {error}")


def _matching(known: Sequence[Crawl], site: str) -> list[Crawl]:
    wanted = site.strip()
    bare = without_twin_parts(wanted) if "://" in wanted else wanted.removeprefix("www.")
    tests: tuple[Callable[[str], bool], ...] = (
        lambda prefix: prefix == wanted,
        lambda prefix: without_twin_parts(prefix) in (bare, f"{bare}/", folder(bare)),
        lambda prefix: bare.lower() in prefix.lower(),
        lambda prefix: bare.startswith(without_twin_parts(prefix)),
    )
    return next(filter(None, ([c for c in known if test(c.site)] for test in tests)), [])


def _pages_behind(
    visits: Sequence[Visit], originals: Sequence[Visit], forward: dict[int, int]
) -> dict[int, str]:
    behind = {visit.url_id: visit.url for visit in originals}
    forward = forward | {v.url_id: v.duplicate_of_id for v in visits if v.duplicate_of_id}
    for url_id in forward:
        chain: dict[int, None] = {}
        while url_id in forward and url_id not in chain and url_id not in behind:
            chain[url_id] = None
            url_id = forward[url_id]
        if url_id in behind:
            behind |= dict.fromkeys(chain, behind[url_id])
    return behind


def _links(connection: Connection, visit: Visit, behind: Mapping[int, str]) -> tuple[Link, ...]:
    return tuple(
        Link(behind[target], fragment, sys.intern(anchor), rel, block, bool(leads))
        for target, fragment, anchor, rel, block, leads in snapshot.links_of(connection, visit)
        if target in behind
    )


def _home(crawl: Crawl, visits: Sequence[Visit], aliases: Mapping[str, str]) -> str | None:
    """The index page of the site's folder, or else a lone seed."""
    reached = [visit for visit in visits if visit.url in aliases]
    site = without_twin_parts(crawl.site)
    indexes = [v for v in reached if without_twin_parts(index_folder(v.url) or "") == site]
    if indexes:
        return aliases[min(indexes, key=lambda visit: (not visit.is_seed, len(visit.url))).url]
    seeds = {aliases[visit.url] for visit in reached if visit.is_seed}
    if len(set(aliases.values())) == 1:
        seeds = set(aliases.values())
    return seeds.pop() if len(seeds) == 1 else None
