"""The hreflang links that join a page's translations."""

import re
from collections.abc import Iterator
from functools import cache

from sitemine_analysis.audit.check import Check
from sitemine_analysis.audit.model import Finding, Kind, Severity
from sitemine_analysis.audit.site import Site, follow

BROKEN = Kind(
    name="hreflang-broken",
    heading="Broken links to translations",
    severity=Severity.ERROR,
    advice="Search engines are sent to a translation that is not there, so correct or remove the"
    " hreflang link.",
)
INVALID = Kind(
    name="hreflang-invalid",
    heading="Invalid language codes",
    severity=Severity.WARNING,
    advice="Search engines ignore the link, so write a language and an optional country, each in "
    "two letters, such as en or en-GB.",
)
NO_RETURN = Kind(
    name="hreflang-no-return",
    heading="Translations that do not link back",
    severity=Severity.WARNING,
    advice="Search engines ignore an hreflang link that is not returned, so have each "
    "translation name the other.",
)

# Narrower than BCP 47, since Google takes only ISO 639-1 languages and ISO 3166-1 countries.
_CODE = re.compile(r"([a-z]{2})(?:-([a-z]{4}))?(?:-([a-z]{2}))?", re.I)
# CLDR names these, but they are no countries of ISO 3166.
_NO_COUNTRIES = ("EU", "EZ", "UN", "QO", "XA", "XB", "ZZ")


def is_language_code(code: str) -> bool:
    from babel import Locale  # Slow to import, and few sites have translations.

    if not (parts := _CODE.fullmatch(code)):
        return code.lower() == "x-default"
    (language, script, region), known = parts.groups(), Locale("en")
    return (
        language.lower() in known.languages
        and (not script or script.title() in known.scripts)
        and (not region or region.upper() in known.territories.keys() - _NO_COUNTRIES)
    )


def _find(site: Site) -> Iterator[Finding]:
    is_valid = cache(is_language_code)
    for page in site.html_pages:
        languages = site.declarations[page.url].languages
        for code in {code for code, _ in languages if not is_valid(code)}:
            yield Finding(INVALID.name, page.url, code)
        for url, code in {url: code for code, url in languages}.items():
            if failure := site.dead_end(url):
                yield Finding(BROKEN.name, url, failure, page.url, code)
            elif not page.names_another and not _links_back(site, url, page.url):
                yield Finding(NO_RETURN.name, url, "", page.url, code)


def _links_back(site: Site, translation: str, page: str) -> bool:
    """True too of a translation that was not read."""
    declared = site.declarations.get(follow(translation, site.forwards).end)
    return not declared or any(
        follow(url, site.forwards).end == page for _, url in declared.languages
    )


CHECK = Check(kinds=(BROKEN, INVALID, NO_RETURN), find=_find)
