"""What a check declares."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sitemine_analysis.audit.site import Site
from sitemine_analysis.audit.model import Finding, Kind


@dataclass(frozen=True, slots=True, kw_only=True)
class Check:
    kinds: tuple[Kind, ...]
    """Every kind that `find` can yield."""
    find: Callable[["Site"], Iterable[Finding]]
