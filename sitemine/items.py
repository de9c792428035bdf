"""The item that spiders and importers hand to the pipelines."""

from collections.abc import Mapping, Sequence
from dataclasses import InitVar, dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sitemine.page.decoding import one_line
from sitemine.page.document import Document, is_html, media_type, parse_document
from sitemine.page.limits import PageLimits, PastLimitError
from sitemine.page.urls import resolve
from sitemine_analysis.pages import Link

Headers = Mapping[str, Sequence[str]]
"""Each header's values, by its name in lower case."""

_WITH_CONTENT = frozenset({200, 201, 202, 203, 206})
_REDIRECTS = frozenset({301, 302, 303, 307, 308})


class Note(StrEnum):
    """The values of `pages.note`."""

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

    def header(self, name: str) -> str:
        return one_line(next(iter(self.headers.get(name, ())), ""))


@dataclass(slots=True, kw_only=True)
class ParsedResponse:
    """What the pipelines share about a response, and feeds do not export."""

    fetched: Fetched
    document: Document | None
    links: list[Link]
    """The document's links; after the dust pipeline, without dust parameters."""
    cleaned: dict[str, str] = field(default_factory=dict)
    """The clean form of each URL that had dust parameters."""
    fingerprint: bytes = b""


@dataclass(kw_only=True)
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
    canonical: str | None = None
    robots: list[str] = field(default_factory=list)
    open_graph: dict[str, str] = field(default_factory=dict)
    headings: list[tuple[int, str]] = field(default_factory=list)
    json_ld: list[Any] = field(default_factory=list)
    meta_tags: list[tuple[str, str]] = field(default_factory=list)

    text: str | None = None
    links: list[str] = field(default_factory=list)
    duplicate_of: str | None = None

    source: InitVar[ParsedResponse]

    def __post_init__(self, source: ParsedResponse) -> None:
        self.parsed = source


def timestamp(moment: datetime) -> str:
    """UTC in ISO 8601, which sorts as text and which SQLite's date functions read."""
    return f"{moment.astimezone(UTC).isoformat()[:19]}Z"


def read_response(fetched: Fetched, limits: PageLimits | None = None) -> PageItem:
    """Parse a response, if it is a page, into an item for the pipelines to fill."""
    if fetched.too_large:
        raise PastLimitError("too-large", "it is larger than DOWNLOAD_MAXSIZE")
    content_type = fetched.header("content-type")
    document = redirect = None
    if fetched.status in _REDIRECTS and (location := fetched.header("location")):
        redirect = resolve(fetched.url, location) or location
    elif fetched.status in _WITH_CONTENT and is_html(content_type, fetched.body):
        document = parse_document(fetched.url, fetched.body, content_type, limits)
        redirect = document.redirect
    return PageItem(
        url=fetched.url,
        status=fetched.status,
        content_type=media_type(content_type) or ("text/html" if document else None),
        fetched_at=timestamp(fetched.fetched_at),
        redirect_to=redirect,
        note=_note(fetched, document),
        source=ParsedResponse(
            fetched=fetched, document=document, links=document.links if document else []
        ),
    )


def _note(fetched: Fetched, document: Document | None) -> str | None:
    if document and document.needs_scripts:
        return Note.NEEDS_SCRIPTS.value
    return Note.TRUNCATED.value if fetched.truncated else None
