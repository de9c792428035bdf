"""What a page says about itself: its JSON-LD lists and its next page."""

import re
from collections.abc import Iterable
from html import unescape
from typing import Any, NamedTuple
from urllib.parse import urljoin

from sitemine_analysis.json_ld import list_elements
from sitemine_analysis.pages import Link
from sitemine_analysis.topk.lines import clean
from sitemine_analysis.topk.marks import read_mark

_NEXT = re.compile(
    r"(?i)\W*(?:next(?: page| slide| \d+)?|continue(?:d| reading)?(?: (?:on|to) .{0,20})?|"
    r"weiter|nächste seite|"
    r"(?:page )?suivante?|siguiente|próxima|avanti|далее|следующая|下一页|次へ|次のページ)\W*"
)
_PAGE_NUMBER = re.compile(
    r"[-_/?&]*(?:(?:page|pg|p|seite|offset|start|slide|part)[-_/=]?)?\d{1,3}(?!\d)|\.s?html?|/$"
)


class Entry(NamedTuple):
    name: str
    attributes: dict[str, str]


def structured_lists(json_ld: list[Any]) -> list[list[Entry]]:
    """Each schema.org ItemList, in order of position."""
    return [entries for found in list_elements(json_ld, "ItemList") if (entries := _entries(found))]


def next_page(links: Iterable[Link], url: str) -> str | None:
    """The page after this one of the same article: its address differs only by a number."""
    url = url.partition("#")[0]
    stem, followers = _PAGE_NUMBER.sub("", url), []
    current = re.findall(r"(?<=[-_/=])\d{1,2}(?=\D*$)", url.split("/", 3)[-1].join("/ "))
    for target, _, label, rel, *_ in links:
        is_next = "next" in rel.split() or bool(_NEXT.fullmatch(label))
        numbered = label.isdecimal() and label in ("2", *(str(int(n) + 1) for n in current))
        if (is_next or numbered) and target != url and _PAGE_NUMBER.sub("", target) == stem:
            followers.append((not is_next, -int(label) if numbered else 0, target))
    return min(followers)[2] if followers else None


def absolute(base: str | None, href: str) -> str:
    """An address on the web, or "" for a script, a place in the page, or nonsense."""
    try:
        url = urljoin(base or "", href.strip())
    except ValueError:
        return ""
    is_local = not href or href.startswith("#") or re.match(r"(?!https?:)[^/?#]*:", url, re.I)
    return "" if is_local else clean(url)


def _entries(elements: list[Any]) -> list[Entry]:
    found = []
    for order, element in enumerate(elements):
        fields = element if isinstance(element, dict) else {"name": element}
        if isinstance(fields.get("item"), dict):
            fields = fields | fields["item"]
        values = {
            key: _plain_text(fields.get(key)) for key in ("name", "url", "image", "description")
        }
        if name := values.pop("name"):
            values = {
                "link": absolute(None, values["url"]),
                "image": absolute(None, values["image"]),
                "description": values["description"],
            }
            position = str(fields.get("position"))[:6]
            entry = Entry(
                read_mark(name)[1] if re.match(r"\d+[.)] ", name) else name,
                {k: v for k, v in values.items() if v},
            )
            found.append((int(position) if position.isdecimal() else order, order, entry))
    return [entry for *_, entry in sorted(found)]


def _plain_text(value: Any) -> str:
    if not isinstance(value, str):
        return ""
    return clean(unescape(re.sub(r"<[^<>]*>", "", value)).encode("utf-8", "replace").decode())
