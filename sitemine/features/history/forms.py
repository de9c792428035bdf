"""A page's history in each of its formats."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from rich.text import Text

from sitemine.output.formats.table import Table, Tabular
from sitemine.output.lines import line, shortened
from sitemine.snapshot.comparison.excerpts import around_difference
from sitemine.store.history import ChangeRow

_CONTEXT, _LONGEST_SIDE = 30, 140


class Version(NamedTuple):
    snapshot: int
    fetched_at: str
    url: str
    status: int | None
    """None if the snapshot has been pruned, or did not reach the page."""
    title: str | None
    changes: list[ChangeRow]


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class History(Tabular):
    url: str
    versions: tuple[Version, ...]
    """The oldest first."""

    def to_dict(self) -> dict[str, Any]:
        def as_dict(version: Version) -> dict[str, Any]:
            names = ChangeRow._fields[1:]
            changes = [{name: getattr(row, name) for name in names} for row in version.changes]
            return version._asdict() | {"changes": changes}

        return {"url": self.url, "versions": list(map(as_dict, self.versions))}

    def table(self) -> Table:
        rows = ((*own[:-1], "; ".join(map(in_words, own.changes))) for own in self.versions)
        return Table(Version._fields, rows)

    def lines(self, width: int) -> Iterator[Text]:
        yield line((self.url, "bold"))
        for snapshot, fetched_at, _, status, title, changes in self.versions:
            yield line(
                (f"{fetched_at}  snapshot {snapshot}", "cyan"),
                (f"  {status or ''}  {title or ''}", ""),
            )
            yield from (line((f"  {shortened(in_words(row), 3 * width)}", "")) for row in changes)


def in_words(row: ChangeRow) -> str:
    if row.kind in ("added", "removed") or row.before is row.after is None:
        return row.kind
    before, after = (" ".join((side or "nothing").split()) for side in (row.before, row.after))
    if row.kind == "edited":
        before, after = (
            shortened(s, _LONGEST_SIDE) for s in around_difference(before, after, _CONTEXT)
        )
    return f"{row.field or row.kind}: {before} → {after}"
