"""What every provider does: make a request, and read its reply."""

import json
from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple
from urllib.parse import urlencode

from sitemine.errors import SitemineError
from sitemine.items import Fetched
from sitemine.page.decoding import decode_text
from sitemine.urls.identity import path_of, resolve

RESULTS = 10


class Hit(NamedTuple):
    url: str
    title: str


class SearchRefusedError(SitemineError):
    """The provider will not answer: a rate limit, a challenge or a bad key."""

    outcome = "refused"


class SearchBrokenError(SitemineError):
    """The provider failed, or its reply is not what it should be."""

    outcome = "broken"


class Provider(ABC):
    name: ClassVar[str]
    default_address: ClassVar[str]
    address_setting: ClassVar[str] = "SITEMINE_SEARCH_URL"
    is_api: ClassVar[bool] = True
    """An API's own policy governs calls to it, and robots.txt does not."""

    def __init__(self, address: str = "") -> None:
        self.address = address or self.default_address

    @abstractmethod
    def url(self, query: str) -> str: ...

    @abstractmethod
    def read(self, reply: Fetched) -> list[Hit]:
        """The hits, which may be none. Raises if the search was refused or is broken."""

    def urls(self, query: str) -> list[str]:
        """Each is asked if the one before it does not exist."""
        return [self.url(query)]

    def check_agent(self, user_agent: str) -> None:  # noqa: B027
        """Raises `UsageError` if the provider's policy forbids calls with this User-Agent."""

    def headers(self) -> dict[str, str]:
        return {}

    def endpoint(self, path: str, **parameters: object) -> str:
        """The address with `path` added, unless the user gave the whole of it."""
        base, _, own = self.address.partition("?")
        whole = path_of(base).rstrip("/").endswith("/" + path.rstrip("/").rpartition("/")[2])
        query = "&".join(filter(None, (own, urlencode(parameters))))
        return f"{base if whole else base.rstrip('/') + path}?{query}"

    def refused(self, cause: str) -> SearchRefusedError:
        return SearchRefusedError(f"{self.name} refused the search: {cause}")

    def broken(self, cause: str) -> SearchBrokenError:
        return SearchBrokenError(
            f"{self.name} is not working: {cause}. Try later, or use another --provider."
        )

    def moved_to(self, reply: Fetched) -> str | None:
        """Where a reply redirects, less its query. It is not followed, since a key may go along."""
        location = 300 <= reply.status < 400 and reply.header("location")
        return (resolve(reply.url, location) or location).partition("?")[0] if location else None

    def check_status(self, reply: Fetched) -> None:
        if target := self.moved_to(reply):
            raise SearchBrokenError(
                f"{self.name} redirects to {target}. If that is its address now, give it in "
                f"{self.address_setting}."
            )
        if reply.status == 429:
            seconds = reply.header("retry-after")
            when = f"in {seconds} s" if seconds.isdecimal() else "later"
            raise self.refused(f"too many requests. Try again {when}.")
        if reply.status == 402:
            raise self.refused(
                "it asks for payment (402). Check that your plan covers searches and has credit "
                "left, or use another --provider."
            )
        if reply.status in (401, 403):
            raise self.refused(f"it answered {reply.status}. Use another --provider.")
        if reply.status != 200:
            raise self.broken(f"it answered {reply.status}")

    def hits(self, rows: Any) -> list[Hit]:
        if not isinstance(rows, list):
            raise self.broken("its reply has no list of results")
        pairs = ((row.get("url"), row.get("title")) for row in rows if isinstance(row, dict))
        return [Hit(url, str(title or "")) for url, title in pairs if isinstance(url, str)]


def json_object(reply: Fetched) -> dict[str, Any]:
    """The reply's JSON; empty if it is anything but an object."""
    try:
        data = json.loads(decode_text(reply.body))
    except (ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


def member(value: Any, *names: str) -> Any:
    """A nested member, or None if any step is missing."""
    for name in names:
        value = value.get(name) if isinstance(value, dict) else None
    return value
