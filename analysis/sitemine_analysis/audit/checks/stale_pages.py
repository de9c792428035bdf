"""Pages that nobody has changed for long, or that look forward to a day that has gone."""

from collections import Counter
from collections.abc import Container, Iterator
from datetime import date

from sitemine_analysis.audit.check import Check
from sitemine_analysis.audit.model import Finding, Kind, Severity
from sitemine_analysis.audit.site import Age, Site
from sitemine_analysis.pages import Role

STALE_PAGE = Kind(
    name="stale-page",
    heading="Stale pages",
    severity=Severity.NOTICE,
    advice="Readers take the page for current, so bring it up to date or retire it.",
)
_PAGES_OF_A_BUILD = 10


def _find(site: Site) -> Iterator[Finding]:
    ages = site.ages({page.url for page in site.written_pages if page.role == Role.CONTENT})
    # A day that many pages share is that of a build or a move, and tells nothing of any one.
    days = Counter(age.modified for age in ages.values())
    builds = {day for day, count in days.items() if count >= max(_PAGES_OF_A_BUILD, len(ages) / 4)}
    for url, age in ages.items():
        if not age.is_record and (cause := _cause(site, age, builds)):
            yield Finding(STALE_PAGE.name, url, cause)


def _cause(site: Site, age: Age, builds: Container[str | None]) -> str | None:
    def is_old(day: str | None) -> bool:
        return bool(
            day and (site.day - date.fromisoformat(day)).days > site.thresholds.stalest_days
        )

    if age.passed:
        return f"the date has passed: “{age.passed}”"
    if age.was_seen_changing and not is_old(age.unchanged_since):
        return None
    if age.modified not in builds and is_old(age.modified):
        return f"last modified on {age.modified}"
    return f"unchanged in every crawl since {age.unchanged_since}" * is_old(age.unchanged_since)


CHECK = Check(kinds=(STALE_PAGE,), find=_find)
