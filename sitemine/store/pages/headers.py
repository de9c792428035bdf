"""The response headers that are stored, as JSON."""

import json

from sitemine.items import Fetched
from sitemine.page.header_links import linking_headers
from sitemine.store.rows import as_json
from sitemine.urls.secrets import is_secret_name


def link_headers(fetched: Fetched) -> str | None:
    """Those that name pages."""
    return as_json(kept) if (kept := linking_headers(fetched.headers)) else None


def public_headers(fetched: Fetched) -> str:
    return as_json(_public(fetched))


def refreshed_headers(stored: str | None, not_modified: Fetched) -> str:
    """A 304 updates the headers that it repeats, but tells nothing of the body."""
    news = {n: v for n, v in _public(not_modified).items() if not n.startswith("content-")}
    return as_json(json.loads(stored or "{}") | news)


def _public(fetched: Fetched) -> dict[str, str]:
    return {
        name: ", ".join(values)
        for name, values in fetched.headers.items()
        if not is_secret_name(name)
    }
