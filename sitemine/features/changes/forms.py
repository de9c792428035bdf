"""The differences between two snapshots, in each of their formats."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from rich.text import Text

from sitemine.features.changes.word_diff import marked, marked_lines
from sitemine.output.by_site import BySite, Gist
from sitemine.output.formats.table import Table, Tabular
from sitemine.output.lines import line, shortened
from sitemine.output.packing import by_column
from sitemine.output.terminal import counted
from sitemine.snapshot.comparison.model import KINDS, SIGNALS, Change, Signal, Value
from sitemine.snapshot.figures import NO_FIGURES, Figures

_STYLES = {
    "added": "green",
    "removed": "red",
    "edited": "yellow",
    "moved": "blue",
}
_WEIGHT_OF_TROUBLE = 10**9
_DIFF_LINES_SHOWN = 12
_DIFF_CHARACTERS_IN_A_REPORT = 5_000_000


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class ChangeReport(Tabular):
    site: str
    before: str | None
    """When the earlier crawl started; None if there is none."""
    after: str
    changes: tuple[Change, ...]
    signals: tuple[Signal, ...] = ()
    values: tuple[Value, ...] = ()
    trouble: str | None = None
    """What went wrong with a later crawl than this one."""
    login: str = ""
    """Such as "with a login", if the site has other snapshots."""
    other_sections: Mapping[str, str] = field(default_factory=dict)
    """The top section of each page that has a signal or a value."""
    figures: Figures = NO_FIGURES

    def ordered_by(self, figures: Figures) -> "ChangeReport":
        return replace(
            self,
            changes=tuple(figures.ordered(self.changes, _urls)),
            signals=tuple(figures.ordered(self.signals, lambda signal: [signal.url])),
            values=tuple(figures.ordered(self.values, lambda value: [value.url])),
            figures=figures,
        )

    @property
    def verdict(self) -> str:
        if self.before is None:
            which = f"{self.site} {self.login}".strip()
            return f"There is only one snapshot of {which}. Crawl it again, and keep both."
        counts = Counter(change.kind for change in self.changes)
        parts = [f"{counts[kind]:,} {kind}" for kind in KINDS if counts[kind]]
        signals = [counted(len(self.signals), "signal")] * bool(self.signals)
        values = [counted(len(self.values), "changed value")] * bool(self.values)
        found = ", ".join(signals + parts + values)
        return f"{found or 'No changes'} since {self.before}."

    def sections(self) -> list[tuple[str, list[Change]]]:
        by_name: dict[str, list[Change]] = {}
        for change in self.changes:
            by_name.setdefault(change.section, []).append(change)
        return list(by_name.items())

    def to_dict(self) -> dict[str, Any]:
        return {
            "site": self.site,
            "before": self.before,
            "after": self.after,
            "signals": [
                dict(zip(Signal._fields[:4], signal, strict=False)) for signal in self.signals
            ],
            "values": [value._asdict() for value in self.values],
            "trouble": self.trouble,
            **_by_kind(list(self.changes), self.figures),
            "diffs": {change.url: change.diff for change in self.changes if change.diff},
            "sections": [
                {"title": name, **_by_kind(group, self.figures)} for name, group in self.sections()
            ],
        }

    def table(self) -> Table:
        signals = [
            Change(s.field, s.url, "", s.in_words, None, self.other_sections.get(s.url, ""))
            for s in self.signals
        ]
        rows = self.figures.ordered([*signals, *self.changes], _urls)
        return self.figures.added_to(Table(Change._fields, rows), map(_urls, rows))

    def report_data(self) -> dict[str, Any]:
        source, room = "“sitemine changes --format csv”", _DIFF_CHARACTERS_IN_A_REPORT
        said = [(signal.field, signal.url, signal.in_words) for signal in self.signals]
        said += [("value", value.url, value.in_words) for value in self.values]
        rows: list[tuple[object, ...]] = [
            (kind, url, "", "", [], None, words, self.other_sections.get(url))
            for kind, url, words in said
        ]
        for kind, url, title, diff, moved_from, section in self.changes:
            room -= len(diff)
            fits = room >= 0 or not diff
            note = "" if fits else f"The report has no room for this difference. {source} has it."
            rows.append(
                (
                    kind,
                    url,
                    title,
                    diff * fits,
                    list(marked(diff * fits)),
                    moved_from,
                    note,
                    section,
                )
            )
        names = ("kind", "url", "title", "diff", "marked", "moved_from", "note", "section")
        return by_column(names, rows, source) | {"signals": SIGNALS}

    def gist(self) -> Gist:
        said = self.verdict if self.before else "Only one snapshot."
        size = len(self.changes) + len(self.signals)
        return Gist(size + _WEIGHT_OF_TROUBLE, self.trouble) if self.trouble else Gist(size, said)

    def lines(self, width: int) -> Iterator[Text]:
        if self.signals:
            yield line(("Signals, which may cost a page its traffic", "bold"))
        for signal in self.signals:
            yield line(
                (f"  {signal.field:10}", "red"),
                (signal.url, ""),
                (self.figures.words(signal.url), "cyan"),
            )
            yield line((f"    {shortened(signal.in_words, 3 * width)}", "dim"))
        if self.values:
            yield line(("Values", "bold"))
        for value in self.values:
            yield line(
                (f"  {shortened(value.in_words, width)}", "yellow"), (f"  {value.url}", "dim")
            )
        for name, group in self.sections():
            yield line((name, "bold"))
            for change in group:
                origin = f"{change.moved_from} → " if change.moved_from else ""
                yield line(
                    (f"  {change.kind:8}", _STYLES[change.kind]),
                    (f"{change.title}  ", ""),
                    (origin + change.url, "dim"),
                    (self.figures.words(*_urls(change)), "cyan"),
                )
                changed = list(marked_lines(change.diff, 3 * width))
                yield from (Text("    ") + row for row in changed[:_DIFF_LINES_SHOWN])
                if (more := len(changed) - _DIFF_LINES_SHOWN) > 0:
                    yield line((f"    and {more:,} more lines, in --format json", "dim"))


def verdict(result: ChangeReport | BySite[ChangeReport]) -> str:
    if isinstance(result, ChangeReport):
        return result.verdict
    compared = [report for report in result.sites.values() if report.before]
    changed = sum(bool(report.changes or report.signals) for report in compared)
    text = f"{changed:,} of {counted(len(compared), 'site')} changed."
    if alone := len(result.sites) - len(compared):
        text += f" Not compared: {counted(alone, 'site')} with only one snapshot."
    if failed := sum(bool(report.trouble) for report in result.sites.values()):
        text += f" The latest crawl of {counted(failed, 'site')} did not succeed."
    return text


def _urls(change: Change) -> tuple[str, str | None]:
    return change.url, change.moved_from


def _by_kind(changes: list[Change], figures: Figures) -> dict[str, list[Any]]:
    found: dict[str, list[Any]] = {kind: [] for kind in KINDS}
    for change in figures.ordered(sorted(changes, key=lambda change: change.url), _urls):
        moved = {"from": change.moved_from, "to": change.url}
        found[change.kind].append(moved if change.moved_from else change.url)
    return found
