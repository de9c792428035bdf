"""Find a site's sitemaps and read the URLs in them."""

import html
import re
import zlib
from collections import deque
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass

from scrapy.crawler import Crawler

from sitemine.downloads.failures import explain
from sitemine.downloads.requests import download_file
from sitemine.downloads.session import session_of
from sitemine.errors import SitemineError
from sitemine.page.decoding import decode_html
from sitemine.page.limits import PastLimitError
from sitemine.page.urls import host_key, is_loopback, is_web, normalise, origin, resolve
from sitemine.reasons import Reason

_MOST_SITEMAPS = 50_000
# Not an XML parser, because one stray "&" must not cost a URL, or the rest of the file.
# A prefix other than the root's marks an extension, such as <image:loc>.
_ROOT = re.compile(r"<([\w.-]+:)?(urlset|sitemapindex|rss|feed|RDF)\b")
_VALUE = r"\s*(?:<!\[CDATA\[([^<]*?)\]\]>|([^<]*))"
_ATOM_LINK = re.compile(r"""<link\b(?![^<>]*\brel=["'](?!alternate))[^<>]*\bhref=["']([^"'<>]*)""")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)


@dataclass(frozen=True, slots=True, kw_only=True)
class Sitemap:
    urls: list[str]
    is_index: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class UnreadSitemap:
    url: str
    reason: Reason
    cause: str
    status: int | None = None
    was_named: bool = True
    """False of a guess at where a sitemap might be."""


def parse_sitemap(url: str, body: bytes) -> Sitemap:
    """Read XML, RSS, Atom or plain text, whatever the file is called."""
    text = _COMMENT.sub("", decode_html(body)[0])
    root = _ROOT.search(text, 0, 4096)
    if root is None:
        lines = [] if text.lstrip().startswith("<") else text.splitlines()
        return Sitemap(urls=[found for line in lines if (found := normalise(line))])
    if root[2] == "feed":
        values = [_unescape(value) for value in _ATOM_LINK.findall(text)]
    else:
        tag = "link" if root[2] in ("rss", "RDF") else re.escape(root[1] or "") + "loc"
        pairs = re.findall(f"<{tag}\\s*>{_VALUE}", text)
        values = [verbatim or _unescape(escaped) for verbatim, escaped in pairs]
    resolved = (resolve(url, value) for value in values if value.strip())
    return Sitemap(
        urls=[u for u in resolved if u and is_web(u)], is_index=root[2] == "sitemapindex"
    )


async def read_sitemaps(
    crawler: Crawler, site: str, in_robots_txt: Iterable[str]
) -> AsyncIterator[Sitemap | UnreadSitemap]:
    """Each sitemap that robots.txt names, or that lies in a usual place."""
    largest = crawler.settings.getint("SITEMINE_MAX_SITEMAP_BYTES")
    guesses = dict.fromkeys([f"{site}sitemap.xml", f"{origin(site)}/sitemap.xml"])
    resolved = (resolve(f"{origin(site)}/", line) for line in in_robots_txt)
    named = [url for url in resolved if url and is_web(url) and _may_read(site, url)]
    waiting = deque(dict.fromkeys([*named, *guesses]))
    known = set(waiting)
    while waiting:
        url = waiting.popleft()
        was_named = url in named or url not in guesses
        try:
            fetched = await download_file(crawler, url, download_maxsize=largest)
            body = unzipped(fetched.body, largest)
        except SitemineError:
            raise
        except Exception as error:
            reason, cause = explain(error)
            if too_large := reason == Reason.TOO_LARGE:
                cause = "it is larger than SITEMINE_MAX_SITEMAP_BYTES"
            yield UnreadSitemap(
                url=url, reason=reason, cause=cause, was_named=was_named or too_large
            )
            continue
        if fetched.status != 200:
            cause = f"the server answered {fetched.status}"
            yield UnreadSitemap(
                url=url,
                reason=Reason.ERROR,
                cause=cause,
                status=fetched.status,
                was_named=was_named,
            )
            continue
        session = session_of(crawler.spider)
        sitemap = parse_sitemap(fetched.url, session.redact(body, site) if session else body)
        if not sitemap.is_index:
            yield sitemap
            continue
        for nested in sitemap.urls:
            if nested not in known and len(known) < _MOST_SITEMAPS and _may_read(site, nested):
                known.add(nested)
                waiting.append(nested)


def _may_read(site: str, sitemap: str) -> bool:
    """A local copy of a site still names the live one's sitemaps, which say nothing about it."""
    return host_key(sitemap) == host_key(site) or not (is_loopback(site) or is_loopback(sitemap))


def unzipped(body: bytes, largest: int) -> bytes:
    """Whatever the file is called. 0 is no limit."""
    if body.startswith(b"\x1f\x8b"):
        body = zlib.decompressobj(wbits=31).decompress(body, largest and largest + 1)
    if 0 < largest < len(body):
        raise PastLimitError(Reason.TOO_LARGE, "")
    return body


def _unescape(value: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), value)
