"""A redirect map in each of its formats."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import unquote

from rich.text import Text

from sitemine.features.redirects import server_rules
from sitemine.features.redirects.server_rules import Rule
from sitemine.output.formats.table import Table, Tabular
from sitemine.output.lines import line
from sitemine.output.terminal import counted
from sitemine.urls.identity import origin

_SURE = 0.7
# A crawl need not have seen all the queries that a script answers.
_SCRIPT = re.compile(r"\.(?:php\d?|aspx?|jsp|cgi|cfm|pl)$", re.I)


class Redirect(NamedTuple):
    old: str
    new: str
    score: float
    evidence: str


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class RedirectMap(Tabular):
    redirects: tuple[Redirect, ...]
    unmatched: tuple[str, ...]
    reused: tuple[str, ...]
    """Old addresses whose page has moved, and at which the new site has another page."""
    same_host: bool
    """Whether the new site is served, or will be, from the old one's host."""
    paths_with_queries: frozenset[str]
    """The paths, as `as_served` gives them, that either site has with a query."""

    @property
    def verdict(self) -> str:
        unsure = sum(row.score < _SURE for row in self.redirects)
        text = f"{counted(len(self.redirects), 'redirect')}, {unsure:,} with a score under {_SURE}"
        text += f", and {counted(len(self.unmatched), 'old page')} with no counterpart."
        if self.reused:
            text += (
                f" No rule is given for {counted(len(self.reused), 'page')} whose old address has"
                f" another page now, such as {self.reused[0]}"
            )
        return text

    def to_dict(self) -> dict[str, Any]:
        keys = ("from", "to", "score", "evidence")
        return {
            "redirects": [dict(zip(keys, row, strict=True)) for row in self.redirects],
            "unmatched": list(self.unmatched),
            "reused": list(self.reused),
        }

    def table(self) -> Table:
        rows: list[tuple[object, ...]] = [*self.redirects]
        rows += ((url, None, None, "unmatched") for url in self.unmatched)
        rows += ((url, None, None, "reused") for url in self.reused)
        return Table(("from", "to", "score", "evidence"), rows)

    def lines(self, width: int) -> Iterator[Text]:
        for row in self.redirects:
            yield line(
                (f"{row.score:.2f}  ", "" if row.score >= _SURE else "yellow"), (row.old, "")
            )
            yield line((f"   →  {row.new}  ", ""), (row.evidence, "dim"))
        for heading, urls in (("Unmatched", self.unmatched), ("Reused", self.reused)):
            if urls:
                yield line((heading, "bold"))
                yield from (line((f"  {url}", "")) for url in urls)

    def to_nginx(self) -> str:
        return "".join(server_rules.nginx(self._rules()))

    def to_apache(self) -> str:
        return "".join(server_rules.apache(self._rules()))

    def to_netlify(self) -> str:
        dropped = map(local_part, self.unmatched)
        # On another host the old files may stay published. On the same, a file is the new site's.
        return "".join(server_rules.netlify(self._rules(), dropped, is_forced=not self.same_host))

    def _rules(self) -> list[Rule]:
        """One for each path, though the old site had it on several hosts."""
        targets = {
            local_part(old): local_part(new) if self.same_host else new
            for old, new, *_ in reversed(self.redirects)
        }
        return [self._rule(old, new) for old, new in sorted(targets.items())]

    def _rule(self, address: str, target: str) -> Rule:
        path, _, query = address.partition("?")
        is_exact = unquote(path) in self.paths_with_queries or bool(query or _SCRIPT.search(path))
        return Rule(path, query, target, is_exact)


def local_part(url: str) -> str:
    """The path and the query. Two slashes would open another host's address."""
    return "/" + url.removeprefix(origin(url)).lstrip("/")


def as_served(url: str) -> str:
    """The same for addresses that a server's rules cannot tell apart."""
    path, mark, query = local_part(url).partition("?")
    return unquote(path) + mark + query
