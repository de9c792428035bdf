"""Titles and descriptions that are missing, too long, or shared by several pages."""

from collections import Counter
from collections.abc import Iterator

from sitemine_analysis.audit.check import Check
from sitemine_analysis.audit.model import Finding, Kind, Severity
from sitemine_analysis.audit.site import Site

MISSING_TITLE = Kind(
    name="missing-title",
    heading="Missing titles",
    severity=Severity.WARNING,
    advice="Tabs and search results have no name for the page, so give it a title.",
)
REPEATED_TITLE = Kind(
    name="repeated-title",
    heading="Repeated titles",
    severity=Severity.WARNING,
    advice="The pages look alike in search results, so give each a title of its own.",
)
LONG_TITLE = Kind(
    name="long-title",
    heading="Long titles",
    severity=Severity.NOTICE,
    advice="Search results cut the title short, so shorten it or put the main words first.",
)
MISSING_DESCRIPTION = Kind(
    name="missing-description",
    heading="Missing descriptions",
    severity=Severity.NOTICE,
    advice="Search engines will choose a passage themselves, so write a meta description.",
)
REPEATED_DESCRIPTION = Kind(
    name="repeated-description",
    heading="Repeated descriptions",
    severity=Severity.NOTICE,
    advice="One description cannot tell several pages apart, so write one for each.",
)


def _find(site: Site) -> Iterator[Finding]:
    pages, longest = site.written_pages, site.thresholds.longest_title
    for page in pages:
        if len(page.title) > longest:
            yield Finding(LONG_TITLE.name, page.url, f"over {longest} characters")
        if page.title and site.declarations[page.url].has_empty_title:
            yield Finding(MISSING_TITLE.name, page.url, "the first <title> is empty")
    yield from _compare({p.url: p.title for p in pages}, MISSING_TITLE, REPEATED_TITLE)
    yield from _compare(
        {p.url: p.description for p in pages}, MISSING_DESCRIPTION, REPEATED_DESCRIPTION
    )


def _compare(texts: dict[str, str], missing: Kind, repeated: Kind) -> Iterator[Finding]:
    uses = Counter(texts.values())
    for url, text in texts.items():
        if not text:
            yield Finding(missing.name, url)
        elif uses[text] > 1:
            yield Finding(repeated.name, url, text)


CHECK = Check(
    kinds=(MISSING_TITLE, REPEATED_TITLE, LONG_TITLE, MISSING_DESCRIPTION, REPEATED_DESCRIPTION),
    find=_find,
)
