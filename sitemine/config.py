"""Read settings and spider arguments, which arrive as text, and name what is wrong with them."""

import json
import logging
import re
import ssl
from base64 import b64decode
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path

from scrapy.settings import BaseSettings, default_settings

from sitemine import settings as project
from sitemine.errors import UsageError
from sitemine.page.decoding import decode_text
from sitemine.page.dust import DustRules
from sitemine.page.extraction import as_xpaths
from sitemine.page.limits import PageLimits

_PEM = re.compile(r"-----BEGIN CERTIFICATE-----([^-]*)")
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


def read_certificates(name: str) -> bytes:
    """The certificates of SITEMINE_CA_FILE as DER, from PEM text or from what Windows exports."""
    try:
        data = Path(name).expanduser().read_bytes()
        blocks = _PEM.findall(decode_text(data))
        # Only the Base64 is kept, since OpenSSL refuses the indents and line ends of some editors.
        certificates = b"".join(map(b64decode, blocks)) if blocks else data
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=certificates)
    except (ssl.SSLError, ValueError):
        raise UsageError(
            f"SITEMINE_CA_FILE, {name}, holds no PEM or DER certificate, or a damaged one. "
            "Export it again."
        ) from None
    except OSError as error:
        raise UsageError(f"SITEMINE_CA_FILE, {name}, cannot be read: {error.strerror}.") from None
    return certificates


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
