"""What list extraction reads of a page."""

from collections.abc import Container, Sequence
from typing import Any, NamedTuple, Protocol

from sitemine_analysis.pages import Link, PageBlocks


class Span(NamedTuple):
    """A link, a stretch of bold text or a picture, in a line of a block."""

    tag: str
    """`a`, `b` or `img`."""
    block: int
    line: int
    """How many lines or cells of its block come before it."""
    before: str
    """The text of its line up to it."""
    text: str
    address: str


class Layout(NamedTuple):
    page: PageBlocks
    links: Sequence[Link]
    spans: Sequence[Span]
    json_ld: list[Any]
    reversed_lists: Container[int]
    """Their containers in the outline."""
    template: Container[str] = ()
    """The texts that its site repeats, where the site is known."""


class Cell(NamedTuple):
    text: str
    is_header: bool = False
    href: str = ""
    hint: str = ""
    """What a header spells out when it is pointed at."""


class Table(NamedTuple):
    rows: list[list[Cell]]
    """One cell is in all the slots that it spans."""
    headings: list[str]
    """Those above it, and then its captions."""


class Source(Protocol):
    """Most pages promise no list, so each part is read only when it is asked for."""

    @property
    def url(self) -> str | None: ...

    @property
    def lang(self) -> str: ...

    @property
    def titles(self) -> list[str]:
        """Its first headlines, then its <title>."""

    @property
    def layout(self) -> Layout: ...

    @property
    def tables(self) -> list[Table]: ...
