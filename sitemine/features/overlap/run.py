"""Pages that repeat each other."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

from sitemine.arguments import checked_arguments
from sitemine.registry.commands import AllPages, Help
from sitemine.snapshot.choice import choose_crawls
from sitemine.snapshot.corpus import Corpus, load_corpora
from sitemine.snapshot.results import DefaultRun
from sitemine.snapshot.saving import save_result
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.results.analyses import SavedResult

if TYPE_CHECKING:
    from sitemine.features.overlap.forms import OverlapReport

# The library's default, whose module is too slow to import for the help.
_THRESHOLD = 0.8


def overlap(
    database: Database,
    *,
    site: str | None,
    threshold: Annotated[
        float, Help("How much of a page's text must be in the other.", metavar="T")
    ] = _THRESHOLD,
    all_pages: AllPages = False,
) -> "OverlapReport":
    """Find duplicate, near-duplicate and contained pages."""
    chosen = choose_crawls(database, site)
    corpus = load_corpora(database, chosen).chosen(all_pages=all_pages)
    return _find(database, chosen, corpus, threshold)


def _find(
    database: Database, chosen: Sequence[Crawl], corpus: Corpus, threshold: float
) -> "OverlapReport":
    from sitemine.features.overlap.forms import OverlapReport
    from sitemine_analysis.overlap import find_overlap

    with checked_arguments():
        groups = find_overlap(corpus.pages, corpus.copies.items(), threshold=threshold)
    rows = (
        (number, group.kind, member.url, group.url, member.share, group.passage, group.title)
        for number, group in enumerate(groups)
        for member in group.members
    )
    save_result(database, chosen, "overlap", {"threshold": threshold}, {"overlap_pages": rows})
    return OverlapReport(groups=groups)


def _load(saved: SavedResult, crawl: Crawl) -> "OverlapReport":
    from sitemine.features.overlap.forms import OverlapReport
    from sitemine_analysis.overlap import Group, Member, Relation

    by_number = groupby(saved.rows("overlap_pages"), lambda row: row.number)
    groups = (
        Group(
            kind=Relation(rows[0].kind),
            url=rows[0].other_url,
            title=rows[0].other_title,
            members=tuple(Member(url=row.url, share=row.share) for row in rows),
            passage=rows[0].passage,
        )
        for rows in (list(rows) for _, rows in by_number)
    )
    return OverlapReport(groups=tuple(groups))


DEFAULT_RUN = DefaultRun(
    views=("overlap_pages",),
    compute=lambda site: _find(site.database, [site.crawl], site.corpus.shown, _THRESHOLD),
    load=_load,
    activity="Looking for overlap",
    order=50,
)
