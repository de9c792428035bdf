"""Leave archives, utility pages and the teasers on listings out of a search's results."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from sitemine.operations.roles import say_left_out, visits_with_roles
from sitemine.store import Connection, search, snapshot
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.search import Match
from sitemine.store.snapshot import Visit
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
    visits = {visit.url: visit for visit in visits_with_roles(database, crawl)}
    # A crawl that is still running may have stored more since.
    found = {match: visits[match.url] for match in matches if match.url in visits}
    say_left_out(Role(visit.role or Role.CONTENT) for visit in found.values())
    items = {visit.url_id for visit in found.values() if visit.role == Role.CONTENT}

    def shown(connection: Connection) -> Iterator[Match]:
        for match, visit in found.items():
            if visit.role == Role.CONTENT or (
                visit.role == Role.LISTING and _is_own(connection, phrases, match, visit, items)
            ):
                yield match

    with database.read(crawl) as connection:
        return list(islice(shown(connection), most))


def _is_own(
    connection: Connection,
    phrases: Sequence[SearchPhrase],
    match: Match,
    listing: Visit,
    items: set[int],
) -> bool:
    """False if the words come after the listing's introduction, and one of its items has them."""
    links = list(snapshot.links_of(connection, listing))
    if items.isdisjoint(target for target, *_ in links):
        return True
    entries = {name_key(anchor) for target, _, anchor, *_ in links if target != listing.url_id}
    lines = search.text_of(connection, match).split("\n")
    introduction = takewhile(lambda line: not line or name_key(line) not in entries, lines)
    return search.has_all(phrases, "\n".join((match.title, *introduction)))
