"""Look in an imported folder for the downloads and resources that its pages name."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from sitemine.reasons import Reason
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.pages import links, resources

NOT_AMONG_FILES = "not among the imported files"


def check_files(database: Database, crawl: Crawl, folders: Sequence[Path]) -> None:
    """`folders` together are what is served at the site's address."""
    with database.write() as connection:
        linked = links.unfetched(connection, crawl.id, (Reason.NOT_IMPORTED, Reason.DUST_MEDIA))
        urls = resources.addresses(connection, crawl.id) | {i: r.url for i, r in linked.items()}
        answers = {
            url_id: _look_for(url.removeprefix(crawl.site), folders)
            for url_id, url in urls.items()
            if url.startswith(crawl.site)
        }
        links.save_checks(connection, crawl.id, answers, answers)


def _look_for(address: str, folders: Sequence[Path]) -> links.Answer:
    path = address.partition("?")[0]
    # A static host ignores the query, and a mirror keeps it in the file's name.
    for name in (path, address, f"{path}.html", f"{path}/index.html"):
        steps = unquote(name, errors="surrogateescape").split("/")
        for folder in folders if ".." not in steps else ():
            with suppress(OSError, ValueError):
                if (file := folder.joinpath(*steps)).is_file():
                    return links.Answer(None, 200, file.stat().st_size)
    return links.Answer(NOT_AMONG_FILES, 404)
