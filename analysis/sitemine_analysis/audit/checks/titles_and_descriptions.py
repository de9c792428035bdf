"""Titles and descriptions that are missing, or that several pages share."""

from collections import Counter
from collections.abc import Iterator

from sitemine_analysis.audit.model import Check, Finding, Kind
from sitemine_analysis.audit.site import Site

MISSING_TITLE = Kind(name="missing-title", heading="Missing titles")
REPEATED_TITLE = Kind(name="repeated-title", heading="Repeated titles")
MISSING_DESCRIPTION = Kind(name="missing-description", heading="Missing descriptions")
REPEATED_DESCRIPTION = Kind(name="repeated-description", heading="Repeated descriptions")


def _find(site: Site) -> Iterator[Finding]:
    urls = {page.url for page in site.pages}
    # A search engine lists no page that is noindex, or that names another as canonical.
    pages = [
        page
        for page in site.html_pages
        if not page.noindex and (page.canonical == page.url or page.canonical not in urls)
    ]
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
    kinds=(MISSING_TITLE, REPEATED_TITLE, MISSING_DESCRIPTION, REPEATED_DESCRIPTION), find=_find
)
