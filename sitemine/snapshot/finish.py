"""Settle what only the whole crawl can tell: soundness, depths, originals, texts and roles.

They come out the same whatever order the pages were fetched in.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from sitemine.reasons import Reason
from sitemine.snapshot.contents import settle_contents
from sitemine.snapshot.depths import click_depths, forwards, served_files
from sitemine.snapshot.duplicates import find_originals
from sitemine.snapshot.link_weights import settle_link_weights
from sitemine.snapshot.notes import add_notes
from sitemine.snapshot.soundness import distinct_pages, why_unsound
from sitemine.snapshot.stand_ins import StandIns
from sitemine.store import Connection, crawls, earlier, queue, snapshot
from sitemine.store.crawls import Crawl, SnapshotCounts, State
from sitemine.store.snapshot import Visit


def finish_snapshot(
    connection: Connection,
    crawl: Crawl,
    not_found: bytes | None,
    last: Crawl | None,
    *,
    is_judged: bool,
    problem: str | None,
) -> SnapshotCounts:
    """`last` is the snapshot before, if it was parsed in the same way."""
    visits = add_notes(connection, crawl, not_found)
    if is_judged and not problem:
        now = {visit.url_id: visit for visit in visits}
        sound = crawls.baselines(connection, crawl)
        leading = earlier.up_to_whole(sound)
        before = list(earlier.last_seen(connection, sound, leading))
        sure, likely = StandIns(connection, distinct_pages([v for _, v in before]), now).find()
        problem = why_unsound(connection, crawl, now, sure | likely)
        if not problem:
            # What may be an edit is taken for one when it is seen a second time.
            missed_before = {
                url_id
                for then in leading
                for url_id in earlier.skipped_ids(connection, then.id, [Reason.STAND_IN])
            }
            stand_ins = sure | (likely - missed_before)
            queue.skip_fetched(connection, crawl.id, stand_ins, Reason.STAND_IN)
            visits = [visit for visit in visits if visit.url_id not in stand_ins]
    depths = click_depths(connection, visits, forwards(connection, crawl, visits))
    originals = find_originals(visits, depths)
    snapshot.save_places(
        connection,
        crawl.id,
        ((visit.url_id, depths.get(visit.url_id), originals.get(visit.url_id)) for visit in visits),
    )
    if problem:
        # Its template would change the main texts of the pages that it shares with the sound one.
        crawls.end(connection, crawl, State.UNSOUND, problem)
    else:
        visits = [visit._replace(duplicate_of_id=originals.get(visit.url_id)) for visit in visits]
        _publish(connection, crawl, visits, last)
    counts = crawls.count_snapshot(connection, crawl)
    served = Counter(Reason.NOT_IMPORTED.value for _ in served_files(connection, crawl, visits))
    return replace(counts, skipped=dict(Counter(counts.skipped) - served))


def publish_snapshot(connection: Connection, crawl: Crawl) -> None:
    """Make an unsound snapshot the current one."""
    _publish(connection, crawl, snapshot.visits(connection, crawl.id), None)


def _publish(
    connection: Connection, crawl: Crawl, visits: Sequence[Visit], last: Crawl | None
) -> None:
    if any(visit.is_page for visit in visits):
        settle_contents(connection, crawl, visits, last)
        settle_link_weights(connection, crawl, visits, forwards(connection, crawl, visits))
        crawls.end(connection, crawl)
    else:
        crawls.end(connection, crawl, State.FAILED, "No HTML page was found.")
