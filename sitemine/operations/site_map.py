"""Build a site's map and save it."""

import json
import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from sitemine.errors import SitemineError, UsageError
from sitemine.operations.corpus import Corpus, load_corpus
from sitemine.operations.each_site import choose_sites
from sitemine.operations.memory import release_freed_memory
from sitemine.operations.roles import apply_pins, say_left_out
from sitemine.operations.saved_trees import build_trees, numbered, pages_by_node
from sitemine.operations.sites import checked_arguments, save_result
from sitemine.report.site_map import SiteMap, SiteMaps
from sitemine.store import Connection, results, snapshot
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.results import Rows, SavedResult, SavedRow
from sitemine.store.rows import as_json
from sitemine.terminal import counted, say
from sitemine.user_files.map_files import read_pins, read_profile
from sitemine_analysis.pages import Role
from sitemine_analysis.sitemap.model import Limits, Method, Ranking, Section
from sitemine_analysis.sitemap.pins import Pins

_ADDRESS = re.compile(r"^\S*(?:/|\.\w+$)\S*$")


@dataclass(frozen=True, slots=True, kw_only=True)
class MapOptions:
    method: Method = Method.AUTO
    limits: Limits = field(default_factory=Limits)
    summaries: Ranking = Ranking.CENTROID
    with_noindex: bool = False
    all_pages: bool = False
    profile: Path | None = None
    pins: Path | None = None

    def check_files(self) -> None:
        """Fail before a crawl, and not after it."""
        if self.profile:
            read_profile(self.profile)
        if self.pins:
            read_pins(self.pins)


def map_site(database: Database, site: str | None, options: MapOptions) -> SiteMap | SiteMaps:
    chosen = choose_sites(database, site)

    def map_with(crawl: Crawl, options: MapOptions) -> SiteMap:
        pin_roles(database, crawl, options)
        corpus = load_corpus(database, crawl)
        if not options.all_pages:
            say_left_out(page.role for page in corpus.pages)
        return map_corpus(database, crawl, corpus, options)

    def map_with_own_files(crawl: Crawl) -> SiteMap:
        usual = usual_options(database, crawl)
        profile = options.profile or usual.profile
        return map_with(crawl, replace(options, profile=profile, pins=usual.pins))

    if not chosen.is_all:
        return map_with(chosen.crawls[0], options)
    if options.pins:
        raise UsageError(
            "Pins belong to one site. Map it with --site URL --pins FILE, and --site all will "
            "use them from then on."
        )
    maps = chosen.run_each(map_with_own_files)
    return SiteMaps(sites=maps.sites, failed=maps.failed)


def pin_roles(database: Database, crawl: Crawl, options: MapOptions) -> None:
    """Every analysis follows these pins, so they are applied before any page is loaded."""
    apply_pins(database, crawl, read_pins(options.pins)["roles"] if options.pins else {})


def outline_of(database: Database, crawl: Crawl, corpus: Corpus) -> Section:
    """The sections of the saved map, or else of a new one, without their descriptions."""
    with database.read() as connection:
        if (saved := results.latest(connection, crawl, "map")) and _is_whole(saved):
            return _saved_sections(saved, described=False)
    return _build(corpus, corpus.shown.indexable, usual_options(database, crawl), None)


def saved_map(database: Database, crawl: Crawl) -> SiteMap | None:
    """None if it is missing, stale or cut to limits."""
    with database.read() as connection:
        saved = results.latest(connection, crawl, "map")
        return load_map(saved, crawl) if saved else None


def default_map(database: Database, crawl: Crawl, corpus: Corpus) -> SiteMap:
    # A staging site that asks not to be listed at all is still to be searched and reported on.
    is_closed = all(page.url in corpus.noindex for page in corpus.shown.pages)
    options = replace(usual_options(database, crawl), with_noindex=is_closed)
    return map_corpus(database, crawl, corpus, options)


def load_map(saved: SavedResult, crawl: Crawl) -> SiteMap | None:
    """None if the saved map was cut to limits."""
    if not _is_whole(saved):
        return None
    return _of_crawl(saved.connection, crawl, _saved_sections(saved, described=True))


def _is_whole(saved: SavedResult) -> bool:
    return bool(saved.parameters["limits"] == asdict(Limits()))


def _saved_sections(saved: SavedResult, *, described: bool) -> Section:
    pages = pages_by_node(saved.rows("section_pages"), "section")

    def section(row: SavedRow, children: tuple[Section, ...]) -> Section:
        return Section(
            title=row.title,
            url=row.url,
            pages=tuple(pages[row.number]),
            page_count=row.page_count,
            keywords=tuple(json.loads(row.keywords)) if described else (),
            summary=row.summary if described else "",
            children=children,
            topic=row.topic or "",
        )

    rows = saved.rows("sections", without=() if described else ("keywords", "summary"))
    return build_trees(rows, section)[0]


def usual_options(database: Database, crawl: Crawl) -> MapOptions:
    """The defaults, with the profile and the pins that the site was last mapped with."""
    with database.read() as connection:
        last = results.last_parameters(connection, crawl.site, "map")
    profile, pins = (
        Path(name) if (name := last.get(key)) and Path(name).exists() else None
        for key in ("profile", "pins")
    )
    return MapOptions(profile=profile, pins=pins)


def map_corpus(database: Database, crawl: Crawl, corpus: Corpus, options: MapOptions) -> SiteMap:
    root = _build(corpus, _mapped_pages(crawl, corpus, options), options, options.summaries)
    files = {
        name: path and str(path.resolve())
        for name, path in (("profile", options.profile), ("pins", options.pins))
    }
    save_result(database, [crawl], "map", asdict(options) | files, _rows(root))
    with database.read() as connection:
        return _of_crawl(connection, crawl, root)


def _build(corpus: Corpus, mapped: Corpus, options: MapOptions, ranking: Ranking | None) -> Section:
    from sitemine_analysis.sitemap.build import build_site_map  # Slow, and a saved map needs none.

    archives = [page for page in corpus.pages if page.role == Role.ARCHIVE]
    with checked_arguments():
        pins = _pins(options.pins, corpus) if options.pins else Pins()
        root = build_site_map(
            mapped.vectors,
            home=corpus.home,
            archives=[] if options.all_pages else archives,
            method=options.method,
            limits=options.limits,
            ranking=ranking,
            profile=read_profile(options.profile) if options.profile else None,
            pins=pins,
        )
    release_freed_memory()
    return root


def _mapped_pages(crawl: Crawl, corpus: Corpus, options: MapOptions) -> Corpus:
    chosen = corpus if options.all_pages else corpus.shown
    is_closed = not options.with_noindex and all(p.url in corpus.noindex for p in chosen.pages)
    if not chosen.pages or is_closed:
        why = (
            "asks not to be listed (noindex). Pass --with-noindex" if chosen.pages else "redirects"
        )
        if corpus.pages and not chosen.pages:
            why = "is an archive or a utility page. Pass --all-pages"
        raise SitemineError(f"Every stored page of {crawl.site} {why}.")
    mapped = chosen if options.with_noindex else chosen.indexable
    if hidden := len(chosen.pages) - len(mapped.pages):
        say(f"Left out {counted(hidden, 'page')} marked noindex; --with-noindex keeps them.")
    return mapped


def _rows(root: Section) -> Rows:
    tree = list(numbered(root.walk()))
    return {
        "sections": (
            (*place, s.title, s.url, s.page_count, as_json(s.keywords), s.summary, s.topic or None)
            for place, s in tree
        ),
        "section_pages": ((place[0], *entry) for place, s in tree for entry in s.pages),
    }


def _of_crawl(connection: Connection, crawl: Crawl, root: Section) -> SiteMap:
    pages = {
        v.url: v
        for v in snapshot.visits(connection, crawl.id)
        if v.is_page and not v.duplicate_of_id
    }
    return SiteMap(
        noindex=frozenset(url for url, page in pages.items() if "noindex" in page.robots),
        not_canonical=frozenset(
            url for url, page in pages.items() if page.canonical != url and page.canonical in pages
        ),
        modified=snapshot.modified(connection, crawl.id),
        site=crawl.site,
        crawled_at=crawl.started_at,
        finished=crawl.finished,
        root=root,
    )


def _pins(path: Path, corpus: Corpus) -> Pins:
    tables = read_pins(path)
    parents = tables.pop("parents")
    del tables["roles"]
    # A section with no leader is named by its title.
    keys = {key for table in tables.values() for key in table if _ADDRESS.search(key)}
    urls = corpus.find_all({*parents, *parents.values(), *keys}, path)
    return Pins(
        parents={
            urls[page]: urls[to] for page, to in parents.items() if page in urls and to in urls
        },
        **{
            name: {urls.get(k, k): text for k, text in table.items()}
            for name, table in tables.items()
        },
    )
