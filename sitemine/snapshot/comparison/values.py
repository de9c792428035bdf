"""Changes in what people watch: extracted fields, offers, structured data and files."""

import json
from collections.abc import Container, Iterator, Sequence

from selectolax.lexbor import LexborHTMLParser

from sitemine.page.decoding import decode_as
from sitemine.snapshot.comparison.model import Value
from sitemine.store import Connection
from sitemine.store.crawls import Crawl
from sitemine.store.pages import snapshot
from sitemine.store.pages.entities import entities_of, offer_of
from sitemine.store.pages.files import load_file_facts
from sitemine.store.pages.snapshot import Fetch
from sitemine_analysis.pages import Role

_BUTTON = 'form[method="post" i] :is(button:not([type="button"]), input[type="submit"])'
_PRICES = '[class*="price" i], [itemprop="price"]'


def changed_values(
    connection: Connection,
    last: Crawl,
    crawl: Crawl,
    pairs: Sequence[tuple[Fetch, Fetch]],
    touched: Container[str],
) -> Iterator[Value]:
    """`pairs` has each URL's fetch before and now. `touched` are the pages that may differ."""
    # A field that only one of the crawls asked for has not changed.
    fields = _fields(connection, last) & _fields(connection, crawl)
    for was, now in pairs:
        if now.url in touched:
            before, after = (_values(connection, page, fields) for page in (was, now))
            yield from (
                Value(now.url, field, before[field], after[field])
                for field in before
                if field in after and before[field] != after[field]
            )
            kinds = [sorted({e["type"] for e in entities_of(connection, p)}) for p in (was, now)]
            if now.role == Role.CONTENT and not set(kinds[0]) <= set(kinds[1]):
                yield Value(now.url, "structured_data", *kinds)
    yield from _replaced_files(connection, last, crawl, pairs)


def _fields(connection: Connection, crawl: Crawl) -> set[str]:
    asked = json.loads(crawl.options).get("parsing", {}).get("extract") or ()
    return {*dict(asked), *snapshot.extracted_names(connection, crawl.id)}


def _values(connection: Connection, page: Fetch, fields: set[str]) -> dict[str, object]:
    """An extracted field goes before an offer's of the same name."""
    extracted = snapshot.extracted_values(connection, page) if fields else {}
    values: dict[str, object] = {}
    # A listing's first offer is that of whichever product comes first today.
    if page.role == Role.CONTENT:
        offer = offer_of(entities_of(connection, page))
        values = {name: offer[f"offer_{name}"] for name in ("price", "availability")}
        values["button"] = _buttons(connection, page)
    return values | {name: extracted.get(name, []) for name in sorted(fields)}


def _buttons(connection: Connection, page: Fetch) -> list[str]:
    """On a page with a price, often only "Add to cart" tells that the thing can be had."""
    if not page.is_html:
        return []
    body, encoding = snapshot.body_of(connection, page)
    if b"price" not in body.lower():
        return []
    tree = LexborHTMLParser(decode_as(body, encoding))
    main = tree.css_first("main") or tree.body
    # The first is the product's own. Later ones belong to related products, which may rotate.
    button = main.css_first(_BUTTON) if main and main.css_first(_PRICES) else None
    label = button and (button.text() or button.attributes.get("value"))
    return [" ".join(label.split())] if label else []


def _replaced_files(
    connection: Connection, last: Crawl, crawl: Crawl, pairs: Sequence[tuple[Fetch, Fetch]]
) -> Iterator[Value]:
    """A file that is not read is known by its headers. One ETag or date may differ by server."""
    old, new = (load_file_facts(connection, each.id) for each in (last, crawl))
    for _, fetch in pairs:
        if (was := old.get(fetch.url_id)) and (now := new.get(fetch.url_id)):
            if was.size and now.size and was.size != now.size:
                yield Value(fetch.url, "size", was.size, now.size)
            elif was.etag != now.etag and was.modified != now.modified:
                yield Value(fetch.url, "last_modified", was.modified, now.modified)
