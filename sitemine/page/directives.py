"""Robots meta tags and the X-Robots-Tag header."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

ROBOT_NAME = "sitemine"
EXPIRY = "unavailable_after"

_OURS = ("robots", ROBOT_NAME)
_SEARCH_ENGINE = "googlebot"
_TOKEN = re.compile(
    # A date has commas and colons of its own, so it runs up to the next rule or robot.
    rf"(?P<expiry>{EXPIRY})\s*:\s*(?P<date>.*?)"
    r"(?=\s*[,;]\s*(?:no(?!v)|index|follow|all|[a-z_-]+\s*:)|\s*$)"
    r"|(?P<limit>max-[\w-]+)\s*:\s*(?P<value>[^\s,;]*)"
    r"|(?P<robot>[^\s,;:]+)\s*:"
    r"|(?P<word>[^\s,;:]+)"
)
_LONGEST_VALUE = 2000


def read_directives(
    *, tags: Iterable[tuple[str, str]], headers: Iterable[str], at: datetime
) -> list[str]:
    """The rules that apply to a page fetched `at` that time, in lower case and sorted.

    `tags` are the names and contents of meta tags. Restrictions add up. A page that Google alone
    is told not to list, or whose date has passed, is `noindex` too.
    """
    values = [tag for tag in tags if tag[0] in _OURS or tag[0] == _SEARCH_ENGINE]
    values += [("robots", value) for value in headers]
    rules = set()
    for robot, rule in (pair for value in values for pair in _rules(*value)):
        name, _, date = rule.partition(":")
        if robot in _OURS or (robot == _SEARCH_ENGINE and name == EXPIRY):
            rules |= {"noindex", "nofollow"} if rule == "none" else {rule}
        is_unlisted = rule in ("noindex", "none") or (name == EXPIRY and _has_passed(date, at))
        if is_unlisted and robot in (*_OURS, _SEARCH_ENGINE):
            rules.add("noindex")
    return sorted(rules)


def snippet_limit(rules: Iterable[str]) -> int | None:
    """The most characters that may be quoted from a page; None for no limit."""
    limits = []
    for rule in rules:
        name, _, value = rule.partition(":")
        if name == "nosnippet":
            limits.append(0)
        elif name == "max-snippet" and value.isdecimal() and len(value) < 10:
            limits.append(int(value))
    return min(limits, default=None)


def _rules(robot: str, value: str) -> Iterator[tuple[str, str]]:
    """Each rule with the robot that it addresses, which a name before a colon changes."""
    for token in _TOKEN.finditer(value[:_LONGEST_VALUE].lower()):
        if token["robot"]:
            robot = token["robot"]
        elif token["expiry"]:
            yield robot, f"{EXPIRY}:{token['date']}"
        elif token["limit"]:
            yield robot, f"{token['limit']}:{token['value']}"
        elif _is_rule_name(token["word"]):
            yield robot, token["word"]


def _has_passed(date: str, at: datetime) -> bool:
    for read in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            moment = read(date.upper())
            return moment.replace(tzinfo=moment.tzinfo or UTC) < at
    return False


def _is_rule_name(word: str) -> bool:
    return word.startswith("no") or word in ("all", "index", "follow", "indexifembedded")
