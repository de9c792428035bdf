"""Word the message about a job's run."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from sitemine.output.lines import shortened
from sitemine.output.terminal import counted
from sitemine.store.crawls import Crawl
from sitemine.store.history import ChangeRow
from sitemine.urls.secrets import without_secrets
from sitemine.user_files.jobs import Job

_MOST_PAGES = 10
_LONGEST_VALUE, _LONGEST_ERROR = 80, 300
# Chat services read these as markup or as mentions, and each has its own way to escape them.
_LOOK_ALIKES = str.maketrans("@<>[]*_`~|#&\\", "＠‹›［］∗＿ˋ∼│＃＆＼")
_LINK = re.compile(r"(?<=\w)\.(?=[^\W\d]{2})|(?<=:)/(?=/)")
_EVENTS = ("signal", "error", "value", "change")

News = Sequence[tuple[Crawl, Sequence[ChangeRow]]]


class Message(NamedTuple):
    title: str
    body: str


def compose(
    job: Job, error: str | None, has_failed_before: bool, news: News, report: Path
) -> Message | None:
    """None if nothing happened that the job asks to hear of. `error` says why the run failed."""
    rows = [(crawl, row) for crawl, own in news for row in _distinct(own)]
    events = {"always", *(_event(row) for _, own in news for row in own)}
    events |= {"failure"} if error else {"recovery"} if has_failed_before else set()
    if events.isdisjoint(job.notify_on):
        return None
    rows.sort(key=lambda pair: _EVENTS.index(_event(pair[1])))
    pages = counted(len({row.url for _, row in rows}), "page")
    verdict = "failed" if error else "works again" if has_failed_before else ""
    said = ", ".join(filter(None, (verdict, f"{pages} changed" * bool(rows)))) or "no changes"
    lines = [_as_text(error, _LONGEST_ERROR)] if error else []
    lines += (_line(row, quotes=not crawl.is_private) for crawl, row in rows[:_MOST_PAGES])
    if more := len(rows[_MOST_PAGES:]):
        lines.append(f"And {more:,} more.")
    lines += [f"Report: {report}"] * report.exists()
    return Message(f"sitemine: {job.name}: {said}", "\n".join(lines) or said)


def _event(row: ChangeRow) -> str:
    return row.kind if row.kind in _EVENTS else "change"


def _distinct(rows: Sequence[ChangeRow]) -> Iterator[ChangeRow]:
    """A page that fails is a signal, an error and perhaps a removal, and gets one line."""
    signalled = {row.url for row in rows if row.kind == "signal" and row.field == "status"}
    explained = signalled | {row.url for row in rows if row.kind == "value"}
    for row in rows:
        is_said = row.url in {"error": signalled, "change": explained}.get(_event(row), ())
        if not is_said:
            yield row


def _line(row: ChangeRow, *, quotes: bool) -> str:
    url = quote(without_secrets(row.url) or "a page", safe=":/?=&%-.,;+ ")
    if row.field is None:
        return f"{row.kind}: {url}"
    field = row.field.replace("_", " ")
    if not (quotes or row.field in ("status", "indexable")):
        return f"{field} changed: {url}"
    sides = (_as_text(side or "nothing", _LONGEST_VALUE) for side in (row.before, row.after))
    return f"{field} {' → '.join(sides)}: {url}"


def _as_text(crawled: str, longest: int) -> str:
    """One line in which nothing is markup, a mention or a link."""
    printable = "".join(char if char.isprintable() else " " for char in crawled)
    text = shortened(" ".join(printable.split()), longest)
    return _LINK.sub(lambda match: "․" if match[0] == "." else "∕", text.translate(_LOOK_ALIKES))
