"""Map each address of an old site to its address on the new one."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from sitemine.errors import UsageError
from sitemine.features.redirects.forms import Redirect, RedirectMap, as_served
from sitemine.snapshot.choice import choose_whole, warn_if_partial
from sitemine.snapshot.depths import served_files
from sitemine.snapshot.opening import open_snapshot
from sitemine.store import crawls
from sitemine.store.crawls import Crawl, Source
from sitemine.store.database import Database
from sitemine.store.pages import snapshot
from sitemine.urls.identity import origin
from sitemine.urls.secrets import REDACTED, without_secrets
from sitemine_analysis.addresses import index_folder, natural_key
from sitemine_analysis.pages import Page, Role
from sitemine_analysis.redirects.matching import match_pages
from sitemine_analysis.redirects.sides import Side


class _Site(NamedTuple):
    side: Side
    aliases: Mapping[str, str]
    """The page behind each of its addresses."""
    served: Collection[str]
    """The other addresses of imported files, as `/help/` of `/help/index.html`."""
    public: Mapping[str, str]
    """For each such file, the one of them that the site links to."""


def map_redirects(database: Database, old: str, new: str, *, same_host: bool) -> RedirectMap:
    """Each is a site, or `@` and a crawl's id. One site twice is its last two whole ones."""
    before = _chosen(database, old)
    after = before if new == old else _chosen(database, new)
    if before == after:
        with database.read() as connection:
            earlier = crawls.baselines(connection, after)
        if not earlier:
            raise UsageError(
                f"There is only one snapshot of {after.site}. Crawl it again after the move, or "
                "name another site with --to."
            )
        before = earlier[0]
        warn_if_partial(database, [before])
    same_host = same_host or origin(before.site) == origin(after.site)
    old_side, old_aliases, *_ = _read(database, before)
    new_side, new_aliases, new_served, public = _read(database, after)
    matches = match_pages(old_side, new_side)
    # Every target is a page that keeps its address, so no rule leads to another.
    live = {as_served(url) for url in (*new_side.urls, *new_served)} if same_host else set()
    live |= {address.partition("?")[0] for address in live}
    served = {as_served(url): page for url, page in new_aliases.items()}
    redirects, unmatched, reused = [], [], []
    # A server never sees the route after "#", and no rule may hold a secret.
    plain = (url for url in old_aliases if "#" not in url and REDACTED not in url)
    for url in sorted(plain, key=natural_key):
        match, address = matches.get(old_aliases[url]), as_served(url)
        if address in live:
            if match and served.get(address) != match.url:
                reused.append(url)
        elif match:
            evidence = match.evidence if old_aliases[url] == url else f"as {old_aliases[url]}"
            target = public.get(match.url) or without_secrets(match.url) or match.url
            redirects.append(Redirect(url, target, match.score, evidence))
        else:
            unmatched.append(url)
    return RedirectMap(
        redirects=tuple(redirects),
        unmatched=tuple(unmatched),
        reused=tuple(reused),
        same_host=same_host,
        paths_with_queries=frozenset(
            as_served(url).partition("?")[0] for url in (*old_aliases, *new_aliases) if "?" in url
        ),
    )


def _chosen(database: Database, name: str) -> Crawl:
    if not name.startswith("@"):
        return choose_whole(database, name, may_be_private=True)
    with database.read() as connection:
        sites = (crawl.site for crawl in crawls.current(connection))
        known = {f"@{c.id}": c for site in sites for c in crawls.of_site(connection, site)}
    if name not in known:
        raise UsageError(
            f"There is no crawl {name}. List them: sitemine sql 'SELECT * FROM crawls'"
        )
    return known[name]


def _read(database: Database, crawl: Crawl) -> _Site:
    with open_snapshot(database, crawl) as reader:
        connection, fetches = reader.connection, reader.fetches
        pages = (
            (Page(url=v.url, title=title, h1=h1, role=Role(v.role or Role.CONTENT)), text)
            for v, (title, h1, text) in snapshot.texts(connection, reader.originals)
        )
        aliases = reader.aliases
        linked = {url: file.url for url, _, file in served_files(connection, crawl, fetches)}
        folders = {
            index_folder(url) or url: url for url in aliases if crawl.source == Source.IMPORT
        }
        files = {
            url: aliases[file]
            for url, file in (folders | linked).items()
            if file in aliases and url not in aliases
        }
        public = {linked[url]: url for url in sorted(linked)}
        return _Site(Side(pages, reader.home), aliases | files, files.keys(), public)
