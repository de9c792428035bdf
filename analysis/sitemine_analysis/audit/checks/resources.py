"""Images, scripts, style sheets and media that fail, weigh too much or lack a text."""

from collections.abc import Iterator

from sitemine_analysis.audit.check import Check
from sitemine_analysis.audit.model import Finding, Kind, Severity
from sitemine_analysis.audit.site import Site

BROKEN_RESOURCE = Kind(
    name="broken-resource",
    heading="Broken images, scripts and styles",
    severity=Severity.ERROR,
    advice="The page is shown without this file, so restore it or correct its address.",
)
MIXED_CONTENT = Kind(
    name="mixed-content",
    heading="Insecure files on secure pages",
    severity=Severity.WARNING,
    advice="Browsers block or rewrite an http address on an https page, so change it to https.",
)
LARGE_IMAGE = Kind(
    name="large-image",
    heading="Large images",
    severity=Severity.WARNING,
    advice="The image slows the page, most of all on a phone, so scale it down or compress it.",
)
MISSING_ALT = Kind(
    name="missing-alt",
    heading="Images without alt text",
    severity=Severity.WARNING,
    advice="A screen reader cannot describe the image, so give it an alt text, or an empty one "
    "if it only decorates.",
)


def _find(site: Site) -> Iterator[Finding]:
    largest = site.thresholds.largest_image_kb
    for page, url, kind, lacks_alt, problem, size in site.resources():
        if problem:
            yield Finding(BROKEN_RESOURCE.name, url, problem, page)
        elif kind == "image" and size and size > largest * 1000:
            yield Finding(LARGE_IMAGE.name, url, f"{size // 1000:,} kB", page)
        if page.startswith("https:") and url.startswith("http:"):
            yield Finding(MIXED_CONTENT.name, url, kind, page)
        if lacks_alt:
            yield Finding(MISSING_ALT.name, url, "", page)


CHECK = Check(kinds=(BROKEN_RESOURCE, MIXED_CONTENT, LARGE_IMAGE, MISSING_ALT), find=_find)
