"""Redirects as rules for a web server, in which every address stays data."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote, unquote_to_bytes

_PLAIN_PATH = re.compile(r"(?:/[^/\\\x00-\x1f\x7f\ufffd]+)*/?")


class Rule(NamedTuple):
    path: str
    """As in a URL, with its escapes."""
    query: str
    target: str


def nginx(rules: Iterable[Rule]) -> Iterator[str]:
    yield "# Include this in the server block of the old site.\n"
    seen = set()
    for path, query, target in rules:
        answer, decoded = f'{{ return 301 "{_address(target)}"; }}', unquote(path)
        if query or not _PLAIN_PATH.fullmatch(decoded):
            # A location would take the requests with every other query too.
            whole = f"{path}?{query}" if query else path
            yield f'if ($request_uri ~ "^{_pattern(whole.encode())}$") {answer}\n'
        elif decoded not in seen:
            seen.add(decoded)
            quoted = decoded.replace('"', '\\"')
            yield f'location = "{quoted}" {answer}\n'


def apache(rules: Iterable[Rule]) -> Iterator[str]:
    yield "# For the old site's virtual host, or the top of its .htaccess file.\nRewriteEngine On\n"
    for path, query, target in _queries_first(rules):
        if query:
            yield f'RewriteCond %{{QUERY_STRING}} "^{_pattern(query.encode())}$"\n'
        pattern = _pattern(unquote_to_bytes(path)[1:])
        literal = _address(target).replace("%", "\\%")
        yield f'RewriteRule "^/?{pattern}$" "{literal}" [R=301,L,NE,QSD]\n'


def netlify(rules: Iterable[Rule]) -> Iterator[str]:
    yield "# Save this as _redirects in the folder that is published.\n"
    for path, query, target in _queries_first(rules):
        # Netlify takes an address with and without its last slash for one.
        if query or path.rstrip("/") != target.rstrip("/"):
            parameters = [pair if "=" in pair else f"{pair}=" for pair in query.split("&") if pair]
            yield f"{' '.join(map(_without_wildcards, (path, *parameters, target)))} 301\n"


def _queries_first(rules: Iterable[Rule]) -> list[Rule]:
    """A rule with no query matches any."""
    return sorted(rules, key=lambda rule: not rule.query)


def _pattern(text: bytes) -> str:
    """A regular expression for just these bytes, with none that a server's own syntax reads."""
    escaped = re.sub(rb"[^\w/=&~-]", lambda match: b"\\x%02X" % match[0][0], text).decode()
    return escaped.replace("\\x2E", "\\.").replace("\\x3F", "\\?")


def _address(url: str) -> str:
    """Without quotes, backslashes, braces and dollar signs."""
    return quote(url, safe="%/:?=&@+,;!*()[]")


def _without_wildcards(text: str) -> str:
    return re.sub(r"\*|(?<=[/=]):", lambda match: quote(match[0], safe=""), _address(text))
