"""Which of Babel's locales serves a page's language."""

from babel import localedata

from sitemine_analysis.text.detection import primary


def known_locale(tag: str) -> str | None:
    """The language of a tag such as `de-AT`, if Babel has data for it."""
    code = primary(tag)
    return code if code.isalpha() and localedata.exists(code) else None
