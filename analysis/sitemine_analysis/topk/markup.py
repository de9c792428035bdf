"""What a page says about itself: its titles, its JSON-LD lists and its next page."""

import json
import re
from html import unescape
from typing import Any, NamedTuple
from urllib.parse import urljoin

from lxml import etree
from lxml.etree import _Element
from parsel import Selector

from sitemine_analysis.json_ld import list_elements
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
_DIGIT = re.compile(r"\d")


class Entry(NamedTuple):
    name: str
    attributes: dict[str, str]


def parse_html(html: str) -> Selector:
    # Plain elements are much quicker to walk than those of parsel's own parser.
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    root = etree.fromstring(html.replace("\0", "").encode("utf-8", "replace") or b" ", parser)
    if root is None:
        root = etree.Element("html")
    root.extend(list(root.itersiblings()))
    # Without a <body> tag, libxml2 leaves elements that it does not know in the head.
    for head in root.iterchildren("head"):
        head.tag = "div"
    return Selector(root=root, type="html")


def text_of(element: _Element) -> str:
    return clean(" ".join(map(str, element.itertext())))


def titles_of(page: Selector) -> list[str]:
    """Its first headlines, then its <title>."""
    headlines = [text_of(element) for element in page.root.iter("h1")]
    titles = [text_of(element) for element in page.root.iter("title")][:1]
    return [text for text in dict.fromkeys((*headlines[:2], *titles)) if text]


def structured_lists(page: Selector) -> list[list[Entry]]:
    """Each schema.org ItemList, in order of position."""
    lists = []
    for script in page.root.iter("script"):
        if script.get("type") == "application/ld+json" and "ItemList" in (script.text or ""):
            try:
                data = json.loads(script.text, strict=False)
            except (ValueError, RecursionError):
                continue
            lists += [
                entries for found in list_elements(data, "ItemList") if (entries := _entries(found))
            ]
    return lists


def next_page(page: Selector, url: str) -> str | None:
    """The page after this one of the same article: its address differs only by a number."""
    stem, followers = _PAGE_NUMBER.sub("", url.partition("#")[0]), []
    current = re.findall(r"(?<=[-_/=])\d{1,2}(?=\D*$)", url.split("/", 3)[-1].join("/ "))
    for element in page.root.iter("link", "a"):
        href = element.get("href")
        if not href or href.startswith("#") or not _DIGIT.search(href):
            continue
        label = (element.text or "").strip() if not len(element) else text_of(element)
        declared = "next" in (element.get("rel") or "").lower().split()
        named = bool(_NEXT.fullmatch(label or element.get("aria-label") or "-"))
        numbered = label.isdecimal() and label in ("2", *(str(int(n) + 1) for n in current))
        if declared or named or numbered:
            target = absolute(url, href).partition("#")[0]
            if target and target != url and _PAGE_NUMBER.sub("", target) == stem:
                followers.append((not (declared or named), -int(label) if numbered else 0, target))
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
