"""Take the site's template out of each page's text."""

from collections.abc import Iterable, Iterator, Sequence

from sitemine.store import Connection, snapshot
from sitemine.store.snapshot import Content, Visit
from sitemine_analysis.content.template import Template, learn_template, sample


def main_texts(
    connection: Connection, pages: Sequence[Visit], originals: Sequence[Visit]
) -> Iterator[tuple[Visit, str]]:
    """In the order of their rows, in which the full-text index grows most quickly."""
    sampled = dict(snapshot.contents(connection, _sample(originals)))
    template = _learned(sampled.values())
    ordered = sorted(pages, key=lambda page: page.document_id or 0)
    others = snapshot.contents(connection, [page for page in ordered if page not in sampled])
    for page in ordered:
        content = sampled.pop(page, None) or next(others)[1]
        yield page, (template if page.is_html else Template()).main_text(content.blocks)


def site_template(connection: Connection, originals: Sequence[Visit]) -> Template:
    return _learned(content for _, content in snapshot.contents(connection, _sample(originals)))


def _sample(originals: Sequence[Visit]) -> Sequence[Visit]:
    return sample([page for page in originals if page.is_html])


def _learned(contents: Iterable[Content]) -> Template:
    return learn_template([(content.title, content.blocks) for content in contents])
