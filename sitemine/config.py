"""Read settings and spider arguments, which arrive as text, and name what is wrong with them."""

import json
import logging
from difflib import get_close_matches
from pathlib import Path

from scrapy.settings import BaseSettings, default_settings

from sitemine import settings as project
from sitemine.errors import UsageError
from sitemine.page.limits import PageLimits

_AT_LEAST_ONE = ("CONCURRENT_REQUESTS_PER_DOMAIN", "SITEMINE_LEASE_SECONDS")
_FRACTIONAL = ("DOWNLOAD_DELAY", "DOWNLOAD_TIMEOUT", "DNS_TIMEOUT", "METAREFRESH_MAXDELAY")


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


def page_limits(settings: BaseSettings) -> PageLimits:
    return PageLimits(
        nesting=settings.getint("SITEMINE_MAX_NESTING"), links=settings.getint("SITEMINE_MAX_LINKS")
    )


def check_settings(settings: BaseSettings) -> None:
    """Check each setting that the user changed against the type of its default."""
    defaults = {**vars(default_settings), **vars(project)}
    ours = [name for name in defaults if name.startswith("SITEMINE_")]
    for name, value in settings.items():
        name, default = str(name), defaults.get(str(name))
        if name.startswith("SITEMINE_") and name not in ours:
            nearest = get_close_matches(name, ours, n=1, cutoff=0)[0]
            raise UsageError(f"There is no setting {name}. Did you mean {nearest}?")
        default = project.DEFAULTS.get(name, default)
        if value == default or not isinstance(default, int | float):
            continue
        if isinstance(default, bool):
            if str(value).lower() not in ("true", "false", "0", "1"):
                raise UsageError(f"{name} must be True or False, not {value!r}.")
        elif isinstance(default, float) or name in _FRACTIONAL:
            if not str(value).strip().replace(".", "", 1).isdecimal():
                raise UsageError(f"{name} must be a number, 0 or more, not {value!r}.")
        elif not name.endswith(("_PRIORITY", "_ADJUST", "_ENABLED")):
            whole_number(name, value, least=int(name in _AT_LEAST_ONE))


def check_logging(settings: BaseSettings) -> None:
    """Scrapy opens its log before any spider could check these."""
    level = str(settings["LOG_LEVEL"]).upper()
    if level not in logging.getLevelNamesMapping():
        raise UsageError(f"LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR, not {level!r}.")
    settings.set("LOG_LEVEL", level, priority="cmdline")
    if (name := settings["LOG_FILE"]) and not Path(name).absolute().parent.is_dir():
        raise UsageError(f"The folder of LOG_FILE, {name}, does not exist.")
