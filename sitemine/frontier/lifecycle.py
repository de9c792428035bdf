"""Begin or resume the snapshot that a frontier fills, and decide what its queue leaves over."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass

from sitemine.frontier.scope import Scope
from sitemine.reasons import BY_RULE, Reason
from sitemine.store import Connection, crawls
from sitemine.store.crawl import queue
from sitemine.store.crawl.queue import QUEUED, SKIPPED, Entry
from sitemine.store.crawls import Crawl, Source
from sitemine.store.rows import number_urls

_LEFTOVER_REASONS = {Source.IMPORT: Reason.NOT_IMPORTED, Source.ADDON: Reason.NOT_REQUESTED}


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    max_pages: int | None = None
    depth_limit: int | None = None
    trap_pages: int = 0
    view_sample: int = 0


def find_resumable(
    connection: Connection, scope: Scope, source: Source, *, is_private: bool
) -> Crawl | None:
    """The site's unfinished snapshot from that source, if it is a crawl of the same kind."""
    found = crawls.unfinished(connection, scope.site, source)
    if not found or json.loads(found.options).get("is_list", False) != scope.rules.is_list:
        return None
    # Another's spider shows that it is logged in only as it goes.
    return found if found.is_private == is_private or source == Source.ADDON else None


def crawl_options(
    scope: Scope, limits: Limits, parsing: Mapping[str, object], resumed: Crawl | None
) -> dict[str, object]:
    """What a snapshot records of how it was made."""
    rules = scope.rules
    options = asdict(limits) | {
        "include": rules.include.patterns,
        "exclude": rules.exclude.patterns,
        "parsing": parsing,
        **({"is_list": True} if rules.is_list else {}),
    }
    if resumed:
        before = json.loads(resumed.options)
        if before.get("is_mixed") or before.get("parsing") != parsing:
            # Its pages were not all parsed alike, so the next crawl must parse them again.
            options["is_mixed"] = True
    return options


def reload_queue(connection: Connection, crawl: Crawl, scope: Scope) -> Iterator[Entry]:
    """Every stored entry, with failures queued again and today's rules applied.

    The changed ones are saved after the last is given.
    """
    queue.requeue_failures(connection, crawl.id)
    changed = []
    for stored in queue.load(connection, crawl.id):
        entry = _under_present_rules(stored, scope)
        changed += [entry] if entry != stored else []
        yield entry
    ids = number_urls(connection, [entry.url for entry in changed])
    queue.save(connection, crawl.id, changed, ids)


def _under_present_rules(entry: Entry, scope: Scope) -> Entry:
    """The user may have stopped the crawl in order to change them."""
    rules = scope.rules
    is_lifted = (entry.reason == Reason.NOFOLLOW and rules.follows_nofollow) or (
        entry.reason == Reason.ACTION and rules.actions.allows(entry.url)
    )
    if entry.depth == 0 or not (entry.state == QUEUED or entry.reason in BY_RULE or is_lifted):
        return entry
    reason = scope.refusal(entry.url)
    return Entry(entry.url, entry.depth, SKIPPED if reason else QUEUED, reason)


def skip_leftovers(connection: Connection, crawl: Crawl, limits: Limits) -> int:
    """Mark all that is still queued as skipped. Returns how many were within the depth limit."""
    if (limit := limits.depth_limit) is not None:
        queue.skip_queued(connection, crawl.id, Reason.DEPTH_LIMIT, from_depth=limit + 1)
    reason = _LEFTOVER_REASONS.get(crawl.source, Reason.MAX_PAGES)
    return queue.skip_queued(connection, crawl.id, reason)
