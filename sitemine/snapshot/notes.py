"""Find the soft 404s and redirect loops that only the whole crawl reveals."""

from collections.abc import Sequence

from sitemine.items import Note
from sitemine.page.soft_404 import error_page_signature, unknown_address
from sitemine.store import Connection
from sitemine.store.crawls import Crawl
from sitemine.store.pages import snapshot
from sitemine.store.pages.snapshot import Fetch
from sitemine_analysis.addresses import index_folder


def add_notes(connection: Connection, crawl: Crawl, not_found: bytes | None) -> list[Fetch]:
    """Save the notes, and return the snapshot's fetches with them."""
    fetches = snapshot.load_fetches(connection, crawl.id)
    pages = [fetch for fetch in fetches if fetch.is_page]
    noted = {
        Note.SOFT_404: _soft_404s(connection, crawl, pages, not_found),
        Note.REDIRECT_LOOP: _in_loops({v.url_id: v.redirect_id for v in fetches if v.redirect_id}),
    }
    for note, url_ids in noted.items():
        snapshot.save_notes(connection, crawl.id, url_ids, note.value)
    return snapshot.load_fetches(connection, crawl.id) if any(noted.values()) else fetches


def _soft_404s(
    connection: Connection, crawl: Crawl, pages: Sequence[Fetch], not_found: bytes | None
) -> list[int]:
    contents = snapshot.contents(connection, pages if not_found else [])
    probed = unknown_address(crawl.site)
    # A page that is the same for all addresses may have this one's words, as in a link to it.
    alike = [
        page
        for page, c in contents
        if any(error_page_signature(u, c.title, c.blocks) == not_found for u in (page.url, probed))
    ]
    # A site may answer everything with its home page, whose own addresses are no errors.
    homes = {_folder_or_page(page.url) for page in alike if page.is_seed}
    return [page.url_id for page in alike if _folder_or_page(page.url) not in homes]


def _folder_or_page(url: str) -> str:
    address = url.partition("?")[0]
    return (index_folder(address) or address).rstrip("/")


def _in_loops(redirects: dict[int, int]) -> list[int]:
    """The redirects that never arrive."""
    arrives: dict[int, bool] = {}
    for url_id in redirects:
        chain: dict[int, None] = {}
        while url_id in redirects and url_id not in chain and url_id not in arrives:
            chain[url_id] = None
            url_id = redirects[url_id]
        arrives |= dict.fromkeys(chain, arrives.get(url_id, url_id not in redirects))
    return [url_id for url_id, does in arrives.items() if not does]
