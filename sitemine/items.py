"""A response on its way to the pipelines: as fetched, as parsed, and as an item."""

from collections.abc import Mapping, Sequence
from dataclasses import InitVar, dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from parsel import Selector

from sitemine.page.decoding import decode_html, one_line
from sitemine.page.directives import read_directives
from sitemine.page.document import Document
from sitemine.page.html.parse import is_html, may_be_html, media_type, parse_document
from sitemine.page.limits import PageLimits, PastLimitError, Unread
from sitemine.page.readers import Reader, Reading, read_file, reader_for
from sitemine.page.walls.challenges import is_challenge
from sitemine.urls.dust import DustRules
from sitemine.urls.identity import resolve
from sitemine.urls.routes import route_of
from sitemine_analysis.pages import Link

Headers = Mapping[str, Sequence[str]]
"""Each header's values, by its name in lower case."""

WITH_CONTENT = frozenset({200, 201, 202, 203, 206})
_REDIRECTS = frozenset({301, 302, 303, 307, 308})


class Note(StrEnum):
    """The values of `pages.note`, besides those of `Unread`."""

    TRUNCATED = "truncated"
    NEEDS_SCRIPTS = "needs-scripts"
    SOFT_404 = "soft-404"
    TRAP = "trap"
    REDIRECT_LOOP = "redirect-loop"


NO_CONTENT = (Note.SOFT_404, Note.TRAP)
"""Pages with these notes stay out of the analyses."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Fetched:
    """A response, from the network or from a file."""

    url: str
    status: int = 200
    headers: Headers = field(default_factory=dict)
    body: bytes = b""
    fetched_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    truncated: bool = False
    too_large: bool = False
    """True if the body was left unread for its size."""
    reading: Reading | None = None
    """Of a PDF or the like. It is made beforehand, since it may take long: see `with_reading`."""
    response_ms: int | None = None
    """From the request to the first of the response. None if it did not come from the network."""
    is_rendered: bool = False
    """True if the body is what a browser made of the response."""

    def header(self, name: str) -> str:
        return one_line(next(iter(self.headers.get(name, ())), ""))

    @property
    def is_partial(self) -> bool:
        """Whether the body is known to be only a part of the page."""
        whole_range = f"bytes 0-{self.size - 1}/{self.size}"
        return self.truncated or (
            self.status == 206 and self.header("content-range") != whole_range
        )

    @property
    def size(self) -> int:
        """In bytes, uncompressed. Of a body that was left unread, it is what the server said."""
        declared = self.header("content-length")
        return max(
            len(self.body), int(declared) if declared.isdecimal() and len(declared) < 16 else 0
        )


@dataclass(kw_only=True)
class ParsedResponse:
    """A response, parsed once for the frontier and all the pipelines. Feeds do not export it."""

    fetched: Fetched
    document: Document | None
    """None for an error, a redirect by status, or a file that was not read."""
    redirect_to: str | None
    links: list[Link]
    clean_urls: dict[str, str] | None = None
    """The clean form of each link that had dust parameters. None until `remove_dust` has run."""

    def __deepcopy__(self, memo: object) -> Self:
        # A user's pipeline may copy its item, and a tree cannot be copied in that way.
        return self

    @property
    def url(self) -> str:
        return self.fetched.url

    @property
    def page(self) -> Document | None:
        """The document, unless it is only the notice of a redirect."""
        return None if self.redirect_to else self.document

    @property
    def content_type(self) -> str | None:
        if self.fetched.reading:
            return self.fetched.reading.media_type
        declared = media_type(self.fetched.header("content-type"))
        return declared or ("text/html" if self.document else None)

    @property
    def html_page(self) -> Document | None:
        return page if (page := self.page) and page.markup else None

    @property
    def unread(self) -> Unread | None:
        """Why a file that has a reader gave no document."""
        result = self.fetched.reading and self.fetched.reading.result
        return result if isinstance(result, Unread) else None

    @cached_property
    def targets(self) -> list[str]:
        """Each URL that the page links to, once."""
        return list(dict.fromkeys([link.target for link in self.links]))

    @property
    def routes_left_out(self) -> list[str]:
        """The addresses after `#/` that only the page's scripts can show."""
        routes = (route_of(link, self.url) for link in self.links if "/" in link.fragment)
        return list(dict.fromkeys(filter(None, routes)))

    @cached_property
    def robots(self) -> list[str]:
        return read_directives(
            tags=self.document.meta_tags if self.document else (),
            headers=self.fetched.headers.get("x-robots-tag", ()),
            at=self.fetched.fetched_at,
        )

    @cached_property
    def selector(self) -> Selector:
        body, content_type = self.fetched.body, self.fetched.header("content-type")
        html = decode_html(body, content_type, self.url)[0] if is_html(content_type, body) else ""
        return Selector(html, type="html", base_url=self.url)

    def remove_dust(self, rules: DustRules) -> None:
        """Take tracking and session parameters off the links and off a redirect's target."""
        if self.clean_urls is not None:
            return
        clean_urls = {url: clean for url in self.targets if (clean := rules.clean(url)) != url}
        if clean_urls:
            self.links = [
                link._replace(target=clean_urls[link.target]) if link.target in clean_urls else link
                for link in self.links
            ]
            del self.targets
        self.clean_urls = clean_urls
        # A site that redirects only to add a session id must be followed there.
        if self.redirect_to and (clean := rules.clean(self.redirect_to)) != self.url:
            self.redirect_to = clean


@dataclass(kw_only=True, repr=False)
class PageItem:
    """One fetched URL. The fields are plain data, so that Scrapy's feeds can export them."""

    url: str
    site: str = ""
    status: int
    content_type: str | None
    fetched_at: str
    depth: int | None = None
    redirect_to: str | None = None
    note: str | None = None

    title: str | None = None
    description: str | None = None
    keywords: list[str] = field(default_factory=list)
    lang: str | None = None
    h1: str | None = None
    author: str | None = None
    published_at: str | None = None
    modified_at: str | None = None
    """As the page itself declares it."""
    canonical: str | None = None
    robots: list[str] = field(default_factory=list)
    open_graph: dict[str, str] = field(default_factory=dict)
    headings: list[tuple[int, str]] = field(default_factory=list)
    json_ld: list[Any] = field(default_factory=list)
    meta_tags: list[tuple[str, str]] = field(default_factory=list)

    text: str | None = None
    links: list[str] = field(default_factory=list)
    duplicate_of: str | None = None
    extracted: dict[str, Any] = field(default_factory=dict)
    """The user's own fields, each a value or a list of values, for the `extracted` view."""

    if TYPE_CHECKING:
        parsed: ParsedResponse
    else:
        # No field, so that feeds leave it out. The default lets `dataclasses.replace` carry it on.
        parsed: InitVar[ParsedResponse] = None

        def __post_init__(self, parsed: ParsedResponse) -> None:
            self.parsed = parsed

    def __repr__(self) -> str:
        # Scrapy's debug log shows every item, and the whole text would drown it.
        return f"PageItem(url={self.url!r}, status={self.status}, title={self.title!r})"

    @classmethod
    def from_parsed(cls, parsed: ParsedResponse, site: str = "", depth: int | None = None) -> Self:
        """An item for the pipelines to fill."""
        return cls(
            url=parsed.url,
            site=site,
            status=parsed.fetched.status,
            content_type=parsed.content_type,
            fetched_at=timestamp(parsed.fetched.fetched_at),
            depth=depth,
            redirect_to=parsed.redirect_to,
            note=_note(parsed),
            parsed=parsed,
        )

    @property
    def selector(self) -> Selector:
        """The markup as it was served. It is empty if the response is not HTML."""
        return self.parsed.selector


def timestamp(moment: datetime) -> str:
    """UTC in ISO 8601, which sorts as text and which SQLite's date functions read."""
    return f"{moment.astimezone(UTC).isoformat()[:19]}Z"


def reader_of(fetched: Fetched, limits: PageLimits) -> Reader | None:
    """None unless it is a file that has yet to be read."""
    is_wanted = limits.reads_files and fetched.status in WITH_CONTENT and not fetched.reading
    return reader_for(fetched.header("content-type"), fetched.body) if is_wanted else None


def with_reading(fetched: Fetched, limits: PageLimits) -> Fetched:
    """Read it, if it is a PDF or the like. That takes up to `limits.file_seconds`."""
    if (reader := reader_of(fetched, limits)) is None:
        return fetched
    if fetched.too_large:
        return replace(fetched, reading=Reading(reader.media_types[0], Unread.TOO_LARGE))
    reading = read_file(reader, fetched.url, fetched.body, limits, fetched.headers)
    return replace(fetched, reading=reading)


def parse_response(fetched: Fetched, limits: PageLimits | None = None) -> ParsedResponse:
    """Raises `PastLimitError` for a page that is past a limit, or is a bot challenge."""
    content_type = fetched.header("content-type")
    if fetched.too_large and not fetched.reading and may_be_html(content_type):
        raise PastLimitError("too-large", "it is larger than DOWNLOAD_MAXSIZE")
    document = redirect = None
    if fetched.status in _REDIRECTS and (location := fetched.header("location")):
        redirect = resolve(fetched.url, location) or location
    elif fetched.reading:
        document = result if isinstance(result := fetched.reading.result, Document) else None
    elif fetched.status in WITH_CONTENT and is_html(content_type, fetched.body):
        document = parse_document(fetched.url, fetched.body, content_type, limits, fetched.headers)
        redirect = document.redirect
    if is_challenge(fetched.headers, document):
        raise PastLimitError("challenge", "it answers with a challenge for robots")
    links = document.links if document else []
    if fetched.is_rendered:
        links = [
            link._replace(target=route, fragment="")
            if (route := route_of(link, fetched.url))
            else link
            for link in links
        ]
    return ParsedResponse(fetched=fetched, document=document, redirect_to=redirect, links=links)


def _note(parsed: ParsedResponse) -> str | None:
    if parsed.unread:
        return parsed.unread.value
    if parsed.document and parsed.document.needs_scripts:
        return Note.NEEDS_SCRIPTS.value
    return Note.TRUNCATED.value if parsed.fetched.is_partial else None
