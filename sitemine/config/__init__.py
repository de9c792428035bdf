"""Read the values of settings, and name what is wrong with one."""

import json
from collections.abc import Mapping

from scrapy.settings import BaseSettings

from sitemine.errors import UsageError
from sitemine.page.extraction import as_xpaths
from sitemine.page.limits import PageLimits
from sitemine.urls.dust import DustRules


def whole_number(name: str, value: object, *, least: int) -> int:
    text = str(value).strip()
    if not text.isdecimal() or len(text) > 18 or int(text) < least:
        raise UsageError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(text)


def text_list(settings: BaseSettings, name: str) -> list[str]:
    """A list, given as one, as a JSON array, or as text with commas."""
    value = settings.get(name) or []
    if isinstance(value, str):
        try:
            value = json.loads(value) if value.startswith("[") else value.split(",")
        except ValueError:
            raise UsageError(f'{name} must be like a,b or ["a", "b"], not {value!r}.') from None
    return [text for entry in value if (text := str(entry).strip())]


def sends_referer(settings: BaseSettings) -> bool:
    """Only if the user asks, since which page first linked to a URL depends on timing."""
    return bool(settings.getpriority("REFERER_ENABLED")) and settings.getbool("REFERER_ENABLED")


def page_limits(settings: BaseSettings) -> PageLimits:
    return PageLimits(
        nesting=settings.getint("SITEMINE_MAX_NESTING"),
        links=settings.getint("SITEMINE_MAX_LINKS"),
        elements=settings.getint("SITEMINE_MAX_ELEMENTS"),
        reads_files=settings.getbool("SITEMINE_READ_PDFS"),
        file_seconds=settings.getint("SITEMINE_MAX_PDF_SECONDS"),
        file_memory=settings.getint("SITEMINE_MAX_PDF_MEMORY"),
    )


def dust_rules(settings: BaseSettings) -> DustRules:
    return DustRules(
        extensions=text_list(settings, "SITEMINE_DUST_EXTENSIONS"),
        hosts=text_list(settings, "SITEMINE_DUST_HOSTS"),
        parameters=text_list(settings, "SITEMINE_DUST_PARAMETERS"),
    )


def extracted_fields(settings: BaseSettings) -> dict[str, str]:
    """The XPath of each field in SITEMINE_EXTRACT: one NAME=SELECTOR, a list or a mapping."""
    value = settings.get("SITEMINE_EXTRACT") or []
    # Text is not split at commas, since selectors have commas of their own.
    if isinstance(value, str):
        try:
            value = json.loads(value) if value.startswith(("[", "{")) else [value]
        except ValueError:
            value = [value]
    pairs = value.items() if isinstance(value, Mapping) else map(_name_and_selector, value)
    selectors: dict[str, str] = {}
    for name, selector in pairs:
        if selectors.setdefault(str(name), str(selector)) != str(selector):
            raise UsageError(f"Two selectors are named {name}. Rename one, or join them: a, b")
    return as_xpaths(selectors)


def _name_and_selector(pair: object) -> tuple[str, str]:
    name, _, selector = str(pair).partition("=")
    if not selector.strip():
        raise UsageError(f"A field is extracted as NAME=SELECTOR, like price=.price, not {pair!r}.")
    return name.strip(), selector
