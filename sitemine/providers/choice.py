"""Choose a provider, or read a reply that was saved from one."""

import os
from pathlib import Path

from scrapy.settings import BaseSettings

from sitemine.errors import UsageError
from sitemine.frontier.seeds import read_seed
from sitemine.items import Fetched
from sitemine.providers.brave import KEY_VARIABLE, Brave
from sitemine.providers.duckduckgo import DuckDuckGo
from sitemine.providers.provider import Provider, json_object
from sitemine.providers.searxng import Searxng
from sitemine.providers.wikipedia import Wikipedia

_PROVIDERS: dict[str, type[Provider]] = {
    kind.name: kind for kind in (Wikipedia, Searxng, Brave, DuckDuckGo)
}


def choose_provider(name: str | None, settings: BaseSettings) -> Provider | Path:
    """The one named, which may be a file; or else the one that is set up; or else Wikipedia."""
    address = settings["SITEMINE_SEARCH_URL"]
    if not name:
        is_wiki = "wikipedia.org" in address or "api.php" in address
        by_key = Brave if os.environ.get(KEY_VARIABLE) else Wikipedia
        name = (by_key if not address else Wikipedia if is_wiki else Searxng).name
    if kind := _PROVIDERS.get(name.lower()):
        # Brave's key must not go to the server that is set up for another provider.
        address = settings["SITEMINE_BRAVE_URL"] if kind is Brave else address
        provider = kind(read_seed(address).url if address else "")
        provider.check_agent(settings["USER_AGENT"])
        return provider
    if Path(name).is_file():
        return Path(name)
    raise UsageError(f"The provider must be {', '.join(_PROVIDERS)} or a saved file, not {name!r}.")


def provider_of(reply: Fetched, address: str) -> Provider | None:
    """Who gave a saved reply, by its shape; None if it is an ordinary page."""
    data = json_object(reply)
    if data.get("type") in ("search", "ErrorResponse"):
        return Brave()
    if "results" in data:
        return Searxng()
    if "query" in data or "error" in data:
        return Wikipedia(read_seed(address).url if address else "")
    marks = (b"result__a", b"result--no-result", b"anomaly-modal")
    return DuckDuckGo() if any(mark in reply.body for mark in marks) else None
