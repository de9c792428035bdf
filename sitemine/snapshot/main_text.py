"""Learn from a sample of a site's pages how to choose the main text of each."""

from collections.abc import Sequence

from sitemine.store import Connection, snapshot
from sitemine.store.snapshot import Visit
from sitemine_analysis.content.selection import Selector, learn_selector
from sitemine_analysis.content.template import sample


def site_selector(connection: Connection, originals: Sequence[Visit]) -> Selector:
    return learn_selector([page for _, page in snapshot.contents(connection, sample(originals))])
