from hashlib import blake2b
from typing import Self

from scrapy.crawler import Crawler

from sitemine.items import Note, PageItem
from sitemine.page.document import EMBEDDED, Document
from sitemine.page.dust import DustRules
from sitemine.page.soft_404 import says_not_found

_SHORTEST_TELLING_TEXT = 200


class DustPipeline:
    """Take dust parameters off a page's links, and mark a page that repeats an earlier one.

    The frontier applies the rules for hosts and file types, to sitemaps and redirects too.
    """

    def __init__(self, rules: DustRules) -> None:
        self._rules = rules
        self._first_with: dict[tuple[str, bytes], str] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(DustRules.from_settings(crawler.settings))

    def process_item(self, item: PageItem) -> PageItem:
        self._clean_links(item)
        if (document := item.parsed.document) and not item.redirect_to:
            # Marked, not dropped: links to it count for the original, and auditors want to know.
            item.parsed.fingerprint = _fingerprint(item, document)
            first = self._first_with.setdefault((item.site, item.parsed.fingerprint), item.url)
            item.duplicate_of = first if first != item.url else None
            if item.depth != 0 and says_not_found(
                item.url, item.title or "", document.blocks, item.text or ""
            ):
                item.note = Note.SOFT_404.value
        return item

    def _clean_links(self, item: PageItem) -> None:
        reading = item.parsed
        targets = dict.fromkeys(link.target for link in reading.links)
        cleaned = {url: clean for url in targets if (clean := self._rules.clean(url)) != url}
        if cleaned:
            reading.cleaned = cleaned
            reading.links = [
                link._replace(target=cleaned[link.target]) if link.target in cleaned else link
                for link in reading.links
            ]
        item.links = list(dict.fromkeys(cleaned.get(url, url) for url in targets))
        if item.canonical:
            item.canonical = self._rules.clean(item.canonical)
        # A site that redirects only to add a session id must be followed there.
        if item.redirect_to and (clean := self._rules.clean(item.redirect_to)) != item.url:
            item.redirect_to = clean


def _fingerprint(item: PageItem, document: Document) -> bytes:
    """The same for pages that read the same, whatever their scripts, tokens and menus."""
    parts = [item.title or "", item.text or ""]
    if len(parts[1]) < _SHORTEST_TELLING_TEXT:
        parts += [item.description or "", *item.keywords]
        parts += (block.text for block in document.blocks)
    # The pages of a gallery differ in nothing else. Only file names count: paths are relative.
    for element in (element for tag in EMBEDDED for element in document.elements[tag]):
        parts.append((element.get("src") or "").partition("?")[0].rpartition("/")[2])
    return blake2b("\0".join(parts).encode(), digest_size=16).digest()
