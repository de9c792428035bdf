"""Commands that make a site map."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from sitemine.cli.groups import with_groups
from sitemine.cli.options import (
    DEFAULT_DB,
    FORMAT_HELP,
    AllPages,
    Db,
    Output,
    Site,
    Sites,
    format_choices,
)
from sitemine.cli.scheduler import Scheduler, spread_work
from sitemine.cli.snapshots import with_snapshot
from sitemine.errors import UsageError
from sitemine.output.files import write_file
from sitemine.output.show import choose_format, emit, show
from sitemine.output.terminal import counted, say
from sitemine.runtime.progress import working
from sitemine_analysis.sitemap.model import Limits, Method, Ranking

if TYPE_CHECKING:
    from sitemine.features.map.forms import SiteMap
    from sitemine.features.map.run import MapOptions

Format: Any = format_choices("markdown", "html", "llms", "xml")


@dataclass(frozen=True, kw_only=True)
class MapChoices:
    min_pages: Annotated[
        int, Option(min=1, metavar="N", help="Merge sections with fewer pages.")
    ] = 1
    max_depth: Annotated[
        int | None, Option(min=0, metavar="N", help="Merge deeper sections. The root's depth is 0.")
    ] = None
    max_leaves: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Merge until at most N sections have no children."),
    ] = None
    method: Annotated[Method, Option("--method", help="How the hierarchy is found.")] = Method.AUTO
    summaries: Annotated[Ranking, Option(help="What sentences are ranked against.")] = (
        Ranking.CENTROID
    )
    with_noindex: Annotated[bool, Option("--with-noindex", help="Keep pages marked noindex.")] = (
        False
    )
    all_pages: AllPages = False
    profile: Annotated[Path | None, Option(metavar="FILE", help="A profile from `learn`.")] = None
    pins: Annotated[
        Path | None, Option(metavar="FILE", help="Parents, titles, summaries and roles to keep.")
    ] = None

    def options(self) -> "MapOptions":
        from sitemine.features.map.run import MapOptions

        return MapOptions(
            method=self.method,
            limits=Limits(
                min_pages=self.min_pages, max_depth=self.max_depth, max_leaves=self.max_leaves
            ),
            summaries=self.summaries,
            with_noindex=self.with_noindex,
            all_pages=self.all_pages,
        ).with_files(profile=self.profile, pins=self.pins)


@with_snapshot
@with_groups
def map_(
    db: Db = DEFAULT_DB,
    site: Sites = None,
    *,
    mapping: MapChoices,
    full: Annotated[bool, Option("--full", help="In text, describe every page too.")] = False,
    explain: Annotated[
        str | None, Option(metavar="URL", help="Say why this page lies where it does.")
    ] = None,
    max_bytes: Annotated[
        int, Option(min=1000, metavar="N", help="The size budget of llms.txt.")
    ] = 500_000,
    publish_private: Annotated[
        bool,
        Option("--publish-private", help="Let a logged-in crawl become llms.txt or sitemap.xml."),
    ] = False,
    scheduler: Scheduler = None,
    format: Annotated[Format | None, Option(help=FORMAT_HELP)] = None,
    output: Output = None,
) -> None:
    """Print the described site map of a stored site.

    \b
    Examples:
      sitemine map --max-depth 1
      sitemine map --min-pages 3 --max-leaves 40 -o map.html
      sitemine map --explain /faq.html
      sitemine map -o llms.txt
      sitemine map -o sitemap.xml
      sitemine map --site all --max-depth 1 -o maps.html
    """
    from sitemine.cli.exit_status import exit_for
    from sitemine.features.map.forms import SiteMap
    from sitemine.features.map.run import map_site, map_to_publish
    from sitemine.snapshot.choice import ALL
    from sitemine.store.database import Database

    options = mapping.options()
    chosen = choose_format(Format, format, output)
    if explain is not None:
        _explain(db, site, explain, options, chosen, output)
        return
    is_published = chosen in (Format.LLMS, Format.XML)
    if site == ALL and is_published:
        raise UsageError(
            "An llms.txt or a sitemap.xml describes one site. Choose it with --site URL, or "
            "list all sites with --format markdown."
        )
    with spread_work(scheduler), Database(db) as database, working("Mapping"):
        result = (
            map_to_publish(database, site, options, may_be_private=publish_private)
            if is_published
            else map_site(database, site, options)
        )
    if isinstance(result, SiteMap):
        result = replace(result, in_full=full)
    else:
        maps: dict[str, Any] = {
            name: replace(own, in_full=full) for name, own in result.sites.items()
        }
        result = replace(result, sites=maps)
    if isinstance(result, SiteMap) and chosen == Format.LLMS:
        _show_llms(result, max_bytes, output)
    elif isinstance(result, SiteMap) and chosen == Format.XML:
        _show_xml(result, output)
    else:
        show(result, chosen, output)
    exit_for(result)


def _explain(
    db: str, site: str | None, url: str, options: "MapOptions", format: str, output: Path | None
) -> None:
    from sitemine.features.map.explain import explain
    from sitemine.store.database import Database

    if format in (Format.MARKDOWN, Format.HTML, Format.LLMS, Format.XML):
        raise UsageError(f"--explain has no {format} form. Use text, json or csv.")
    with Database(db) as database, working("Mapping"):
        explanation = explain(database, site, url, options)
    show(explanation, format, output)


def _show_llms(site_map: "SiteMap", max_bytes: int, output: Path | None) -> None:
    from sitemine.features.map.llms import llms_text

    text, dropped = llms_text(site_map.root, site_map.noindex, max_bytes)
    emit(text, output)
    if dropped:
        say(f"Left out the deepest {counted(dropped, 'page')}, to fit --max-bytes {max_bytes}.")


def _show_xml(site_map: "SiteMap", output: Path | None) -> None:
    from sitemine.features.map.sitemap_xml import sitemap_index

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


@with_snapshot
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
    from sitemine.features.map.learn import learn as learn_from
    from sitemine.store.database import Database

    with Database(db) as database, working("Learning"):
        lesson = learn_from(database, site, examples)
    write_file(output, lesson.profile.to_json())
    say(
        f"Of {counted(lesson.examples, 'example page')}, the default profile places "
        f"{lesson.right_before:,} as you do, and {output} places {lesson.right_after:,}."
    )
