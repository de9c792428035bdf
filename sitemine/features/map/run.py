"""Build a site's map and save it."""

import json
import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Self

from sitemine.arguments import checked_arguments
from sitemine.errors import SitemineError, UsageError
from sitemine.features.map.forms import SiteMap, SiteMaps
from sitemine.output.terminal import counted, say
from sitemine.registry.tabs import Tab
from sitemine.runtime.memory import release_freed_memory
from sitemine.snapshot.choice import choose_whole
from sitemine.snapshot.corpus import Corpus, load_corpus, load_hidden
from sitemine.snapshot.each_site import choose_sites
from sitemine.snapshot.results import DefaultRun
from sitemine.snapshot.roles import apply_pins, say_left_out
from sitemine.snapshot.saved_trees import build_trees, numbered, pages_by_node
from sitemine.snapshot.saving import save_result, try_saving
from sitemine.store import Connection
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.pages import snapshot
from sitemine.store.results import analyses
from sitemine.store.results.analyses import Rows, SavedResult, SavedRow
from sitemine.store.results.site_files import SiteFile, load_files, replace_files
from sitemine.store.rows import as_json
from sitemine.user_files.map_files import read_pins, read_profile
from sitemine_analysis.pages import gives_way, is_closed
from sitemine_analysis.sitemap.model import Limits, Method, PlacedBy, Ranking, Section, Topic
from sitemine_analysis.sitemap.pins import Pins
from sitemine_analysis.sitemap.profile import Profile

_ADDRESS = re.compile(r"^\S*(?:/|\.\w+$)\S*$")


@dataclass(frozen=True, slots=True, kw_only=True)
class MapOptions:
    method: Method = Method.AUTO
    limits: Limits = field(default_factory=Limits)
    summaries: Ranking = Ranking.CENTROID
    with_noindex: bool = False
    all_pages: bool = False
    profile: SiteFile | None = None
    pins: SiteFile | None = None

    def with_files(self, *, profile: Path | None, pins: Path | None) -> Self:
        """Reads them now, so that a bad one fails before a crawl and not after it."""
        return replace(
            self,
            profile=_read_file("profile", profile) if profile else None,
            pins=_read_file("pins", pins) if pins else None,
        )

    @property
    def files(self) -> dict[str, SiteFile]:
        return {kind: file for kind in ("profile", "pins") if (file := getattr(self, kind))}


def _read_file(kind: str, path: Path) -> SiteFile:
    content = read_pins(path) if kind == "pins" else json.loads(read_profile(path).to_json())
    return SiteFile(str(path.resolve()), content)


def map_site(database: Database, site: str | None, options: MapOptions) -> SiteMap | SiteMaps:
    chosen = choose_sites(database, site)

    def map_with_own_files(crawl: Crawl) -> SiteMap:
        usual = usual_options(database, crawl)
        profile = options.profile or usual.profile
        return _map_snapshot(database, crawl, replace(options, profile=profile, pins=usual.pins))

    if not chosen.is_all:
        return _map_snapshot(database, chosen.crawls[0], options)
    if options.pins:
        raise UsageError(
            "Pins belong to one site. Map it with --site URL --pins FILE, and --site all will "
            "use them from then on."
        )
    maps = chosen.run_each(map_with_own_files)
    return SiteMaps(sites=maps.sites, failed=maps.failed)


def map_to_publish(
    database: Database, site: str | None, options: MapOptions, *, may_be_private: bool
) -> SiteMap:
    """The map behind llms.txt and sitemap.xml, by default with the site's pins and profile."""
    crawl = choose_whole(database, site, may_be_private=may_be_private)
    site_map = _map_snapshot(database, crawl, with_usual_files(database, crawl, options))
    urls = [entry.url for _, section in site_map.root.walk() for entry in section.pages]
    if is_closed([url in site_map.noindex for url in urls]):
        raise SitemineError(
            f"{crawl.site} asks not to be listed (noindex), so there is nothing to publish. "
            "Crawl it again once that is lifted."
        )
    return site_map


def with_usual_files(database: Database, crawl: Crawl, options: MapOptions) -> MapOptions:
    usual = usual_options(database, crawl)
    return replace(
        options, profile=options.profile or usual.profile, pins=options.pins or usual.pins
    )


def _map_snapshot(database: Database, crawl: Crawl, options: MapOptions) -> SiteMap:
    use_files(database, crawl, options)
    corpus = load_corpus(database, crawl)
    if not options.all_pages:
        say_left_out(page.role for page in corpus.pages)
    return map_corpus(database, crawl, corpus, options)


def use_files(database: Database, crawl: Crawl, options: MapOptions) -> None:
    """Keep the pins and the profile for the site, and pin the roles before any page is loaded."""
    _keep_files(database, crawl, options)
    apply_pins(database, crawl, options.pins)


def _keep_files(database: Database, crawl: Crawl, options: MapOptions) -> None:
    with database.read() as connection:
        kept = load_files(connection, crawl.site)
    for kind in kept.keys() - options.files.keys():
        say(f"Without --{kind}, {kept[kind].path} no longer applies to {crawl.site}.")
    # As text, since the order of the pinned roles counts.
    if str(sorted(kept.items())) != str(sorted(options.files.items())):

        def save(connection: Connection) -> None:
            replace_files(connection, crawl.site, options.files)
            # The pins name topics too.
            analyses.forget(connection, crawl.id, "clusters")

        try_saving(database, save)


def outline_of(database: Database, crawl: Crawl, corpus: Corpus) -> Section:
    """The sections of the saved map, or else of a new one, without their descriptions."""
    with database.read(crawl) as connection:
        if (saved := analyses.latest(connection, crawl, "map")) and _is_whole(saved):
            return _saved_sections(saved, described=False)
    options = usual_options(database, crawl)
    return build(database, crawl, corpus, corpus.shown.without_noindex, options)


def saved_map(database: Database, crawl: Crawl) -> SiteMap | None:
    """None if it is missing, stale or cut to limits."""
    with database.read(crawl) as connection:
        saved = analyses.latest(connection, crawl, "map")
        return load_map(saved, crawl) if saved else None


def default_map(database: Database, crawl: Crawl, corpus: Corpus) -> SiteMap:
    options = usual_options(database, crawl)
    _keep_files(database, crawl, options)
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
            topics=tuple(
                Topic(topic["title"], topic["summary"], tuple(topic["keywords"]))
                for topic in json.loads(row.topics)
            ),
            placed_by=PlacedBy(row.placed_by),
            confidence=row.confidence,
        )

    rows = saved.rows("sections", without=() if described else ("keywords", "summary"))
    return build_trees(rows, section)[0]


def usual_options(database: Database, crawl: Crawl) -> MapOptions:
    """The defaults, with the profile and the pins that the site was last mapped with."""
    with database.read(crawl) as connection:
        kept = load_files(connection, crawl.site)
    # The user may have edited a file since. For one that has gone, the kept copy serves.
    files = {
        kind: file
        if database.is_sealed or not Path(file.path).is_file()
        else _read_file(kind, Path(file.path))
        for kind, file in kept.items()
    }
    profile = files.get("profile")
    return MapOptions(
        profile=profile if profile and profile.content else None, pins=files.get("pins")
    )


def map_corpus(database: Database, crawl: Crawl, corpus: Corpus, options: MapOptions) -> SiteMap:
    mapped = mapped_pages(crawl, corpus, options)
    root = build(database, crawl, corpus, mapped, options, ranking=options.summaries)
    paths = {kind: file.path for kind, file in options.files.items()}
    parameters = asdict(replace(options, profile=None, pins=None)) | paths
    save_result(database, [crawl], "map", parameters, _rows(root))
    with database.read(crawl) as connection:
        return _of_crawl(connection, crawl, root)


def build(
    database: Database,
    crawl: Crawl,
    corpus: Corpus,
    mapped: Corpus,
    options: MapOptions,
    *,
    ranking: Ranking | None = None,
    explain: str | None = None,
) -> Section:
    from sitemine_analysis.sitemap.build import build_site_map  # Slow, and a saved map needs none.

    hidden = load_hidden(database, crawl, corpus, mapped.pages)
    with checked_arguments():
        pins = _pins(options.pins, corpus) if options.pins else Pins()
        root = build_site_map(
            mapped.vectors,
            home=corpus.home,
            hidden=hidden,
            method=options.method,
            limits=options.limits,
            ranking=ranking,
            profile=Profile.from_dict(options.profile.content) if options.profile else None,
            pins=pins,
            explain=explain,
        )
    release_freed_memory()
    return root


def mapped_pages(crawl: Crawl, corpus: Corpus, options: MapOptions) -> Corpus:
    chosen = corpus if options.all_pages else corpus.shown
    if not chosen.pages:
        why = "is an archive or a utility page. Pass --all-pages" if corpus.pages else "redirects"
        raise SitemineError(f"Every stored page of {crawl.site} {why}.")
    if chosen.is_closed:
        say(f"Warning: {crawl.site} is marked noindex, so search engines will drop the whole site.")
    mapped = chosen if options.with_noindex else chosen.without_noindex
    if hidden := len(chosen.pages) - len(mapped.pages):
        say(f"Left out {counted(hidden, 'page')} marked noindex; --with-noindex keeps them.")
    return mapped


def _rows(root: Section) -> Rows:
    tree = list(numbered(root.walk()))
    return {
        "sections": (
            (
                *node_columns,
                s.title,
                s.url,
                s.page_count,
                as_json(s.keywords),
                s.summary,
                s.topic or None,
                str(s.placed_by),
                s.confidence,
                s.is_made,
                as_json([topic._asdict() for topic in s.topics]),
            )
            for node_columns, s in tree
        ),
        "section_pages": (
            (node_columns[0], *entry) for node_columns, s in tree for entry in s.pages
        ),
    }


def _of_crawl(connection: Connection, crawl: Crawl, root: Section) -> SiteMap:
    pages = {v.url: v for v in snapshot.load_fetches(connection, crawl.id) if v.is_original}
    return SiteMap(
        noindex=frozenset(url for url, page in pages.items() if page.is_noindex),
        not_canonical=frozenset(
            url for url, page in pages.items() if gives_way(url, page.canonical, pages)
        ),
        modified=snapshot.modified(connection, crawl.id),
        site=crawl.site,
        crawled_at=crawl.started_at,
        finished=crawl.finished,
        is_whole=crawl.is_whole,
        root=root,
    )


def _pins(file: SiteFile, corpus: Corpus) -> Pins:
    parents = file.content.get("parents", {})
    tables = {name: file.content.get(name, {}) for name in ("titles", "summaries")}
    # A section with no leader is named by its title.
    keys = {key for table in tables.values() for key in table if _ADDRESS.search(key)}
    urls = corpus.find_all({*parents, *parents.values(), *keys}, Path(file.path).name)
    return Pins(
        parents={
            urls[page]: urls[to] for page, to in parents.items() if page in urls and to in urls
        },
        **{
            name: {urls.get(k, k): text for k, text in table.items()}
            for name, table in tables.items()
        },
    )


DEFAULT_RUN = DefaultRun(
    views=("sections", "section_pages"),
    compute=lambda site: default_map(site.database, site.crawl, site.corpus),
    load=load_map,
    activity="Mapping",
    tabs=(Tab("map", "Site map"), Tab("treemap", "Treemap")),
    order=10,
)
