"""The corpus without its boilerplate, a page at a time; or whole sites, to another database."""

import json
from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from sitemine.errors import SitemineError, UsageError
from sitemine.features.export.folder import remove_gone, write_folder
from sitemine.features.export.forms import ExportedCorpus, ExportedPage
from sitemine.features.export.gone import gone_from
from sitemine.features.export.passages import passage_records
from sitemine.features.export.since import Record, changed_records
from sitemine.output.terminal import counted, say
from sitemine.page.document import Document
from sitemine.page.html.parse import parse_document
from sitemine.page.limits import AS_STORED
from sitemine.page.markdown.page import page_markdown
from sitemine.snapshot.choice import ALL, choose_crawls, earlier_snapshot
from sitemine.snapshot.opening import open_snapshot
from sitemine.snapshot.page_names import find_page
from sitemine.snapshot.reader import SnapshotReader
from sitemine.snapshot.roles import read_roles
from sitemine.store import Connection, crawls
from sitemine.store.copy import copy_site
from sitemine.store.crawl.locks import site_locked
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.pages import derived, links, snapshot
from sitemine.store.pages.entities import load_entities
from sitemine.store.pages.snapshot import Content, Fetch
from sitemine_analysis.pages import SHOWN_ROLES, Role, gives_way

# A copy may add a trail, or a link back to its collection.
_MOST_OWN_SHARE = 0.15


@contextmanager
def exported_corpus(
    database: Database, chosen: Sequence[Crawl], roles: Collection[Role], *, is_all: bool = False
) -> Iterator[ExportedCorpus]:
    with database.read() as connection:
        fields = {crawl.id: snapshot.extracted_names(connection, crawl.id) for crawl in chosen}

    def pages() -> Generator[ExportedPage, None, None]:
        for crawl in chosen:
            yield from _pages(database, crawl, fields[crawl.id], roles)

    # A reader that stops early leaves a transaction open.
    with closing(pages()) as each_page:
        yield ExportedCorpus(
            pages=each_page,
            fields=sorted({name for names in fields.values() for name in names}),
            has_many_sites=is_all,
        )


def export_roles(names: Iterable[str] | None, *, passages: bool) -> set[Role]:
    """By default all, but archives would fill an index of passages with excerpts."""
    return read_roles(names or (SHOWN_ROLES if passages else None))


def exported_records(
    database: Database,
    site: str | None,
    roles: Collection[Role],
    *,
    passages: bool,
    since: int | None,
) -> Generator[Record, None, None]:
    """The pages or their passages; with `since`, those that differ from that snapshot's."""

    def records(chosen: Sequence[Crawl]) -> Generator[Record, None, None]:
        with exported_corpus(database, chosen, roles) as corpus:
            pages = corpus.pages
            yield from passage_records(pages) if passages else (page.record() for page in pages)

    chosen = choose_crawls(database, site)
    if since is None:
        return records(chosen)
    if len(chosen) > 1:
        raise UsageError("--since names a snapshot of one site. Leave it out, or use --site URL.")
    with database.read(chosen[0]) as connection:
        first = earlier_snapshot(connection, chosen[0], since)
    return changed_records(records([first]), records(chosen), gone_from(database, chosen[0]))


def export_folder(
    database: Database, site: str | None, roles: Collection[Role], folder: Path
) -> str:
    """Returns what it did, in words."""
    chosen = choose_crawls(database, site)
    tests = [gone_from(database, crawl) for crawl in chosen]
    # First, so that a new page can have the name of one that has gone.
    removed = remove_gone(folder, lambda url: any(is_gone(url) for is_gone in tests))
    with exported_corpus(database, chosen, roles, is_all=site == ALL) as corpus:
        written = write_folder(corpus, folder)
    also = f", and removed {counted(removed, 'file')} of pages that are gone" * bool(removed)
    return f"Wrote {counted(written, 'page')} to {folder}{also}."


def copy_sites(database: Database, site: str | None, location: str) -> None:
    """Each site arrives whole or not at all."""
    chosen = choose_crawls(database, site)
    database.share_permissions(location)
    with Database(location, create=True) as other:
        for crawl in chosen:
            with other.read() as connection:
                is_held = bool(crawls.of_site(connection, crawl.site))
            if is_held:
                held = f"{other.name} already holds {crawl.site}"
                if site != ALL:
                    raise SitemineError(f"{held}. Name another database.")
                say(f"{held}, so it was not copied.")
                continue
            with site_locked(other, crawl.site), database.read() as source, other.write() as target:
                copied = copy_site(source, target, crawl.site)
            say(f"Copied {counted(copied, 'crawl')} of {crawl.site} to {other.name}.")


def _pages(
    database: Database, crawl: Crawl, fields: list[str], roles: Collection[Role]
) -> Iterator[ExportedPage]:
    with open_snapshot(database, crawl) as reader:
        connection = reader.connection
        copies = _declared_copies(reader)
        chosen = [page for page in reader.originals if page.role in roles and page not in copies]
        dates = derived.load_column(connection, crawl.id, "modified_at")
        entities = load_entities(connection, crawl.id)
        for fetch, content, split in reader.contents(chosen):
            values = snapshot.extracted_values(connection, fetch) if fields else {}
            yield ExportedPage(
                url=fetch.url,
                role=fetch.role or Role.CONTENT,
                title=content.title,
                description=content.description,
                keywords=content.keywords,
                lang=content.lang,
                author=content.author,
                published_at=content.published_at,
                modified_at=dates.get(fetch.url_id),
                language=fetch.language,
                entities=entities.get(fetch.url, []),
                depth=fetch.depth,
                robots=json.loads(fetch.robots),
                blocks=[content.blocks[at] for at in split.main],
                extracted={name: values.get(name, []) for name in fields},
                parse=partial(_parse, connection, fetch, content, split.main),
            )


def markdown_of(database: Database, crawl: Crawl, address: str) -> tuple[str, str]:
    """The URL and the main text of the page that a whole address, or its end, names."""
    with open_snapshot(database, crawl) as reader:
        url = find_page(reader.aliases, address)
        [(fetch, content, split)] = reader.contents([f for f in reader.originals if f.url == url])
        parsed = _parse(reader.connection, fetch, content, split.main)
    return url, page_markdown(*parsed, under_title=False)


def _declared_copies(reader: SnapshotReader) -> set[Fetch]:
    """The pages whose main text is that of their canonical page, such as a product's copies."""
    by_url = {page.url: page for page in reader.originals}
    named = {page: reader.aliases.get(page.canonical or "") for page in reader.originals}
    pairs = [
        (page, by_url[url])
        for page, url in named.items()
        # Of pages that name each other, one must stay.
        if url and gives_way(page.url, url, by_url) and named[by_url[url]] in (None, url)
    ]
    lines = (
        {content.blocks[at].text for at in split.main}
        for _, content, split in reader.contents([page for pair in pairs for page in pair])
    )
    return {
        page
        for (page, _), own, other in zip(pairs, lines, lines, strict=True)
        if sum(map(len, own - other)) <= _MOST_OWN_SHARE * sum(map(len, own))
    }


def _parse(
    connection: Connection, fetch: Fetch, content: Content, main: Iterable[int]
) -> tuple[Document, frozenset[int]]:
    """The page with its markup, which Markdown needs, and the indexes of its main blocks."""
    assert fetch.document_id is not None
    if fetch.is_html and (html := links.html_of(connection, fetch.document_id)):
        document = parse_document(fetch.url, html.encode(), "text/html; charset=utf-8", AS_STORED)
    else:
        blocks = list(content.blocks)
        document = Document(body=b"", encoding="", title=content.title, blocks=blocks, links=[])
    return document, frozenset(main)
