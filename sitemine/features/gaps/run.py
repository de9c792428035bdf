"""The subjects that another stored site covers, and ours does not."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from sitemine.errors import SitemineError, UsageError
from sitemine.registry.commands import Help
from sitemine.runtime.chosen_snapshot import reading_snapshot
from sitemine.snapshot.choice import choose_crawl
from sitemine.snapshot.corpus import load_corpus
from sitemine.snapshot.figures import load_figures
from sitemine.snapshot.saving import save_result
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine_analysis.pages import Page, Role
from sitemine_analysis.text.detection import primary

if TYPE_CHECKING:
    from sitemine.features.gaps.forms import GapReport
    from sitemine_analysis.meaning import Meaning

_SHARE_OF_LANGUAGE = 0.1


def gaps(
    database: Database,
    *,
    site: str | None,
    against: Annotated[str, Help("The other site, which must be stored too.", metavar="URL")],
    order_by: Annotated[
        str | None, Help("Order by this field, attached to their site.", metavar="FIELD")
    ] = None,
) -> "GapReport":
    """List the subjects that another site covers, and yours does not or only thinly."""
    from sitemine.features.gaps.forms import GapReport
    from sitemine.meaning.stored import StoredMeaning
    from sitemine_analysis.advice.gaps import find_gaps

    ours, theirs = choose_crawl(database, site), _other_site(database, against)
    if ours.site == theirs.site:
        raise UsageError(f"--site and --against both name {ours.site}. Name another site.")
    figures = load_figures(database, theirs.site, order_by)
    meaning = StoredMeaning(database, [ours, theirs])
    pages = _comparable(_pages(database, ours), _pages(database, theirs), meaning)
    found = find_gaps(*pages, meaning)
    found = figures.ordered(found, lambda gap: [entry.url for entry in gap.theirs])
    report = GapReport(site=ours.site, against=theirs.site, gaps=tuple(found))
    rows = {"gap_pages": ((theirs.site, *row) for row in report.table().rows)}
    parameters = {"against": theirs.id, "is_private": theirs.is_private, "model": meaning.used}
    save_result(database, [ours], f"gaps against {theirs.site}", parameters, rows)
    return report


def _other_site(database: Database, against: str) -> Crawl:
    try:
        with reading_snapshot(None):
            return choose_crawl(database, against)
    except UsageError as error:
        problem = str(error).replace("--site", "--against")
        raise UsageError(f"{problem}. To add a site: sitemine crawl URL") from None


def _pages(database: Database, crawl: Crawl) -> list[Page]:
    pages = load_corpus(database, crawl, links=False).shown.without_noindex.pages
    if not any(page.role == Role.CONTENT for page in pages):
        raise SitemineError(f"{crawl.site} has no pages of content. Crawl more of it.")
    return pages


def _comparable(
    ours: Sequence[Page], theirs: Sequence[Page], meaning: "Meaning"
) -> tuple[list[Page], list[Page]]:
    """A translation is no gap. Only a model for many languages compares across them."""
    urls = {page.url for page in ours}
    theirs = [page for page in theirs if page.url not in urls]
    own, others = _languages(ours), _languages(theirs)
    if not (shared := own & others):
        if not all(map(meaning.reads, own | others)):
            raise SitemineError(
                f"The sites are in different languages ({', '.join(sorted(own | others))}). Name "
                "a model that reads them in SITEMINE_MODEL."
            )
        shared = own | others
    return (
        [page for page in ours if _language(page) in {*shared, ""}],
        [page for page in theirs if _language(page) in {*shared, ""}],
    )


def _languages(pages: Sequence[Page]) -> set[str]:
    counts = Counter(map(_language, pages))
    return {code for code, count in counts.items() if count >= _SHARE_OF_LANGUAGE * len(pages)}


def _language(page: Page) -> str:
    return primary(page.written_in)
