"""URL identity: one spelling for each address, so that joins on URLs work."""

import ipaddress
import re
from functools import lru_cache
from string import ascii_letters, digits
from urllib.parse import urlsplit

from ada_url import join_url

_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_UNRESERVED = frozenset(ascii_letters + digits + "-._~")
_CREDENTIALS = re.compile(r"^(https?://)[^/]*@")
_PATH = re.compile(r"[\w.-]+(?:/|$)")
_WEB = ("http://", "https://")
_NO_BASE = "about:blank"
_LONGEST_REMEMBERED = 300


def resolve(base: str, reference: str) -> str | None:
    """The absolute URL without its fragment, as a browser reads it; None if malformed.

    Escapes are normalised as in RFC 3986, section 6.2.2. Slashes and the order of query
    parameters are left alone, because servers may tell them apart.
    """
    if len(reference) > _LONGEST_REMEMBERED:
        return _resolve(base, reference)
    # Pages share their menus and pictures, so look each up by only as much of the base as it needs.
    if reference.startswith(_WEB):
        base = _NO_BASE
    elif (needs_root := reference.startswith("/")) or _PATH.match(reference):
        base = _shortened(base)[not needs_root]
    return _remembered(base, reference)


@lru_cache(maxsize=64)
def _shortened(base: str) -> tuple[str, str]:
    """Its site's root and its folder."""
    return _resolve(base, "/") or base, _resolve(base, ".") or base


def _resolve(base: str, reference: str) -> str | None:
    try:
        url: str = join_url(base, reference).partition("#")[0]
    except ValueError:
        return None
    if not is_web(url):
        return url
    if "%" in url:
        url = _ESCAPE.sub(_normal_escape, url)
    if "@" in url:
        url = _CREDENTIALS.sub(r"\1", url)
    return url[:-1] if url.find("?") == len(url) - 1 else url


_remembered = lru_cache(maxsize=16384)(_resolve)


def normalise(url: str) -> str | None:
    """The one spelling of an absolute http or https URL; None for anything else."""
    resolved = resolve(_NO_BASE, url)
    return resolved if resolved and is_web(resolved) else None


def is_web(url: str) -> bool:
    return url.startswith(_WEB)


def origin(url: str) -> str:
    """Scheme, host and port of a normalised URL."""
    return url[: url.index("/", len("https://"))]


def path_of(url: str) -> str:
    """The path of a normalised URL, with its query."""
    return url[len(origin(url)) :]


def folder(url: str) -> str:
    """A normalised URL up to the last slash of its path."""
    return url.partition("?")[0].rpartition("/")[0] + "/"


def without_twin_parts(url: str) -> str:
    """What a URL has in common with its `www` and `https` twins."""
    return url.partition("://")[2].removeprefix("www.")


def host_key(url: str) -> str:
    """Host and port, the same for all twins."""
    return without_twin_parts(origin(url))


def is_loopback(url: str) -> bool:
    return _is_loopback_host(urlsplit(url).hostname or "")


@lru_cache(maxsize=256)
def _is_loopback_host(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def _normal_escape(match: re.Match[str]) -> str:
    character = chr(int(match[0][1:], 16))
    return character if character in _UNRESERVED else match[0].upper()
