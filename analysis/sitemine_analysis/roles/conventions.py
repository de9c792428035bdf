"""What the conventions of the web say of an address, before its page is read."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from sitemine_analysis.addresses import route

_SCRIPT = re.compile(r"^/$|\.(?:php\d?|aspx?|jsp|cgi|cfm|pl)$", re.I)
_NAMES_PAGE = frozenset({"p", "id", "page_id", "cat", "title"})
_VERBS = frozenset({"action", "do", "diff", "oldid", "rev", "replytocom", "printable", "veaction"})
_QUERIES = frozenset({"s", "search", "search_query", "searchword", "query", "keywords"})
_AROUND_TOOL = frozenset({"customer", "user", "create", "index"})
_LANGUAGE = re.compile(r"[a-z]{2}(?:-[a-z]{2})?", re.I)
_YEAR = r"(?:19|20)\d\d"
_ENDS_IN_DATE = re.compile(rf"/{_YEAR}(?:[-/_]?[01]\d|/\d|[-/][A-Z][a-z]{{2}})?(?:[-/_]?[0-3]\d)?$")
_DATE = re.compile(rf"{_YEAR}-?[01]\d(?:-?[0-3]\d)?")
_NUMBERED_STEP = re.compile(r"([^\W\d]*)[-_]?\d{1,5}")
_BETWEEN_WORDS = re.compile(r"[-_ +]")
_SHORTEST_NAME = 2


@cache
def words(kind: str) -> frozenset[str]:
    languages = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))
    return frozenset(word for table in languages.values() for word in table.get(kind, "").split())


class Address(NamedTuple):
    path: str
    steps: tuple[str, ...]
    """The path's steps, without one that numbers a later page."""
    identity: tuple[str, str] | None
    """The parameter that says which page this is, as in `/?p=12`."""
    options: tuple[tuple[str, str], ...]
    """The other parameters, but for one that numbers a later page."""
    is_numbered: bool
    """Whether it has a page number, as `/page/2/` and `?offset=20` do."""

    @property
    def name(self) -> str:
        """What other addresses call this page by."""
        return self.identity[1] if self.identity else "".join(self.steps[-1:])

    @property
    def parameters(self) -> tuple[tuple[str, str], ...]:
        return (self.identity, *self.options) if self.identity else self.options

    @property
    def is_dated(self) -> bool:
        """Whether it names a day, a month or a year, and nothing in it."""
        return bool(_ENDS_IN_DATE.search("/".join(("", *self.steps)))) or any(
            name == "year" or (_DATE.fullmatch(value) and name not in _NAMES_PAGE)
            for name, value in self.parameters
        )

    @property
    def has_verb(self) -> bool:
        return any(name in _VERBS and value != "view" for name, value in self.parameters)

    @property
    def is_tool(self) -> bool:
        return self.has_verb or self.has_word("utility")

    @property
    def is_search(self) -> bool:
        """Whether it asks a site's search for something."""
        is_asked = any(name in _QUERIES for name, _ in self.parameters[:1])
        # Drupal names any page by `q`.
        has_query = any(name in (*_QUERIES, "q") for name, _ in self.parameters)
        return (is_asked and self.path.endswith("/")) or (has_query and self.names_tool)

    @property
    def names_tool(self) -> bool:
        """Whether it says no more than "cart", "en/account/login" or the like."""
        steps = self.steps[1:] if _LANGUAGE.fullmatch("".join(self.steps[:1])) else self.steps
        names = {_BETWEEN_WORDS.sub("", s.partition(".")[0]).lower() for s in steps} - _AROUND_TOOL
        return bool(names) and names <= words("tool")

    def has_word(self, kind: str) -> bool:
        """In a folder, a parameter's name or a wiki's namespace, or as the whole name of a page."""
        parts = (*self.steps, *(name for name, _ in self.parameters), self.name.partition(":")[0])
        return any(_BETWEEN_WORDS.sub("", part).lower() in words(kind) for part in parts)

    def is_view_of(self, other: "Address") -> bool:
        """Whether it is the other page with an option, or a tool that is applied to that page."""
        if self.options and (self.path, self.identity) == (other.path, other.identity):
            return set(self.options) > set(other.options)
        if len(name := other.name) < _SHORTEST_NAME or name.isdigit():
            return False
        values = [value.rstrip("/") for _, value in self.parameters if self.options or ":" in value]
        values += [path] if ":" in (path := "/".join(self.steps)) else []
        ending = re.compile(rf"(?:^|[/:]){re.escape(name.replace(' ', '_'))}$")
        return self[1:4] != other[1:4] and any(
            ending.search(value.replace(" ", "_")) for value in values
        )


@lru_cache(maxsize=4096)
def read_address(url: str) -> Address:
    base, _, query = url.partition("?")
    path = "/" + base.split("/", 3)[-1]
    steps = tuple(map(unquote, route(base)))
    unnumbered = _without_page_number(steps)
    given = parse_qsl(query, keep_blank_values=True) if query else []
    pairs = [pair for pair in given if not _is_page_number(*pair)]
    identity = next((pair for pair in pairs if pair[0] in _NAMES_PAGE), None)
    if pairs and not identity and _SCRIPT.search(path) and pairs[0][0] not in _VERBS:
        identity = pairs[0]
    return Address(
        path=path,
        steps=unnumbered,
        identity=identity,
        options=tuple(pair for pair in pairs if pair != identity),
        is_numbered=unnumbered != steps or len(pairs) < len(given),
    )


def _is_page_number(name: str, value: str) -> bool:
    """A wiki goes on from a page's name. A site builder puts a list's id before the word."""
    word = _BETWEEN_WORDS.split(name.lower())[-1]
    return word in words("paging") and (value.isdigit() or word.endswith(("from", "until")))


def _without_page_number(steps: tuple[str, ...]) -> tuple[str, ...]:
    if not steps or not (numbered := _NUMBERED_STEP.fullmatch(steps[-1])):
        return steps
    if numbered[1].lower() in words("paging"):
        return steps[:-1]
    return steps[:-2] if not numbered[1] and "".join(steps[-2:-1]) in words("paging") else steps
