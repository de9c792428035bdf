"""What the detectors of traps share."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field

from sitemine.items import ParsedResponse
from sitemine.page.signature import signature

PAGES_BEFORE_PROBE = 20

Probe = Callable[[str], Awaitable[ParsedResponse | None]]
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

    def doubt(self, page: ParsedResponse, suspects: Suspects) -> None:
        self.doubted |= dict.fromkeys(filter(self.is_new, page.targets), suspects)
        if suspects.is_empty:
            self.on_empty(page.url)
        else:
            suspects.pages[page.url] = page.targets

    def trust(self, urls: Iterable[str]) -> None:
        if self.doubted:
            for url in urls:
                self.doubted.pop(url, None)

    def decide(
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


def links_of(probed: ParsedResponse | None) -> list[str]:
    return probed.targets if probed else []


def signature_of(page: ParsedResponse) -> bytes:
    assert page.document
    return signature(page.url, page.document.title, page.document.text)
