"""Findings, their kinds, and the checks that produce them."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Severity(StrEnum):
    """The most serious comes first."""

    ERROR = "error"
    WARNING = "warning"
    NOTICE = "notice"


class Thresholds(NamedTuple):
    deepest: int = 4
    """A page that is more clicks than this from the seed is deep."""
    longest_title: int = 70
    """In characters."""
    fewest_words: int = 50
    slowest_ms: int = 2000
    largest_image_kb: int = 500
    stalest_days: int = 730


USUAL = Thresholds()


@dataclass(frozen=True, slots=True, kw_only=True)
class Kind:
    name: str
    """As in the `findings` view and `--fail-on`."""
    heading: str
    severity: Severity = Severity.NOTICE
    advice: str = ""
    """One sentence on why it matters and what to do."""


class Finding(NamedTuple):
    kind: str
    """The name of a `Kind`."""
    url: str
    cause: str = ""
    source_url: str | None = None
    """For a finding about a link or a resource, the page that holds it."""
    anchor: str | None = None

    @property
    def page(self) -> str:
        """Where it is mended."""
        return self.source_url or self.url
