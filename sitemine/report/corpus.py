"""The corpus as JSON Lines, JSON, CSV and Markdown, in pieces so that any size fits in memory."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from sitemine.report.escaping import csv_row, json_line, markdown_link, markdown_text
from sitemine_analysis.content.template import main_text
from sitemine_analysis.pages import Block, Kind
from sitemine_analysis.text.words import count_words

_COLUMNS = (
    "url",
    "title",
    "description",
    "keywords",
    "lang",
    "depth",
    "robots",
    "word_count",
    "text",
)


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportedPage:
    url: str
    title: str
    description: str
    keywords: list[str]
    lang: str
    depth: int | None
    robots: list[str]
    blocks: list[Block]

    def record(self) -> dict[str, Any]:
        text = main_text(self.blocks, frozenset())
        return {name: getattr(self, name) for name in _COLUMNS[:-2]} | {
            "word_count": count_words(text),
            "text": text,
        }


def as_jsonl(pages: Iterable[ExportedPage]) -> Iterator[str]:
    return (f"{json_line(page.record())}\n" for page in pages)


def as_json(pages: Iterable[ExportedPage]) -> Iterator[str]:
    yield "["
    yield from (f"{',' * bool(at)}\n{json_line(page.record())}" for at, page in enumerate(pages))
    yield "\n]\n"


def as_csv(pages: Iterable[ExportedPage]) -> Iterator[str]:
    yield csv_row(_COLUMNS)
    for page in pages:
        yield csv_row([", ".join(v) if isinstance(v, list) else v for v in page.record().values()])


def as_markdown(pages: Iterable[ExportedPage]) -> Iterator[str]:
    """Each page starts with the only heading of the first level."""
    for page in pages:
        yield f"# {markdown_link(page.title or page.url, page.url)}\n"
        level = 0
        for block in page.blocks:
            if block.kind == "h1" and block.text in page.title:
                continue
            if block.kind in (Kind.ITEM, Kind.TERM) and block.level:
                # An item more than one level below the last would be read as code.
                before, level = level, min(block.level, level + 1)
                yield "\n" * (not before) + f"{'  ' * (level - 1)}- {markdown_text(block.text)}\n"
            else:
                level = 0
                yield f"\n{_block(block)}\n"
        yield "\n"


def _block(block: Block) -> str:
    if block.kind == Kind.CODE:
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", block.text)), default=0))
        return f"{fence}\n{block.text}\n{fence}"
    if block.kind in Kind.HEADINGS:
        return f"{'#' * max(2, int(block.kind[1]))} {markdown_text(block.text)}"
    rows = (" · ".join(map(markdown_text, row.split("\t"))) for row in block.text.split("\n"))
    return "  \n".join(rows)
