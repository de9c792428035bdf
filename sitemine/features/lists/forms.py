"""Top-k lists in each of their formats."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from rich.text import Text

from sitemine.answers import Answer
from sitemine.output.escaping import markdown_link, markdown_text
from sitemine.output.formats.table import Table, Tabular
from sitemine.output.html import render, render_fragment
from sitemine.output.lines import line, table_lines, wrapped
from sitemine.output.packing import by_column
from sitemine.output.terminal import counted
from sitemine_analysis.topk.model import Title, TopList
from sitemine_analysis.topk.query import Query

_NOT_IN_A_TERMINAL = ("link", "image")
_FALLBACK_LINES = 40


class PageList(NamedTuple):
    url: str
    list: TopList


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class ListsReport(Tabular):
    lists: tuple[PageList, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "lists": [
                {
                    "url": url,
                    "title": found.title,
                    "promise": found.promise and _parsed_fields(found.promise),
                }
                | _list_fields(found)
                for url, found in self.lists
            ]
        }

    def table(self) -> Table:
        columns = list(dict.fromkeys(column for _, found in self.lists for column in found.columns))
        rows = (
            (url, found.title, *row, found.note or "")
            for url, found in self.lists
            for row in _rows(found, columns)
        )
        return Table(("url", "list", "rank", "name", *columns, "note"), rows)

    def report_data(self) -> dict[str, Any]:
        rows = (
            (url, found.title, found.note, found.columns, _rows(found, list(found.columns)))
            for url, found in self.lists
        )
        names = ("url", "title", "note", "columns", "items")
        return by_column(names, rows, "“sitemine lists --format csv”")

    def to_markdown(self) -> str:
        return "\n".join(_markdown(*entry) for entry in self.lists)

    def to_html(self) -> str:
        return _page("Top-k lists", self.lists)

    def _repr_html_(self) -> str:
        return render_fragment("notebook_lists.html", lists=self.lists)

    def lines(self, width: int) -> Iterator[Text]:
        for entry in self.lists:
            yield from _list_lines(entry.list, [entry], width)
            yield Text()
        yield Text(f"{counted(len(self.lists), 'list')}.")


@dataclass(frozen=True, slots=True, repr=False)
class AnswerReport(Tabular):
    answer: Answer

    @property
    def _lists(self) -> tuple[PageList, ...]:
        answer = self.answer
        return (PageList(answer.source, answer.found),) if answer.source and answer.found else ()

    @property
    def _sources(self) -> tuple[PageList, ...]:
        return tuple(map(PageList._make, self.answer.combined.items())) or self._lists

    def to_dict(self) -> dict[str, Any]:
        answer = self.answer
        return {
            "query": {"text": answer.query.text} | _parsed_fields(answer.query),
            "provider": answer.provider,
            "results": [
                asdict(r) | {"dust": bool(r.dust), "dust_reason": r.dust} for r in answer.results
            ],
            "source": answer.source,
            "title": answer.found and answer.found.title,
            **_list_fields(answer.found),
            "fallback": answer.fallback and answer.fallback.url,
            "sources": [
                {"url": url, "title": found.title, "note": found.note}
                for url, found in self._sources
            ],
        }

    def table(self) -> Table:
        found = self.answer.found
        columns = list(found.columns) if found else []
        sources = " ".join(url for url, _ in self._sources)
        rows = [(*row, sources, found.note or "") for row in _rows(found, columns)] if found else []
        return Table(("rank", "name", *columns, "source", "note"), rows)

    def to_markdown(self) -> str:
        if self._lists:
            sources = (
                f"- {markdown_link(found.title, url)} {markdown_text(found.note or '')}".strip()
                for url, found in self.answer.combined.items()
            )
            return _markdown(*self._lists[0], sources="\n".join(sources))
        page = self.answer.fallback
        shown = (
            [
                f"## {markdown_link(page.title, page.url)}",
                *map(markdown_text, page.text.split("\n")),
            ]
            if page
            else []
        )
        return "\n\n".join((markdown_text(self.answer.verdict), *shown)) + "\n"

    def to_html(self) -> str:
        return _page(self.answer.query.text, self._lists, self.answer)

    def lines(self, width: int) -> Iterator[Text]:
        if self._lists:
            yield from _list_lines(self._lists[0].list, self._sources, width)
        elif page := self.answer.fallback:
            yield line((page.title, "bold"), (f"  {page.url}", "dim"))
            paragraphs = page.text.split("\n")
            for paragraph in paragraphs[:_FALLBACK_LINES]:
                yield from wrapped(paragraph, "", width)
            if len(paragraphs) > _FALLBACK_LINES:
                yield Text("…")

    def steps(self) -> Iterator[str]:
        """How the answer was reached."""
        answer = self.answer
        read = ", ".join(
            f"{name} {value}" for name, value in _parsed_fields(answer.query).items() if value
        )
        yield f"Query: {read}"
        yield f"Results from {answer.provider}, by Levenshtein distance from the query:"
        for result in answer.results:
            fate = f"{result.dust}, so not fetched" if result.dust else result.verdict
            yield f"{result.distance:5}  {result.title}"
            yield f"       {result.url} (result {result.position})"
            yield f"       {fate or 'not needed'}"
        for url, found in self._sources:
            promise = found.promise
            picked, ranked = found.steps or ("", "")
            says = (
                f"promises {promise.k} {promise.concept or 'items'}"
                if promise
                else "fits the query"
            )
            yield f"List: {found.title!r} at {url}"
            yield f"  Title classifier: the title {says}"
            yield f"  Candidate picker: {picked}"
            yield f"  Ranker: {ranked}"
            yield f"  Content processor: {', '.join(('name', *found.columns))}"
        if answer.found:
            merged = f"The lists of {counted(len(answer.combined), 'page')} are merged. "
            yield f"{merged if answer.combined else ''}At most {answer.query.k} items are kept."


def _parsed_fields(parsed: Title | Query) -> dict[str, Any]:
    return {
        name: getattr(parsed, name)
        for name in ("k", "concept", "head", "criterion", "time", "location")
    }


def _list_fields(found: TopList | None) -> dict[str, Any]:
    return {
        "columns": list(found.columns) if found else [],
        "items": [asdict(item) for item in found.items] if found else [],
        "note": found and found.note,
    }


def _rows(found: TopList, columns: list[str]) -> list[list[str]]:
    return [
        [str(i.rank), i.name, *(i.attributes.get(column, "") for column in columns)]
        for i in found.items
    ]


def _list_lines(found: TopList, sources: Iterable[PageList], width: int) -> Iterator[Text]:
    columns = [column for column in found.columns if column not in _NOT_IN_A_TERMINAL]
    yield line((found.title, "bold"))
    yield from table_lines(["#", "name", *columns], _rows(found, columns), width, whole=2)
    if found.note:
        yield Text(found.note, "yellow")
    for url, own in sources:
        yield Text(
            f"Source: {url}" + (f" ({own.note})" if own.note and own is not found else ""), "dim"
        )


def _markdown(url: str, found: TopList, sources: str = "") -> str:
    """A consensus has `sources`, and no page of its own."""
    columns = list(found.columns)
    header = ["#", "name", *columns]
    rows = [
        f"| {' | '.join(map(markdown_text, row))} |" for row in (header, *_rows(found, columns))
    ]
    rows.insert(1, "|--:|" + "---|" * (len(header) - 1))
    heading = markdown_text(found.title) if sources else markdown_link(found.title, url)
    parts = (f"## {heading}", "\n".join(rows), markdown_text(found.note or ""), sources)
    return "\n\n".join(filter(None, parts)) + "\n"


def _page(title: str, lists: tuple[PageList, ...], answer: Answer | None = None) -> str:
    return render(
        "lists.html", styles=["tables.css"], scripts=[], title=title, lists=lists, answer=answer
    )
