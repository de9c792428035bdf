"""Tell whether a snapshot covers its whole site."""

import json
from collections.abc import Mapping

from sqlalchemy import Connection, select

from sitemine.reasons import Reason
from sitemine.store import crawls
from sitemine.store.crawl import earlier
from sitemine.store.crawls import Crawl, Source
from sitemine.store.schema import fetches, frontier, urls
from sitemine_analysis.addresses import index_folder


def is_whole(connection: Connection, crawl: Crawl, *, is_accepted: bool = False) -> bool:
    """False after a list, a limit or `--include`, and of a small part of what the site had.

    With `is_accepted`, the user has said that the site is as small as it looks.
    """
    options = json.loads(crawl.options)
    given = select(frontier.c.reason).where(frontier.c.crawl_id == crawl.id).distinct()
    reasons = set(connection.scalars(given))
    has_excluded = Reason.EXCLUDED in reasons
    if (
        crawl.source == Source.SEARCH
        or options.get("is_list")
        or reasons & {Reason.MAX_PAGES, Reason.DEPTH_LIMIT}
        or (has_excluded and options.get("include"))
    ):
        return False
    if is_accepted or (crawl.source == Source.CRAWL and not has_excluded):
        return True
    before = crawls.finished_before(connection, crawl)
    last_whole = next((earlier_one for earlier_one in before if earlier_one.is_whole), None)
    had = _pages(connection, last_whole) if last_whole else {}
    if crawl.source != Source.CRAWL:
        return not _looks_like_a_part(connection, crawl, had)
    # Pages that are left out twice in a row are no longer part of what the user calls the site.
    is_usual = bool(before) and json.loads(before[0].options).get("exclude") == options.get(
        "exclude"
    )
    return is_usual or earlier.skipped_ids(connection, crawl.id, [Reason.EXCLUDED]).isdisjoint(had)


def _looks_like_a_part(connection: Connection, crawl: Crawl, had: Mapping[int, str]) -> bool:
    """Files and another's spider do not say how much they were meant to cover."""
    has = _pages(connection, crawl)
    passed_over = earlier.skipped_ids(connection, crawl.id, [Reason.NOT_REQUESTED])
    has_home, had_home = (crawl.site in map(index_folder, p.values()) for p in (has, had))
    return (
        2 * len(has) < len(had)
        or (not has_home and (had_home or len(has) == 1))
        or (not passed_over.isdisjoint(had) if had else len(passed_over) > len(has))
    )


def _pages(connection: Connection, crawl: Crawl) -> dict[int, str]:
    """The URLs of its pages by their ids, with those that only redirect to one."""
    query = select(urls.c.id, urls.c.url).join_from(fetches, urls, urls.c.id == fetches.c.url_id)
    is_found = fetches.c.document_id.is_not(None) | fetches.c.redirect_id.is_not(None)
    return dict(connection.execute(query.where(fetches.c.crawl_id == crawl.id, is_found)).all())
