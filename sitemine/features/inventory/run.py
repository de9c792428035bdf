"""One row for each URL of a snapshot, with all that is known of it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sitemine.errors import UsageError
from sitemine.features.inventory.forms import Inventory
from sitemine.features.map.section_paths import PATH_STEP, section_paths
from sitemine.items import Note
from sitemine.listed import listed
from sitemine.snapshot.figures import whole_if_possible
from sitemine.snapshot.results import SiteResults
from sitemine.store import crawls
from sitemine.store.attached import load_cells
from sitemine.store.pages import inventory
from sitemine.store.pages.entities import load_entities, offer_of
from sitemine_analysis.addresses import natural_key

_SECTIONS_NAMED = 12


class Filters(NamedTuple):
    """Each is empty for no limit."""

    section: str = ""
    roles: Collection[str] = ()
    statuses: Sequence[str] = ()
    """Such as "404" and "4xx"."""


def read_statuses(names: Sequence[str] | None) -> list[str]:
    given = listed(names or ())
    for status in given:
        if len(status) != 3 or not status.removesuffix("xx").isdecimal():
            raise UsageError(f"--status takes codes such as 404 and 4xx, not {status!r}.")
    return given


def take_inventory(results: SiteResults, filters: Filters) -> Inventory:
    database, crawl = results.database, results.crawl
    with database.read(crawl) as connection:
        has_pages = crawls.count_snapshot(connection, crawl).pages > 0
    paths = dict(section_paths(results.get("map").root)) if has_pages else {}
    clusters = results.get("clusters").clusters if has_pages else ()
    results.forget_pages()
    topics = {entry.url: cluster.label for cluster in clusters for entry in cluster.pages}
    findings: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for finding in results.get("audit").findings:
        findings[finding.page][finding.kind] = None
    with database.read(crawl) as connection:
        rows = inventory.facts(connection, crawl)
        extracted = inventory.extracted(connection, crawl.id)
        entities = load_entities(connection, crawl.id)
        attached: defaultdict[str, dict[str, float | str]] = defaultdict(dict)
        for cell in load_cells(connection, crawl.site):
            value = cell.value if cell.number is None else whole_if_possible(cell.number)
            attached[cell.url][f"{cell.name}.{cell.field}"] = value
    copies = Counter(row["duplicate_of"] for row in rows)
    wanted = _sections_named(filters.section, set(paths.values()))
    kept = []
    for row in sorted(rows, key=lambda row: natural_key(row["url"])):
        url, path = row["url"], paths.get(row["duplicate_of"] or row["url"])
        if (not filters.section or path in wanted) and _has_role_and_status(row, filters):
            reason = _why_unindexable(row)
            row |= {
                "section": PATH_STEP.join(path) if path else None,
                "topic": topics.get(url),
                "indexable": reason is None,
                "unindexable_because": reason,
                "duplicates": copies[url],
                "findings": list(findings[url]),
                "extracted": extracted.get(url, {}),
                "attached": attached.get(url, {}),
                "entities": entities.get(url, []),
                **offer_of(entities.get(url, [])),
            }
            kept.append(row)
    return Inventory(site=crawl.site, rows=kept)


def _sections_named(name: str, paths: Collection[tuple[str, ...]]) -> set[tuple[str, ...]]:
    """Those that are or lie in the section with this title, or this path of titles."""

    def key(steps: Sequence[str]) -> str:
        return "".join(f">{step.strip().casefold()}" for step in steps) + ">"

    found = {path for path in paths if key(name.replace("›", ">").split(">")) in key(path)}
    if name and not found:
        tops = sorted({path[0] for path in paths if path})[:_SECTIONS_NAMED]
        hint = f"Its top sections include {', '.join(tops)}." if tops else "Leave out --section."
        raise UsageError(f"The map has no section called {name!r}. {hint}")
    return found


def _has_role_and_status(row: dict[str, Any], filters: Filters) -> bool:
    roles, statuses = filters.roles, tuple(s.removesuffix("xx") for s in filters.statuses)
    has_status = not statuses or str(row["status"]).startswith(statuses)
    return has_status and (not roles or row["role"] in roles)


def _why_unindexable(row: dict[str, Any]) -> str | None:
    reasons = {
        "blocked by robots.txt": row["status"] is None,
        "redirects": row["redirect_to"],
        "error": (row["status"] or 0) >= 300,
        "soft 404": row["note"] == Note.SOFT_404,
        "noindex": "noindex" in (row["robots"] or ""),
        "canonical is elsewhere": row["canonical"] not in (None, row["url"]),
    }
    return next((reason for reason, holds in reasons.items() if holds), None)
