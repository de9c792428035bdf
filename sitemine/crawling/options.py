"""Read settings and spider arguments, which arrive as text, and name what is wrong with them."""

import json

from scrapy.settings import BaseSettings

from sitemine.errors import UsageError

_NUMBERS = {
    "DEPTH_LIMIT": 0,
    "CONCURRENT_REQUESTS": 0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
    "URLLENGTH_LIMIT": 0,
    "DOWNLOAD_MAXSIZE": 0,
    "RETRY_TIMES": 0,
}
_SECONDS = ("DOWNLOAD_DELAY", "DOWNLOAD_TIMEOUT")
_SWITCHES = ("SITEMINE_SITEMAPS", "ROBOTSTXT_OBEY", "AUTOTHROTTLE_ENABLED")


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


def check_settings(settings: BaseSettings) -> None:
    for name, least in _NUMBERS.items():
        whole_number(name, settings[name], least=least)
    for name in _SECONDS:
        if not str(settings[name]).strip().replace(".", "", 1).isdecimal():
            raise UsageError(f"{name} must be a number of seconds, not {settings[name]!r}.")
    for name in _SWITCHES:
        try:
            settings.getbool(name)
        except ValueError:
            raise UsageError(f"{name} must be True or False, not {settings[name]!r}.") from None
