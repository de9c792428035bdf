"""What the detectors of traps share."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field

from sitemine.items import PageItem
from sitemine.page.signature import signature
from sitemine_analysis.content.template import Template

PAGES_BEFORE_PROBE = 20

Probe = Callable[[str], Awaitable[PageItem | None]]
"""Fetches a page that is not stored. None if there is none."""


@dataclass(slots=True, kw_only=True)
class Suspects:
    """Pages that say the same, and may all be made up."""

    pages: dict[str, list[str]] = field(default_factory=dict)
    """Those that await the verdict, with their links."""
    is_probed: bool = False
    is_empty: bool | None = None


@dataclass(slots=True, kw_only=True)
class Evidence:
    is_new: Callable[[str], bool]
    on_empty: Callable[[str], None]
    doubted: dict[str, Suspects] = field(default_factory=dict)
    """The queued URLs that only suspects link to."""
    suspicions: list[Callable[[Probe], Awaitable[None]]] = field(default_factory=list)

    def doubt(self, item: PageItem, suspects: Suspects) -> None:
        self.doubted |= dict.fromkeys(filter(self.is_new, item.links), suspects)
        if suspects.is_empty:
            self.on_empty(item.url)
        else:
            suspects.pages[item.url] = item.links

    def trust(self, urls: Iterable[str]) -> None:
        if self.doubted:
            for url in urls:
                self.doubted.pop(url, None)

    def rule(
        self,
        suspects: Suspects,
        *,
        is_empty: bool,
        is_exempt: Callable[[list[str]], bool] = lambda links: False,
    ) -> None:
        suspects.is_empty = is_empty
        for url, links in suspects.pages.items():
            if is_empty and not is_exempt(links):
                self.on_empty(url)
            else:
                self.trust(links)
        suspects.pages.clear()


def links_of(probed: PageItem | None) -> list[str]:
    return list(dict.fromkeys(link.target for link in probed.parsed.links)) if probed else []


def signature_of(item: PageItem) -> bytes:
    """A probe has not been through the pipelines, so it has no title or text yet."""
    document = item.parsed.document
    assert document
    text = item.text or Template().main_text(document.blocks)
    return signature(item.url, document.title, text)
