"""Sitemaps by sitemaps.org 0.9."""

from collections.abc import Iterable, Mapping
from urllib.parse import quote
from xml.sax.saxutils import escape

MOST_URLS = 50_000
_MOST_BYTES = 52_428_800 - 1000
_LONGEST_URL = 2047
_OPENING = '<?xml version="1.0" encoding="UTF-8"?>\n<{} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'


def sitemaps(site: str, urls: Iterable[str], modified: Mapping[str, str]) -> list[str]:
    """As many files as the limits need. A sitemap may name only URLs under its own folder."""
    files: list[list[str]] = [[]]
    size = 0
    for url in urls:
        if url.startswith(site) and len(location := _location(url)) <= _LONGEST_URL:
            entry = f"<url><loc>{_escaped(location)}</loc>{_lastmod(modified.get(url))}</url>\n"
            if len(files[-1]) == MOST_URLS or size + len(entry) > _MOST_BYTES:
                files.append([])
                size = 0
            files[-1].append(entry)
            size += len(entry)
    return [f"{_OPENING.format('urlset')}{''.join(entries)}</urlset>\n" for entries in files]


def sitemap_index(site: str, names: Iterable[str]) -> str:
    entries = (f"<sitemap><loc>{_escaped(site + quote(name))}</loc></sitemap>\n" for name in names)
    return f"{_OPENING.format('sitemapindex')}{''.join(entries)}</sitemapindex>\n"


def _location(url: str) -> str:
    return quote(url, safe="%/:?@!$&'()*+,;=[]~")


def _escaped(text: str) -> str:
    return escape(text, {"'": "&apos;", '"': "&quot;"})


def _lastmod(date: str | None) -> str:
    return f"<lastmod>{date}</lastmod>" if date else ""
