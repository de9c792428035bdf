"""Check all the settings before a crawl starts."""

import logging
from difflib import get_close_matches
from pathlib import Path

from scrapy.settings import BaseSettings, default_settings

from sitemine import settings as project
from sitemine.config import extracted_fields, whole_number
from sitemine.config.certificates import read_certificates
from sitemine.errors import UsageError

_AT_LEAST_ONE = ("CONCURRENT_REQUESTS_PER_DOMAIN", "SITEMINE_LEASE_SECONDS")
_FRACTIONAL = ("DOWNLOAD_DELAY", "DOWNLOAD_TIMEOUT", "DNS_TIMEOUT", "METAREFRESH_MAXDELAY")


def setting_like(argument: str) -> str | None:
    """The setting that a user may have meant by a spider argument."""
    name = argument.upper().replace("-", "_")
    known = {*project.DEFAULTS, "DEPTH_LIMIT", "DOWNLOAD_DELAY", "USER_AGENT"}
    return next((setting for setting in (name, f"SITEMINE_{name}") if setting in known), None)


def check_settings(settings: BaseSettings, *, only_ours: bool = False) -> None:
    """Check each setting that the user changed against the type of its default."""
    extracted_fields(settings)
    defaults = {} if only_ours else {**vars(default_settings), **vars(project)}
    ours = list(project.DEFAULTS)
    if ca_file := settings["SITEMINE_CA_FILE"]:
        read_certificates(ca_file)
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
