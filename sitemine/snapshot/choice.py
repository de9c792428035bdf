"""What all analyses share: choosing the site, checking arguments and saving the result."""

from collections.abc import Callable, Iterable, Sequence

from sitemine.errors import SitemineError, UsageError
from sitemine.output.terminal import say, say_some
from sitemine.runtime.chosen_snapshot import chosen_snapshot
from sitemine.store import Connection, crawls
from sitemine.store.crawls import Crawl, Source, State
from sitemine.store.database import Database
from sitemine.urls.identity import folder, normalise, without_twin_parts

ALL = "all"
_SITES_LISTED = 8


def choose_crawl(database: Database, site: str | None) -> Crawl:
    """The current snapshot of the site that `site` names, in full or by a part of its URL."""
    chosen = _chosen(database, site, [], several=False)
    warn_if_partial(database, chosen)
    return chosen[0]


def choose_whole(database: Database, site: str | None, *, may_be_private: bool) -> Crawl:
    """As `choose_crawl`, but the latest whole snapshot, for what a server or the public gets."""
    [current] = _chosen(database, site, [], several=False)
    with database.read() as connection:
        finished = crawls.finished_snapshots(connection, current.site)
    known = crawls.whole_ones(finished if finished and not chosen_snapshot() else [current])
    chosen = next((crawl for crawl in known if may_be_private or not crawl.is_private), None)
    if chosen is None:
        raise UsageError(
            f"{current.site} was crawled with credentials, so this may publish what a login "
            "protects. Crawl it without them or, if all that they showed is for the public, add "
            "--publish-private."
        )
    if chosen != current:
        why = "was logged in" if current.is_private and not may_be_private else "is partial"
        say(f"The latest snapshot of {current.site} {why}. This is the one of {chosen.started_at}.")
    warn_if_partial(database, [chosen])
    return chosen


def choose_crawls(database: Database, site: str | None, *pages: str | None) -> list[Crawl]:
    """As `choose_crawl`, but `all` is every site, and with no site the `pages` choose it."""
    urls = [url for page in pages if (url := normalise(page or ""))]
    warn_if_partial(database, chosen := _chosen(database, site, urls, several=True))
    return chosen


def _chosen(
    database: Database, site: str | None, urls: Sequence[str], *, several: bool
) -> list[Crawl]:
    if (number := chosen_snapshot()) is not None:
        return [_numbered(database, number, site)]
    with database.read() as connection:
        known = crawls.current(connection)
    if not known:
        raise SitemineError(f"{database.name} holds no pages. Fill it with: sitemine crawl URL")
    if site is None and not urls:
        # The hits of a search are pages too, but nobody means them by "the site".
        known = [crawl for crawl in known if crawl.source != Source.SEARCH] or known
    if several and site == ALL:
        found = known
    elif site is None and (implied := {c for url in urls for c in matching_crawls(known, url)}):
        found = [crawl for crawl in known if crawl in implied]
    elif len(found := known if site is None else matching_crawls(known, site)) != 1:
        names = [crawl.site for crawl in found or known]
        listed = ", ".join(names[:_SITES_LISTED]) + (", …" if len(names) > _SITES_LISTED else "")
        problem = f"holds {len(found):,} sites" if found else f"has no site like {site!r}"
        listed += f", or {ALL}" if several else ""
        raise UsageError(f"{database.name} {problem}. Choose one with --site: {listed}")
    return found


def _numbered(database: Database, number: int, site: str | None) -> Crawl:
    with database.read() as connection:
        crawl = crawls.by_id(connection, number) if 0 < number < 2**63 else None
    if crawl is None or not crawl.finished:
        raise UsageError(
            f"{database.name} has no finished snapshot {number}. To list them: sitemine sql "
            "\"SELECT id, site, started_at FROM crawls WHERE state = 'finished'\""
        )
    if site is not None and (site == ALL or not matching_crawls([crawl], site)):
        raise UsageError(f"Snapshot {number} is of {crawl.site}. Leave out --site.")
    return crawl


def earlier_snapshot(connection: Connection, crawl: Crawl, since: int) -> Crawl:
    """The one that `--since` names."""
    before = {earlier.id: earlier for earlier in crawls.finished_before(connection, crawl)}
    if since not in before:
        login = "with a login" if crawl.is_private else "without a login"
        known = ", ".join(map(str, list(before)[:10])) or "none"
        raise UsageError(
            f"Crawl {since} is no earlier snapshot of {crawl.site} {login}. Those are: {known}."
        )
    return before[since]


def warn_if_partial(database: Database, chosen: Iterable[Crawl] | None = None) -> None:
    """Say which of the chosen snapshots, or of all, are partial or are not their site's latest."""
    with database.read() as connection:
        later = crawls.sites_being_crawled(connection)
        unsound = {crawl.site for crawl in crawls.set_aside(connection)}
        failed = crawls.latest_attempts(connection)
        failing = {latest.site for latest in failed if latest.state == State.FAILED}
        warnings = []
        for crawl in crawls.current(connection) if chosen is None else chosen:
            unfinished = f"crawl of {crawl.site} is unfinished"
            if not crawl.finished:
                warnings.append(f"The {unfinished}, so this covers only part of the site.")
            elif crawl.site in later:
                warnings.append(f"The latest {unfinished}. This is the one of {crawl.started_at}.")
            elif crawl.site in unsound:
                warnings.append(
                    f"The latest crawl of {crawl.site} looks like an outage. This is the one of "
                    f"{crawl.started_at}."
                )
            elif crawl.site in failing:
                warnings.append(
                    f"The latest crawl of {crawl.site} failed. This is the one of "
                    f"{crawl.started_at}."
                )
            if crawl.finished and not crawl.is_whole and crawl.source != Source.SEARCH:
                warnings.append(
                    f"The snapshot of {crawl.site} is partial, so this covers only part of it."
                )
    say_some(warnings, "such crawl")


def matching_crawls(known: Sequence[Crawl], site: str) -> list[Crawl]:
    wanted = site.strip()
    bare = without_twin_parts(wanted) if "://" in wanted else wanted.removeprefix("www.")
    tests: tuple[Callable[[str], bool], ...] = (
        lambda prefix: prefix == wanted,
        lambda prefix: without_twin_parts(prefix) in (bare, f"{bare}/", folder(bare)),
        lambda prefix: bare.lower() in prefix.lower(),
        lambda prefix: bare.startswith(without_twin_parts(prefix)),
    )
    return next(filter(None, ([c for c in known if test(c.site)] for test in tests)), [])
