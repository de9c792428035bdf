"""Roles as a user meets them: pinned, named in `--role`, or left out."""

from collections import Counter
from collections.abc import Iterable

from sitemine.errors import UsageError
from sitemine.listed import listed
from sitemine.output.terminal import counted, say
from sitemine.snapshot.role_finding import pinned_roles
from sitemine.snapshot.saving import try_saving
from sitemine.store import Connection
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.pages import derived, snapshot
from sitemine.store.results import analyses
from sitemine.store.results.site_files import SiteFile
from sitemine_analysis.pages import Role

_LEFT_OUT = {
    Role.ARCHIVE: ("archive page", "such as tags, dates and later pages"),
    Role.UTILITY: ("utility page", "such as logins, histories and attachments"),
}


def apply_pins(database: Database, crawl: Crawl, pins: SiteFile | None) -> None:
    """Give the snapshot the pinned roles. If that changes any, its saved results are forgotten."""
    with database.read(crawl) as connection:
        before = derived.load_pinned_roles(connection, crawl.id)
        fetches = snapshot.load_fetches(connection, crawl.id) if pins else []
    pinned = pinned_roles([fetch for fetch in fetches if fetch.is_page], pins)

    def save(connection: Connection) -> None:
        derived.save_pinned_roles(connection, crawl.id, pinned.items())
        analyses.forget(connection, crawl.id)

    if pinned != before:
        try_saving(database, save)


def read_roles(names: Iterable[str] | None) -> set[Role]:
    """The values of `--role`, which may be repeated or have commas. None is every role."""
    given = listed(names or Role)
    if not given or not set(given) <= set(Role):
        raise UsageError(f"--role takes {', '.join(Role)}; not {' '.join(given)!r}.")
    return set(map(Role, given))


def say_left_out(found: Iterable[Role]) -> None:
    counts = Counter(found)
    parts = [
        f"{counted(counts[role], name)} ({examples})"
        for role, (name, examples) in _LEFT_OUT.items()
        if counts[role]
    ]
    if parts:
        say(f"Left out {' and '.join(parts)}; --all-pages keeps them.")
