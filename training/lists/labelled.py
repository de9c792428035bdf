"""Pages with known lists, and queries with known answers. All are model-labelled.

Besides the shared labels there are our own, in `labels.jsonl`. They give each name by its place
in the page's text, less spaces, so that no page's words are kept here.
"""

import gzip
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from zlib import crc32

from lxml import etree
from rapidfuzz import fuzz

from sitemine.page.decoding import decode_html
from sitemine_analysis.topk.lines import clean
from training.real_sites import SHARED

DATA = SHARED / "data"
FOLDS = 5
BATCHES = ("", "more/", "more2/")
OWN_LABELS = Path(__file__).with_name("labels.jsonl")


@dataclass(frozen=True, slots=True, kw_only=True)
class Case:
    source: str
    """The folder of the shared labels, or "own lists", "own picks" or "own tables"."""
    page: Path
    url: str | None
    query: str | None
    names: list[str]
    """As `squeezed` gives them, best first. None are wanted of a page with no list."""
    k: int | None = None
    """The size of the whole list, of which the page may have a part."""
    has_title_label: bool = False
    is_of_picks: bool = False
    """A query of a page such as "The best tents"."""

    @property
    def has_list_label(self) -> bool:
        return "tables" not in self.source or self.is_of_picks

    @property
    def html(self) -> str:
        return decode_html(gzip.decompress(self.page.read_bytes()))[0]

    @property
    def site(self) -> str:
        return (urlsplit(self.url or "").hostname or self.page.name).removeprefix("www.")

    def fold(self, folds: int) -> int:
        """Nearly all tables are from Wikipedia, so each of its pages counts as a site."""
        return crc32((self.page.name if "wikipedia" in self.site else self.site).encode()) % folds


def cases(batches: Sequence[str] = BATCHES) -> Iterator[Case]:
    for source in (batch + kind for batch in batches for kind in ("topk", "topk-tables")):
        for row in map(json.loads, (DATA / source / "labels.jsonl").read_bytes().splitlines()):
            page = DATA / source / "pages" / f"{row.get('page', row['id'])}.html.gz"
            names = list(map(squeezed, row["items"]))
            yield Case(
                source=source,
                page=page,
                url=row["url"],
                query=row.get("query"),
                names=names,
                k=row.get("k"),
                is_of_picks=row.get("needs") == "no-k",
                has_title_label="query" not in row and "no-items" not in row["layout"],
            )
    for row in map(json.loads, OWN_LABELS.read_bytes().splitlines()):
        page, url, query = DATA / row["page"], row["url"], row["query"]
        case = Case(source=row["source"], page=page, url=url, query=query, names=[])
        text = page_text(case.html)
        case.names.extend(text[start : start + length] for start, length in row["names"])
        yield case


def page_text(html: str) -> str:
    """Read with lxml, so that a change to our own parser does not move the labels."""
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    root = etree.fromstring(html.replace("\0", "").encode("utf-8", "replace"), parser)
    parts = (str(text) for top in (root, *root.itersiblings()) for text in top.itertext())
    return squeezed(clean("".join(parts)))


def squeezed(text: str) -> str:
    return "".join(text.casefold().split())


def same_name(found: str, label: str) -> bool:
    """One holds the other, and is no scrap of it or a paragraph; or they nearly match."""
    if found in label:
        return len(found) >= min(3, len(label))
    return (label in found and len(found) <= len(label) + 85) or fuzz.ratio(found, label) >= 80


def is_right(names: Sequence[str], labels: Sequence[str]) -> bool:
    if len(names) != len(labels):
        return False
    return sum(map(same_name, map(squeezed, names), labels)) >= 0.9 * len(labels)
