"""Leave archives, utility pages and the teasers on listings out of a search's results."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from sitemine.snapshot.opening import open_snapshot
from sitemine.snapshot.roles import say_left_out
from sitemine.store import Connection
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.pages import snapshot
from sitemine.store.pages.snapshot import Fetch
from sitemine.store.search import full_text
from sitemine.store.search.full_text import Match
from sitemine_analysis.pages import Role
from sitemine_analysis.text.names import name_key
from sitemine_analysis.text.search_phrases import SearchPhrase


def shown_matches(
    database: Database,
    crawl: Crawl,
    phrases: Sequence[SearchPhrase],
    matches: Sequence[Match],
    most: int,
) -> list[Match]:
    with open_snapshot(database, crawl) as reader:
        fetches = {fetch.url: fetch for fetch in reader.fetches}
    # A crawl that is still running may have stored more since.
    found = {match: fetches[match.url] for match in matches if match.url in fetches}
    say_left_out(Role(fetch.role or Role.CONTENT) for fetch in found.values())
    items = {fetch.url_id for fetch in found.values() if fetch.role == Role.CONTENT}

    def shown(connection: Connection) -> Iterator[Match]:
        for match, fetch in found.items():
            if fetch.role == Role.CONTENT or (
                fetch.role == Role.LISTING and _is_own(connection, phrases, match, fetch, items)
            ):
                yield match

    with database.read(crawl) as connection:
        return list(islice(shown(connection), most))


def _is_own(
    connection: Connection,
    phrases: Sequence[SearchPhrase],
    match: Match,
    listing: Fetch,
    items: set[int],
) -> bool:
    """False if the words come after the listing's introduction, and one of its items has them."""
    links = list(snapshot.links_of(connection, listing))
    if items.isdisjoint(target for target, *_ in links):
        return True
    entries = {name_key(anchor) for target, _, anchor, *_ in links if target != listing.url_id}
    lines = full_text.text_of(connection, match).split("\n")
    introduction = takewhile(lambda line: not line or name_key(line) not in entries, lines)
    return full_text.has_all(phrases, "\n".join((match.title, *introduction)))
