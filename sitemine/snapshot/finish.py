"""Work out what only the whole crawl can tell: soundness, depths, originals, texts and roles.

They come out the same whatever order the pages were fetched in.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from sitemine.reasons import Reason
from sitemine.snapshot.contents import save_contents
from sitemine.snapshot.dates import save_modification_dates
from sitemine.snapshot.depths import click_depths, forwards, served_files
from sitemine.snapshot.duplicates import find_originals
from sitemine.snapshot.history import record_history
from sitemine.snapshot.link_weights import save_link_weights
from sitemine.snapshot.notes import add_notes
from sitemine.snapshot.soundness import distinct_pages, why_unsound
from sitemine.snapshot.stand_ins import StandIns
from sitemine.store import Connection, crawls
from sitemine.store.crawl import earlier, queue
from sitemine.store.crawls import Crawl, SnapshotCounts, State
from sitemine.store.pages import snapshot
from sitemine.store.pages.snapshot import Fetch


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
    fetches = add_notes(connection, crawl, not_found)
    if is_judged and not problem:
        now = {fetch.url_id: fetch for fetch in fetches}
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
            fetches = [fetch for fetch in fetches if fetch.url_id not in stand_ins]
    depths = click_depths(connection, fetches, forwards(connection, crawl, fetches))
    originals = find_originals(fetches, depths)
    snapshot.save_depths_and_originals(
        connection,
        crawl.id,
        (
            (fetch.url_id, depths.get(fetch.url_id), originals.get(fetch.url_id))
            for fetch in fetches
        ),
    )
    if problem:
        # Its template would change the main texts of the pages that it shares with the sound one.
        crawls.end(connection, crawl, State.UNSOUND, problem)
    else:
        fetches = [fetch._replace(duplicate_of_id=originals.get(fetch.url_id)) for fetch in fetches]
        _publish(connection, crawl, fetches, last)
    counts = crawls.count_snapshot(connection, crawl)
    served = Counter(Reason.NOT_IMPORTED.value for _ in served_files(connection, crawl, fetches))
    return replace(counts, skipped=dict(Counter(counts.skipped) - served))


def publish_snapshot(connection: Connection, crawl: Crawl) -> None:
    """Make an unsound snapshot the current one."""
    _publish(connection, crawl, snapshot.load_fetches(connection, crawl.id), None)


def _publish(
    connection: Connection, crawl: Crawl, fetches: Sequence[Fetch], last: Crawl | None
) -> None:
    if any(fetch.is_page for fetch in fetches):
        save_contents(connection, crawl, fetches, last)
        save_modification_dates(connection, crawl)
        save_link_weights(connection, crawl, fetches, forwards(connection, crawl, fetches))
        crawls.end(connection, crawl)
        record_history(connection, crawl)
    else:
        crawls.end(connection, crawl, State.FAILED, "No HTML page was found.")
