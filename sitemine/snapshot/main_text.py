"""Choose each page's main text, with what the whole site shows."""

from collections.abc import Iterator, Sequence

from sitemine.store import Connection, snapshot
from sitemine.store.snapshot import Visit
from sitemine_analysis.content.selection import Selector, learn_selector
from sitemine_analysis.content.template import as_text, sample


def main_texts(
    connection: Connection, pages: Sequence[Visit], originals: Sequence[Visit]
) -> Iterator[tuple[Visit, str]]:
    """In the order of their rows, in which the full-text index grows most quickly."""
    sampled = dict(snapshot.contents(connection, sample(originals)))
    selector = learn_selector(list(sampled.values()))
    ordered = sorted(pages, key=lambda page: page.document_id or 0)
    others = snapshot.contents(connection, [page for page in ordered if page not in sampled])
    for page in ordered:
        content = sampled.pop(page, None) or next(others)[1]
        yield page, as_text(map(content.blocks.__getitem__, selector.main(content)))


def site_selector(connection: Connection, originals: Sequence[Visit]) -> Selector:
    return learn_selector([page for _, page in snapshot.contents(connection, sample(originals))])
