"""Findings, their kinds, and the checks that produce them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from sitemine_analysis.audit.site import Site

DEEPEST = 4
"""By default, a page that is more clicks than this from the seed is deep."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Kind:
    name: str
    """As in the `findings` view and `--fail-on`."""
    heading: str


class Finding(NamedTuple):
    kind: str
    """The name of a `Kind`."""
    url: str
    cause: str = ""
    source_url: str | None = None
    """For a finding about a link, the page that holds it."""
    anchor: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Check:
    kinds: tuple[Kind, ...]
    """Every kind that `find` can yield, the most serious first."""
    find: Callable[["Site"], Iterable[Finding]]
