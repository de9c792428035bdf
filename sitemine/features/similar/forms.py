"""Similar pages in each of their formats."""

from collections.abc import Iterator
from dataclasses import asdict, astuple, dataclass, fields
from typing import Any

from rich.text import Text

from sitemine.output.formats.table import Table, Tabular
from sitemine.output.lines import line, wrapped
from sitemine_analysis.dig.similarity import SimilarPage

_PHRASES_LISTED = 5


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class SimilarReport(Tabular):
    url: str
    pages: tuple[SimilarPage, ...]

    def to_dict(self) -> dict[str, Any]:
        pages = [
            asdict(page) | {"shared_phrases": list(page.shared_phrases)} for page in self.pages
        ]
        return {"url": self.url, "pages": pages}

    def table(self) -> Table:
        rows = (
            (*astuple(page)[:-2], "; ".join(page.shared_phrases), page.meaning)
            for page in self.pages
        )
        return Table([field.name for field in fields(SimilarPage)], rows)

    def lines(self, width: int) -> Iterator[Text]:
        yield Text(
            f"Compared with {self.url}" if self.pages else f"No page shares a word with {self.url}"
        )
        for page in self.pages:
            yield Text()
            yield line(
                (f"{page.similarity:.3f}  ", "cyan"), (page.title, "bold"), (f"  {page.url}", "dim")
            )
            parts = f"cosine {page.cosine:.3f}, phrases {page.phrase_similarity:.3f}"
            parts += "" if page.meaning is None else f", meaning {page.meaning:.3f}"
            yield Text(f"       {parts}", "dim")
            quoted = (f"“{phrase}”" for phrase in page.shared_phrases[:_PHRASES_LISTED])
            yield from wrapped(", ".join(quoted), " " * 7, width, "green")
