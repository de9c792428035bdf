"""Settle what only the whole crawl can tell: depths, originals and main texts.

All three come out the same whatever order the pages were fetched in.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from sitemine.items import Note
from sitemine.page.soft_404 import likeness
from sitemine.reasons import Reason
from sitemine.store import Connection, crawls, snapshot
from sitemine.store.crawls import Crawl, SnapshotCounts
from sitemine.store.snapshot import Content, Visit
from sitemine_analysis.addresses import index_folder
from sitemine_analysis.content.template import Template, learn_template, sample


def finish_snapshot(
    connection: Connection, crawl: Crawl, not_found: bytes | None, last: Crawl | None
) -> SnapshotCounts:
    """`last` is the snapshot before, if it was read in the same way."""
    visits = _noted(connection, crawl, not_found)
    depths = _depths(connection, visits, forwards(connection, crawl, visits))
    originals = _originals(visits, depths)
    snapshot.save_places(
        connection,
        crawl.id,
        ((visit.url_id, depths.get(visit.url_id), originals.get(visit.url_id)) for visit in visits),
    )

    pages = [visit for visit in visits if visit.is_page]
    distinct = [page for page in pages if page.url_id not in originals]
    if last is None or not _has_same_pages(connection, last, pages):
        snapshot.settle_texts(connection, _main_texts(connection, pages, distinct))
    crawls.end(connection, crawl, error=None if pages else "No HTML page was found.")
    return crawls.count_snapshot(connection, crawl)


def _noted(connection: Connection, crawl: Crawl, not_found: bytes | None) -> list[Visit]:
    """The visits, once soft 404s and redirect loops have their notes."""
    visits = snapshot.visits(connection, crawl.id)
    pages = [visit for visit in visits if visit.is_page]
    noted = {
        Note.SOFT_404: _soft_404s(connection, pages, not_found),
        Note.REDIRECT_LOOP: _in_loops({v.url_id: v.redirect_id for v in visits if v.redirect_id}),
    }
    for note, url_ids in noted.items():
        snapshot.save_notes(connection, crawl.id, url_ids, note.value)
    return snapshot.visits(connection, crawl.id) if any(noted.values()) else visits


def _soft_404s(
    connection: Connection, pages: Sequence[Visit], not_found: bytes | None
) -> list[int]:
    contents = snapshot.contents(connection, pages if not_found else [])
    alike = [page for page, c in contents if likeness(page.url, c.title, c.blocks) == not_found]
    # A site that answers everything with its home page has duplicates, and no error page.
    return [] if any(page.is_seed for page in alike) else [page.url_id for page in alike]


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


def _has_same_pages(connection: Connection, last: Crawl, pages: Sequence[Visit]) -> bool:
    """If so, the template and the main texts are the same too."""
    before = {visit.document_id for visit in snapshot.visits(connection, last.id) if visit.is_page}
    return before == {page.document_id for page in pages}


def _main_texts(
    connection: Connection, pages: Sequence[Visit], originals: Sequence[Visit]
) -> Iterator[tuple[Visit, str]]:
    """In the order of their rows, in which the full-text index grows most quickly."""
    sampled = dict(snapshot.contents(connection, sample(originals)))
    template = _learned(sampled.values())
    ordered = sorted(pages, key=lambda page: page.document_id or 0)
    others = snapshot.contents(connection, [page for page in ordered if page not in sampled])
    for page in ordered:
        content = sampled.pop(page, None) or next(others)[1]
        yield page, template.main_text(content.blocks)


def site_template(connection: Connection, originals: Sequence[Visit]) -> Template:
    return _learned(content for _, content in snapshot.contents(connection, sample(originals)))


def _learned(contents: Iterable[Content]) -> Template:
    return learn_template([(content.title, content.blocks) for content in contents])


def forwards(connection: Connection, crawl: Crawl, visits: Sequence[Visit]) -> dict[int, int]:
    """Where each URL id leads with no click: a redirect, a session's twin, a folder's index."""
    targets = {visit.url_id: visit.redirect_id for visit in visits if visit.redirect_id}
    targets |= snapshot.session_twins(connection, crawl.id, Reason.TRAP_SESSION)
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
    pages_with = Counter(visit.fingerprint for visit in visits)
    alike: defaultdict[bytes | None, list[Visit]] = defaultdict(list)
    for visit in visits:
        if visit.is_page and pages_with[visit.fingerprint] > 1:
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
