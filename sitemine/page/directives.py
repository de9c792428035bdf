"""Robots meta tags and the X-Robots-Tag header."""

from collections.abc import Iterable

ROBOT_NAME = "sitemine"
_RULES_WITH_VALUES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")


def read_directives(*, tags: Iterable[str], headers: Iterable[str]) -> list[str]:
    """The rules that apply to sitemine, in lower case and sorted. Restrictions add up."""
    rules = {rule for value in (*tags, *headers) for rule in _our_rules(value)}
    if "none" in rules:
        rules = rules - {"none"} | {"noindex", "nofollow"}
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


def _our_rules(value: str) -> Iterable[str]:
    addressed = True
    for part in value.lower().replace(";", ",").split(","):
        name, colon, rest = (piece.strip() for piece in part.partition(":"))
        # A name before a colon addresses one robot. Dates have colons too, after a space.
        if colon and name not in _RULES_WITH_VALUES and " " not in name:
            addressed = name in (ROBOT_NAME, "robots")
            name, colon, rest = (piece.strip() for piece in rest.partition(":"))
        if not addressed:
            continue
        if name in _RULES_WITH_VALUES:
            yield f"{name}:{rest}"
        elif not colon:
            yield from filter(_is_rule_name, name.split())


def _is_rule_name(word: str) -> bool:
    return word.startswith("no") or word in ("all", "index", "follow", "indexifembedded")
