"""Only the rows of an export that differ from those of an earlier snapshot."""

from collections.abc import Callable, Generator, Iterable
from hashlib import blake2b
from typing import Any

from sitemine.output.escaping import json_line

Record = dict[str, Any]
# They may differ though nobody has touched the page.
_INCIDENTAL = ("depth", "modified_at", "role")


def changed_records(
    before: Iterable[Record], now: Iterable[Record], is_gone: Callable[[str], bool]
) -> Generator[Record, None, None]:
    """Each with its `change`. A removed row has only its `url`, and its `id` if it is a passage."""
    old = {_key(record): (record["url"], _digest(record)) for record in before}
    urls = set()
    for record in now:
        urls.add(record["url"])
        _, digest = old.pop(_key(record), (None, None))
        if digest != _digest(record):
            yield record | {"change": "edited" if digest else "added"}
    for key, (url, _) in old.items():
        if url in urls or is_gone(url):
            yield ({} if key == url else {"id": key}) | {"url": url, "change": "removed"}


def _key(record: Record) -> str:
    return str(record.get("id", record["url"]))


def _digest(record: Record) -> bytes:
    own = {name: value for name, value in record.items() if name not in _INCIDENTAL}
    return blake2b(json_line(own).encode(), digest_size=12).digest()
