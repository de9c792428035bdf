"""Find the stored URL that a row of an export means."""

from collections.abc import Iterable, Mapping

from sitemine.snapshot.page_names import bare_url
from sitemine.urls.dust import DustRules
from sitemine.urls.identity import host_key, normalise, origin


class Matcher:
    def __init__(self, site: str, fetched: Iterable[str], aliases: Mapping[str, str]) -> None:
        self._site, self._dust = site, DustRules()
        self._exact = {url: aliases.get(url, url) for url in fetched}
        # Pages come last, so that they win over errors at a twin's address.
        by_rank = sorted(self._exact, key=aliases.__contains__)
        self._loose = {bare_url(url): self._exact[url] for url in by_rank}

    def url_of(self, address: str) -> str | None:
        """In full, and without tracking parameters."""
        if address.startswith("/"):
            address = origin(self._site) + address
        elif not address.lower().startswith(("http://", "https://")):
            address = f"{self._site.partition(':')[0]}://{address}"
        url = normalise(address)
        return url and self._dust.clean(url)

    def find(self, address: str) -> str | None:
        """A redirect or a duplicate stands for the page behind it."""
        url = self.url_of(address)
        return url and (self._exact.get(url) or self._loose.get(bare_url(url)))

    def is_own(self, url: str) -> bool:
        return host_key(url) == host_key(self._site)
