"""The list of checks, and running them all."""

from importlib import import_module
from typing import TYPE_CHECKING

from sitemine_analysis.audit.check import Check
from sitemine_analysis.audit.model import Finding, Kind, Severity

if TYPE_CHECKING:
    from sitemine_analysis.audit.site import Site

# Modules of `checks`, each with a `CHECK`. Findings of one severity are shown in this order.
_MODULES = (
    "closed_site",
    "broken_links",
    "redirect_loops",
    "soft_404s",
    "resources",
    "canonicals",
    "sitemaps",
    "languages",
    "dead_fragments",
    "redirect_chains",
    "orphans",
    "deep_pages",
    "titles_and_descriptions",
    "page_contents",
    "slow_pages",
    "stale_pages",
)


def kinds() -> dict[str, Kind]:
    """Every kind of finding by its name, the most serious first."""
    every = [kind for check in _checks() for kind in check.kinds]
    return {kind.name: kind for level in Severity for kind in every if kind.severity is level}


def run_checks(site: "Site") -> tuple[Finding, ...]:
    """The findings of every check, sorted by kind, cause and URL."""
    ranks = {name: rank for rank, name in enumerate(kinds())}
    return tuple(
        sorted(
            (finding for check in _checks() for finding in check.find(site)),
            key=lambda f: (ranks[f.kind], f.cause, f.url, f.source_url or "", f.anchor or ""),
        )
    )


def _checks() -> list[Check]:
    return [import_module(f"{__package__}.checks.{name}").CHECK for name in _MODULES]
