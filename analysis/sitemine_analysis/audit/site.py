"""The audited site, as the checks see it."""

from collections.abc import Callable, Collection, Container, Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from http.client import responses
from typing import NamedTuple

from sitemine_analysis.audit.model import Thresholds
from sitemine_analysis.pages import Declarations, Role, gives_way


class Response(NamedTuple):
    """A fetched URL: a page, a redirect, an error or another file."""

    url: str
    status: int
    depth: int | None
    """Clicks from a seed; None if no link leads here."""
    is_seed: bool
    is_page: bool
    is_html: bool
    """False of a PDF, which is a page with no markup."""
    is_duplicate: bool
    is_complete: bool
    """False if the stored HTML may lack something, as when it is cut short or needs scripts."""
    is_soft_404: bool
    noindex: bool
    canonical: str | None
    title: str
    description: str
    role: str | None
    word_count: int
    response_ms: int | None

    @property
    def names_another(self) -> bool:
        """Whether its canonical address is not its own."""
        return self.canonical not in (None, self.url)

    @property
    def is_generated(self) -> bool:
        return self.role in (Role.ARCHIVE, Role.UTILITY)


class Resource(NamedTuple):
    """One page's use of an image, a script, a style sheet or a media file."""

    page: str
    url: str
    kind: str
    lacks_alt: bool
    problem: str | None
    """Why it is known to fail."""
    size: int | None


class Link(NamedTuple):
    source: str
    target: str
    fragment: str
    anchor: str
    is_shown: bool
    """False of a link in the head or in a header, such as a canonical one."""


class Age(NamedTuple):
    """What is known of how current a page is. Dates are days in ISO 8601."""

    modified: str | None
    """By the page, its sitemap or its server."""
    unchanged_since: str | None
    """By our own snapshots."""
    was_seen_changing: bool
    """False if `unchanged_since` is only when we began to look."""
    is_record: bool
    """Whether it tells of its own time, as news does."""
    passed: str
    """Words that announce something for a day that has gone."""


class Route(NamedTuple):
    """Where a URL leads."""

    urls: list[str]
    """The URL, then each target of a redirect. In a loop, the last is one that came before."""

    @property
    def end(self) -> str:
        return self.urls[-1]

    @property
    def hops(self) -> int:
        return len(self.urls) - 1

    @property
    def is_loop(self) -> bool:
        return self.end in self.urls[:-1]

    def as_text(self) -> str:
        return " ".join(f"→ {url}" for url in self.urls[1:])


def follow(start: str, redirects: Mapping[str, str]) -> Route:
    urls, seen = [start], set()
    while urls[-1] in redirects and urls[-1] not in seen:
        seen.add(urls[-1])
        urls.append(redirects[urls[-1]])
    return Route(urls)


@dataclass(frozen=True, kw_only=True)
class Site:
    """One snapshot, by URL. What is too large to hold is a function that reads it on demand."""

    is_finished: bool
    is_whole: bool
    thresholds: Thresholds
    responses: Mapping[str, Response]
    unreachable: Mapping[str, str]
    """Why each linked URL that has no response here is known to fail."""
    blocked: Collection[str]
    """The URLs that robots.txt kept from being fetched."""
    in_sitemap: Collection[str]
    """Empty if no sitemap was read."""
    redirects: Mapping[str, str]
    forwards: Mapping[str, str]
    """The redirects, and other URLs that stand for a page, as a folder does for its index."""
    links_to: Callable[[Iterable[str]], Iterable[Link]]
    """The links to these URLs, less those on duplicates, which would repeat their originals'."""
    fragments: Callable[[], Mapping[str, Collection[str]]]
    """The fragments that links name, by their target."""
    dead_elsewhere: Mapping[str, Collection[str]]
    """The fragments that pages of other sites were found to lack."""
    element_names: Callable[[str], Container[str]]
    """The ids and anchor names in the page at a URL."""
    declarations: Mapping[str, Declarations]
    """Of each of `html_pages`."""
    resources: Callable[[], Iterable[Resource]]
    """Less those on duplicates."""
    day: date
    """When the crawl began."""
    ages: Callable[[Collection[str]], Mapping[str, Age]]

    @cached_property
    def pages(self) -> list[Response]:
        """The pages that are not duplicates."""
        return [r for r in self.responses.values() if r.is_page and not r.is_duplicate]

    @cached_property
    def html_pages(self) -> list[Response]:
        """Those of `pages` whose markup can be at fault."""
        return [page for page in self.pages if page.is_html]

    @cached_property
    def listed_pages(self) -> list[Response]:
        """Those of `html_pages` that a search engine would list."""
        urls = {page.url for page in self.pages}
        return [
            page
            for page in self.html_pages
            if not page.noindex and not gives_way(page.url, page.canonical, urls)
        ]

    @cached_property
    def written_pages(self) -> list[Response]:
        """Those of `listed_pages` that someone wrote, and so can improve."""
        return [page for page in self.listed_pages if not page.is_generated]

    @cached_property
    def routes(self) -> dict[str, Route]:
        """Where each fetched or unreachable URL leads."""
        return {url: follow(url, self.redirects) for url in (*self.responses, *self.unreachable)}

    def failure(self, url: str) -> str | None:
        """Why the URL fails, such as "404 Not Found". None if it works or was not tried."""
        if (response := self.responses.get(url)) is None:
            return self.unreachable.get(url)
        if response.status < 400:
            return None
        return f"{response.status} {responses.get(response.status, '')}".strip()

    def dead_end(self, url: str) -> str | None:
        """Why the URL leads to no page, even after its redirects. None if it does, or may."""
        route = follow(url, self.redirects)
        if route.is_loop:
            return "redirect loop"
        return self.failure(route.end) or ("soft 404" if self.is_soft_404(route.end) else None)

    def is_soft_404(self, url: str) -> bool:
        return url in self.responses and self.responses[url].is_soft_404
