"""Read how current each page is: from its dates, from our history of it, and from its text."""

import json
import re
import tomllib
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sitemine.page.bylines.dates import YEAR, find_dates
from sitemine.page.meta import declared_types
from sitemine.snapshot.reader import SnapshotReader
from sitemine.store.history import last_edits, start_times
from sitemine.store.pages import derived
from sitemine.store.pages.snapshot import Content
from sitemine_analysis.addresses import route
from sitemine_analysis.audit.site import Age
from sitemine_analysis.pages import Block, Kind
from sitemine_analysis.text.detection import primary

# A product on sale is as current as its price, whatever its date.
_RECORD_TYPE = re.compile(r"News|Posting|Report|Review$|Episode|QAPage|[Pp]roduct")
_YEAR_IN_NAME = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_VERSION_ALONE = re.compile(r"(?:\S+ )?v?\d+(?:\.\d+)+(?: .{0,20})?")
_SENTENCE_END = re.compile(r"[^\W\d]{4}[.!?] ")
_CUE_TO_DATE = 50


class _Words(NamedTuple):
    ahead: re.Pattern[str]
    behind: set[str]
    records: set[str]


def read_ages(reader: SnapshotReader, urls: Collection[str]) -> dict[str, Age]:
    connection, crawl = reader.connection, reader.crawl
    modified = derived.load_column(connection, crawl.id, "modified_at")
    times, edits = start_times(connection, crawl.site), last_edits(connection, crawl)
    first, ages = min(times.values(), default=""), {}
    for fetch, content, split in reader.contents([f for f in reader.originals if f.url in urls]):
        language = fetch.language or content.lang
        words = _words(primary(language))
        is_record = _is_record(fetch.url, content, words)
        blocks = () if is_record else map(content.blocks.__getitem__, split.main)
        ages[fetch.url] = Age(
            modified=modified.get(fetch.url_id, "")[:10] or None,
            unchanged_since=times.get(edits.get(fetch.url, 0), first)[:10] or None,
            was_seen_changing=fetch.url in edits,
            is_record=is_record,
            passed=_passed(blocks, content.lang or language, words, crawl.started_at[:10]),
        )
    return ages


def _is_record(url: str, content: Content, words: _Words) -> bool:
    steps = route(url)
    types = declared_types(content.json_ld, json.loads(content.open_graph or "{}"))
    # A page's own name may mention news. Only its start says what the page is.
    names = [*steps[:-1], *(re.split(r"[-_. ]", step)[0] for step in steps[-1:])]
    named = {word for name in names for word in re.split(r"[-_. ]", name.lower())}
    # Some systems give every page a date of publication.
    is_plain_page = "WebPage" in types and not ("Article" in types or content.author)
    return bool(
        named & words.records
        or any(map(_RECORD_TYPE.search, types))
        or (content.published_at and not is_plain_page)
        or any(map(_YEAR_IN_NAME.search, steps[:-1]))
        or _VERSION_ALONE.fullmatch(content.h1 or "")
    )


def _passed(blocks: Iterable[Block], language: str, words: _Words, today: str) -> str:
    """The latest announcement, if all are over. A page with one still to come is looked after."""
    found = []
    for text in (block.text for block in blocks if block.kind != Kind.CODE):
        for cue in words.ahead.finditer(text) if YEAR.search(text) else ():
            rest = " ".join(text[cue.end() : cue.end() + 3 * _CUE_TO_DATE].split("\n")[:2])
            dates = [
                d for d in find_dates(rest, language) if not _SENTENCE_END.search(rest[: d.start])
            ]
            lead = rest[: dates[0].start] if dates else ""
            if dates and len(lead) <= _CUE_TO_DATE and words.behind.isdisjoint(lead.split()):
                # A date with no reading lies ahead, unless its year has gone.
                year = "".join(YEAR.findall(rest[dates[-1].start : dates[-1].end]))
                found.append((dates[-1].iso or f"{year}-12-31", cue[0] + rest[: dates[-1].end]))
    day, quoted = max(found, default=(today, ""))
    return quoted * (day < today)


@cache
def _words(language: str) -> _Words:
    tables = tomllib.loads(Path(__file__).with_name("ages.toml").read_text("utf-8"))
    own = tables["en"], tables.get(language, tables["en"])
    ahead, behind, records = (
        {word for table in own for word in table[kind].split(", ")} for kind in _Words._fields
    )
    either = "|".join(map(re.escape, sorted(ahead))).replace("'", "['’]")
    return _Words(re.compile(rf"\b(?:{either})\b", re.I), behind, records)
