"""Redirects as rules for a web server, in which every address stays data.

nginx and Apache match their rules again after an internal redirect, as from `/` to `/index.html`
or from any page to `/index.php`. So a rule tests only the address that the visitor sent.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

_CHARACTER = re.compile(r"%[0-9A-Fa-f]{2}|.", re.S)
# Escaped, these mean something else than as they are.
_PATH_SYNTAX, _QUERY_SYNTAX = "/?#%", "&=+;#%"
_TRACKING = r"(?:[?&](?:utm_\w+|\w*clid)=[^& ]*)*"
_ANY_QUERY = r"(?:\?\S*)?"


class Rule(NamedTuple):
    path: str
    """As in a URL, with its escapes."""
    query: str
    target: str
    is_exact: bool
    """True if another query may make it another page. Otherwise any query is dropped."""


def nginx(rules: Iterable[Rule]) -> Iterator[str]:
    yield "# Include this in the server block of the old site.\n"
    for rule in rules:
        answer = f'return 301 "{_address(rule.target)}";'
        yield f'if ($request_uri ~ "^{_pattern(rule)}$") {{ {answer} }}\n'


def apache(rules: Iterable[Rule]) -> Iterator[str]:
    yield "# For the old site's virtual host, or the top of its .htaccess file.\nRewriteEngine On\n"
    for rule in rules:
        literal = _address(rule.target).replace("%", "\\%")
        yield f'RewriteCond %{{THE_REQUEST}} "^\\S+ {_pattern(rule)} HTTP/"\n'
        yield f'RewriteRule ^ "{literal}" [R=301,L,NE,QSD]\n'


def netlify(rules: Iterable[Rule], dropped: Iterable[str], *, is_forced: bool) -> Iterator[str]:
    """`dropped` are the old addresses with no new one. A forced rule wins over an existing file."""
    yield "# Save this as _redirects in the folder that is published.\n"
    # Netlify takes an address with and without its last slash for one.
    kept = [r for r in rules if r.query or r.path.rstrip("/") != r.target.rstrip("/")]
    lines = [(r.path, r.query, r.target, "301!" if is_forced else "301") for r in kept]
    # There a rule with no query matches any, so those with one go first, the dropped ones too.
    bare = {rule.path for rule in kept if not rule.query}
    parts = (address.partition("?") for address in dropped)
    lines += [(path, q, "/404.html", "404") for path, _, q in parts if q and path in bare]
    for path, query, target, status in sorted(lines, key=lambda line: not line[1]):
        parameters = [pair if "=" in pair else f"{pair}=" for pair in query.split("&") if pair]
        yield f"{' '.join(map(_without_wildcards, (path, *parameters, target)))} {status}\n"


def _pattern(rule: Rule) -> str:
    """A regular expression for the address however it is escaped, with no syntax of a server's."""
    pattern = _spellings(rule.path, _PATH_SYNTAX)
    if rule.query:
        pattern += rf"\?{_spellings(rule.query, _QUERY_SYNTAX)}"
    return pattern + (_TRACKING if rule.is_exact else _ANY_QUERY)


def _spellings(text: str, syntax: str) -> str:
    def of_character(match: re.Match[str]) -> str:
        written = match[0]
        if written.isalnum() or written in "/_-":
            return written
        if written == ".":
            return r"\."
        [byte] = unquote_to_bytes(written)
        plain = rf"\x{byte:02X}"
        escaped = "%" + "".join(d if d.isdigit() else f"[{d}{d.lower()}]" for d in f"{byte:02X}")
        if chr(byte) in syntax or not 32 < byte < 127:
            return plain if len(written) == 1 else escaped
        return f"(?:{plain}|{escaped})"

    return _CHARACTER.sub(of_character, text)


def _address(url: str) -> str:
    """Without quotes, backslashes, braces and dollar signs."""
    return quote(url, safe="%/:?=&@+,;!*()[]")


def _without_wildcards(text: str) -> str:
    return re.sub(r"\*|(?<=[/=]):", lambda match: quote(match[0], safe=""), _address(text))
