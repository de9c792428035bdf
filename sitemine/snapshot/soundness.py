"""Judge whether a crawl saw the site or an outage, by how it compares with the last sound one."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence

from sitemine.items import Note
from sitemine.output.terminal import counted
from sitemine.reasons import TRANSIENT, Reason
from sitemine.snapshot.stand_ins import FEWEST_ALIKE, TEMPORARY_REDIRECTS, redirect_chain
from sitemine.store import Connection, crawls
from sitemine.store.crawl import earlier
from sitemine.store.crawls import Crawl
from sitemine.store.pages import snapshot
from sitemine.store.pages.snapshot import Fetch

_FEWEST_LOST = 3
_SITE_AT_FAULT = {*TRANSIENT, Reason.ROBOTS}
_USER_LIMITS = {Reason.MAX_PAGES, Reason.DEPTH_LIMIT, Reason.EXCLUDED}
_STAND_IN = "give a stand-in, such as a notice or a login form"


def why_unsound(
    connection: Connection, crawl: Crawl, now: Mapping[int, Fetch], stand_ins: set[int]
) -> str | None:
    """None of a sound snapshot, and of a site's first."""
    # A list of URLs and a whole crawl say nothing about each other.
    before = [c for c in crawls.baselines(connection, crawl) if _is_list(c) == _is_list(crawl)]
    cause = _lost_pages(connection, before, crawl, now, stand_ins) if before else None
    if cause and _is_rendered(before[0]) and not _is_rendered(crawl):
        cause += ". That crawl had --render, which this one may need too"
    return cause or (None if _is_list(crawl) else _seed_strays(connection, crawl, now))


def distinct_pages(fetches: Sequence[Fetch]) -> list[Fetch]:
    return [fetch for fetch in fetches if fetch.is_original]


def _lost_pages(
    connection: Connection,
    before: Sequence[Crawl],
    crawl: Crawl,
    now: Mapping[int, Fetch],
    stand_ins: set[int],
) -> str | None:
    """Only the pages that this crawl asked for count, so the user's limits do no harm."""
    # PDFs often outlive their site's outage, and a crawl may be told not to read them.
    pages = [p for p in distinct_pages(earlier.latest_fetches(connection, before)) if p.is_html]
    last = before[0]
    failed = earlier.skipped_ids(connection, crawl.id, _SITE_AT_FAULT)
    chains = {page: redirect_chain(now, page.url_id) for page in pages if page.url_id in now}
    ends = Counter(_end_of(chain) for chain in chains.values())
    fates = {page: "could not be fetched" for page in pages if page.url_id in failed}
    for page, chain in chains.items():
        is_merged = (
            ends[_end_of(chain)] >= FEWEST_ALIKE and chain[0].fingerprint != page.fingerprint
        )
        fates[page] = _STAND_IN if page.url_id in stand_ins else _fate(chain, is_merged=is_merged)
    lost = Counter(filter(None, fates.values()))
    if lost.total() >= _FEWEST_LOST and 2 * lost.total() >= len(fates):
        how = ", ".join(_how_many(count, fate) for fate, count in lost.most_common(3))
        return f"of {counted(len(fates), 'page')} that it had on {last.started_at}, {how}"
    seeds = [fate for page, fate in fates.items() if now.get(page.url_id, page).is_seed]
    if seeds and all(fate == _STAND_IN for fate in seeds):
        return f"its first page is a stand-in for the one that it had on {last.started_at}"
    return None


def _how_many(count: int, fate: str) -> str:
    verb, _, rest = fate.partition(" ")
    if count == 1:
        verb = {"are": "is", "could": "could"}.get(verb, f"{verb}s")
    return f"{count:,} {verb} {rest}"


def _end_of(chain: Sequence[Fetch]) -> object:
    last = chain[-1]
    return last.redirect_id or last.fingerprint or last.url_id


def _fate(chain: Sequence[Fetch], *, is_merged: bool) -> str:
    """What became of a page. Empty if it is still there, or has moved."""
    last = chain[-1]
    if last.status >= 400:
        return f"answer {last.status}"
    if last.note in (Note.SOFT_404, Note.REDIRECT_LOOP):
        return 'say "not found"' if last.note == Note.SOFT_404 else "redirect in a loop"
    if is_merged:
        return "redirect to one place" if chain[0].redirect_id else "show one and the same page"
    if last.redirect_id and last.status in TEMPORARY_REDIRECTS:
        return "redirect out of the site for the time being"
    return "" if last.document_id or last.redirect_id else "are no longer HTML"


def _seed_strays(connection: Connection, crawl: Crawl, now: Mapping[int, Fetch]) -> str | None:
    """A seed that redirects to a notice in another folder gives the site another name."""
    seeds = [fetch.url_id for fetch in now.values() if fetch.is_seed]
    other = crawls.last_from_seeds(connection, seeds, before=crawl)
    if other is None or other.site == crawl.site:
        return None
    then = {fetch.url_id: fetch for fetch in snapshot.load_fetches(connection, other.id)}
    has_moved = all(
        redirect_chain(then, seed)[-1].url_id != redirect_chain(now, seed)[-1].url_id
        for seed in seeds
        if seed in then
    )
    had = len(distinct_pages(list(then.values())))
    has = len({fetch.fingerprint for fetch in now.values() if fetch.is_page})
    at_most = has + len(earlier.skipped_ids(connection, crawl.id, _USER_LIMITS))
    if has_moved and 2 * at_most <= had and had - at_most >= _FEWEST_LOST:
        return (
            f"its seed now leads to {counted(has, 'page')}, and on {other.started_at} it led to "
            f"{had:,} at {other.site}"
        )
    return None


def _is_list(crawl: Crawl) -> bool:
    return bool(json.loads(crawl.options).get("is_list"))


def _is_rendered(crawl: Crawl) -> bool:
    return bool(json.loads(crawl.options).get("parsing", {}).get("render"))
