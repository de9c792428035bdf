"""A page's headline, length and structured data."""

from collections.abc import Iterator

from sitemine_analysis.audit.check import Check
from sitemine_analysis.audit.model import Finding, Kind, Severity
from sitemine_analysis.audit.site import Site
from sitemine_analysis.pages import Role

INVALID_JSON_LD = Kind(
    name="invalid-json-ld",
    heading="Invalid structured data",
    severity=Severity.ERROR,
    advice="Search engines drop JSON-LD that does not parse, so mend its syntax.",
)
MISSING_H1 = Kind(
    name="missing-h1",
    heading="Pages without a headline",
    severity=Severity.WARNING,
    advice="Readers and screen readers look for an h1 to learn what the page is about, so add one.",
)
SEVERAL_H1 = Kind(
    name="several-h1",
    heading="Pages with several headlines",
    severity=Severity.NOTICE,
    advice="It is unclear which h1 names the page, so keep one and lower the others.",
)
THIN_PAGE = Kind(
    name="thin-page",
    heading="Thin pages",
    severity=Severity.NOTICE,
    advice="The page says too little to be found, so add to it, merge it or mark it noindex.",
)


def _find(site: Site) -> Iterator[Finding]:
    fewest = site.thresholds.fewest_words
    # What is cut short, or waits for scripts, may be whole in a browser.
    for page in (page for page in site.html_pages if page.is_complete):
        for error in site.declarations[page.url].json_ld_errors:
            yield Finding(INVALID_JSON_LD.name, page.url, error)
    for page in (page for page in site.written_pages if page.is_complete):
        if (headlines := site.declarations[page.url].headlines) > 1:
            yield Finding(SEVERAL_H1.name, page.url, f"{headlines} headlines")
        elif not headlines:
            yield Finding(MISSING_H1.name, page.url)
        if page.role == Role.CONTENT and page.word_count < fewest:
            yield Finding(THIN_PAGE.name, page.url, f"under {fewest} words")


CHECK = Check(kinds=(INVALID_JSON_LD, MISSING_H1, SEVERAL_H1, THIN_PAGE), find=_find)
