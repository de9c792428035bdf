"""Make a spider's session from its settings and its seeds."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from scrapy.settings import BaseSettings

from sitemine.downloads.credentials import Credentials, has_credentials, has_login_headers
from sitemine.downloads.seed_tokens import SeedTokens
from sitemine.downloads.session import Session
from sitemine.output.terminal import say
from sitemine.urls.identity import host_key, is_web


def open_session(
    settings: BaseSettings, seeds: Sequence[str], tokens: SeedTokens
) -> Session | None:
    """None if the user has given no credentials, and no seed has a token."""
    # A stored search is a site with no address.
    named = _take_over_httpauth(settings, [url for url in seeds if is_web(url)])
    credentials = Credentials.from_settings(settings)
    is_for_all = has_credentials(settings) or has_login_headers(settings)
    if not (is_for_all or tokens.by_host):
        return None
    if has_credentials(settings) and (hosts := len({host_key(url) for url in named})) > 1:
        say(f"The credentials go to each of the {hosts:,} hosts that you named.")
    if not settings.frozen:
        # Scrapy's cache would give what a login showed to a crawl without one.
        settings.set("HTTPCACHE_DIR", f"{settings['HTTPCACHE_DIR']}-private", priority="cmdline")
    return Session(credentials, named, tokens, is_for_all=is_for_all)


def _take_over_httpauth(settings: BaseSettings, seeds: Sequence[str]) -> list[str]:
    """Scrapy would log the password, and send it to every port and subdomain of the domain.

    Returns the URLs whose origins may have the credentials.
    """
    user, password = settings["HTTPAUTH_USER"], settings["HTTPAUTH_PASS"]
    domain = (settings["HTTPAUTH_DOMAIN"] or "").lower()
    chosen = [url for url in seeds if not domain or _is_in(url, domain)]
    if not (user or password) or not chosen or settings.frozen:
        return list(seeds)
    values = {"HTTPAUTH_USER": "", "HTTPAUTH_PASS": "", "SITEMINE_AUTH": f"{user}:{password}"}
    settings.setdict(values, priority="cmdline")
    twins = (url.replace("://", "://www.", 1) for url in chosen if domain)
    return [*chosen, *twins]


def _is_in(url: str, domain: str) -> bool:
    parts = urlsplit(url)
    return any(f".{name}".endswith(f".{domain}") for name in (parts.hostname, parts.netloc))
