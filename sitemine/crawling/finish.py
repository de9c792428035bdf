"""Settle what only the whole crawl can tell: depths, originals and main texts.

All three come out the same whatever order the pages were fetched in.
"""

from collections import defaultdict
from collections.abc import Sequence

from sitemine.crawling.reasons import Reason
from sitemine.store import Connection, crawls, snapshot
from sitemine.store.crawls import Crawl, Tally
from sitemine.store.snapshot import Visit
from sitemine_analysis.addresses import index_folder
from sitemine_analysis.template import Template, learn_template, main_text, sample


def finish_snapshot(connection: Connection, crawl: Crawl) -> Tally:
    visits = snapshot.visits(connection, crawl.id)
    depths = _depths(connection, visits, forwards(connection, crawl, visits))
    originals = _originals(visits, depths)
    snapshot.save_places(
        connection,
        crawl.id,
        ((visit.url_id, depths.get(visit.url_id), originals.get(visit.url_id)) for visit in visits),
    )

    pages = [visit for visit in visits if visit.is_page]
    template = site_template(connection, [page for page in pages if page.url_id not in originals])
    snapshot.settle_texts(
        connection,
        (
            (page, main_text(content.blocks, template.find(content.blocks)))
            for page, content in snapshot.contents(connection, pages)
        ),
    )
    crawls.end(connection, crawl, error=None if pages else "No HTML page was found.")
    return crawls.tally(connection, crawl)


def site_template(connection: Connection, originals: Sequence[Visit]) -> Template:
    contents = snapshot.contents(connection, sample(originals))
    return learn_template([(content.title, content.blocks) for _, content in contents])


def forwards(connection: Connection, crawl: Crawl, visits: Sequence[Visit]) -> dict[int, int]:
    """Where each URL id leads with no click: a redirect, or an imported folder to its index."""
    targets = {visit.url_id: visit.redirect_id for visit in visits if visit.redirect_id}
    if folders := snapshot.unfetched_folders(connection, crawl.id, Reason.NOT_IMPORTED):
        for visit in visits:
            if folder_id := folders.get(index_folder(visit.url) or ""):
                targets.setdefault(folder_id, visit.url_id)
    return targets


def _depths(
    connection: Connection, visits: Sequence[Visit], forward: dict[int, int]
) -> dict[int, int]:
    """The fewest clicks from a seed to each URL id, breadth first."""
    documents = {visit.url_id: visit.document_id for visit in visits if visit.document_id}
    depths: dict[int, int] = {}
    found, depth = {visit.url_id for visit in visits if visit.is_seed}, 0
    while found:
        level = []
        for url_id in found:
            while url_id not in depths:
                depths[url_id] = depth
                level.append(url_id)
                url_id = forward.get(url_id, url_id)
        sources = (documents[url_id] for url_id in level if url_id in documents)
        found = {id for id in snapshot.link_targets(connection, sources) if id not in depths}
        depth += 1
    return depths


def _originals(visits: Sequence[Visit], depths: dict[int, int]) -> dict[int, int]:
    """The URL id of each duplicate's original."""
    alike: defaultdict[bytes | None, list[Visit]] = defaultdict(list)
    for visit in visits:
        if visit.is_page:
            alike[visit.fingerprint].append(visit)

    originals: dict[int, int] = {}
    for group in alike.values():
        canonical = {page.canonical for page in group}
        original = min(
            group,
            key=lambda page: (
                "noindex" in page.robots,
                not page.is_seed,
                page.url not in canonical,
                "?" in page.url,
                depths.get(page.url_id, len(visits)),
                len(page.url),
                page.url,
            ),
        )
        originals |= {page.url_id: original.url_id for page in group if page is not original}
    return originals
