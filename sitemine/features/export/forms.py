"""The corpus as JSON Lines, JSON, CSV and Markdown, in pieces so that any size fits in memory."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from sitemine.output.escaping import json_line, markdown_link, markdown_text
from sitemine.output.formats.table import Table
from sitemine.page.document import Document
from sitemine.page.markdown.page import page_markdown
from sitemine.store.pages.entities import offer_of
from sitemine_analysis.content.template import as_text
from sitemine_analysis.pages import Block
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
_LAST_COLUMNS = ("modified_at", "language", "offer_price", "offer_currency", "offer_availability")


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportedPage:
    url: str
    role: str
    title: str
    description: str
    keywords: list[str]
    lang: str
    author: str | None
    published_at: str | None
    modified_at: str | None
    language: str | None
    entities: list[dict[str, Any]]
    depth: int | None
    robots: list[str]
    blocks: list[Block]
    extracted: dict[str, list[str]]
    parse: Callable[[], tuple[Document, frozenset[int]]]
    """Reads the stored page again, and gives it with the indexes of its main blocks."""

    def markdown(self, *, under_title: bool) -> str:
        return page_markdown(*self.parse(), under_title=under_title)

    def record(self) -> dict[str, Any]:
        text = as_text(self.blocks)
        return {name: getattr(self, name) for name in _COLUMNS[:-2]} | {
            "word_count": count_words(text),
            "text": text,
            "role": self.role,
            "author": self.author,
            "published_at": self.published_at,
            "modified_at": self.modified_at,
            "language": self.language,
            "entities": self.entities,
            "extracted": self.extracted,
        }


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportedCorpus:
    pages: Iterable[ExportedPage]
    fields: list[str]
    """The names of the extracted fields."""
    has_many_sites: bool

    def table(self) -> Table:
        """Each extracted field is a further column, with one value on each line of its cell."""
        columns = [*_COLUMNS, "role"]
        added = [f"extracted_{name}" if name in columns else name for name in self.fields]
        last = [name for name in _LAST_COLUMNS if name not in self.fields]
        return Table([*columns, *added, *last], (self._row(page, last) for page in self.pages))

    def _row(self, page: ExportedPage, last: list[str]) -> list[object]:
        record = page.record() | offer_of(page.entities)
        values = map(record.get, (*_COLUMNS, "role"))
        return [
            *(", ".join(value) if isinstance(value, list) else value for value in values),
            *("\n".join(page.extracted.get(name, ())) for name in self.fields),
            *map(record.get, last),
        ]


def as_jsonl(records: Iterable[dict[str, Any]]) -> Iterator[str]:
    return (f"{json_line(record)}\n" for record in records)


def as_json(records: Iterable[dict[str, Any]]) -> Iterator[str]:
    yield "["
    for at, record in enumerate(records):
        yield f"{',' * bool(at)}\n{json_line(record)}"
    yield "\n]\n"


def as_markdown(corpus: ExportedCorpus) -> Iterator[str]:
    """Each page starts with the only heading of the first level."""
    for page in corpus.pages:
        yield f"# {markdown_link(page.title or page.url, page.url)}\n"
        for name, values in page.extracted.items():
            if values:
                yield f"\n**{markdown_text(name)}:** {' · '.join(map(markdown_text, values))}\n"
        if body := page.markdown(under_title=True):
            yield f"\n{body}\n"
        yield "\n"
