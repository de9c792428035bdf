"""Learn from a sample of a site's pages how to choose the main text of each."""

from collections.abc import Sequence

from sitemine.store import Connection
from sitemine.store.pages import snapshot
from sitemine.store.pages.snapshot import Content, Fetch
from sitemine_analysis.content.selection import Selector, learn_selector
from sitemine_analysis.content.template import sample

# Each starts a quarter of the pages. The first two are evenly spaced too.
_QUARTERS = (0, 2, 1, 3)
_ENOUGH_PAGES = 200
_ENOUGH_BLOCKS = 80_000


def read_sample(connection: Connection, originals: Sequence[Fetch]) -> dict[Fetch, Content]:
    """Fewer pages if they are long, since the whole sample is in memory at once."""
    pages, read = sample(originals), dict[Fetch, Content]()
    for start in _QUARTERS:
        read.update(snapshot.contents(connection, pages[start :: len(_QUARTERS)]))
        if (
            len(read) >= _ENOUGH_PAGES
            and sum(len(p.blocks) for p in read.values()) > _ENOUGH_BLOCKS
        ):
            break
    return {page: read[page] for page in pages if page in read}


def learn_site_selector(connection: Connection, originals: Sequence[Fetch]) -> Selector:
    return learn_selector(list(read_sample(connection, originals).values()))
