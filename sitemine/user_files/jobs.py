"""The jobs file of `sitemine schedule`."""

import json
import os
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from scrapy.settings import Settings

from sitemine.config.checks import check_settings
from sitemine.errors import UsageError
from sitemine.frontier.seeds import read_seed
from sitemine.listed import listed
from sitemine.user_files.cron import Cron, read_cron
from sitemine.user_files.toml import check_keys, read_toml

_TEXTS = "text, or a list of texts"
_PAIRS = "a table, or a list of texts like NAME=SELECTOR"
_TEXTS_OR_TABLE = "text, a list of texts or a table"
_KINDS: dict[str, tuple[type, ...]] = {
    "text": (str,),
    _TEXTS: (str, list),
    "a whole number": (int,),
    "a number": (int, float),
    "true or false": (bool,),
    "a table": (dict,),
    _PAIRS: (dict, list, str),
    _TEXTS_OR_TABLE: (dict, list, str),
}
_PATHS = ("db", "out", "urls", "profile", "pins")
_OF_FILE = {"db": "text", "timezone": "text", "jobs": "a table"}
_OF_ANY_JOB = {"cron": "text", "out": "text", "timeout_minutes": "a number", "settings": "a table"}
_OF_ANY_JOB |= {"notify": _TEXTS, "notify_on": _TEXTS}
EVENTS = ("failure", "recovery", "signal", "value", "error", "change", "always")
_USUAL_EVENTS = EVENTS[:5]
# Each is the command's option of the same name.
_CRAWL_OPTIONS = {
    **dict.fromkeys(("urls", "site", "profile", "pins", "scheduler"), "text"),
    **dict.fromkeys(("method", "summaries"), "text"),
    **dict.fromkeys(("min_pages", "max_depth", "max_leaves"), "a whole number"),
    **dict.fromkeys(("accept", "with_noindex", "all_pages", "resources"), "true or false"),
    **dict.fromkeys(("include", "exclude"), _TEXTS),
    **dict.fromkeys(("max_pages", "depth_limit", "concurrency"), "a whole number"),
    "delay": "a number",
    **dict.fromkeys(("render", "list", "follow_nofollow"), "true or false"),
    "extract": _PAIRS,
}
_LOGIN_SETTINGS = {
    "cookie": ("SITEMINE_COOKIE", _TEXTS),
    "header": ("SITEMINE_HEADERS", _TEXTS_OR_TABLE),
    "auth": ("SITEMINE_AUTH", "text"),
    "login": ("SITEMINE_LOGIN", "text"),
    "login_url": ("SITEMINE_LOGIN_URL", "text"),
    "login_field": ("SITEMINE_LOGIN_FIELDS", _TEXTS_OR_TABLE),
}
_QUERY_OPTIONS = {"provider": "text", "offline": "true or false", "allow_private": "true or false"}
_OF_CRAWL = _OF_ANY_JOB | _CRAWL_OPTIONS | {"url": "text", "keep": "a whole number"}
_OF_CRAWL |= {key: kind for key, (_, kind) in _LOGIN_SETTINGS.items()}
_OF_QUERY = _OF_ANY_JOB | _QUERY_OPTIONS | {"query": "text"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    name: str
    cron: Cron | None
    """None for a job that only `--once` runs."""
    command: tuple[str, ...] = field(repr=False)
    """The arguments of `sitemine`, to be run in the file's folder."""
    out: Path
    """The folder of its report, from that of the file."""
    timeout_seconds: float | None
    notify: tuple[str, ...] = field(default=(), repr=False)
    """Apprise URLs, which are secrets. Each `${NAME}` is still to be filled in."""
    notify_on: frozenset[str] = frozenset(_USUAL_EVENTS)
    logs_in: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Jobs:
    path: Path
    db: str
    jobs: tuple[Job, ...]


def read_jobs(path: Path, *, names: Collection[str] = (), db: str | None = None) -> Jobs:
    """Paths in the file start from its own folder, since cron starts a command anywhere."""
    table = read_toml(path)
    if isinstance(table.get("jobs"), list):
        raise UsageError(f"In {path}, head each job with [jobs.NAME], not with [[jobs]].")
    _check(table, _OF_FILE, str(path))
    if not table.get("jobs"):
        raise UsageError(f"{path} has no job. Head each with a line like [jobs.docs].")
    check_keys(dict.fromkeys(names), table["jobs"], "--job")
    named = table.get("db") or os.environ.get("SITEMINE_DB") or "sitemine.db"
    location = _absolute(db, Path()) if db else _absolute(named, path.parent)
    jobs = [
        _job(name, keys, f"{path}, in [jobs.{name}],", table.get("timezone"))
        for name, keys in table["jobs"].items()
    ]
    return Jobs(
        path=path, db=location, jobs=tuple(job for job in jobs if job.name in (names or [job.name]))
    )


def _job(name: str, keys: object, where: str, timezone: str | None) -> Job:
    if not isinstance(keys, dict):
        raise UsageError(f"{where} has no table. Head each job with a line like [jobs.docs].")
    check_keys(keys, _OF_CRAWL | _OF_QUERY, where)
    is_crawl = "url" in keys or "urls" in keys
    if is_crawl == ("query" in keys):
        raise UsageError(f"{where} needs either url, for a crawl, or query, for a top-k list.")
    _check(keys, _OF_CRAWL if is_crawl else _OF_QUERY, where)
    try:
        cron = read_cron(keys["cron"], timezone) if "cron" in keys else None
    except ValueError as error:
        raise UsageError(f"{where} has a cron that cannot be used: {error}.") from None
    except LookupError:
        raise UsageError(f"{timezone!r} is no timezone. Name one like Europe/Paris.") from None
    out = Path(keys.get("out", "reports/" + re.sub(r"[^\w-]", "-", name))).expanduser()
    try:
        check_settings(Settings({"SITEMINE_EXTRACT": keys.get("extract", "")}))
        check_settings(Settings(keys.get("settings", {})))
        command = _command(keys, out)
    except UsageError as error:
        raise UsageError(f"{where} is wrong: {error}") from None
    minutes, receivers = keys.get("timeout_minutes"), keys.get("notify", [])
    receivers = [receivers] if isinstance(receivers, str) else receivers
    events = keys.get("notify_on", _USUAL_EVENTS)
    events = listed([events] if isinstance(events, str) else map(str, events))
    check_keys(dict.fromkeys(events), EVENTS, f"{where} notify_on")
    return Job(
        notify=tuple(map(str, receivers)),
        notify_on=frozenset(events),
        logs_in=not _LOGIN_SETTINGS.keys().isdisjoint(keys)
        or any(name in keys.get("settings", {}) for name, _ in _LOGIN_SETTINGS.values()),
        name=name,
        cron=cron,
        command=command,
        out=out,
        timeout_seconds=60 * minutes if minutes else None,
    )


def _command(keys: Mapping[str, Any], out: Path) -> tuple[str, ...]:
    options = list(_options(keys))
    if "query" in keys:
        return "top", *options, f"--output={out / 'index.html'}", "--", keys["query"]
    seeds = [keys["url"]] if "url" in keys and read_seed(keys["url"]) else []
    keep = [f"--keep={keys['keep']}"] if "keep" in keys else []
    return "run", *options, f"--out={out}", *keep, "--", *seeds


def _options(keys: Mapping[str, Any]) -> Iterator[str]:
    for key, value in keys.items():
        if key in _CRAWL_OPTIONS or key in _QUERY_OPTIONS:
            flag = f"--{key.replace('_', '-')}"
            if key == "resources":
                yield flag if value else "--no-resources"
            elif isinstance(value, bool):
                yield from [flag] * value
            elif isinstance(value, dict):
                yield from (f"{flag}={name}={part}" for name, part in value.items())
            else:
                yield from (
                    f"{flag}={part}" for part in (value if isinstance(value, list) else [value])
                )
    logins = {name: keys[key] for key, (name, _) in _LOGIN_SETTINGS.items() if key in keys}
    for name, value in (logins | keys.get("settings", {})).items():
        yield f"--set={name}={_as_text(value)}"


def _as_text(value: object) -> str:
    return json.dumps(value) if isinstance(value, list | dict) else str(value)


def _check(table: dict[str, Any], kinds: Mapping[str, str], where: str) -> None:
    check_keys(table, kinds, where)
    for key, value in table.items():
        if int in _KINDS[kinds[key]] and isinstance(value, str) and value.isdecimal():
            value = table[key] = int(value)
        is_negative = type(value) in (int, float) and not value >= (
            key in ("keep", "max_pages", "concurrency")
        )
        if type(value) not in _KINDS[kinds[key]] or is_negative:
            wanted = kinds[key] + " above that" * is_negative
            shown = "…" if key in (*_LOGIN_SETTINGS, "notify") else repr(value)
            raise UsageError(f"{where} has {key} = {shown}, but it must be {wanted}.")
        # In double quotes, TOML reads the \n of lists\new.txt as a line break.
        if key in _PATHS and re.search(r"[\b\t\n\f\r]", value):
            raise UsageError(
                f"{where} has {key} = {value!r}. Put a Windows path in 'single quotes'."
            )


def _absolute(db: str, folder: Path) -> str:
    return db if "://" in db else str((folder / Path(db).expanduser()).absolute())
