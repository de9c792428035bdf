"""Commands about what pages say: their topics, phrases, likeness and overlap."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from sitemine.cli.options import DEFAULT_DB, FORMAT_HELP, Db, Output, Sites, TableFormat
from sitemine.cli.output import choose_format, show, working
from sitemine.cli.scheduler import Scheduler, on_cluster
from sitemine_analysis.clusters.model import Method
from sitemine_analysis.text.fields import Field, Weighting


class ClusterFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"
    SVG = "svg"


class DigFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"
    GRAPHML = "graphml"
    SVG = "svg"


Fields = Annotated[str | None, Option(metavar="LIST", help=f"Which of {','.join(Field)} to read.")]
Weights = Annotated[Weighting, Option("--weighting", help="The form of TF-IDF.")]


def clusters(
    db: Db = DEFAULT_DB,
    site: Sites = None,
    method: Annotated[Method, Option(help="How pages are grouped.")] = Method.AUTO,
    threshold: Annotated[
        float | None, Option(metavar="T", help="The least cosine, for the other two methods.")
    ] = None,
    k: Annotated[int | None, Option("--k", metavar="N", help="The number of clusters.")] = None,
    fields: Fields = None,
    weighting: Weights = Weighting.SUBLINEAR,
    scheduler: Scheduler = None,
    format: Annotated[ClusterFormat | None, Option(help=FORMAT_HELP)] = None,
    output: Output = None,
) -> None:
    """Group pages by topic.

    \b
    Examples:
      sitemine clusters
      sitemine clusters --method threshold --threshold 0.4 --fields keywords,description
      sitemine clusters --method hierarchical -o dendrogram.svg
    """
    from sitemine.operations.clusters import cluster_site, read_options
    from sitemine.store.database import Database

    options = read_options(method, threshold, k, fields, weighting)
    with Database(db) as database, working("Clustering"), on_cluster(scheduler):
        result = cluster_site(database, site, options)
    show(result, choose_format(ClusterFormat, format, output), output)


def similar(
    url: Annotated[str, Argument(metavar="URL", help="A stored page, or the end of its address.")],
    other: Annotated[
        str | None, Argument(metavar="[URL]", help="A page to compare it with.")
    ] = None,
    db: Db = DEFAULT_DB,
    site: Sites = None,
    limit: Annotated[int, Option(min=1, metavar="N", help="How many pages to list.")] = 10,
    fields: Fields = None,
    weighting: Weights = Weighting.SUBLINEAR,
    format: Annotated[TableFormat | None, Option(help=FORMAT_HELP)] = None,
    output: Output = None,
) -> None:
    """List the pages most like a page, with the phrases that they share.

    \b
    Examples:
      sitemine similar https://example.org/guide/install.html
      sitemine similar install.html upgrade.html --weighting plain
    """
    from sitemine.operations.similar import find_similar
    from sitemine.store.database import Database

    with Database(db) as database, working("Comparing"):
        result = find_similar(
            database, site, url, other, limit=limit, fields=fields, weighting=weighting
        )
    show(result, choose_format(TableFormat, format, output), output)


def overlap(
    db: Db = DEFAULT_DB,
    site: Sites = None,
    threshold: Annotated[
        float, Option(metavar="T", help="How much of a page's text must be in the other.")
    ] = 0.8,
    scheduler: Scheduler = None,
    format: Annotated[TableFormat | None, Option(help=FORMAT_HELP)] = None,
    output: Output = None,
) -> None:
    """Find duplicate, near-duplicate and contained pages.

    \b
    Examples:
      sitemine overlap
      sitemine overlap --threshold 0.6 -o overlap.csv
    """
    from sitemine.operations.overlap import overlap_of_site
    from sitemine.store.database import Database

    with Database(db) as database, working("Comparing"), on_cluster(scheduler):
        result = overlap_of_site(database, site, threshold)
    show(result, choose_format(TableFormat, format, output), output)


def dig(
    url: Annotated[str | None, Argument(metavar="[URL]", help="Only this page.")] = None,
    db: Db = DEFAULT_DB,
    site: Sites = None,
    base: Annotated[
        str | None, Option(metavar="URL", help="This page, and all that its links reach.")
    ] = None,
    fields: Fields = None,
    format: Annotated[DigFormat | None, Option(help=FORMAT_HELP)] = None,
    output: Output = None,
) -> None:
    """Build the Document Index Graph: which words follow which.

    By default it reads every field but the body.

    \b
    Examples:
      sitemine dig -o phrases.svg
      sitemine dig https://example.org/rafting --fields keywords --format json
    """
    from sitemine.operations.dig import dig_site
    from sitemine.store.database import Database

    with Database(db) as database, working("Building the graph"):
        result = dig_site(database, site, url=url, base=base, fields=fields)
    show(result, choose_format(DigFormat, format, output), output)
