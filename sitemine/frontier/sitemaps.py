"""Find a site's sitemaps and read the URLs in them."""

import html
import re
import zlib
from collections import deque
from collections.abc import AsyncIterator, Iterable, Iterator
from dataclasses import dataclass, field, replace

from scrapy.crawler import Crawler

from sitemine.downloads.failures import explain
from sitemine.downloads.requests import download_file
from sitemine.downloads.session import session_of
from sitemine.errors import SitemineError
from sitemine.output.terminal import say
from sitemine.page.bylines.dates import read_date
from sitemine.page.decoding import decode_html, one_line
from sitemine.page.limits import PastLimitError
from sitemine.reasons import Reason
from sitemine.urls.identity import host_key, is_loopback, is_web, normalise, origin, resolve

_MOST_SITEMAPS = 50_000
_GZIP = b"\x1f\x8b"
# Not an XML parser, because one stray "&" must not cost a URL, or the rest of the file.
_ROOT = re.compile(
    r"<([\w.-]+:)?(urlset|sitemapindex|rss|feed|RDF|url|sitemap|html)(?=[\s>/])", re.I
)
_VALUE = r"\s*(?:<!\[CDATA\[([^<]*?)\]\]>|([^<]*))"
_LAST_CHANGE = re.compile(rf"<(?:[\w.-]+:)?lastmod>{_VALUE}", re.I)
_LINK = re.compile(r"<(?:[\w.-]+:)?link\s([^<>]*)>", re.I)
_ATTRIBUTE = re.compile(r"""\b(hreflang|href)\s*=\s*(?:"([^"]*)"|'([^']*)')""", re.I)
_SITEMAP_NAME = re.compile(
    r"sitemap[^/]*\.xml(?:\.gz)?(?:\?|$)|sitemaps?/[^/]*\.xml(?:\.gz)?$", re.I
)
_ENTRY = re.compile(r"<([\w.-]+:)?(?:url|sitemap)[\s>]", re.I)
_LONGEST_CODE = 40
_ATOM_LINK = re.compile(r"""<link\b(?![^<>]*\brel=["'](?!alternate))[^<>]*\bhref=["']([^"'<>]*)""")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)


@dataclass(frozen=True, slots=True, kw_only=True)
class Sitemap:
    urls: list[str]
    is_index: bool = False
    languages: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """For a URL, the code and the address of each translation."""
    dates: dict[str, str | None] = field(default_factory=dict)
    """When each URL was last changed."""
    problem: str | None = None
    """Why it may have URLs that were not found."""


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
    root = _ROOT.search(text)
    kind = root[2].lower() if root else "html" if text.lstrip().startswith("<") else "text"
    if kind == "html":
        return Sitemap(urls=[], problem="it is not a sitemap, a feed or a list of URLs")
    if root is None:
        lines = list(filter(str.strip, text.splitlines()))
        urls = [found for line in lines if (found := normalise(line))]
        return Sitemap(urls=urls, problem=_lost(len(lines) - len(urls), "lines"))
    if kind == "feed":
        values = [_unescape(value) for value in _ATOM_LINK.findall(text)]
        return Sitemap(urls=list(filter(None, (_address(url, value) for value in values))))
    if kind in ("rss", "rdf"):
        values = [a or _unescape(b) for a, b in re.findall(rf"<link\s*>{_VALUE}", text)]
        ids = (a or _unescape(b) for a, b in re.findall(rf"<guid\b[^<>]*>{_VALUE}", text))
        # An item with no link has its address as its id.
        values += filter(is_web, ids) if len(values) <= 1 else ()
        return Sitemap(urls=list(filter(None, (_address(url, value) for value in values))))
    # Any prefix but these marks an extension, such as <image:loc>.
    prefixes = "|".join(re.escape(tag[1] or "") for tag in (root, _ENTRY.search(text)) if tag)
    is_cut = not text.rstrip().endswith(">") and f"{kind}>" not in text[root.end() :].lower()
    # The last address of a cut file may be half of one.
    text = text[: text.rfind("</")] if is_cut else text
    sitemap = _read_entries(url, text, prefixes, is_index=kind.startswith("sitemap"))
    return replace(sitemap, problem="it is cut short") if is_cut else sitemap


def _read_entries(url: str, text: str, prefixes: str, *, is_index: bool) -> Sitemap:
    """An entry's address is in its `<loc>`, or else is its own text."""
    location = re.compile(rf"<(?:{prefixes})?loc(?:\s[^<>]*)?>{_VALUE}", re.I)
    before, *entries = re.split(rf"(?i)<(?:{prefixes})?(?:url|sitemap)(?:\s[^<>]*)?>", text)
    urls, languages, dates, lost = [], {}, {}, 0
    for entry in (before, *entries):
        pairs = location.findall(entry) or re.findall(
            f"^{_VALUE}", entry if entry is not before else ""
        )
        found = [a for a in (_address(url, raw or _unescape(value)) for raw, value in pairs) if a]
        urls += found
        lost += not found and entry is not before
        if found and "hreflang" in entry:
            languages[found[0]] = list(_translations(url, entry))
        if found and (changed := _LAST_CHANGE.search(entry)):
            dates[found[0]] = read_date(changed[1] or changed[2] or "", None)
    return Sitemap(
        urls=urls,
        is_index=is_index,
        languages=languages,
        dates=dates,
        problem=_lost(lost, "entries"),
    )


def _translations(url: str, entry: str) -> Iterator[tuple[str, str]]:
    for link in _LINK.findall(entry):
        named = {name.lower(): _unescape(a or b) for name, a, b in _ATTRIBUTE.findall(link)}
        if "hreflang" in named and (target := _address(url, named.get("href", ""))):
            yield one_line(named["hreflang"])[:_LONGEST_CODE], target


def _address(base: str, value: str) -> str | None:
    url = resolve(base, value) if value.strip() else None
    return url if url and is_web(url) else None


def _lost(count: int, nouns: str) -> str | None:
    return f"no web address stands in {count:,} of its {nouns}" if count else None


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
        if sitemap.problem and (was_named or sitemap.urls):
            say(f"The sitemap {url} was not read whole: {sitemap.problem}.")
        # Some list their parts as if those were pages.
        parts = dict.fromkeys(
            u for u in sitemap.urls if sitemap.is_index or _SITEMAP_NAME.search(u)
        )
        if not sitemap.is_index:
            yield replace(sitemap, urls=[u for u in sitemap.urls if u not in parts])
        for nested in parts:
            if nested not in known and len(known) < _MOST_SITEMAPS and _may_read(site, nested):
                known.add(nested)
                waiting.append(nested)


def _may_read(site: str, sitemap: str) -> bool:
    """A local copy of a site still names the live one's sitemaps, which say nothing about it."""
    return host_key(sitemap) == host_key(site) or not (is_loopback(site) or is_loopback(sitemap))


def unzipped(body: bytes, largest: int) -> bytes:
    """Whatever the file is called. 0 is no limit."""
    packed, body = (body, b"") if body.startswith(_GZIP) else (b"", body)
    # A gzip file may have several members, and what a cut one holds is still of use.
    while packed.startswith(_GZIP) and not 0 < largest < len(body):
        member = zlib.decompressobj(wbits=31)
        body += member.decompress(packed, largest and largest + 1)
        packed = member.unused_data
    if 0 < largest < len(body):
        raise PastLimitError(Reason.TOO_LARGE, "")
    return body


def _unescape(value: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), value)
