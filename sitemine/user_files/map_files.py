"""The files with which a user steers a site map: profiles, pins and examples."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sitemine.errors import UsageError
from sitemine.page.decoding import one_line
from sitemine.user_files.files import read_text
from sitemine.user_files.tables import WITH_SCHEME, as_cell
from sitemine.user_files.toml import check_keys, read_toml
from sitemine_analysis.pages import Role
from sitemine_analysis.sitemap.profile import Profile

_PIN_TABLES = ("parents", "titles", "summaries", "roles", "topics")
# A spreadsheet indents by empty cells.
_LINE = re.compile(
    r"(?P<indent>[\s,;]*)(?P<hashes>#*)\s*(?P<bullet>(?:[-*+•]|\d+[.)])\s+)?(?P<text>.*)"
)
_MARKDOWN_LINK = re.compile(r"\[(?:\\.|[^\]\\])*\]\(((?:[^()\s]|\([^()\s]*\))+)(?: [^)]*)?\)")
_SECOND_URL = re.compile(r"[\s,;]https?://", re.I)

Example = tuple[str, str | None]
"""The addresses of a page and of its leader, which is None for the root."""


def read_profile(path: Path) -> Profile:
    try:
        return Profile.from_dict(json.loads(read_text(path)))
    except (ValueError, RecursionError) as error:
        problem = error if type(error) is ValueError else "it is not JSON"
        raise UsageError(f"Cannot use {path}: {problem}. Make one with: sitemine learn") from None


def read_pins(path: Path) -> dict[str, dict[str, str]]:
    """Each of the tables, with addresses and patterns as they are written."""
    tables = read_toml(path)
    check_keys(tables, _PIN_TABLES, str(path))
    for name, table in tables.items():
        if not isinstance(table, dict) or not all(isinstance(v, str) for v in table.values()):
            raise UsageError(f'In {path}, write each line of [{name}] as "/page.html" = "text".')
    if unknown := [role for role in tables.get("roles", {}).values() if role not in tuple(Role)]:
        raise UsageError(f"In {path}, a role is one of {', '.join(Role)}; not {unknown[0]!r}.")
    return {
        name: {key: one_line(value) for key, value in tables.get(name, {}).items()}
        for name in _PIN_TABLES
    }


def read_examples(path: Path) -> list[Example]:
    """From a map as JSON or Markdown, or from an outline of addresses."""
    text = read_text(path)
    is_json = path.suffix.lower() == ".json" or text.lstrip().startswith("{")
    try:
        found = list(_of_map(json.loads(text)["root"]) if is_json else _of_outline(path, text))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise UsageError(f"{path} is not a map as `sitemine map` prints it: {error}.") from None
    if not found:
        raise UsageError(
            f"{path} lists no section. Write a leader's URL, then its pages on the lines below."
        )
    return found


def _of_map(node: Any, above: str | None = None, *, is_root: bool = True) -> Iterator[Example]:
    leader = node.get("url") and node["url"].strip()
    if leader and not is_root:
        yield leader, above
    above = None if is_root else leader or above
    yield from ((url.strip(), above) for url in node.get("pages", ()) if url.strip() != leader)
    for child in node.get("children", ()):
        yield from _of_map(child, above, is_root=False)


def _of_outline(path: Path, text: str) -> Iterator[Example]:
    """A line is under the nearest one that is indented less, or else under its group's first."""
    is_markdown = _MARKDOWN_LINK.search(text) is not None
    above: list[tuple[float, str | None]] = []
    for number, line in enumerate(text.expandtabs(4).split("\n"), 1):
        parts = _LINE.match(line)
        assert parts
        if not (entry := as_cell(parts["text"])):
            above = above if is_markdown else []
            continue
        if is_markdown and not (parts["hashes"] or parts["bullet"]):
            continue
        if parts["hashes"] and not is_markdown:
            continue
        if not is_markdown and _SECOND_URL.search(entry):
            raise UsageError(f"{path}, line {number}, has several URLs. Put one on each line.")
        link = _MARKDOWN_LINK.search(entry)
        url: str | None = as_cell(link[1] if link else entry.split()[0].strip('",;'))
        if is_markdown and not (link or WITH_SCHEME.match(entry)):
            url = None
        rank = len(parts["hashes"]) - 10 if parts["hashes"] else len(parts["indent"])
        while above and above[-1][0] >= rank:
            above.pop()
        leaders = [leader for _, leader in above if leader]
        if url and leaders:
            yield url, leaders[-1]
        above.append((rank if above or is_markdown else rank - 0.5, url))
