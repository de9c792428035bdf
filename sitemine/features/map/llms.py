"""A site map as llms.txt: a title, a summary, and headed lists with one link for each page."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from sitemine.features.map.forms import MADE
from sitemine.output.escaping import markdown_link, markdown_text
from sitemine.urls.secrets import without_secrets
from sitemine_analysis.sitemap.model import Section
from sitemine_analysis.text.sentences import split_sentences

_LONGEST_LIST = 60
# The format's own parser cannot take these in a link's name, escaped or not.
_BRACKETS = str.maketrans("[]", "()")


class _Item(NamedTuple):
    heading: str
    depth: int
    link: str
    note: str


def llms_text(root: Section, left_out: Collection[str], most_bytes: int) -> tuple[str, int]:
    """The text, and how many pages did not fit. Notes go before links do, the deepest first."""
    opening = f"# {markdown_text(root.title)}\n\n> {markdown_text(root.summary or root.title)}\n"
    items = list(_items(root, left_out))
    by_worth = sorted(range(len(items)), key=lambda at: items[at].depth)
    room = most_bytes - _size(opening)
    lines: dict[int, str] = {}
    headings: set[str] = set()
    for at in by_worth:
        heading, _, link, _ = items[at]
        room -= _size(f"{link}\n") + _size(f"\n## {heading}\n\n") * (heading not in headings)
        if room < 0:
            break
        lines[at] = link
        headings.add(heading)
    for at in by_worth:
        if (room := room - _size(items[at].note)) < 0:
            break
        lines[at] += items[at].note

    lists: dict[str, list[str]] = {}
    for at in sorted(lines):
        lists.setdefault(items[at].heading, []).append(f"{lines[at]}\n")
    body = "".join(f"\n## {heading}\n\n{''.join(rows)}" for heading, rows in lists.items())
    return opening + body, len(items) - len(lines)


def _items(root: Section, left_out: Collection[str]) -> Iterator[_Item]:
    # "Optional" has a meaning of its own as a heading.
    taken = {"optional"}

    def unique(titles: tuple[str, ...]) -> str:
        name = heading = markdown_text(" / ".join(titles)) or "Pages"
        number = 1
        while heading.lower() in taken:
            number += 1
            heading = f"{name} ({number})"
        taken.add(heading.lower())
        return heading

    def walk(
        section: Section, titles: tuple[str, ...], heading: str, depth: int, splits: bool
    ) -> Iterator[_Item]:
        for url, title in section.pages:
            if url not in left_out and (address := without_secrets(url)):
                leads = url == section.url
                name = section.title if leads else title
                note = next(iter(split_sentences(section.summary)), "") if leads else ""
                link = f"- {markdown_link(name.translate(_BRACKETS), address)}"
                yield _Item(
                    heading,
                    2 * depth + (not leads or not section.children),
                    link,
                    note and f": {markdown_text(note)}",
                )
        for child in section.children:
            if splits and child.page_count > 1:
                path = (*titles, f"{child.title} ({MADE})" if child.is_made else child.title)
                yield from walk(
                    child,
                    path,
                    unique(path),
                    depth + 1,
                    child.page_count > _LONGEST_LIST and depth < 2,
                )
            else:
                yield from walk(child, titles, heading, depth + 1, False)

    return walk(root, (), unique(()), 0, True)


def _size(text: str) -> int:
    return len(text.encode())
