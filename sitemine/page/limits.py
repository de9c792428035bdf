"""The most that a page may ask of the parser."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True, slots=True, kw_only=True)
class PageLimits:
    """0 is no limit."""

    nesting: int = 2048
    links: int = 100_000
    elements: int = 1_000_000
    reads_files: bool = True
    """Whether to read what is not HTML, such as a PDF."""
    file_seconds: int = 30
    file_memory: int = 1024**3


class Unread(StrEnum):
    """Why a file has a row and no text. These are values of `pages.note`."""

    NO_TEXT = "no-text"
    ENCRYPTED = "encrypted"
    DAMAGED = "damaged"
    TOO_LARGE = "too-large"
    TOO_SLOW = "too-slow"
    OUT_OF_MEMORY = "out-of-memory"
    READER_FAILED = "reader-failed"


class UnreadError(Exception):
    def __init__(self, cause: Unread) -> None:
        super().__init__(cause)
        self.cause = cause


class PastLimitError(Exception):
    """A page that is refused. `reason` is its reason in the `skipped` view."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


def too_deep(limit: int) -> PastLimitError:
    return PastLimitError(
        "too-deep", f"it nests more than {limit:,} elements (SITEMINE_MAX_NESTING)"
    )


def too_many_links(limit: int) -> PastLimitError:
    return PastLimitError(
        "too-many-links", f"it has more than {limit:,} links (SITEMINE_MAX_LINKS)"
    )


def too_many_elements(limit: int) -> PastLimitError:
    return PastLimitError(
        "too-many-elements", f"it has more than {limit:,} elements (SITEMINE_MAX_ELEMENTS)"
    )


AS_STORED = PageLimits(nesting=0, links=0, elements=0)
"""No limits, for a page that has passed those of its crawl."""
