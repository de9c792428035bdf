"""How many clicks each URL is from a seed."""

from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from sitemine.reasons import Reason
from sitemine.store import Connection
from sitemine.store.crawls import Crawl
from sitemine.store.pages import snapshot
from sitemine.store.pages.snapshot import Fetch
from sitemine_analysis.addresses import index_folder


def forwards(connection: Connection, crawl: Crawl, fetches: Sequence[Fetch]) -> dict[int, int]:
    """Where each URL id leads with no click: a redirect, a session's twin, an imported file."""
    targets = {fetch.url_id: fetch.redirect_id for fetch in fetches if fetch.redirect_id}
    targets |= snapshot.session_twins(connection, crawl.id, Reason.TRAP_SESSION)
    for _, url_id, file in served_files(connection, crawl, fetches):
        targets.setdefault(url_id, file.url_id)
    return targets


def served_files(
    connection: Connection, crawl: Crawl, fetches: Sequence[Fetch]
) -> Iterator[tuple[str, int, Fetch]]:
    """Each linked URL and its id, with the imported file that a static host would serve for it."""
    if unfetched := snapshot.unfetched_ids(connection, crawl.id, Reason.NOT_IMPORTED):
        # A static host tries about.html before about/index.html.
        by_folder_first = sorted(fetches, key=lambda fetch: not index_folder(fetch.url))
        files = {address: fetch for fetch in by_folder_first for address in _addresses(fetch.url)}
        for url, url_id in unfetched.items():
            if file := files.get(unquote(url)):
                yield url, url_id, file


def _addresses(url: str) -> list[str]:
    """Those at which a static host serves the file."""
    plain = unquote(url)
    folder = index_folder(plain)
    return [plain, plain.removesuffix(".html"), *([folder, folder[:-1]] if folder else [])]


def click_depths(
    connection: Connection, fetches: Sequence[Fetch], forward: dict[int, int]
) -> dict[int, int]:
    """The fewest clicks from a seed to each URL id, breadth first."""
    documents = {fetch.url_id: fetch.document_id for fetch in fetches if fetch.document_id}
    depths: dict[int, int] = {}
    found, depth = {fetch.url_id for fetch in fetches if fetch.is_seed}, 0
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
