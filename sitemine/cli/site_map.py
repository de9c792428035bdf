"""Commands that make a site map."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from sitemine.cli import collect, snapshots
from sitemine.cli.options import (
    DEFAULT_DB,
    DEFAULT_OUT,
    FORMAT_HELP,
    Db,
    Out,
    Output,
    Settings,
    Site,
    Sites,
    format_choices,
)
from sitemine.cli.output import choose_format, emit, show, text_width, working
from sitemine.cli.scheduler import Scheduler, on_cluster
from sitemine.errors import UsageError
from sitemine.report.files import check_folder, write_file
from sitemine.terminal import counted, say
from sitemine_analysis.sitemap.model import Limits, Method, Ranking

if TYPE_CHECKING:
    from sitemine.operations.site_map import MapOptions
    from sitemine.report.site_map import SiteMap

_SHOWN_WHOLE = 30

Format: Any = format_choices("markdown", "html", "llms", "xml")
MinPages = Annotated[int, Option(min=1, metavar="N", help="Merge sections with fewer pages.")]
MaxDepth = Annotated[
    int | None, Option(min=0, metavar="N", help="Merge deeper sections. The root's depth is 0.")
]
MaxLeaves = Annotated[
    int | None, Option(min=1, metavar="N", help="Merge until at most N sections have no children.")
]
MapMethod = Annotated[Method, Option("--method", help="How the hierarchy is found.")]
Summaries = Annotated[Ranking, Option(help="What sentences are ranked against.")]
WithNoindex = Annotated[bool, Option("--with-noindex", help="Keep pages marked noindex.")]
ProfileFile = Annotated[Path | None, Option(metavar="FILE", help="A profile from `learn`.")]
PinsFile = Annotated[
    Path | None, Option(metavar="FILE", help="Parents, titles and summaries to keep.")
]


def map_(
    db: Db = DEFAULT_DB,
    site: Sites = None,
    min_pages: MinPages = 1,
    max_depth: MaxDepth = None,
    max_leaves: MaxLeaves = None,
    method: MapMethod = Method.AUTO,
    summaries: Summaries = Ranking.CENTROID,
    with_noindex: WithNoindex = False,
    profile: ProfileFile = None,
    pins: PinsFile = None,
    max_bytes: Annotated[
        int, Option(min=1000, metavar="N", help="The size budget of llms.txt.")
    ] = 500_000,
    scheduler: Scheduler = None,
    format: Annotated[Format | None, Option(help=FORMAT_HELP)] = None,
    output: Output = None,
) -> None:
    """Print the described site map of a stored site.

    \b
    Examples:
      sitemine map --max-depth 1
      sitemine map --min-pages 3 --max-leaves 40 -o map.html
      sitemine map -o llms.txt
      sitemine map -o sitemap.xml
      sitemine map --site all --max-depth 1 -o maps.html
    """
    from sitemine.cli.exit_status import exit_for
    from sitemine.operations.site_map import map_site
    from sitemine.operations.sites import ALL
    from sitemine.report.site_map import SiteMap
    from sitemine.store.database import Database

    limits = Limits(min_pages=min_pages, max_depth=max_depth, max_leaves=max_leaves)
    options = _options(limits, method, summaries, with_noindex, profile, pins)
    chosen = choose_format(Format, format, output)
    if site == ALL and chosen in (Format.LLMS, Format.XML):
        raise UsageError(
            "An llms.txt or a sitemap.xml describes one site. Choose it with --site URL, or "
            "list all sites with --format markdown."
        )
    with on_cluster(scheduler), Database(db) as database, working("Mapping"):
        result = map_site(database, site, options)
    if isinstance(result, SiteMap) and chosen == Format.LLMS:
        _show_llms(result, max_bytes, output)
    elif isinstance(result, SiteMap) and chosen == Format.XML:
        _show_xml(result, output)
    else:
        show(result, chosen, output)
    exit_for(result)


def _show_llms(site_map: "SiteMap", max_bytes: int, output: Path | None) -> None:
    from sitemine.report.llms import llms_text

    text, dropped = llms_text(site_map.root, site_map.noindex, max_bytes)
    emit(text, output)
    if dropped:
        say(f"Left out the deepest {counted(dropped, 'page')}, to fit --max-bytes {max_bytes}.")


def _show_xml(site_map: "SiteMap", output: Path | None) -> None:
    from sitemine.report.sitemap_xml import sitemap_index

    files = site_map.sitemap_files()
    if len(files) == 1:
        emit(files[0], output)
        return
    if output is None or str(output) == "-":
        raise UsageError(f"This sitemap takes {len(files)} files and an index. Name it with -o.")
    parts = [output.with_stem(f"{output.stem}-{n}") for n in range(1, len(files) + 1)]
    for path, text in zip(parts, files, strict=True):
        write_file(path, text)
    # Last, so that it never names a file that is not there.
    write_file(output, sitemap_index(site_map.site, (path.name for path in parts)))


def run(
    url: Annotated[str, Argument(metavar="URL", help="Where to start.")],
    out: Out = DEFAULT_OUT,
    db: Db = DEFAULT_DB,
    urls: collect.UrlFile = None,
    max_pages: collect.MaxPages = None,
    depth_limit: collect.DepthLimit = None,
    include: collect.Include = None,
    exclude: collect.Exclude = None,
    delay: collect.Delay = None,
    concurrency: collect.Concurrency = None,
    render: collect.Render = False,
    extract: collect.Extract = None,
    settings: Settings = None,
    site: Site = None,
    min_pages: MinPages = 1,
    max_depth: MaxDepth = None,
    max_leaves: MaxLeaves = None,
    method: MapMethod = Method.AUTO,
    summaries: Summaries = Ranking.CENTROID,
    with_noindex: WithNoindex = False,
    profile: ProfileFile = None,
    pins: PinsFile = None,
    keep: Annotated[
        int | None, Option(min=1, metavar="N", help="Then prune the site to N snapshots.")
    ] = None,
    scheduler: Scheduler = None,
) -> None:
    """Crawl a site, analyse it, and write the report.

    \b
    Examples:
      sitemine run https://example.org/docs/
      sitemine run example.org --max-pages 300 --out example-map
    """
    from sitemine.operations.report import write_report
    from sitemine.operations.sites import choose_crawl
    from sitemine.report.site_map import tree_lines
    from sitemine.store.database import Database

    check_folder(out)
    limits = Limits(min_pages=min_pages, max_depth=max_depth, max_leaves=max_leaves)
    options = _options(limits, method, summaries, with_noindex, profile, pins)
    overrides = collect.crawl_settings(
        db, depth_limit, include, exclude, delay, concurrency, render, extract, settings
    )
    outcome = collect.crawl_sites([url], urls, max_pages, overrides)
    outcome.raise_problems()
    location = str(overrides["SITEMINE_DB"])
    with Database(location) as database, working("Reading") as begin, on_cluster(scheduler):
        crawl = choose_crawl(database, site or outcome.first_site)
        site_map = write_report(database, crawl, out, options, begin).site_map
    if keep:
        snapshots.prune(keep, location, site_map.site)
    deepest = None if site_map.root.page_count <= _SHOWN_WHOLE else 1
    emit(tree_lines(site_map, text_width(None), deepest=deepest), None)
    say(f"Report: {(out / 'index.html').resolve()}")


def learn(
    examples: Annotated[Path, Argument(metavar="EXAMPLES", help="Sections, or a corrected map.")],
    output: Annotated[Path, Option("-o", "--output", metavar="PROFILE", help="The file to write.")],
    db: Db = DEFAULT_DB,
    site: Site = None,
) -> None:
    """Learn from examples what a section looks like, for `map --profile`.

    EXAMPLES is a map of a stored site, as JSON or Markdown, that you have corrected. Or it lists
    sections: the leader's URL, its pages on the lines below, and a blank line before the next.

    \b
    Examples:
      sitemine learn sections.txt -o shop.json
      sitemine map --site other-shop --profile shop.json
    """
    from sitemine.operations.learn import learn as learn_from
    from sitemine.store.database import Database

    with Database(db) as database, working("Learning"):
        lesson = learn_from(database, site, examples)
    write_file(output, lesson.profile.to_json())
    say(
        f"Of {counted(lesson.examples, 'example page')}, the default profile places "
        f"{lesson.right_before:,} as you do, and {output} places {lesson.right_after:,}."
    )


def _options(
    limits: Limits,
    method: Method,
    summaries: Ranking,
    with_noindex: bool,
    profile: Path | None,
    pins: Path | None,
) -> "MapOptions":
    from sitemine.operations.site_map import MapOptions

    options = MapOptions(
        method=method,
        limits=limits,
        summaries=summaries,
        with_noindex=with_noindex,
        profile=profile,
        pins=pins,
    )
    options.check_files()
    return options
