"""A site's inventory in each of its formats."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rich.text import Text

from sitemine.output.formats.table import Table, Tabular
from sitemine.output.lines import table_lines
from sitemine.output.terminal import counted
from sitemine.urls.identity import origin

_COLUMNS = """url status redirect_to content_type role section topic title h1 description author
published_at word_count depth indexable unindexable_because canonical inlinks outlinks duplicate_of
duplicates findings in_sitemap link_score response_ms size""".split()
_LAST_COLUMNS = "modified_at language offer_price offer_currency offer_availability".split()
_IN_A_TERMINAL = ("status", "role", "section", "title")


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Inventory(Tabular):
    site: str
    rows: Sequence[Mapping[str, Any]]

    def to_dict(self) -> dict[str, Any]:
        names = (*_COLUMNS, *_LAST_COLUMNS, "entities", "extracted", "attached")
        pages = [{name: row[name] for name in names} for row in self.rows]
        return {"site": self.site, "pages": pages}

    def table(self) -> Table:
        """Each extracted field is a further column, with one value on each line of its cell."""
        fields = sorted({name for row in self.rows for name in row["extracted"]})
        added = [f"extracted_{name}" if name in _COLUMNS else name for name in fields]
        last = [name for name in _LAST_COLUMNS if name not in fields]
        attached = list(dict.fromkeys(name for row in self.rows for name in row["attached"]))
        cells = (
            [
                *(", ".join(row[name]) if name == "findings" else row[name] for name in _COLUMNS),
                *("\n".join(row["extracted"].get(name, ())) for name in fields),
                *map(row.get, last),
                *map(row["attached"].get, attached),
            ]
            for row in self.rows
        )
        return Table([*_COLUMNS, *added, *last, *attached], cells)

    def lines(self, width: int) -> Iterator[Text]:
        host = origin(self.site)
        cells = [
            [row["url"].removeprefix(host), *(str(row[name] or "") for name in _IN_A_TERMINAL)]
            for row in self.rows
        ]
        yield from table_lines(["url", *_IN_A_TERMINAL], cells, width, whole=0)
        yield Text(f"{counted(len(cells), 'URL')}. -o inventory.xlsx has every column.")
