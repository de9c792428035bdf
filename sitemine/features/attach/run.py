"""Join a table to a site's URLs, and keep it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from sitemine.errors import SitemineError, UsageError
from sitemine.features.attach.forms import Attachment, Unmatched
from sitemine.features.attach.matching import Matcher
from sitemine.registry.commands import Help
from sitemine.snapshot.choice import choose_crawl
from sitemine.snapshot.figures import is_additive, whole_if_possible
from sitemine.snapshot.opening import open_snapshot
from sitemine.store import attached
from sitemine.store.attached import Cell
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.results import analyses

if TYPE_CHECKING:
    from sitemine.user_files.url_table import UrlRow, UrlTable


def attach(
    database: Database,
    file: Annotated[
        Path | str | None, Help("CSV or xlsx, with a column of URLs or paths.", metavar="FILE")
    ] = None,
    *,
    site: str | None,
    name: Annotated[
        str, Help("What to call it. It replaces a table of that name.", metavar="NAME")
    ],
    remove: Annotated[bool, Help("Remove the table of that name.")] = False,
) -> Attachment:
    """Join your own table, such as an export of Search Console, to the pages by URL."""
    from sitemine.user_files.url_table import read_url_table

    if not re.fullmatch(r"[\w -]{1,50}", name):
        raise UsageError("--name takes up to 50 letters, digits and dashes, such as search.")
    if remove == (file is not None):
        raise UsageError("Give either a file to attach, or --remove.")
    crawl = choose_crawl(database, site)
    if file is None:
        return _remove(database, crawl, name)
    with open_snapshot(database, crawl) as reader:
        matcher = Matcher(crawl.site, (fetch.url for fetch in reader.fetches), reader.aliases)
    table = read_url_table(Path(file), lambda address: bool(matcher.find(address)))
    by_url, unmatched, pages = defaultdict(list), [], set()
    for row in table.rows:
        if url := matcher.find(row.address):
            pages.add(url)
        else:
            url = matcher.url_of(row.address)
            unmatched.append(Unmatched(row.line, url or row.address, _plain(row.values)))
        # A later crawl may find the page.
        if url and (url in pages or matcher.is_own(url)):
            by_url[url].append(row)
    if not pages:
        raise SitemineError(
            f"No row of {file} is a page of {crawl.site}: the first is {table.rows[0].address}. "
            "Choose its site with --site, or crawl that first."
        )
    _replace(database, crawl, name, list(_cells(name, table, by_url)))
    return Attachment(
        site=crawl.site,
        name=name,
        fields=tuple(table.fields),
        rows=len(table.rows),
        pages=len(pages),
        unmatched=tuple(unmatched),
        without_address=tuple(table.without_address),
    )


def _remove(database: Database, crawl: Crawl, name: str) -> Attachment:
    with database.read() as connection:
        known = attached.table_names(connection, crawl.site)
    if name not in known:
        raise UsageError(
            f"{crawl.site} has no table {name!r}. It has: {', '.join(known) or 'none'}."
        )
    _replace(database, crawl, name, [])
    return Attachment(site=crawl.site, name=name)


def _replace(database: Database, crawl: Crawl, name: str, cells: Sequence[Cell]) -> None:
    with database.write() as connection:
        attached.replace_cells(connection, crawl.site, name, cells)
        # The figures choose the page to keep.
        analyses.forget(connection, crawl.id, "competing")


def _cells(name: str, table: "UrlTable", by_url: Mapping[str, list["UrlRow"]]) -> Iterator[Cell]:
    """Of a page's several rows, the counts add up, and the largest row gives the rest."""
    counts = [field for field in table.fields if is_additive(field) and _is_count(table, field)]

    def count(row: "UrlRow", field: str) -> Decimal:
        return value if isinstance(value := row.values.get(field), Decimal) else Decimal()

    for url, rows in by_url.items():
        largest = max(rows, key=lambda row: [count(row, field) for field in counts])
        for field in table.fields:
            given = [row.values[field] for row in (largest, *rows) if field in row.values]
            if field in counts and any(isinstance(value, Decimal) for value in given):
                given = [sum((count(row, field) for row in rows), Decimal())]
            for value in given[:1]:
                if isinstance(value, str):
                    yield Cell(url, name, field, value, None)
                else:
                    yield Cell(url, name, field, f"{value.normalize():f}", float(value))


def _is_count(table: "UrlTable", field: str) -> bool:
    values = (row.values.get(field) for row in table.rows)
    return all(value == int(value) for value in values if isinstance(value, Decimal))


def _plain(values: Mapping[str, Decimal | str]) -> dict[str, float | str]:
    return {
        field: value if isinstance(value, str) else whole_if_possible(float(value))
        for field, value in values.items()
    }
