"""How many clicks each URL is from a seed."""

from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from sitemine.reasons import Reason
from sitemine.store import Connection, snapshot
from sitemine.store.crawls import Crawl
from sitemine.store.snapshot import Visit
from sitemine_analysis.addresses import index_folder


def forwards(connection: Connection, crawl: Crawl, visits: Sequence[Visit]) -> dict[int, int]:
    """Where each URL id leads with no click: a redirect, a session's twin, an imported file."""
    targets = {visit.url_id: visit.redirect_id for visit in visits if visit.redirect_id}
    targets |= snapshot.session_twins(connection, crawl.id, Reason.TRAP_SESSION)
    for _, url_id, file in served_files(connection, crawl, visits):
        targets.setdefault(url_id, file.url_id)
    return targets


def served_files(
    connection: Connection, crawl: Crawl, visits: Sequence[Visit]
) -> Iterator[tuple[str, int, Visit]]:
    """Each linked URL and its id, with the imported file that a static host would serve for it."""
    if unfetched := snapshot.unfetched_ids(connection, crawl.id, Reason.NOT_IMPORTED):
        # A static host tries about.html before about/index.html.
        by_folder_first = sorted(visits, key=lambda visit: not index_folder(visit.url))
        files = {address: visit for visit in by_folder_first for address in _addresses(visit.url)}
        for url, url_id in unfetched.items():
            if file := files.get(unquote(url)):
                yield url, url_id, file


def _addresses(url: str) -> list[str]:
    """Those at which a static host serves the file."""
    plain = unquote(url)
    folder = index_folder(plain)
    return [plain, plain.removesuffix(".html"), *([folder, folder[:-1]] if folder else [])]


def click_depths(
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
