"""Which URLs are never requested, because that could change the site or end the session."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self

from scrapy.settings import BaseSettings

from sitemine.config import text_list
from sitemine.downloads.credentials import has_credentials
from sitemine.reasons import Reason
from sitemine.urls.actions import action_in, is_administration
from sitemine.urls.identity import host_key
from sitemine.urls.patterns import Patterns

Guard = Callable[[str], Reason | None]
"""Gives the reason why a URL must not be requested, if there is one."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ActionRules:
    allowed: Patterns
    has_credentials: bool = False
    typed: frozenset[str] = frozenset()
    """The URLs that the user named one by one, and so must mean."""
    tokens: frozenset[str] = frozenset()
    """What stands for the tokens of the seeds. On a link, such a one is no nonce."""

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        allowed = Patterns(text_list(settings, "SITEMINE_ALLOW_ACTIONS"))
        return cls(allowed=allowed, has_credentials=has_credentials(settings))

    def allows(self, url: str) -> bool:
        return url in self.typed or self.allowed.match(url)

    def guard(self, seeds: Iterable[str]) -> Guard:
        """For a crawl from these seeds. Other hosts get no credentials, so less is at stake."""
        seeds = list(seeds) if self.has_credentials else []
        logged_in = {host_key(url) for url in seeds}
        keeps_out = logged_in - {host_key(url) for url in seeds if is_administration(url)}

        def refusal(url: str) -> Reason | None:
            host = host_key(url)
            if action_in(self._without_tokens(url), has_credentials=host in logged_in):
                return None if self.allows(url) else Reason.ACTION
            if host in keeps_out and is_administration(url):
                return None if self.allows(url) else Reason.ADMIN_AREA
            return None

        return refusal

    def _without_tokens(self, url: str) -> str:
        if not self.tokens:
            return url
        path, _, query = url.partition("?")
        kept = (pair for pair in query.split("&") if pair.partition("=")[2] not in self.tokens)
        return f"{path}?{'&'.join(kept)}".removesuffix("?")
